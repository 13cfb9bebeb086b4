"""Make a repair in the signature of a function tool."""

import ast

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.layout import Entry
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import Function, default_of
from schemalint.languages.python.scopes import locate, module_of
from schemalint.notations.pydantic.blueprint import FieldPlan
from schemalint.notations.pydantic.editing.fields import own_field
from schemalint.notations.pydantic.editing.layout import layout_of
from schemalint.notations.pydantic.editing.nullable import make_nullable
from schemalint.notations.python.reading import Reading
from schemalint.schema.repair import MakeNullable, MoveField


def is_parameter(reading: Reading, pointer: str) -> bool:
    subjects = reading.subjects.get(pointer, ())
    return any(isinstance(one, FieldPlan) and isinstance(one.code.node, ast.arg) for one in subjects)


def patch_parameter(reading: Reading, repair: MoveField | MakeNullable, callers: Callers) -> Patch:
    plan = own_field(reading, repair.pointer)
    if isinstance(repair, MoveField):
        return _move(plan, own_field(reading, repair.before), repair.make_required, callers)
    return Patch(make_nullable(reading, repair).edits, f"`{plan.owner.code.node.name}` would be given None")


def _move(moved: FieldPlan, before: FieldPlan, make_required: bool, callers: Callers) -> Patch:
    function, module = moved.owner.code.node, moved.code.module
    is_positional = moved.code.node in function.args.args
    group = function.args.args if is_positional else function.args.kwonlyargs
    if moved.code.node not in group or before.code.node not in group:
        raise Declined("a `*` or a `/` stands between the parameters")
    first, last = group.index(before.code.node), group.index(moved.code.node)
    if default_of(function, moved.code.node):
        if make_required:
            raise Declined(f"`{moved.name}` has a default, which the function's callers may rely on")
        if is_positional and not default_of(function, before.code.node):
            raise Declined(f"`{moved.name}` has a default, and cannot come before a parameter that has none")
    if last <= first:
        raise Declined("it would change nothing")
    entries = [_entry(function, parameter) for parameter in group]
    edits = FlowEditor(layout_of(module, entries[0].start, entries)).move(entries[last], entries[first])
    return Patch(tuple(edits), _positional_caller(function, callers) if is_positional else None)


def _entry(function: Function, parameter: ast.arg) -> Entry:
    module, last = module_of(function), default_of(function, parameter) or parameter
    start, end = module.span(parameter)[0], module.span(last)[1]
    # A node leaves out the parentheses round it, and those that follow may be the signature's own.
    if "(" in module.text[module.span(parameter)[1] : module.span(last)[0]]:
        raise Declined(f"the default of `{parameter.arg}` stands in parentheses")
    return Entry(start, end)


def _positional_caller(function: Function, callers: Callers) -> str | None:
    """Tool libraries pass every argument by name, or else by the signature as it is then."""
    found = (one for reference in callers.references(function) for one in callers.invocations(reference.node))
    call = next((one.call for one in found if one and one.call.args[one.skipped :]), None)
    return f"`{locate(call).path}` calls `{function.name}` with positional arguments" if call else None
