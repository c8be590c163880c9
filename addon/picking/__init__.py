"""Finds frames on the meshes under the mouse, and rigs with them."""
