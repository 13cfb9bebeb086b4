"""Describe what could not be read, so that two versions of it can be compared."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from schemalint.cache import digest
from schemalint.notations.pydantic.binding import Scoped, statements
from schemalint.notations.pydantic.code import Code, Lookup, Question
from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.symbols import Definition, External, Symbol, dotted_name
from schemalint.schema.unknown import Affects, Unknown

# Project definitions taken into one fingerprint.
_MAX_DEFINITIONS = 300


@dataclass(frozen=True)
class Gap:
    reason: str
    source: str
    affects: Affects = "shape"

    def at(self, pointer: str) -> Unknown:
        return Unknown(pointer, self.reason, self.source, self.affects)


def gap(code: Code, reason: str | Exception, affects: Affects = "shape") -> Gap:
    """The source is the code without its layout, then a digest of everything that its names lead to."""
    behind = set()
    for symbol in _uses(code):
        behind.add(symbol.dotted if isinstance(symbol, External) else _fingerprint(code.lookup, symbol))
    return Gap(str(reason), f"{ast.unparse(code.node)}  # {digest(*sorted(behind))[:16]}", affects)


def _uses(code: Code) -> Iterator[Definition | External]:
    """What some code names, apart from what it defines itself."""
    for name in _summary(code.node).names:
        symbol = _longest_known(code.at(name))
        is_own = isinstance(symbol, Definition) and symbol.path == code.module.path and _is_inside(symbol, code.node)
        if isinstance(symbol, Definition | External) and not is_own:
            yield symbol


class _Closure(NamedTuple):
    digest: str
    paths: set[str]
    answers: dict[Question, Symbol | None]


# The same large classes stand behind many unknowns, in many schemas.
_CLOSURES: WeakKeyDictionary[ModuleIndex, dict[Definition, _Closure]] = WeakKeyDictionary()


def _fingerprint(lookup: Lookup, definition: Definition) -> str:
    closures = _CLOSURES.setdefault(lookup.index, {})
    if definition not in closures:
        closures[definition] = _closure(Lookup(lookup.index, lookup.evaluate, lookup.enum), definition)
    lookup.paths |= closures[definition].paths
    lookup.answers |= closures[definition].answers
    return closures[definition].digest


def _closure(lookup: Lookup, start: Definition) -> _Closure:
    behind: set[str] = set()
    reached, seen = [start], {start}
    for definition in reached:
        for statement in _defining(lookup, definition):
            behind.add(_summary(statement.node).digest)
            for symbol in _uses(statement):
                if isinstance(symbol, External):
                    behind.add(symbol.dotted)
                elif symbol not in seen and len(seen) < _MAX_DEFINITIONS:
                    seen.add(symbol)
                    reached.append(symbol)
    return _Closure(digest(*sorted(behind)), lookup.paths, lookup.answers)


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


def _defining(lookup: Lookup, definition: Definition) -> list[Code]:
    """The statements that decide what a definition holds."""
    if definition.kind == "parameter":
        return []
    own = lookup.statement(definition)
    if isinstance(own.node, Scoped):
        return [lookup.code(definition.path, definition.name, own.node)]
    if lookup.index.is_constant(definition):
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
