"""MuJoCo. Joints form a tree in reduced coordinates; those that close a loop become equalities."""

import xml.etree.ElementTree as ET
from typing import Any

import harness
import mujoco
import numpy as np
from scenes import Numbers, Scene


def add(parent: ET.Element, tag: str, **attributes: Any) -> ET.Element:
    return ET.SubElement(parent, tag, {k: " ".join(map(str, np.ravel(v))) for k, v in attributes.items()})


def local(b: Scene, point: Numbers) -> np.ndarray:
    return harness.unrotate(np.array(b["quat"], float), np.subtract(point, b["pos"]))


def add_geom(node: ET.Element, b: Scene) -> None:
    x, y, z = np.array(b["size"]) / 2
    size = dict(box=(x, y, z), sphere=x, capsule=(x, z - x), cylinder=(x, z))[b["shape"]]
    shape = dict(type="plane", size=(x, y, 1), pos=(0, 0, z)) if b.get("ground") else dict(type=b["shape"], size=size)
    add(node, "geom", mass=b["mass"] or 1, contype=b["group"] if b["mask"] else 0, conaffinity=b["mask"], **shape)


def build(scene: Scene, softness: dict[str, Any], options: dict[str, Any]) -> Any:
    root, bodies = ET.Element("mujoco"), scene["bodies"]
    add(root, "size", memory="2G")
    add(add(root, "option", gravity=(0, 0, -scene["gravity"]), **options), "flag", autoreset="disable")
    default = add(root, "default")
    add(default, "geom", friction=scene["friction"], **softness)
    add(default, "equality", **softness)
    world, equality, actuator = (add(root, tag) for tag in ("worldbody", "equality", "actuator"))
    nodes: dict[int | None, ET.Element] = {}

    def place(i: int, parent: int | None = None) -> None:
        b, pose = bodies[i], dict(pos=bodies[i]["pos"], quat=bodies[i]["quat"])
        if parent is not None:
            p, quat = bodies[parent], np.zeros(4)
            mujoco.mju_mulQuat(quat, np.multiply(p["quat"], (1.0, -1, -1, -1)), np.array(b["quat"], float))
            pose = dict(pos=local(p, b["pos"]), quat=quat)
        nodes[i] = add(nodes.get(parent, world), "body", name=f"b{i}", **pose)
        add_geom(nodes[i], b)
        if parent is None and b["mass"]:
            add(nodes[i], "freejoint")

    for k, j in enumerate(scene["joints"]):
        a, b = j["a"], j["b"]
        if a not in nodes:
            place(a)
        if b in nodes:  # closes a loop: a hinge is two ball joints on its axis
            for offset in (-0.1, 0.1) if j["type"] == "hinge" else (0,):
                anchor = local(bodies[a], j["anchor"] + offset * np.array(j["axis"]))
                add(equality, "connect", body1=f"b{a}", body2=f"b{b}", anchor=anchor)
            continue
        place(b, a)
        add(
            nodes[b],
            "joint",
            name=f"j{k}",
            type=j["type"],
            pos=local(bodies[b], j["anchor"]),
            axis=local(bodies[b], np.add(bodies[b]["pos"], j["axis"])),
        )
        if j["motor"]:  # velocity servo; the gain is as high as the explicit default integrator allows
            limit = j["motor"]["max_torque"]
            add(actuator, "velocity", joint=f"j{k}", kv=10 / options["timestep"], forcerange=(-limit, limit))
    for i in range(len(bodies)):
        if i not in nodes:
            place(i)
    return mujoco.MjModel.from_xml_string(ET.tostring(root, encoding="unicode"))


class MuJoCo:
    name = f"MuJoCo {mujoco.__version__}"

    def __init__(self, scene: Scene, timestep: float = 0.002, stiff: bool = False, **options: Any) -> None:
        """`stiff` makes contacts and equalities as hard as MuJoCo allows; the rest goes to <option>."""
        softness = dict(solref=(2 * timestep, 1), solimp=(0.9999, 0.9999, 0.001)) if stiff else {}
        m = self.model = build(scene, softness, dict(options, timestep=timestep))
        d = self.data = mujoco.MjData(m)
        self.steps = round(0.016 / timestep)
        self.frame_time = self.steps * timestep
        self.ids = [m.body(f"b{i}").id for i in range(len(scene["bodies"]))]
        d.ctrl[:] = [j["motor"]["speed"] for j in scene["joints"] if j["motor"]]
        spin = [np.array(b.get("spin", (0, 0, 0))) for b in scene["bodies"]]
        for k, j in enumerate(scene["joints"]):
            index = mujoco.mj_name2id(m, mujoco.mjtObj.mjOBJ_JOINT, f"j{k}")
            if index >= 0 and j["type"] == "hinge":
                d.qvel[m.jnt_dofadr[index]] = (spin[j["b"]] - spin[j["a"]]) @ j["axis"]

    def step(self) -> None:
        mujoco.mj_step(self.model, self.data, self.steps)

    def poses(self) -> np.ndarray:
        mujoco.mj_kinematics(self.model, self.data)
        poses = np.hstack([self.data.xpos, self.data.xquat])[self.ids]
        return poses * np.nan if self.data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number else poses


if __name__ == "__main__":
    harness.main(MuJoCo)
