"""A figure as SVG."""

from __future__ import annotations

from xml.sax.saxutils import escape

from .figure import FONT_SIZE, Figure

_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def to_svg(figure: Figure) -> bytes:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{figure.width}" height="{figure.height}" '
        f'viewBox="0 0 {figure.width} {figure.height}" font-family="sans-serif" font-size="{FONT_SIZE}" '
        'stroke-linejoin="round" stroke-linecap="round">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for points, colour, width in figure.strokes:
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist() * (1 if len(points) > 1 else 2))
        lines.append(f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="{width}"/>')
    for text, x, baseline, anchor, colour in figure.labels:
        shown = escape("".join(letter if letter.isprintable() else " " for letter in text))
        place = f'x="{x:.1f}" y="{baseline:.1f}" text-anchor="{_ANCHORS[anchor]}"'
        lines.append(f'<text {place} fill="{colour}">{shown}</text>')
    return "\n".join([*lines, "</svg>\n"]).encode()
