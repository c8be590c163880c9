"""The nodes that read a tape. Only nodes of the grid that ever change search their keys."""

from __future__ import annotations

from typing import Any

from .attributes import FRAME_LENGTH, HEADER_LENGTH, LEVELS, PAGE, PARTICLE_LENGTH, ROTATION_UNIT, SEAL
from .graph import Graph, Socket


class TapeReader:
    def __init__(self, graph: Graph, tape: Socket) -> None:
        self.graph, self._tape = graph, tape
        grid, extent, self.position, timing, unit = map(self.triple, range(len(SEAL), HEADER_LENGTH))
        self.count_x, self.count_y, self._rounds = graph.separate(grid)
        self.size_x, self.size_y, self.turn = graph.separate(extent)
        self.metres_per_unit = graph.separate(unit)[0]
        first, spacing, count = graph.separate(timing)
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
        error = self.graph.length(self.graph.vector("SUBTRACT", self.triple(len(SEAL) - 1), SEAL[-1]))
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

    def _unpacked(self, triple: Socket) -> list[Socket]:
        """The high values of its three numbers, and the low."""
        graph = self.graph
        high = graph.vector("FLOOR", graph.vector("SCALE", triple, 1 / LEVELS))
        low = graph.vector("SUBTRACT", triple, graph.vector("SCALE", high, LEVELS))
        return [graph.vector("SUBTRACT", part, (LEVELS // 2,) * 3) for part in (high, low)]

    def particles(self) -> tuple[Socket, Socket, Socket]:
        """Those of the nearest frame, moved on to now: points with ids, and fields of their rotations and radii."""
        graph = self.graph
        frame = graph.math("ROUND", self._held_time)
        late = graph.math("SUBTRACT", self._time, frame)
        late = graph.math("MULTIPLY", late, graph.math("LESS_THAN", graph.math("ABSOLUTE", late), 0.501))
        frames_at = graph.whole("MULTIPLY_ADD", self.count_x, self.count_y, HEADER_LENGTH)
        entry = graph.whole("MULTIPLY_ADD", frame, FRAME_LENGTH, frames_at)
        count, *address = self.numbers(entry)
        travel_unit, turn_unit, radius_unit = self.numbers(graph.whole("ADD", entry, 1))
        first = graph.whole("MULTIPLY_ADD", graph("InputIndex"), PARTICLE_LENGTH, self._address(*address))
        position, motion, rest = (self.triple(graph.whole("ADD", first, offset)) for offset in range(PARTICLE_LENGTH))
        travel, turn = (
            graph.vector("SCALE", levels, graph.math("MULTIPLY", unit, late))
            for levels, unit in zip(self._unpacked(motion), (travel_unit, turn_unit), strict=True)
        )
        (x, z, _), (y, radius, _) = map(graph.separate, self._unpacked(rest))
        rotations = (
            graph("FunctionNodeAxisAngleToRotation", vector, graph.length(vector))
            for vector in (graph.vector("SCALE", graph.combine(x, y, z), ROTATION_UNIT), turn)
        )
        points = graph(
            "SetID", graph("Points", count, graph.vector("ADD", position, travel)), True, graph.separate(rest)[2]
        )
        return points, graph("FunctionNodeRotateRotation", *rotations), graph.math("MULTIPLY", radius, radius_unit)
