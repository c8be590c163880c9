"""Builds and inspects emitters for the tests."""

import bpy
import numpy as np
from drawbar import api
from stage import cube, matrix_at


def hopper(**options):
    """A chute from 1 to 2 m over the origin, and the brick of 1.2 kg that it emits."""
    brick, chute = cube("Brick", (9, 0, 1), scale=(0.2, 0.1, 0.06)), cube("Chute", (0, 0, 1.5), scale=(2, 2, 1))
    api.add_emitter(chute, brick, **options)
    return chute, brick


def instances_of(emitter):
    return next(obj for obj in bpy.context.scene.objects if obj.drawbar.instances.emitter == emitter)


def drawn(emitter, frame):
    """By the ids that motion blur goes by: the name of each instance's object, and its matrix."""
    matrix_at(emitter, frame)
    holder = instances_of(emitter)
    return {
        tuple(each.persistent_id): (each.object.name, np.array(each.matrix_world))
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.original == holder
    }
