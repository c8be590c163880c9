"""Draws what has no object of its own to move, by Geometry Nodes that need no add-on."""
