"""The functions that are called with the fields of a tool's `args_schema` as their arguments."""

import ast
from collections.abc import Iterable, Iterator

from schemalint.consumers.model import Handler
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import Function, assigned_to, default_of, last_name, parameters
from schemalint.languages.python.scopes import locate, parent_of

_SCHEMA_NAMES = ("args_schema", "fn_schema")
_FUNCTION_KEYWORDS = ("func", "coroutine", "fn", "async_fn")
_METHODS = ("_run", "_arun")


def handlers(callers: Callers, mentions: Iterable[ast.AST]) -> Iterator[Handler]:
    for function in (one for mention in mentions for one in _functions(callers, mention)):
        needed = frozenset(one.arg for one in parameters(function) if default_of(function, one) is None)
        names = frozenset(one.arg for one in parameters(function))
        yield Handler(locate(function), names, needed, takes_any=function.args.kwarg is not None)


def _functions(callers: Callers, mention: ast.AST) -> Iterator[Function]:
    holder = parent_of(mention)
    owner = parent_of(holder)
    found: list[ast.AST] = []
    if isinstance(holder, ast.keyword) and holder.arg in _SCHEMA_NAMES and isinstance(owner, ast.Call):
        if owner in getattr(parent_of(owner), "decorator_list", ()):
            found.append(parent_of(owner))
        given = [*owner.args[:1], *(one.value for one in owner.keywords if one.arg in _FUNCTION_KEYWORDS)]
        found += (one.node for value in given for one in callers.callees(value, None) or ())
    elif isinstance(owner, ast.ClassDef) and last_name(assigned_to(holder)) in _SCHEMA_NAMES:
        found += (one for one in owner.body if getattr(one, "name", "") in _METHODS)
    yield from (one for one in found if isinstance(one, Function) and not isinstance(one.body[-1], ast.Raise))
