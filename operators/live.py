"""Playing with a machine in real time."""

CLASSES: tuple[type, ...] = ()
