"""A figure as PNG. Blender draws its letters."""

from __future__ import annotations

import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import bpy  # noqa: F401 (blf and imbuf exist once it is loaded)
import numpy as np

from .figure import FONT_SIZE, Figure, Stroke

_DABS_PER_PIXEL = 3


def _rgb(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])), np.float32)


def _paint(pixels: np.ndarray, stroke: Stroke) -> None:
    """As round dabs along it. A pixel is covered by as much as the nearest dab reaches past its middle."""
    lengths = np.append(0, np.linalg.norm(np.diff(stroke.points, axis=0), axis=1).cumsum())
    places = np.union1d(lengths, np.arange(0, lengths[-1], 1 / _DABS_PER_PIXEL))
    dabs = np.stack([np.interp(places, lengths, lane) for lane in stroke.points.T], 1)
    reach = int(stroke.width / 2 + 1)
    low = np.maximum(dabs.min(0).astype(int) - reach, 0)
    window = pixels[low[1] : int(dabs[:, 1].max()) + reach + 1, low[0] : int(dabs[:, 0].max()) + reach + 1]
    cover = np.zeros(window.shape[:2], np.float32)
    for offset in np.ndindex(2 * reach + 1, 2 * reach + 1):
        cells = np.clip(dabs.astype(int) + offset - reach - low, 0, np.subtract(cover.shape[::-1], 1))
        shares = np.clip(stroke.width / 2 + 0.5 - np.linalg.norm(cells + low + 0.5 - dabs, axis=1), 0, 1)
        np.maximum.at(cover, (cells[:, 1], cells[:, 0]), shares)
    window += cover[..., None] * (_rgb(stroke.colour) - window)


def _encoded(pixels: np.ndarray) -> bytes:
    height, width, _ = pixels.shape
    rows = np.pad(pixels.round().astype(np.uint8).reshape(height, -1), ((0, 0), (1, 0)))
    chunks = (b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows.data), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def to_png(figure: Figure) -> bytes:
    import blf
    import imbuf

    pixels = np.full((figure.height, figure.width, 3), 255, np.float32)
    for stroke in figure.strokes:
        _paint(pixels, stroke)
    with tempfile.TemporaryDirectory() as folder:
        bare, lettered = Path(folder, "bare.png"), Path(folder, "lettered.png")
        bare.write_bytes(_encoded(pixels))
        image: Any = imbuf.load(str(bare))
        blf.size(0, FONT_SIZE)
        with blf.bind_imbuf(0, image):  # type: ignore[attr-defined]
            for text, x, baseline, anchor, colour in figure.labels:
                shown = "".join(letter if letter.isprintable() else " " for letter in text)
                blf.color(0, *(_rgb(colour) / 255) ** 2.2, 1)  # type: ignore[call-arg]
                blf.position(0, round(x - anchor * blf.dimensions(0, shown)[0]), round(figure.height - baseline), 0)
                blf.draw_buffer(0, shown)
        imbuf.write(image, filepath=str(lettered))
        return lettered.read_bytes()
