"""Whether a value in Python comes from storage, from a model, or from the program itself."""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import Struct, field

from schemalint.consumers.model import Source
from schemalint.consumers.provenance import source_of
from schemalint.consumers.vocabulary import NAMES, is_spelt
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import Function, dotted, is_mapping, last_name, name_words
from schemalint.languages.python.scopes import (
    ancestors,
    class_of,
    enclosing,
    imported_name,
    module_of,
    parent_of,
    scope_around,
)
from schemalint.languages.python.values import Fragment
from schemalint.languages.python.variables import definitions, uses

_PASSING_ON = NAMES["parsing"] | NAMES["same_value_functions"] | NAMES["decoding"]


class Provenance(Struct):
    callers: Callers
    # The path and line of each model call, whose result is no old output.
    requests: Collection[tuple[str, int]]
    # A call that is handed one of these classes asks a model for it.
    classes: Collection[str] = ()
    # What one call gives to a helper that serves many classes.
    arguments: Mapping[ast.arg, ast.expr] = field(default_factory=dict)

    def of(self, values: Iterable[ast.AST]) -> Source:
        return source_of(values, self._behind)

    def _behind(self, node: ast.AST) -> Iterator[ast.AST | Source]:
        match node:
            case ast.Call():
                yield from self._result(node)
            case ast.Name(ctx=ast.Load()):
                yield from definitions(node)
            case ast.Name() | ast.Attribute(ctx=ast.Store()):
                giver = next(one for one in ancestors(node) if not isinstance(one, ast.Tuple | ast.List))
                given = (getattr(giver, part, None) for part in ("value", "iter", "context_expr"))
                yield from filter(None, given)
                yield from _put_into(node)
            case ast.alias():
                yield from self._imported(node)
            case ast.arg():
                yield from [self.arguments[node]] if node in self.arguments else self._given(node)
            case ast.Attribute(ast.Name("self"), name) if cls := enclosing(node, ast.ClassDef):
                yield "storage" if self._is_table(cls) else "unknown"
                yield from self.callers.evaluator.classes.bindings(cls, name)
            case ast.Attribute(attr="choices" | "output_text" | "candidates" | "tool_calls" | "output_parsed"):
                yield "model"
            case ast.Attribute(attr="id" | "pk"):
                # The database made a row's key, and no model did.
                yield "code"
            case ast.Attribute(value) | ast.Subscript(value) | ast.Await(value) | ast.Starred(value):
                yield "storage" if self._looks_up(value, "[]") else value
            case ast.IfExp(body=body, orelse=other):
                yield from (body, other)
            case ast.ListComp(element) | ast.GeneratorExp(element) | ast.DictComp(value=element):
                yield element
            case ast.Dict() | ast.List() | ast.Tuple() | ast.BoolOp() | ast.NamedExpr() | ast.BinOp(op=ast.BitOr()):
                yield from ast.iter_child_nodes(node)

    def _looks_up(self, holder: ast.expr, method: str) -> bool:
        """A dictionary that is called a cache dies with the process, and so holds nothing old."""
        if not is_spelt("loading", f"{dotted(holder)}.{method}"):
            return False
        sources = self.callers.evaluator.sources(holder)
        return not (sources and all(isinstance(one, Fragment) and is_mapping(one.node) for one in sources))

    def _result(self, call: ast.Call) -> Iterator[ast.AST | Source]:
        path, given = module_of(call).path, [*call.args, *(keyword.value for keyword in call.keywords)]
        is_request = any((path, line) in self.requests for line in range(call.lineno, (call.end_lineno or 0) + 1))
        holder = call.func.value if isinstance(call.func, ast.Attribute) else None
        if is_request or any(last_name(one) in self.classes and not isinstance(one, ast.Call) for one in given):
            yield "model"
        elif self._looks_up(holder, last_name(call)) if holder else is_spelt("loading", dotted(call.func)):
            yield "storage"
        elif functions := [one.node for one in self.callers.callees(call.func, None) or ()]:
            ends = (one for function in functions if isinstance(function, Function) for one in ast.walk(function))
            yield from (one.value for one in ends if isinstance(one, ast.Return | ast.Yield) and one.value)
        elif last_name(call) in _PASSING_ON and call.args:
            yield from call.args
        else:
            yield holder or call.func
            yield "code" if holder else "unknown"

    def _imported(self, alias: ast.alias) -> Iterator[ast.AST | Source]:
        if _is_from_storage_library(alias):
            yield "storage"
        yield from (one for one in self.callers.evaluator.names.imported(alias) if isinstance(one, ast.Name))

    def _given(self, parameter: ast.arg) -> Iterator[ast.AST | Source]:
        function = scope_around(parameter).node
        if self._is_instance(parameter):
            yield "code"
        elif self._is_typed_as_storage(parameter):
            yield "storage"
        elif not isinstance(function, Function):
            yield "unknown"
        elif any(is_spelt("consuming", dotted(one)) for one in function.decorator_list):
            yield "storage"
        elif parameter.arg == "self":
            yield "storage" if self._is_table(class_of(function)) else "unknown"
        elif given := self.callers.arguments_for(function, parameter):
            yield from given
        else:
            is_stored = not name_words(parameter.arg).isdisjoint(NAMES["stored_words"]) or self._consumes(function)
            yield "storage" if is_stored else "unknown"

    def _is_instance(self, parameter: ast.arg) -> bool:
        """Whether it was validated before it got here. If it was loaded, that is told where it happened."""
        named = {one.id for one in ast.walk(parameter) if isinstance(one, ast.Name)}
        held = {one for one in named if one.lower() not in NAMES["same_types"] | NAMES["list_types"]}
        return bool(held) and held.issubset(self.classes)

    def _is_typed_as_storage(self, parameter: ast.arg) -> bool:
        typed = [one for one in ast.walk(parameter) if isinstance(one, ast.Name | ast.Attribute)]
        values = (value for one in typed for value in self.callers.evaluator.sources(one))
        imports = (binding for one in typed if isinstance(one, ast.Name) for binding in definitions(one))
        is_row = any(isinstance(one, Fragment) and self._is_table(one.node) for one in values)
        return is_row or any(map(_is_from_storage_library, imports))

    def _consumes(self, function: Function) -> bool:
        takers = (enclosing(one.node, ast.Call) for one in self.callers.references(function))
        return any(is_spelt("consuming", dotted(call.func)) for call in takers if call)

    def _is_table(self, node: ast.AST | None) -> bool:
        if not isinstance(node, ast.ClassDef):
            return False
        has_base = any(dotted(base).endswith(("models.Model", "db.Model")) for base in node.bases)
        is_declared = any(keyword.arg == "table" for keyword in node.keywords)
        return has_base or is_declared or bool(self.callers.evaluator.classes.declared(node, "__tablename__"))


def _is_from_storage_library(binding: ast.AST) -> bool:
    return f"{imported_name(binding)}.".startswith(tuple(f"{name}." for name in NAMES["storage_modules"]))


def _put_into(variable: ast.AST) -> Iterator[ast.AST]:
    """What is added to a list or a dictionary after it is made."""
    for use in uses(variable) if isinstance(variable, ast.Name) else ():
        match parent_of(use), parent_of(parent_of(use)):
            case ast.Attribute(attr="append" | "extend" | "update"), ast.Call(args=added):
                yield from added
            case ast.Subscript(ctx=ast.Store(), slice=ast.Name()), ast.Assign(value=value):
                yield value
