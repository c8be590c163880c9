"""Drawbar simulates machines in Blender. Importing the package loads neither bpy nor numba."""


def register() -> None:
    """Enable the add-on. Blender calls this for the extension; a `bpy` script calls it itself."""
    from . import _registration

    _registration.register()


def unregister() -> None:
    from . import _registration

    _registration.unregister()


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name in {"api", "archive", "formats", "solver"}:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
