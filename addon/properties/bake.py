"""What a bake stores so that it can be undone, and told to be out of date. Not for scripts."""

import bpy

from .fields import flag, integer, pointer, text, vector


class DrawbarObjectBake(bpy.types.PropertyGroup):
    is_baked: flag("Baked", "Whether baked keys move the object")
    action: pointer("Baked Action", "The copy of the object's action that holds the baked keys", type=bpy.types.Action)
    original_action: pointer("Original Action", "The action that clearing puts back", type=bpy.types.Action)
    original_slot: integer("Original Slot", "The handle of the slot that clearing puts back")
    had_animation_data: flag("Had Animation Data", "Whether the object had animation data before the bake")
    location: vector("Location", "The authored location")
    rotation_euler: vector("Euler Rotation", "The authored rotation")
    rotation_quaternion: vector("Quaternion Rotation", "The authored rotation", size=4)
    rotation_axis_angle: vector("Axis-Angle Rotation", "The authored rotation", size=4)
    rotation_mode: text("Rotation Mode", "The mode that the authored rotation is in")
    moves_object: flag("Moves the Object", "Whether the baked action keys more than bones", default=True)
    bone_name: text("Bone Name", "What a bone was called when it was baked")
    muted: text("Muted", "The constraints and drivers that the bake muted, as JSON")


class DrawbarSceneBake(bpy.types.PropertyGroup):
    fingerprint: text("Fingerprint", "The hash of the inputs when they were baked; empty without a bake")
    frame_start: integer("First Frame", "The first baked frame")
    frame_end: integer("Last Frame", "The last baked frame")
