"""`drawbar check`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from . import console

HELP = "list a scene's problems; the exit status is 1 if any is an error"
NEEDS_BLENDER = True


def add_arguments(parser: ArgumentParser) -> None:
    console.add_blend_input(parser)


def run(options: Namespace) -> int:
    from .. import scenes
    from .blend_files import open_blend

    open_blend(options.file, trust=options.trust)
    problems = scenes.check()
    console.flush_blenders_output()
    console.print_problems(problems, sys.stdout)
    if not problems:
        print(f"{options.file}: no problems")
    return int(any(problem.is_error for problem in problems))
