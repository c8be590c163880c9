"""The process that decomposition.py starts, with the folder that the two share."""

import json
import sys
from pathlib import Path


def main() -> None:
    folder = Path(sys.argv[1])
    order = json.loads((folder / "order.json").read_text(encoding="utf-8"))
    sys.path[:] = order["path"]
    import coacd
    import numpy as np

    mesh = np.load(folder / "mesh.npz")
    parts = coacd.run_coacd(
        coacd.Mesh(mesh["vertices"], mesh["triangles"]),
        threshold=1 / order["resolution"],
        # CoACD's own check takes many sound meshes for broken, and remeshing them is slow and coarse.
        preprocess_mode="on" if order["needs_remeshing"] else "off",
        preprocess_resolution=max(30, order["resolution"]),
        # As few parts as its default of 150 gives, in under half the time.
        mcts_iterations=60,
    )
    np.savez(folder / "parts.npz", *(vertices for vertices, _ in parts))


if __name__ == "__main__":
    main()
