"""`// schemalint: output` and `// schemalint: not-output`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from schemalint.languages.marking import MARKER, marker_settings
from schemalint.languages.typescript.syntax import Script, Syntax
from schemalint.schema import Route

_MARKER = re.compile(MARKER.encode())
_HOLDERS = frozenset({"export_statement", "lexical_declaration", "variable_declaration"})


class Marker(Struct, frozen=True):
    comment: Syntax
    # The statement or the property that the comment stands above, or on the line of.
    subject: Syntax

    @property
    def is_output(self) -> bool:
        return "not-output" not in self.comment.text

    @property
    def expression(self) -> Syntax:
        node = self.subject
        while node.kind in _HOLDERS and node.children:
            node = node.children[-1]
        if node.kind in ("variable_declarator", "function_declaration"):
            return node.children[0]
        return node.field("value") or (node.children[0] if node.kind == "return_statement" and node.children else node)

    @property
    def route(self) -> Route:
        settings = marker_settings(self.comment.text)
        return Route(settings.get("target"), settings.get("via"))


def markers(script: Script) -> Iterator[Marker]:
    for comment in script.search(_MARKER):
        if comment.kind == "comment":
            yield Marker(comment, _subject(comment))


def _subject(comment: Syntax) -> Syntax:
    code = comment.script.data[comment.script.line_start(comment.start) : comment.start]
    if not code.strip():
        siblings = comment.parent.children if comment.parent else []
        return next((each for each in siblings if each.start > comment.start), comment)
    first = comment.start - len(code.lstrip())
    node = comment.script.root.descendant(first, first + 1)
    # A closing bracket belongs to the statement that it ends.
    while node.parent and node.parent.parent and (node.parent.start == first or not node.node.is_named):
        node = node.parent
    if node.start < first:
        return next((each for each in node.ancestors() if each.kind in _HOLDERS), node)
    return node
