"""Expands xacro with the `xacro` package, but with nothing of it that evaluates Python, needs ROS or opens files.

The package keeps its state in its module and has no hooks. So each expansion loads a copy of the module for itself
and replaces those functions there, which is why `xacro` is held to one minor version.
"""

from __future__ import annotations

import contextlib
import glob
import os
import re
from collections.abc import Callable, Mapping
from importlib.util import find_spec, module_from_spec
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.dom import minidom

from ...solver.problems import ModelError, Problem
from .expressions import Evaluator, ExpressionError
from .files import Place, quoted
from .limits import MAX_COPIED_ELEMENTS, MAX_ROBOT_BYTES, MAX_XML_DEPTH
from .markup import Element, new_element, read_xml
from .resources import Finder

# In older versions of xacro these needed no prefix, nor did a macro's name.
_OLD_TAGS = {"arg": "name", "if": "value", "include": "filename", "insert_block": "name", "macro": "name"}
_OLD_TAGS |= {"property": "name", "unless": "value"}
_URDF_TAGS = {"link", "joint", "inertial", "inertia", "mass", "origin", "visual", "collision", "geometry", "material"}
_URDF_TAGS |= {"box", "cylinder", "sphere", "capsule", "mesh", "color", "texture", "axis", "limit", "dynamics", "mimic"}
_URDF_TAGS |= {"parent", "child", "safety_controller", "calibration"}
# What is inside these belongs to other programs, which have an <include> and a <camera> of their own.
_FOREIGN_TAGS = {"gazebo", "transmission", "ros2_control", "mujoco", "sensor", "plugin"}
_PLACE = "place"


def is_xacro(root: Element) -> bool:
    return any(element.tag.startswith("xacro:") for element in root.iter()) or (
        "xmlns:xacro" in root.attrib and any(_OLD_TAGS.get(child.tag) in child.attrib for child in root)
    )


def _load_xacro() -> Any:
    spec, writer = find_spec("xacro"), minidom.Element.writexml
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    # Importing it changes how all of Blender's add-ons write XML.
    minidom.Element.writexml = writer  # type: ignore[method-assign]
    return module


def _is_foreign(node: Any) -> bool:
    return node is not None and (node.nodeName in _FOREIGN_TAGS or _is_foreign(node.parentNode))


def _replace_node(node: Any, by: Any, content_only: bool = False) -> None:
    """As the package's, which searches the parent once for each new child."""
    sources = by if isinstance(by, list) else [] if by is None else [by]
    newcomers = [child for source in sources for child in source.childNodes] if content_only else sources
    parent = node.parentNode
    index = parent.childNodes.index(node)
    parent.childNodes[index : index + 1] = newcomers
    chain = [node.previousSibling, *newcomers, node.nextSibling]
    for before, after in pairwise(chain):
        if before is not None:
            before.nextSibling, before.parentNode = after, parent
        if after is not None:
            after.previousSibling, after.parentNode = before, parent


def _to_element(node: Any, depth: int = 0) -> Element:
    element = new_element(node.tagName, dict(node.attributes.items()), node.getUserData(_PLACE))
    if depth >= MAX_XML_DEPTH:
        raise element.place.error(f"its elements nest deeper than {MAX_XML_DEPTH}, which is the limit.")
    element.text = "".join(child.data for child in node.childNodes if child.nodeType == child.TEXT_NODE) or None
    element.extend([_to_element(child, depth + 1) for child in node.childNodes if child.nodeType == child.ELEMENT_NODE])
    return element


class _Expansion:
    def __init__(self, root: Element, finder: Finder, arguments: Mapping[str, str], notes: list[Problem]) -> None:
        self._finder, self._notes, self._start, self._copies = finder, notes, root.place, 0
        # The element that is being expanded.
        self._node: Any = None
        self._files_read = [root.place.file]
        self._arguments, self._evaluator = dict(arguments), Evaluator()
        self._declared = {each.get("name"): each.get("default") for each in root if each.tag == "xacro:arg"}
        self._xacro = xacro = _load_xacro()
        self._library_text, self._library_call = xacro.eval_text, xacro.handle_macro_call
        xacro.safe_eval, xacro.eval_text, xacro.eval_extension = (
            self._evaluator.evaluate,
            self._evaluate_text,
            self._substitute,
        )
        xacro.parse, xacro.get_include_files, xacro.replace_node = self._parse, self._included_files, _replace_node
        xacro.eval_all, xacro.handle_macro_call = self._restoring_place(xacro.eval_all), self._call_macro
        xacro.check_attrs, xacro.warning = self._noting_place(xacro.check_attrs), self._ignore
        xacro.print_location = xacro.remove_previous_comments = self._ignore
        xacro._global_symbols = self._symbols = self._global_symbols()
        xacro.init_stacks(str(root.place.file))

    @property
    def _place(self) -> Place:
        return self._start if self._node is None else self._node.getUserData(_PLACE)

    def _global_symbols(self) -> dict[str, Any]:
        def fail(*words: Any) -> None:
            raise ExpressionError(" ".join(map(str, words)))

        def warn(*words: Any, **_: Any) -> str:
            self._notes.append(self._place.note(f"the file warns: {quoted(' '.join(map(str, words)))}."))
            return ""

        def tokenize(text: str, sep: str = ",; ", skip_empty: bool = True) -> list[str]:
            return [word for word in re.split(f"[{re.escape(sep)}]", text) if word or not skip_empty]

        shared: dict[str, Any] = {"load_yaml": self._load_yaml, "dotify": dict, "abs_filename": self._absolute_name}
        own: dict[str, Any] = {
            "arg": self._argument,
            "fatal": fail,
            "error": warn,
            "warning": warn,
            "tokenize": tokenize,
        }
        own |= {"message": self._ignore, "print_location": self._ignore}
        functions = {name: self._evaluator.function(call) for name, call in (shared | own).items()}
        return self._evaluator.builtins() | {name: functions[name] for name in shared} | {"xacro": functions}

    def _ignore(self, *_: Any, **__: Any) -> str:
        return ""

    def _noting_place(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def noting(node: Any, *arguments: Any) -> Any:
            self._node = node
            return function(node, *arguments)

        return noting

    def _restoring_place(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def restoring(node: Any, *arguments: Any) -> None:
            outer, self._node = self._node, node
            function(node, *arguments)
            self._node = outer

        return restoring

    def handle(self, _operation: int, key: str, place: Place, _original: Any, copy: Any) -> None:
        """The DOM calls this for each element that it copies."""
        self._copies += 1
        self._evaluator.spend(len(copy.attributes))
        if self._copies > MAX_COPIED_ELEMENTS:
            raise ExpressionError(f"macros and includes make over {MAX_COPIED_ELEMENTS:,} elements, which is the limit")
        copy.setUserData(key, place, self)

    def _to_node(self, element: Any, document: minidom.Document, is_foreign: bool = False) -> Any:
        is_old = not is_foreign and _OLD_TAGS.get(element.tag) in element.attrib
        node = document.createElement(f"xacro:{element.tag}" if is_old else element.tag)
        for name, value in element.items():
            node.setAttribute(name, value)
        self.handle(0, _PLACE, element.place, None, node)
        if text := "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
            node.appendChild(document.createTextNode(text))
        # The package refuses an argument without a default, even if it is given a value.
        for child in (each for each in element if each.tag != "xacro:arg" or "default" in each.attrib):
            node.appendChild(self._to_node(child, document, is_foreign or element.tag in _FOREIGN_TAGS))
        return node

    def _to_document(self, root: Element) -> minidom.Document:
        document = minidom.Document()
        document.appendChild(self._to_node(root, document))
        return document

    def _parse(self, _: None, filename: str) -> minidom.Document:
        self._evaluator.spend(100 + Path(filename).stat().st_size // 50)
        self._files_read += {Path(filename)}.difference(self._files_read)
        return self._to_document(read_xml(Path(filename), MAX_ROBOT_BYTES))

    def _find(self, name: str) -> Path:
        """A property is evaluated where it is first used, which may be in another file than its own."""
        for beside in (Path(self._xacro.filestack[-1]), *reversed(self._files_read)):
            if path := self._finder.find(name, beside):
                return path
        raise ExpressionError(f"{name} was not found. Put it, or its package, near the file, or give the package root")

    def _included_files(self, written: str, symbols: Any) -> list[str]:
        name, beside = str(self._evaluate_text(written, symbols)), Path(self._xacro.filestack[-1])
        folder, _, pattern = name.rpartition("/")
        if glob.escape(pattern) == pattern:
            is_optional = self._node.getAttribute("optional") in ("true", "True", "1")
            return [] if is_optional and not self._finder.find(name, beside) else [str(self._find(name))]
        found = self._finder.find(folder or ".", beside, is_folder=True)
        return sorted(map(str, found.glob(pattern.replace("**", "*")))) if found else []

    def _absolute_name(self, name: str) -> str:
        return name if "://" in name else str(Path(self._xacro.filestack[-1]).parent / name)

    def _load_yaml(self, name: str) -> Any:
        from .yaml_files import read_yaml  # few robots need PyYAML, and every script imports this module

        path = self._find(name)
        self._evaluator.spend(100 + path.stat().st_size // 4)
        return read_yaml(path, lambda text: float(self._evaluator.evaluate(text, self._symbols)))

    def _argument(self, name: str) -> str:
        if name in self._arguments:
            return self._arguments[name]
        # The robot's own name is often an argument that is declared only below it.
        if self._declared.get(name) is not None:
            return str(self._evaluate_text(self._declared[name], self._symbols))
        raise ExpressionError(f"the argument {name!r} has no default. Give it a value, as {name}:=…")

    def _substitute(self, text: str) -> str:
        command, *words = text[2:-1].split() or [""]
        match command, words:
            case "find" | "find-pkg-share", [package]:
                return f"package://{package}"
            case "arg", [name]:
                return self._argument(name)
            case "optenv", [name, *default]:
                return os.environ.get(name, " ".join(default))
            case "env", [name] if name in os.environ:
                return os.environ[name]
            case "env", [name]:
                raise ExpressionError(f"the environment variable {name} is not set")
            case "eval", _:
                literals = {name: self._xacro.Table._eval_literal(value) for name, value in self._arguments.items()}
                return str(self._evaluator.evaluate(" ".join(words), self._symbols | literals))
            case "dirname" | "cwd", []:
                return str(Path(self._xacro.filestack[-1 if command == "dirname" else 0]).absolute().parent)
        raise ExpressionError(f"{quoted(text)} is not a substitution that xacro knows")

    def _evaluate_text(self, text: str, symbols: Any) -> Any:
        if "$" not in text:
            self._evaluator.spend(1 + len(text) // 50)
            return text
        # The package's lexer copies the rest of the text at each expression.
        self._evaluator.spend(text.count("$") * (1 + len(text) // 1000))
        return self._evaluator.weighed(self._library_text(text, symbols))

    def _call_macro(self, node: Any, macros: Any, symbols: Any) -> bool:
        self._node, tag = node, node.tagName
        if tag in macros and tag not in _URDF_TAGS and not _is_foreign(node):
            is_own_output = any(macro is macros[tag] for macro in self._xacro.macrostack)
            node.tagName = tag if is_own_output else f"xacro:{tag}"
        return self._library_call(node, macros, symbols)

    def expand(self, root: Element) -> Element:
        try:
            document = self._to_document(root)
            self._xacro.process_doc(document, mappings=self._arguments)
        except Exception as error:  # the package reports a faulty file with errors of any type
            raise self._explain(error) from None
        return _to_element(document.documentElement)

    def _explain(self, error: Any) -> ModelError:
        cause, expression = error, ""
        while isinstance(getattr(cause, "exc", None), Exception):
            cause, expression = cause.exc, (cause.suffix or "").partition("expression ")[2][1:-1] or expression
        if isinstance(cause, ModelError):
            return cause
        if isinstance(cause, RecursionError):
            return self._place.error("a macro, an include or a property uses itself without end.")
        text = " ".join(str(cause).split())[:300].rstrip(".")
        return self._place.error(f"{text}, in {quoted('${' + expression + '}')}." if expression else f"{text}.")

    def substitute_leftovers(self, root: Element) -> None:
        for element in root.iter():
            for name, value in element.items():
                # One that cannot be filled in is an error only where it is used.
                with contextlib.suppress(Exception):
                    element.set(name, str(self._evaluate_text(value, self._symbols)))


def expand_xacro(root: Element, finder: Finder, arguments: Mapping[str, str], notes: list[Problem]) -> Element:
    """Plain URDF stays as it is, but for substitutions such as $(optenv …) that were left in it."""
    if is_xacro(root):
        return _Expansion(root, finder, arguments, notes).expand(root)
    if any("$" in value for element in root.iter() for value in element.attrib.values()):
        _Expansion(root, finder, arguments, notes).substitute_leftovers(root)
    return root
