"""Read YAML from the parser's events, with YAML 1.2 scalars, positions, and bounds on alias expansion."""

import math
import re
from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import Struct

from schemalint.errors import SchemalintError
from schemalint.languages.documents.document import Document, Span
from schemalint.limits import MAX_NESTING, MAX_VALUES
from schemalint.records import replace
from schemalint.schema.pointer import Json

_CONSTANTS = {
    spelling: value
    for word, value in (("", None), ("~", None), ("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_TYPED_TAGS = tuple(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null"))


def plain_scalar(text: str) -> Json:
    """The value of an unquoted scalar in YAML 1.2, where `no` is a string and `1e3` a number."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _INTEGER.fullmatch(text):
        # Going through text refuses the integers that Python could later not print.
        return int(str(int(text, 0)) if text[:2] in ("0o", "0x") else text)
    is_float = _FLOAT.fullmatch(text)
    if _NOT_FINITE.fullmatch(text) or (is_float and math.isinf(float(text))):
        raise ValueError(f"`{text[:30]}` is not a number that JSON can hold")
    return float(text) if is_float else text


def read_yaml(text: str, path: str) -> list[Document]:
    """Every document in the file that is not empty."""
    events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    builder = _Builder(events, path)
    try:
        roots = [builder.build(next(events), 1) for event in events if isinstance(event, yaml.DocumentStartEvent)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise SchemalintError(f"invalid YAML: {error.problem}{_unseen_cause(text, line)}", path, line) from None
    except yaml.YAMLError as error:
        raise SchemalintError(f"invalid YAML: {str(error).splitlines()[0]}", path) from None
    return [Document(path, text, "yaml", root.value, root.span) for root in roots if root.value is not None]


def _unseen_cause(text: str, line: int) -> str:
    """What an editor shows as a plain space. The parser may notice it only on the next line."""
    near = text.split("\n", line)[max(line - 2, 0) : line]
    if any(each.lstrip(" ").startswith("\t") for each in near):
        return "; indent with spaces, not tabs"
    return "; replace the no-break space here or on the line above" if "\xa0" in "".join(near) else ""


class _Built(Struct):
    value: Json
    span: Span
    # How many values it holds, and how deep they nest, with aliases expanded.
    size: int = 1
    height: int = 0


class _Builder:
    def __init__(self, events: Iterator[Any], path: str) -> None:
        self._events = events
        self._path = path
        self._anchors: dict[str, _Built] = {}
        self._total = 0

    def _error(self, message: str, event: Any) -> SchemalintError:
        return SchemalintError(message, self._path, event.start_mark.line + 1)

    def _count(self, size: int, depth: int, event: Any) -> None:
        self._total += size
        if self._total > MAX_VALUES:
            raise self._error(
                f"with aliases expanded, the file holds more than the limit of {MAX_VALUES:,} values", event
            )
        if depth > MAX_NESTING:
            raise self._error(f"values nest deeper than the limit of {MAX_NESTING}", event)

    def build(self, event: Any, depth: int) -> _Built:
        span = Span(event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.AliasEvent):
            if (anchored := self._anchors.get(event.anchor or "")) is None:
                raise self._error(f"alias `*{event.anchor}` names no finished anchor; for recursion use `$ref`", event)
            self._count(anchored.size, depth + anchored.height, event)
            return replace(anchored, span=replace(span, children=anchored.span.children, is_alias=True))
        self._count(1, depth, event)
        if isinstance(event, yaml.ScalarEvent):
            built = _Built(self._scalar(event), span)
        else:
            built = self._collection(event, span, depth)
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _scalar(self, event: Any) -> Json:
        try:
            resolves = event.tag in _TYPED_TAGS or not (event.style or event.tag)
            return plain_scalar(event.value) if resolves else event.value
        except ValueError as error:
            raise self._error(str(error).partition(";")[0], event) from None

    def _collection(self, opening: Any, span: Span, depth: int) -> _Built:
        members: list[tuple[Any, _Built]] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            members.append((event, self.build(event, depth + 1)))
        closing: Any = event
        # The end mark of a block collection lies past the comments that follow it.
        span.end = closing.end_mark.index if opening.flow_style or not members else members[-1][1].span.end
        value: Json
        if isinstance(opening, yaml.MappingStartEvent):
            entries = self._entries(members)
            value = {name: built.value for name, built in entries.items()}
        else:
            entries = {str(index): built for index, (_, built) in enumerate(members)}
            value = [built.value for built in entries.values()]
        span.children = {name: built.span for name, built in entries.items()}
        size = 1 + sum(built.size for _, built in members)
        return _Built(value, span, size, 1 + max((built.height for _, built in members), default=0))

    def _entries(self, members: list[tuple[Any, _Built]]) -> dict[str, _Built]:
        entries: dict[str, _Built] = {}
        written: set[str] = set()
        for (event, key), (_, built) in zip(members[::2], members[1::2], strict=True):
            if isinstance(key.value, dict | list):
                raise self._error("a key must be text", event)
            name = str(getattr(event, "value", key.value))
            if name == "<<" and not getattr(event, "style", None):
                for merged_name, merged in self._merged(built, event):
                    entries.setdefault(merged_name, merged)
            elif name in written:
                raise self._error(f"duplicate key `{name}`: one of its values would be lost", event)
            else:
                written.add(name)
                built.span.key = (key.span.start, key.span.end)
                entries[name] = built
        return entries

    def _merged(self, source: _Built, event: Any) -> Iterator[tuple[str, _Built]]:
        listed = isinstance(source.value, list)
        spans = (source.span.children or {}).values() if listed else [source.span]
        for value, span in zip(source.value if listed else [source.value], spans, strict=True):
            if not isinstance(value, dict):
                raise self._error("`<<` can only merge mappings", event)
            for name, child in (span.children or {}).items():
                yield name, _Built(value[name], replace(child, is_alias=True))
