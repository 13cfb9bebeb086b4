"""Describe what could not be read, so that two versions of it can be compared."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from schemalint.cache import digest
from schemalint.sources.python.binding import Scoped, statements
from schemalint.sources.python.reading.code import Code
from schemalint.sources.python.symbols import Definition, External, dotted_name

Affects = Literal["shape", "text"]

# Project definitions taken into one fingerprint.
_MAX_DEFINITIONS = 300


@dataclass(frozen=True)
class Gap:
    reason: str
    source: str
    affects: Affects = "shape"


def gap(code: Code, reason: str | Exception, affects: Affects = "shape") -> Gap:
    """The source is the code without its layout, then a digest of everything that its names lead to."""
    behind: set[str] = set()
    seen: set[Definition] = set()
    pending = [code]
    for current in pending:
        for name in _summary(current.node).names:
            symbol = _longest_known(current.at(name))
            if isinstance(symbol, External):
                behind.add(symbol.dotted)
            elif isinstance(symbol, Definition) and symbol not in seen and len(seen) < _MAX_DEFINITIONS:
                seen.add(symbol)
                if symbol.path != current.module.path or not _is_inside(symbol, current.node):
                    defining = _defining(current, symbol)
                    pending += defining
                    behind.update(_summary(statement.node).digest for statement in defining)
    return Gap(str(reason), f"{ast.unparse(code.node)}  # {digest(*sorted(behind))[:16]}", affects)


def changes(code: Code, definition: Definition) -> Gap:
    """For a class or a dict that other statements of its module alter."""
    source = "; ".join(ast.unparse(statement.node) for statement in _mentions(code, definition))
    return Gap(f"`{definition.short_name}` is changed after it is defined", digest(source))


def _is_inside(definition: Definition, node: ast.stmt | ast.expr) -> bool:
    return isinstance(node, Scoped) and node.lineno <= definition.line <= (node.end_lineno or 0)


class _Summary(NamedTuple):
    digest: str
    names: list[ast.expr]


@lru_cache(maxsize=4096)
def _summary(node: ast.AST) -> _Summary:
    """Remembered, since the same large classes stand behind many unknowns."""
    names = {dotted_name(name): name for name in _names(node)}
    return _Summary(digest(ast.unparse(node)), list(names.values()))


def _names(node: ast.AST) -> Iterator[ast.expr]:
    """Each whole dotted name that some code reads."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name | ast.Attribute) and dotted_name(node):
            if isinstance(node.ctx, ast.Load):
                yield node
        else:
            pending.extend(ast.iter_child_nodes(node))


def _longest_known(name: Code) -> object:
    """For `settings.limit`, where only `settings` can be told, that."""
    while name.symbol is None and isinstance(name.node, ast.Attribute):
        name = name.at(name.node.value)
    return name.symbol


def _defining(user: Code, definition: Definition) -> list[Code]:
    """The statements that decide what a definition holds."""
    if definition.kind == "parameter":
        return []
    own = user.lookup.statement(definition)
    if isinstance(own.node, Scoped):
        return [user.lookup.code(definition.path, definition.name, own.node)]
    if user.lookup.index.is_constant(definition):
        return [own]
    return _mentions(own, definition)


def _mentions(own: Code, definition: Definition) -> list[Code]:
    """The statements beside a definition that may set or change it."""
    module, name = own.module, definition.short_name
    changers = {scope.partition(".")[0] for scope in module.symbols.changed.get(name, ())}
    return [
        own.at(statement)
        for statement, _ in statements(module.body(definition.scope))
        if (not isinstance(statement, Scoped) or statement.name in changers)
        and any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(statement))
    ]
