"""Turns a model into a rig, the reverse of `translate`."""
