"""Prints the tables of docs/performance.md, one measurement at a time."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile

import yardstick
from bars import BARS
from processes import HERE, result_of

_TABLES = (
    "addon",
    "end_to_end",
    "threads",
    "scaling",
    "compiling",
    "stl",
    "meshes",
    "tracks",
    "terrain",
    "fluids",
    "merging",
    "instances",
)


def _addon_table() -> None:
    print("\n| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as cache:
        for name in ("enable", "first_start", "later_start", "examples", "wire_load", "keys"):
            for label, value in result_of("addon.py", name, DRAWBAR_CACHE_DIR=cache).items():
                print(f"| {label} | {value} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", default=sys.executable, help="a Python that has the peer engines")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    known = ["yardstick", *BARS, *_TABLES]
    names = options.names or known
    if unknown := set(names) - set(known):
        sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(known)}.")
    scenes = [name for name in BARS if name in names or "yardstick" in names]
    is_accurate = not scenes or yardstick.compare(scenes, options.peers)
    if "addon" in names:
        _addon_table()
    for name in _TABLES[1:]:
        if name in names:
            subprocess.run([sys.executable, HERE / f"{name}.py"], check=True)
    sys.exit(not is_accurate)


if __name__ == "__main__":
    main()
