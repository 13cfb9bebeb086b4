"""Move a field of a class, and where asked, make it required."""

import ast
import dataclasses
from collections.abc import Sequence

from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from schemalint.languages.editing.block import BlockEditor
from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.languages.python.scopes import imported_name
from schemalint.notations.pydantic.blueprint import FieldPlan
from schemalint.notations.pydantic.classes import is_true
from schemalint.notations.pydantic.editing.fields import annotation_of, own_field, typing_name
from schemalint.notations.pydantic.editing.layout import (
    entry_at,
    items,
    layout_of,
    lines,
    require_own_lines,
    rewrite,
    source,
)
from schemalint.notations.python.reading import Reading
from schemalint.records import replace
from schemalint.schema.pointer import lookup, split
from schemalint.schema.repair import MoveField


def move_field(reading: Reading, repair: MoveField) -> Patch:
    moved, before = own_field(reading, repair.pointer), own_field(reading, repair.before)
    holder = lookup(reading.document, repair.pointer.rsplit("/", 2)[0])
    needs_requiring = repair.make_required and split(repair.pointer)[-1] not in holder.get("required", ())
    changes = _make_required(moved) if needs_requiring else []
    order = list(moved.owner.fields)
    passed = [moved.owner.fields[name] for name in order[order.index(before.name) : order.index(moved.name)]]
    if not passed and not changes:
        raise Declined("it would change nothing")
    if not passed:
        return Patch(tuple(changes))
    for base in moved.owner.bases:
        if before.name in base.fields:
            raise Declined(f"`{before.name}` keeps the place that the base class `{base.name}` gave it")
    hazard = _positional_hazard(moved, passed, needs_requiring)
    is_statement = isinstance(moved.code.node, ast.stmt)
    edits = _move_statement(moved, before) if is_statement else _move_item(moved, before)
    return Patch(tuple(_carrying(edits, changes, moved.code)), hazard)


def _move_statement(moved: FieldPlan, before: FieldPlan) -> list[TextEdit]:
    module, body = moved.code.module, moved.owner.code.node.body
    entries = lines(module, body)
    if moved.code.node not in entries or before.code.node not in entries:
        raise Declined("the field is declared under a condition")
    _check_names(moved.code.node, body[body.index(before.code.node) : body.index(moved.code.node)])
    layout = layout_of(module, 0, list(entries.values()))
    for plan in (moved, before):
        require_own_lines(layout, entries[plan.code.node])
    return BlockEditor(layout).move(entries[moved.code.node], entries[before.code.node])


def _move_item(moved: FieldPlan, before: FieldPlan) -> list[TextEdit]:
    call = moved.owner.code
    layout = items(call if moved.owner.kind == "model" or call.is_mapping else call.at(call.node.args[-1]))
    entries = [entry_at(layout, plan.code) for plan in (moved, before)]
    if any(layout.text.startswith("**", entry.start) for entry in entries):
        raise Declined("it is spread in from a dict")
    return FlowEditor(layout).move(*entries)


def _carrying(move: list[TextEdit], changes: list[TextEdit], field: Code) -> list[TextEdit]:
    """Changes inside the field are made in the copy that the move inserts."""
    start, end = field.module.span(field.node)
    inside = [change for change in changes if start <= change.start <= end]
    last = max([end, *(change.end for change in inside)])
    written = changed = field.module.text[start:last]
    for change in sorted(inside, reverse=True):
        changed = changed[: change.start - start] + change.text + changed[change.end - start :]
    moves = [replace(edit, text=changed.join(edit.text.rsplit(written, 1))) for edit in move]
    return moves + [change for change in changes if change not in inside]


def _names(statements: Sequence[ast.AST], context: type) -> set[str]:
    """The names that statements in a class body read or bind when the class is made."""
    names = set()
    for statement in statements:
        if isinstance(statement, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            if context is ast.Store:
                names.add(statement.name)
                continue
            heading = [part for part in ast.iter_child_nodes(statement) if not isinstance(part, ast.stmt)]
            names |= _names(heading, context)
        elif context is ast.Load or getattr(statement, "value", True):
            names |= {
                node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and type(node.ctx) is context
            }
    return names


def _check_names(moved: ast.stmt, passed: list[ast.stmt]) -> None:
    uses = _names([moved], ast.Load) & _names(passed, ast.Store)
    hides = _names([moved], ast.Store) & _names(passed, ast.Load)
    if clash := min(uses | hides, default=None):
        raise Declined(f"the move would change what `{clash}` means inside the class")


def _has_default(plan: FieldPlan) -> bool:
    if isinstance(plan.default, dataclasses.Field):
        return not (plan.default.default is plan.default.default_factory is dataclasses.MISSING)
    return (
        not plan.default.is_required() if isinstance(plan.default, FieldInfo) else plan.default is not PydanticUndefined
    )


def _is_keyword_only(plan: FieldPlan) -> bool:
    """A field's own `kw_only` overrules that of its class."""
    return plan.is_keyword_only and getattr(plan.default, "kw_only", None) is not False


def _positional_hazard(moved: FieldPlan, passed: list[FieldPlan], becomes_required: bool) -> str | None:
    if moved.owner.kind not in ("dataclass", "namedtuple"):
        return None
    positional = [plan for plan in passed if not _is_keyword_only(plan)]
    if _is_keyword_only(moved) and positional:
        raise Declined(f"`{moved.name}` is keyword-only, so it would still come last")
    if _has_default(moved) and not becomes_required and not all(map(_has_default, positional)):
        raise Declined(f"`{moved.name}` has a default, and a dataclass cannot put it before a field that has none")
    return f"code that builds `{moved.owner.title}` from positional arguments would break" if positional else None


def _make_required(plan: FieldPlan) -> list[TextEdit]:
    if plan.owner.kind == "typeddict":
        return _require_key(plan)
    node, module = plan.code.node, plan.code.module
    default = node.value if isinstance(node, ast.AnnAssign) else plan.code.elements[-1].node
    if default is None or not _has_default(plan) or plan.owner.is_v1:
        raise Declined(f"the default of `{plan.name}` is not written beside it")
    if plan.code.at(default).callee in ("pydantic.Field", "dataclasses.field"):
        return _drop_default_argument(plan.code.at(default))
    if isinstance(plan.default, FieldInfo) and not plan.gaps:
        raise Declined(f"the `Field` of `{plan.name}` is shared")
    if not isinstance(node, ast.AnnAssign):
        return [rewrite(module, default, "...")]
    after = module.span(node.annotation)[1]
    cut = after + len(module.text[after : module.text.index("=", after)].rstrip())
    return [TextEdit(module.path, cut, module.span(node)[1], "")]


def _drop_default_argument(call: Code) -> list[TextEdit]:
    if call.node.args:
        return [rewrite(call.module, call.node.args[0], "...")]
    layout = items(call)
    named = [keyword.arg in ("default", "default_factory") for keyword in call.node.keywords]
    if True not in named:
        raise Declined("the default is spread in from a dict")
    position = named.index(True)
    entry = layout.entries[position]
    if position:
        return FlowEditor(layout).remove(entry)
    end = layout.entries[1].start if len(layout.entries) > 1 else call.module.span(call.node)[1] - 1
    if "#" in layout.text[entry.end : end]:
        raise Declined("the comment on the default would be lost")
    return [layout.edit(entry.start, end, "")]


def _require_key(plan: FieldPlan) -> list[TextEdit]:
    annotation = annotation_of(plan)
    module, node = annotation.module, annotation.node
    if annotation.head.library_name == "typing.NotRequired":
        inner = source(module, node.slice)
        if is_true(plan.owner.code, "total", otherwise=True):
            return [rewrite(module, node, f"({inner})" if "\n" in inner else inner)]
    elif "NotRequired" in ast.unparse(node):
        raise Declined("`NotRequired` stands inside the annotation")
    else:
        inner = source(module, node)
    uses_backport = any(
        imported_name(one).startswith("typing_extensions") for one in module.scope.bindings.get("TypedDict", ())
    )
    name, imports = typing_name(annotation, "Required", "typing_extensions" if uses_backport else "typing")
    return [rewrite(module, node, f"{name}[{inner}]"), *imports]
