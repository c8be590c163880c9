"""Public names, gathered by api.py."""

from .live.bindings import add_binding
from .live.run import LiveRun, remove_take, start_live
from .settling import keep_poses

__all__ = ["LiveRun", "add_binding", "keep_poses", "remove_take", "start_live"]
