"""The command line's commands. Each is a module with `HELP`, `NEEDS_BLENDER`, `add_arguments` and `run`.

`run` returns the exit status or raises `DrawbarError`. It imports what needs bpy itself, so that `--help` is quick
and the other commands work without Blender.
"""

from . import bake, check, example, export, importing, plot, record, run, sweep

COMMANDS = {
    "bake": bake,
    "record": record,
    "sweep": sweep,
    "plot": plot,
    "example": example,
    "check": check,
    "import": importing,
    "export": export,
    "run": run,
}
