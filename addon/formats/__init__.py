"""Readers and writers of files. None needs bpy."""
