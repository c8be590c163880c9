"""The YAML files from which xacro takes a robot's dimensions."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from .files import Place, decode, read_bytes
from .limits import MAX_VALUE_SIZE, MAX_YAML_BYTES

_UNITS = {
    "!radians": 1,
    "!degrees": math.pi / 180,
    "!meters": 1,
    "!millimeters": 1e-3,
    "!foot": 0.3048,
    "!inches": 0.0254,
}


def _check_aliases(path: Path, root: Any) -> None:
    """Aliases expand as XML's entities do, so this counts the nodes before any value is made."""
    count, waiting = 0, [root]
    while waiting:
        node = waiting.pop()
        count += 1
        if isinstance(node, yaml.CollectionNode):
            waiting += (
                [part for pair in node.value for part in pair] if isinstance(node, yaml.MappingNode) else node.value
            )
        if count + len(waiting) > MAX_VALUE_SIZE:
            raise Place(path).error(f"it expands to more than {MAX_VALUE_SIZE:,} values, which is the limit.")


def read_yaml(path: Path, evaluate: Callable[[str], float]) -> Any:
    """`evaluate` gives the number of a value that is tagged with a unit, such as `!radians pi/2`."""

    class Loader(yaml.SafeLoader):
        pass

    for tag in _UNITS:
        Loader.add_constructor(tag, lambda loader, node: evaluate(loader.construct_scalar(node)) * _UNITS[node.tag])
    # A date or a blob would bring in an object of a kind that expressions otherwise never see.
    for kind in ("timestamp", "binary"):
        Loader.add_constructor(f"tag:yaml.org,2002:{kind}", Loader.construct_scalar)
    try:
        loader = Loader(decode(read_bytes(path, MAX_YAML_BYTES)))
        root = loader.get_single_node()
        _check_aliases(path, root)
        return None if root is None else loader.construct_document(root)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it has a character that YAML does not allow"
        raise Place(path, mark.line + 1 if mark else 0).error(f"this is not valid YAML: {cause}.") from None
