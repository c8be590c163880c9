"""Recording readings over time."""

CLASSES: tuple[type, ...] = ()
