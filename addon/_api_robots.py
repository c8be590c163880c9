"""Public names, gathered by api.py."""

__all__: list[str] = []
