"""Fills the kernel cache. Usage: python kernels.py [COPY]

Given a copy of the package, it compiles for all of this platform's families of processors, and puts the code there.
"""

from __future__ import annotations

import sys
from pathlib import Path

import drawbar
from drawbar.solver.features import ALL_KERNELS
from drawbar.solver.jit import store
from drawbar.solver.jit.background import compile_together
from drawbar.solver.jit.targets import FAMILIES


def export(copy: Path) -> None:
    compile_together(ALL_KERNELS, list(FAMILIES))
    folder = copy / store.SHIPPED.relative_to(Path(drawbar.__file__).parent)
    folder.mkdir(exist_ok=True)
    for name in (kernel.entry_name(target) for kernel in ALL_KERNELS for target in FAMILIES):
        if (code := store.read(name)) is None:
            sys.exit(f"{name} has vanished from the cache.")
        (folder / name).write_bytes(store.packed(name, code))


if __name__ == "__main__":
    if sys.argv[1:]:
        export(Path(sys.argv[1]))
    else:
        compile_together(ALL_KERNELS)
