"""Collision groups. A group is one of Blender's collections, which need not be in the scene."""

import bpy

from .fields import flag, pointer


class DrawbarGroupMembership(bpy.types.PropertyGroup):
    group: pointer("Group", "The collection that stands for the group", type=bpy.types.Collection)
    propagate: flag("Children Too", "Put all the object's descendants in the group as well")


class DrawbarDisabledPair(bpy.types.PropertyGroup):
    first: pointer("First", "One group of the pair", type=bpy.types.Collection)
    second: pointer("Second", "The other group of the pair. It may be the same", type=bpy.types.Collection)
