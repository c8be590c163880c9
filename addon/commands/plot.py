"""`drawbar plot`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from . import console

HELP = "draw a table of readings, or a sweep's results, as a picture"
NEEDS_BLENDER = False


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="IN.csv")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="an .svg or a .png")
    parser.add_argument("-x", metavar="COLUMN", help="the column along the bottom (default: the time, or the first)")
    parser.add_argument(
        "-y", action="append", metavar="COLUMN", help="a column or a probe to draw, with * for any text (default: all)"
    )
    parser.add_argument("--title", help="the heading (default: the table's name)")


def run(options: Namespace) -> int:
    from ..plots.columns import matching, read_columns
    from ..plots.pictures import check_picture, write_plot

    check_picture(options.output, 1)
    console.check_outputs([options.output], [options.file])
    columns = read_columns(options.file)
    named = {column.name: column for column in reversed(columns)}
    x = named.get("time", columns[0])
    if options.x:
        x, *more = matching(columns, options.x, options.file)
        if more:
            raise console.fail(options.file, f"{options.x!r} fits {len(more) + 1} columns. Name one, such as {x.name}.")
    drawn = [column for pattern in options.y or () for column in matching(columns, pattern, options.file)]
    drawn = drawn or [
        column for column in columns if column is not x and column.name not in ("time", "frame", "variant")
    ]
    # A sweep's rows are separate runs, which lie on one curve only if x tells them apart.
    is_joined = "variant" not in named or len(set(x.values.tolist())) == len(x.values)
    write_plot(options.output, x, drawn, options.title or options.file.stem, is_joined=is_joined)
    print(f"Wrote {options.output}")
    return 0
