"""Archives: a model, its controls and its state in one file. Nothing here needs bpy."""
