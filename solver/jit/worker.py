"""The process that background.py starts. It imports the package under the caller's name for it."""

import importlib
import json
import sys
from pathlib import Path
from types import ModuleType


def main() -> None:
    order = json.load(sys.stdin)
    sys.path[:] = order["path"]
    parts = order["package"].split(".")
    for count in range(1, len(parts) + 1):
        package = sys.modules[".".join(parts[:count])] = ModuleType(".".join(parts[:count]))
        package.__path__ = [str(Path(__file__).parents[2])] if count == len(parts) else []
    importlib.import_module(f"{order['package']}.solver.jit.store").set_spare_folder(Path(order["output"]))
    for module, name in order["kernels"]:
        getattr(importlib.import_module(module), name).compile(order["targets"], waits=False)


if __name__ == "__main__":
    main()
