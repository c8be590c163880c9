"""Drawbar simulates machines in Blender. Importing the package loads neither bpy nor numba."""


def register() -> None:
    """Enable the add-on. Blender calls this for the extension; a `bpy` script calls it itself."""
    from . import _registration

    _registration.register()


def unregister() -> None:
    from . import _registration

    _registration.unregister()
