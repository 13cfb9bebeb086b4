"""The layout of Python statements and of items in brackets, in the form that the shared editors work on."""

import ast
import re
from collections.abc import Sequence

from schemalint.languages.editing.layout import Entry, Layout
from schemalint.languages.editing.patch import Declined, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.languages.python.scopes import Module, enclosing
from schemalint.notations.pydantic.classes import attribute_docstrings
from schemalint.schema.pointer import Json
from schemalint.wording import as_json

# A value's syntax node does not include the parentheses around it.
_CLOSING = re.compile(r"(?:(?:\s|#[^\n]*+)*+\))*")


def layout_of(module: Module, start: int, entries: Sequence[Entry]) -> Layout:
    return Layout(module.path, module.text, "#", start, list(entries))


def items(code: Code) -> Layout:
    """The entries of a dict, the elements of a list, tuple or subscript, or the arguments of a call."""
    module, node = code.module, code.node
    if enclosing(code.node, ast.Constant):
        raise Declined("it is written inside a quoted annotation")
    if hasattr(node, "is_implied"):
        raise Declined("it is put together from a helper's arguments")
    start, end = module.span(node)
    if isinstance(node, ast.Subscript):
        if isinstance(node.slice, ast.Tuple) and module.text[module.span(node.slice)[0]] == "(":
            return items(code.at(node.slice))
        start = module.text.index("[", module.span(node.value)[1])
        pairs = [(element.node, element.node) for element in code.at(node.slice).elements]
    elif isinstance(node, ast.Call):
        start = module.text.index("(", module.span(node.func)[1])
        pairs = [(argument, argument) for argument in (*node.args, *node.keywords)]
    elif isinstance(node, ast.Dict) and None not in node.keys:
        pairs = list(zip(node.keys, node.values, strict=True))
    elif isinstance(node, ast.List | ast.Tuple) and module.text[start] in "[(":
        pairs = [(element, element) for element in node.elts]
    else:
        raise Declined(f"`{code.text}` is not written out item by item")
    entries = []
    for first, last in pairs:
        closing = _CLOSING.match(module.text, module.span(last)[1], end - 1)
        entries.append(Entry(module.span(first)[0], closing.end() if closing else module.span(last)[1]))
    return layout_of(module, start, entries)


def lines(module: Module, body: list[ast.stmt]) -> dict[ast.stmt, Entry]:
    """The statements of a class, each taken together with the docstring under it."""
    docstrings = attribute_docstrings(body)
    entries = {}
    for statement in body:
        if getattr(statement, "value", None) not in docstrings.values():
            last = body[body.index(statement) + 1] if statement in docstrings else statement
            entries[statement] = Entry(module.span(statement)[0], module.span(last)[1])
    return entries


def require_own_lines(layout: Layout, entry: Entry) -> None:
    after = layout.text[entry.end : layout.line_end(entry.end)].strip()
    if layout.lead(entry).strip() or (after and not after.startswith("#")):
        raise Declined("it shares a line with another statement")


def entry_at(layout: Layout, code: Code) -> Entry:
    """The entry that holds some code."""
    start = code.module.span(code.node)[0]
    for entry in layout.entries if code.module.text is layout.text else ():
        if entry.start <= start < entry.end:
            return entry
    raise Declined("it is spread in from another dict")


def source(module: Module, node: ast.AST) -> str:
    return module.text[slice(*module.span(node))]


def rewrite(module: Module, node: ast.AST, text: str) -> TextEdit:
    return TextEdit(module.path, *module.span(node), text)


def insert(module: Module, offset: int, text: str) -> TextEdit:
    return TextEdit(module.path, offset, offset, text)


def spell(value: Json, neighbour: str) -> str:
    """A constant on one line, in the kind of quotes that a neighbour uses."""
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{spell(key, neighbour)}: {spell(held, neighbour)}" for key, held in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(spell(item, neighbour) for item in value) + "]"
    quote = re.search("['\"]", neighbour)
    is_double = isinstance(value, str) and (quote is None or quote[0] == '"')
    return as_json(value) if is_double else repr(value)
