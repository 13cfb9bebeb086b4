"""JSON Schemas that code puts together: in a helper, in a method, or round the schema of a class."""

import ast
from collections.abc import Iterator

from schemalint.calls.spellings import catalog
from schemalint.languages.python.arguments import argument_at, position_of
from schemalint.languages.python.constants.helpers import bound_arguments, only_result
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import Function, is_mapping, last_name, name_words, text_of
from schemalint.languages.python.scopes import class_of, scope_around
from schemalint.languages.python.values import External, Fragment, Frame, Value
from schemalint.languages.python.variables import definitions

_DESCRIBING = frozenset({"definition", "declaration", "schema", "spec", "tool", "function"})


def built_by(literal: Fragment) -> ast.AST:
    """A helper that is given the properties makes another schema each time, so its call stands for that."""
    node, frame = literal
    pairs = zip(getattr(node, "keys", ()), getattr(node, "values", ()), strict=True)
    given: ast.AST | None = next((value for key, value in pairs if text_of(key) == "properties"), None)
    while frame and isinstance(given, ast.Name) and isinstance(function := frame.function, ast.FunctionDef):
        own = [one for one in definitions(given) if isinstance(one, ast.arg) and scope_around(one).node is function]
        if not (own and only_result(function) and bound_arguments(frame.invocation.call, function)):
            break
        node, given = frame.invocation.call, argument_at(frame.invocation, own[0].arg, position_of(function, own[0]))
        frame = frame.caller
    return node


def spread_schemas(mapping: ast.AST) -> Iterator[ast.expr]:
    """The call in `{**Audit.model_json_schema(), ...}`."""
    methods = catalog().words["schema-methods"]
    return (one for one in spreads(mapping) if isinstance(one, ast.Call) and last_name(one) in methods)


def spreads(mapping: ast.AST) -> list[ast.expr]:
    """`base`, in `{**base, ...}` and `dict(base, ...)`."""
    if isinstance(mapping, ast.Dict):
        return [value for key, value in zip(mapping.keys, mapping.values, strict=True) if not key]
    return mapping.args[:1] if isinstance(mapping, ast.Call) else []


def definitions_by_name(evaluator: Evaluator, call: ast.Call, frame: Frame | None) -> Iterator[Value]:
    """The dicts that `tool.definition()` may return, where nothing tells the object's class."""
    name = last_name(call)
    if not isinstance(call.func, ast.Attribute) or call.args or _DESCRIBING.isdisjoint(name_words(name)):
        return
    if any(isinstance(callee, External) for callee in evaluator.sources(call.func, frame)):
        return
    for path in evaluator.program.files_with(name, rf"def {name}\("):
        for method in (scope.node for scope in evaluator.program.module(path).scope.with_inner()):
            if isinstance(method, Function) and method.name == name and class_of(method):
                results = evaluator.returns(method, None)
                yield from (one for one in results if isinstance(one, Fragment) and is_mapping(one.node))
