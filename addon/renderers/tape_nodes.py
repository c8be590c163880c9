"""The nodes that read a tape. Only nodes of the grid that ever change search their keys."""

from __future__ import annotations

from typing import Any

from .attributes import HEADER_LENGTH, PAGE, PARTICLE_LENGTH, SEAL
from .graph import Graph, Socket


class TapeReader:
    def __init__(self, graph: Graph, tape: Socket) -> None:
        self.graph, self._tape = graph, tape
        self.count_x, self.count_y, self._rounds = self.numbers(1)
        self.size_x, self.size_y, self.turn = self.numbers(2)
        self.position, self.metres_per_unit = self.triple(3), self.numbers(5)[0]
        first, spacing, count = self.numbers(4)
        now = graph.node("InputSceneTime").outputs["Frame"]
        self._time = graph.math("DIVIDE", graph.math("SUBTRACT", now, first), spacing)
        self._held_time = graph.math("MAXIMUM", graph.math("MINIMUM", self._time, graph.math("SUBTRACT", count, 1)), 0)

    def triple(self, address: Any) -> Socket:
        return self.graph("SampleIndex", self._tape, self.graph("InputPosition"), address, data_type="FLOAT_VECTOR")

    def numbers(self, address: Any) -> list[Socket]:
        return self.graph.separate(self.triple(address))

    def _address(self, page: Socket, offset: Socket) -> Socket:
        return self.graph.whole("MULTIPLY_ADD", page, PAGE, offset)

    def is_sealed(self) -> Socket:
        """Applying a transform to the object garbles its tape, whose counts could then exhaust the memory."""
        error = self.graph.node("ShaderNodeVectorMath", self.triple(0), SEAL, operation="DISTANCE").outputs["Value"]
        return self.graph.math("LESS_THAN", error, 1e-5)

    def node(self) -> tuple[Socket, Socket]:
        """Fields over the grid: the first height, and the address of the run."""
        height, *address = self.numbers(self.graph.whole("ADD", self.graph("InputIndex"), HEADER_LENGTH))
        return height, self._address(*address)

    def _last_key_begun(self, run: Socket) -> Socket:
        """A binary search. A node moves towards a key during the frame before it."""
        graph = self.graph
        end = graph.node("RepeatOutput")
        begin = graph.node("RepeatInput")
        begin.pair_with_output(end)
        end.repeat_items.clear()
        end.repeat_items.new("INT", "Key")
        graph.connect(self._rounds, begin.inputs["Iterations"])
        graph.connect(run, begin.inputs["Key"])
        rounds_left = graph.whole("SUBTRACT", graph.whole("SUBTRACT", self._rounds, 1), begin.outputs["Iteration"])
        further = graph.whole("ADD", begin.outputs["Key"], graph.whole("POWER", 2, rounds_left))
        further = graph.whole("MINIMUM", further, graph.whole("ADD", run, self.numbers(run)[0]))
        has_begun = graph.math("LESS_THAN", self.numbers(further)[0], graph.math("ADD", self._held_time, 1))
        graph.connect(graph.choose("INT", has_begun, further, begin.outputs["Key"]), end.inputs["Key"])
        return end.outputs["Key"]

    def state(self, run: Socket) -> Socket:
        """A node's height, compaction and disturbance now, as a vector."""
        graph, key = self.graph, self._last_key_begun(run)
        later, earlier = self.numbers(key), self.numbers(graph.whole("MAXIMUM", graph.whole("SUBTRACT", key, 1), run))
        after, before = (
            graph.combine(height, graph.math("ABSOLUTE", signed), graph.math("LESS_THAN", signed, 0))
            for _, height, signed in (later, earlier)
        )
        early = graph.math("MAXIMUM", graph.math("SUBTRACT", later[0], self._held_time), 0)
        return graph.vector("ADD", after, graph.vector("SCALE", graph.vector("SUBTRACT", before, after), early))

    def particles(self) -> tuple[Socket, Socket, Socket]:
        """Those of the nearest frame, moved on to now: points with ids, and fields of their rotations and radii."""
        graph = self.graph
        frame = graph.math("ROUND", self._held_time)
        late = graph.math("SUBTRACT", self._time, frame)
        late = graph.math("MULTIPLY", late, graph.math("LESS_THAN", graph.math("ABSOLUTE", late), 0.501))
        frames_at = graph.whole("MULTIPLY_ADD", self.count_x, self.count_y, HEADER_LENGTH)
        count, *address = self.numbers(graph.whole("ADD", frames_at, frame))
        first = graph.whole("MULTIPLY_ADD", graph("InputIndex"), PARTICLE_LENGTH, self._address(*address))
        position, travel, rotation, turn, rest = (
            self.triple(graph.whole("ADD", first, offset)) for offset in range(PARTICLE_LENGTH)
        )
        radius, identity, _ = graph.separate(rest)
        points = graph("Points", count, graph.vector("ADD", position, graph.vector("SCALE", travel, late)))
        rotations = (
            graph("FunctionNodeAxisAngleToRotation", vector, graph.length(vector))
            for vector in (rotation, graph.vector("SCALE", turn, late))
        )
        return graph("SetID", points, True, identity), graph("FunctionNodeRotateRotation", *rotations), radius
