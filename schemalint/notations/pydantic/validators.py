"""Find the validators of a class's fields, and read what they refuse."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.guards import Guards
from schemalint.notations.pydantic.annotations import unquoted
from schemalint.schema.demand import Demand

_MAX_NESTING = 4


def demands_of(method: Code, fields: Sequence[str]) -> Iterator[tuple[str, Demand]]:
    """Each with the name of its field."""
    parameters = [parameter.arg for parameter in method.node.args.args]
    subjects = {name: f"self.{name}" for name in fields} if method.node.name == "__post_init__" else {}
    for decorator in map(method.at, method.node.decorator_list):
        kind = decorator.callee.rpartition(".")[2] if decorator.callee.startswith("pydantic.") else ""
        given = [name for name in parameters if name not in ("cls", "self")]
        if kind == "model_validator":
            subjects = {name: f"self.{name}" for name in fields}
        elif kind in ("field_validator", "validator") and given and "each_item" not in ast.unparse(decorator.node):
            named = {getattr(argument, "value", None) for argument in decorator.node.args}
            subjects = {name: given[0] for name in fields if name in named}
    for name, subject in subjects.items():
        yield from ((name, demand) for demand in Guards(subject, partial(_constant, method)).of(method.node.body))


def annotated_demands(annotation: Code) -> tuple[Demand, ...]:
    """Those of the first `AfterValidator` on a field's own value. A later one sees what the first made of it."""
    with suppress(Unreadable):
        after = next((one for one in _metadata(annotation) if one.callee == "pydantic.AfterValidator"), None)
        function = after.at(after.node.args[0]).symbol if after and after.node.args else None
        if isinstance(function, ast.FunctionDef) and function.args.args:
            guards = Guards(function.args.args[0].arg, partial(_constant, annotation.defined(function)))
            return tuple(guards.of(function.body))
    return ()


def _metadata(annotation: Code, depth: int = 0) -> list[Code]:
    """What `Annotated` adds to a type, through aliases and a union with None."""
    code = unquoted(annotation)
    if depth > _MAX_NESTING:
        return []
    match code.node:
        case ast.Name() | ast.Attribute() if isinstance(alias := code.symbol, ast.Name):
            return _metadata(code.assigned(alias), depth + 1)
        case ast.BinOp(inner, _, ast.Constant(None)) | ast.BinOp(ast.Constant(None), _, inner):
            return _metadata(code.at(inner), depth + 1)
        case ast.Subscript(_, ast.Tuple([inner, *added])) if code.head.library_name == "typing.Annotated":
            return [*_metadata(code.at(inner), depth + 1), *map(code.at, added)]
        case ast.Subscript(_, inner) if code.head.library_name == "typing.Optional":
            return _metadata(code.at(inner), depth + 1)
    return []


def _constant(code: Code, node: ast.AST) -> Any:
    """A name with several definitions makes the test unknown, and not the schema."""
    lookup = code.lookup
    known, lookup.variants = lookup.variants, {}
    try:
        value = lookup.evaluate(code.at(node))
        return None if lookup.variants else value
    except Unreadable:
        return None
    finally:
        lookup.variants = known
