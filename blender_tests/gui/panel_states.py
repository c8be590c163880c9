"""Takes the panels through every state that their own switches lead to, and notes what they draw on the way."""

import inspect
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import bpy

_LAYOUT = bpy.types.UILayout.bl_rna
_ICONS = set(_LAYOUT.functions["label"].parameters["icon"].enum_items.keys())
_ROBOT = """<robot name="robot"><link name="base"/><link name="arm"/>
<joint name="shoulder" type="continuous"><parent link="base"/><child link="arm"/></joint></robot>"""


@cache
def _parameters(name):
    return [each.identifier for each in _LAYOUT.functions[name].parameters if not each.is_output]


@cache
def _options(name):
    group, _, operator = name.partition(".")
    return set(getattr(getattr(bpy.ops, group), operator).get_rna_type().properties.keys())


class Notes:
    """Stands where a layout would. It checks each call against Blender's own description of it."""

    def __init__(self):
        vars(self).update(fields=[], lists=[])

    def __setattr__(self, name, value):
        assert name in _LAYOUT.properties, name

    def __getattr__(self, name):
        if name in _LAYOUT.properties:
            return _LAYOUT.properties[name].default
        parameters = _parameters(name)

        def call(*values, **named):
            assert set(named) <= set(parameters), (name, named)
            assert named.get("icon", "NONE") in _ICONS, named
            return self._note(name, dict(zip(parameters, values, strict=False)) | named)

        return call

    def _note(self, name, given):
        if name.startswith("enum_item"):
            return 0 if name.endswith("icon") else ""
        if name == "template_list":
            self.lists.append((given["listtype_name"], given["dataptr"], given["propname"]))
            self.fields.append((given["active_dataptr"], given["active_propname"]))
        elif name.startswith("operator"):
            assert given.get("property", "rna_type") in _options(given["operator"]), given
            return SimpleNamespace()
        elif "data" in given and "property" in given:
            assert given["property"] in given["data"].bl_rna.properties, given
            self.fields.append((given["data"], given["property"]))
        elif name in ("menu", "popover"):
            assert hasattr(bpy.types, given[{"menu": "menu", "popover": "panel"}[name]]), given
        return (self, self) if name.startswith("panel") else self


class _Context:
    region = SimpleNamespace(width=400)
    # Without a window, Blender has no scale for its interface.
    preferences = SimpleNamespace(system=SimpleNamespace(ui_scale=1.0))

    @property
    def bone(self):
        return self.object.data.bones[0] if self.object and self.object.type == "ARMATURE" else None

    def __getattr__(self, name):
        return getattr(bpy.context, name)


@cache
def _stand_in(cls):
    """Blender alone makes instances of panels."""
    ours = [base for base in reversed(cls.__mro__) if "drawbar" in base.__module__]
    members = {name: value for base in ours for name, value in vars(base).items() if not name.startswith("__")}
    return type(cls.__name__, (), members)()


def _is_shown(cls, by_name, context):
    parent = by_name.get(getattr(cls, "bl_parent_id", "").removesuffix("_open"))
    return (not parent or _is_shown(parent, by_name, context)) and (not hasattr(cls, "poll") or cls.poll(context))


def draw(classes, every):
    notes, context, by_name = Notes(), _Context(), {cls.__name__: cls for cls in every}
    for cls in classes:
        if issubclass(cls, bpy.types.Panel | bpy.types.Menu) and _is_shown(cls, by_name, context):
            panel = _stand_in(cls)
            panel.layout = notes
            for method in ("draw_header", "draw_header_preset", "draw"):
                getattr(panel, method, id)(context)
    for name, owner, path in notes.lists:
        for index, item in enumerate(getattr(owner, path)):
            draw_item = _stand_in(by_name[name]).draw_item
            arguments = (context, notes, owner, item, 0, owner, "", index, 0)
            draw_item(*arguments[: len(inspect.signature(draw_item).parameters)])
    return notes


def _values(owner, field, spares):
    if field.is_readonly or not owner.bl_rna.identifier.startswith("Drawbar"):
        return []
    if field.type == "ENUM":
        return [] if field.is_enum_flag else field.enum_items.keys()
    if field.type == "POINTER":
        return [None, *(each for each in spares if each.bl_rna.identifier == field.fixed_type.identifier)]
    return [False, True] if field.type == "BOOLEAN" and not field.is_array else []


class Tour:
    """`drawn` has the type and the name of each property that any state showed."""

    def __init__(self, classes, spares):
        self.classes, self.spares, self.drawn = classes, spares, set()

    def states(self, classes):
        """Yields in each. A switch is tried wherever it first appears."""
        notes = draw(classes, self.classes)
        yield
        new = {(owner.bl_rna.identifier, name): owner for owner, name in notes.fields}
        new = {key: owner for key, owner in new.items() if key not in self.drawn}
        self.drawn |= new.keys()
        for _, owner, path in notes.lists:
            if not len(getattr(owner, path)) and (owner.bl_rna.identifier, path) not in self.drawn:
                getattr(owner, path).add()
                self.drawn.add((owner.bl_rna.identifier, path))
                yield from self.states(classes)
        for (_, name), owner in new.items():
            before = getattr(owner, name)
            for value in _values(owner, owner.bl_rna.properties[name], self.spares):
                if value != before:
                    setattr(owner, name, value)
                    yield from self.states(classes)
                    setattr(owner, name, before)

    def through(self, objects):
        """Yields the tab that shows each state."""
        for obj in objects:
            bpy.context.view_layer.objects.active = obj
            yield from self._tab("bone" if obj.type == "ARMATURE" else "physics")
        yield from self._tab("scene")
        yield from ("SCENE" for _ in self.states([cls for cls in self.classes if not getattr(cls, "bl_context", "")]))

    def _tab(self, name):
        yield from (
            name.upper() for _ in self.states([cls for cls in self.classes if getattr(cls, "bl_context", "") == name])
        )


def _mesh(kind, name, location, **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=location, **options)
    bpy.context.object.name = name
    return bpy.context.object


def rig_one_of_everything(api):
    """Returns some data-blocks that are in no use."""
    hull, crate = _mesh("cube", "Hull", (0, 0, 1)), _mesh("cube", "Crate", (9, 0, 1))
    wheels = [
        _mesh("cylinder", "Wheel", (x, y, 0.5), radius=0.5, depth=0.3, rotation=(1.5708, 0, 0))
        for x in (-1, 1)
        for y in (-1.3, 1.3)
    ]
    api.add_vehicle(hull, wheels, "TRACKED")
    api.add_tire(loose := _mesh("cylinder", "Tire", (0, 9, 1), depth=0.4, rotation=(1.5708, 0, 0)))
    api.add_wheel(loose, crate)
    # These fields take two switches to show.
    joint = api.add_joint("CYLINDRICAL", crate).drawbar.joint
    joint.turn.target_speed.lock_at_zero = joint.slide.target_speed.lock_at_zero = True
    joint.coupling.leader = api.add_joint("CYLINDRICAL", hull)
    hull.drawbar.body.shapes[0].type, hull.drawbar.body.shapes[0].fit = "CONE", "MANUAL"
    api.add_joint("BALL", loose)
    _mesh("cube", "Part", (0, 0, 2)).parent = crate
    wire = api.add_wire([(9, 0, 9), _mesh("cylinder", "Sheave", (9, 3, 6)), crate])
    wire.drawbar.wire.active_node_index = 1
    api.add_cable([(0, 5, 1), (2, 5, 1)])
    api.add_terrain(resolution=(8, 8))
    bpy.ops.object.armature_add()
    api.add_shovel(crate)
    api.add_sea()
    api.add_emitter(_mesh("cube", "Chute", (0, -9, 5)), [_mesh("cube", "Brick", (0, -20, 0), size=0.3)])
    api.add_sink(_mesh("cube", "Pit", (0, -9, 0)))
    api.add_to_group(crate, "Cargo")
    api.disable_collisions([crate, hull])
    api.add_contact_material(material := api.add_material(), material)
    api.add_body(_mesh("cube", "Bowl", (0, 20, 1)), shape="DECOMPOSITION")
    binding = api.add_binding(wire, "Q", type="SETTING")
    binding.type, binding.node = "WINCH", 1
    api.add_binding(joint.id_data)
    api.add_probe(wire, "TENSION", station=1)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "robot.urdf")).write_text(_ROBOT, "utf-8")
        api.import_urdf(file)
    api.check()
    return [_mesh("cube", "Spare", (30, 0, 0)), material]
