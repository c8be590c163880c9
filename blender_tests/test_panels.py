"""Every panel draws in every state, and nothing is left without a place. The window test draws them for real."""

import re

import bpy
from drawbar import api, panels
from gui.panel_states import Tour, draw, rig_one_of_everything

# As patterns for Type.property, without "Drawbar" in front.
NOT_SETTINGS = (
    r"\w+\.(rna_type|name|format_version)",
    # What Drawbar writes down for itself.
    r"(Archived|Generated|Instances|Instancing|MouseSpring|ObjectBake|SceneBake|Veil)\.\w+",
    r"TerrainRenderer\.hidden_in_\w+|(Cable|Wire)Node\.has_parent",
    # These are shown as text, or under another name.
    r"RobotNote\.\w+|Robot\.(kind|root|source_name|\w+_xml)|DisabledPair\.(first|second)|(Cable|Wire)\.radius",
    # Buttons add and remove these.
    r"(Body|Cable|Emitter|Joint|Shovel|Sink|Terrain|Tire|Track|Vehicle|Water|Wheel|Wire)\.enabled",
)


def settings_in(struct):
    for field in struct.properties:
        inner = getattr(field, "fixed_type", None)
        if inner and inner.identifier.startswith("Drawbar"):
            yield from settings_in(inner)
        else:
            yield struct.identifier, field.identifier


def test_every_setting_has_a_place(scene):
    tour = Tour(panels.CLASSES, rig_one_of_everything(api))
    assert sum(1 for _ in tour.through(list(scene.objects))) > 200
    owners = (bpy.types.Object, bpy.types.Scene, bpy.types.Material)
    settings = {each for owner in owners for each in settings_in(owner.bl_rna.properties["drawbar"].fixed_type)}
    placed = tour.drawn | {(kind, name.removeprefix("shown_")) for kind, name in tour.drawn}
    left = (".".join(each).removeprefix("Drawbar") for each in sorted(settings - placed))
    assert " ".join(name for name in left if not re.fullmatch("|".join(NOT_SETTINGS), name)) == ""


def test_the_panels_draw_in_an_empty_file():
    assert draw(panels.CLASSES, panels.CLASSES).fields
