"""Where a JSON Schema in Python is handed to a validator, with the value that it is to check."""

import ast
from collections.abc import Iterable, Iterator

from schemalint.consumers.model import Load
from schemalint.consumers.python.provenance import Provenance
from schemalint.languages.python.arguments import argument_at
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import Function, assigned_to, dotted, last_name
from schemalint.languages.python.scopes import ancestors, enclosing, locate, module_of, parent_of, scope_around
from schemalint.languages.python.values import Invocation
from schemalint.languages.python.variables import uses

_MAX_STEPS = 200
_CHECKS = ("validate", "is_valid", "iter_errors")


def validations(provenance: Provenance, seeds: Iterable[ast.AST], name: str) -> Iterator[Load]:
    """`seeds` are expressions that give the schema, or the name of its file."""
    pending = list(seeds)
    for node in pending:
        calls = (one for one in ancestors(node) if isinstance(one, ast.Call))
        if checked := next(((call, value) for call in calls if (value := _checked(call, node))), None):
            yield Load(locate(checked[0].func), name, provenance.of([checked[1]]))
        elif len(pending) < _MAX_STEPS:
            pending += [one for one in _onward(provenance.callers, node) if one not in pending]


def _checked(call: ast.Call, schema: ast.AST) -> ast.expr | None:
    if "jsonschema" not in module_of(call).text:
        return None
    around = (schema, *ancestors(schema))
    # `fastjsonschema` takes the schema first, and compiles it to a function.
    is_schema_first = dotted(call.func) == "fastjsonschema.validate"
    value = argument_at(Invocation(call), "instance", int(is_schema_first))
    is_check = last_name(call) in _CHECKS or (call.func is schema and "fastjsonschema" in module_of(call).text)
    return value if is_check and value not in around else None


def _onward(callers: Callers, node: ast.AST) -> Iterator[ast.AST]:
    """The uses of whatever is made from a value: a parsed file, a validator, a function's result."""
    item, statement = enclosing(node, ast.withitem), enclosing(node, ast.stmt)
    holder = item.optional_vars if item else assigned_to(statement)
    function = scope_around(node).home.node
    if isinstance(holder, ast.Name):
        yield from uses(holder)
        yield from callers.uses_elsewhere(holder) if isinstance(function, ast.Module) else ()
    elif isinstance(holder, ast.Attribute):
        yield from (one for one in module_of(node).mentions(holder.attr) if isinstance(one, ast.Attribute))
    elif isinstance(statement, ast.Return) and isinstance(function, Function):
        yield from (parent_of(one.node) for one in callers.references(function) if one.certain)
