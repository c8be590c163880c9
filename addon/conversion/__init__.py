"""Converts scenes from Blender's own rigid body physics, which is Bullet."""
