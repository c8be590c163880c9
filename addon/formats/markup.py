"""XML as a tree whose elements know their file and line. It expands no entities and fetches nothing."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NoReturn
from xml.etree import ElementTree
from xml.parsers import expat

from .files import Place, decode, line_at, quoted, read_bytes
from .limits import MAX_XML_DEPTH, MAX_XML_ELEMENTS

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)", re.IGNORECASE)
# ROS's parser allows "--" in a comment and anything before the declaration, so real files have both.
_SKIPPED = re.compile(r"(<!\[CDATA\[.*?(?:]]>|\Z))|<!--.*?(-->|\Z)|<\?xml\s.*?(\?>|\Z)", re.DOTALL | re.IGNORECASE)
_CUT_SHORT = {"no element found", "unclosed token", "unclosed CDATA section", "partial character"}
_HINTS = {
    "mismatched tag": "A closing tag does not match <{open}>, which opens on line {line}.",
    "junk after document element": "Something follows the last closing tag.",
    "not well-formed (invalid token)": "Look for a bare & or <, or a missing or curly quote.",
}


class Element(ElementTree.Element):
    """Prefixes are part of a name, since robot files often use one without declaring it."""

    place: Place


def new_element(tag: str, attributes: dict[str, str], place: Place) -> Element:
    element = Element(tag, attributes)
    element.place = place
    return element


def _text_of(path: Path, max_bytes: int) -> str:
    data = read_bytes(path, max_bytes)
    declared = _DECLARED_ENCODING.search(data[:1000])
    code_page = declared[1].decode() if declared and not declared[1].lower().startswith((b"utf", b"us-")) else "cp1252"
    try:
        text = decode(data, code_page)
    except (LookupError, UnicodeError):
        raise Place(path, 1).error(f"its encoding, {quoted(code_page)}, is unknown. Save it as UTF-8.") from None

    def blank(match: re.Match[str]) -> str:
        if match[1] is None and not (match[2] or match[3]):
            place = Place(path, line_at(text, match.start()))
            raise place.error("the comment or declaration that starts here never ends. The file may be cut short.")
        return match[1] or "\n" * match[0].count("\n")

    return _SKIPPED.sub(blank, text)


def read_xml(path: Path, max_bytes: int) -> Element:
    parser, opened, count = expat.ParserCreate(), list[Element](), 0
    builder = ElementTree.TreeBuilder(element_factory=Element)

    def here() -> Place:
        return Place(path, parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        count += 1
        if count > MAX_XML_ELEMENTS:
            raise here().error(f"it has more than {MAX_XML_ELEMENTS:,} elements, which is the limit.")
        if len(opened) >= MAX_XML_DEPTH:
            raise here().error(f"its elements nest deeper than {MAX_XML_DEPTH}, which is the limit.")
        element: Any = builder.start(tag, attributes)
        element.place = here()
        opened.append(element)

    def end(tag: str) -> None:
        opened.pop()
        builder.end(tag)

    def refuse_entity(name: str, *_: Any) -> NoReturn:
        raise here().error(
            f"it declares the entity {quoted(name)}. Entities can expand without bound, so write it out."
        )

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, builder.data
    # Defaults from a DTD would be copied into every element, which multiplies the size as entities do.
    parser.EntityDeclHandler, parser.specified_attributes, parser.buffer_text = refuse_entity, True, True
    text = _text_of(path, max_bytes)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause, place = expat.ErrorString(error.code), Place(path, error.lineno)
        if not opened and cause != "junk after document element" and not text.lstrip().startswith("<"):
            raise place.error(f"it is not XML. It starts with {quoted(text.lstrip()[:100])}.") from None
        if cause in _CUT_SHORT:
            inside = f" inside <{opened[-1].tag}>" if opened else ""
            raise place.error(f"the file ends{inside}. It may be cut short.") from None
        hint = _HINTS.get(cause, "").format(open=opened and opened[-1].tag, line=opened and opened[-1].place.line)
        raise place.error(f"this is not valid XML, at column {error.offset + 1}: {cause}. {hint}".strip()) from None
    root: Any = builder.close()
    return root


def to_text(element: Element) -> str:
    """Indents the element in place."""
    element.tail = None
    ElementTree.indent(element)
    return ElementTree.tostring(element, encoding="unicode")
