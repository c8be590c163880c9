"""Ground that can be dug, pushed, heaped and packed."""
