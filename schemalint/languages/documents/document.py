"""A parsed JSON or YAML document that knows where each of its values is written."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Literal

from msgspec import Struct, field

from schemalint.schema import Location
from schemalint.schema.pointer import Json, is_within, split


class Span(Struct):
    """Offsets of a value in the text, and of its key if it has one. `children` is filled in when first needed."""

    start: int
    end: int
    key: tuple[int, int] | None = None
    children: Mapping[str, "Span"] | None = None
    # A YAML alias: its children are written at the anchor, and shared with every other use.
    is_alias: bool = False


class Document(Struct, dict=True):
    path: str
    text: str
    language: Literal["json", "yaml"]
    value: Json
    root: Span
    scan_children: Callable[[Span], Mapping[str, Span]] = lambda _: {}
    _located: dict[str, Location] = field(default_factory=dict)

    def children(self, span: Span) -> Mapping[str, Span]:
        """Keyed by name or, in a list, by the index as text."""
        if span.children is None:
            span.children = self.scan_children(span)
        return span.children

    def spans(self, pointer: str) -> list[Span]:
        """The spans from the root down to a pointer, as far as it exists."""
        found = [span := self.root]
        for key in split(pointer):
            if (child := (span.children or self.children(span)).get(key)) is None:
                break
            found.append(span := child)
        return found

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def locate(self, pointer: str) -> Location:
        if pointer not in self._located:
            span = self.spans(pointer)[-1]
            start, end = span.key or (span.start, span.start + 1)
            column = start - self.text.rfind("\n", 0, start)
            self._located[pointer] = Location(self.path, self._line_at(start), column, max(1, end - start))
        return self._located[pointer]

    def _line_at(self, offset: int) -> int:
        # Near the top, counting is quicker than building the table.
        return self.text.count("\n", 0, offset) + 1 if offset < 10_000 else bisect_right(self._line_starts, offset)


class DocumentMap(Struct, frozen=True):
    """A schema's source map. Each mount says that a part of the schema is a part of some document."""

    # The pointer in the schema, the document, and the pointer in it; the schema's root comes last.
    mounts: tuple[tuple[str, Document, str], ...]

    def find(self, pointer: str) -> tuple[Document, str]:
        if len(self.mounts) == 1:
            return self.mounts[0][1], self.mounts[0][2] + pointer
        return next(
            (document, inside + pointer[len(prefix) :])
            for prefix, document, inside in self.mounts
            if is_within(pointer, prefix)
        )

    def locate(self, pointer: str) -> Location:
        document, inside = self.find(pointer)
        return document.locate(inside)
