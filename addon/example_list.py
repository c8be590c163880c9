"""The examples, as enum items. Each name is a module in `examples`."""

EXAMPLES = (
    ("wrecking_ball", "Wrecking Ball", "A motor-driven jib swings a 2 t ball on a light chain into a brick wall", 0),
)
