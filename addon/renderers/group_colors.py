"""The debug colours of merged groups."""

GROUP_COLORS = {
    "Merged with Ground": (0.05, 0.2, 0.9),
    "Merged Red": (0.9, 0.05, 0.03),
    "Merged Green": (0.05, 0.7, 0.1),
    "Merged Magenta": (0.8, 0.05, 0.7),
    "Merged Cyan": (0.03, 0.7, 0.7),
    "Merged Yellow": (0.9, 0.8, 0.03),
}


def group_color(group: int) -> tuple[float, float, float]:
    """Of a group other than zero, which is what is loose."""
    ground, *others = GROUP_COLORS.values()
    return ground if group == 1 else others[group % len(others)]
