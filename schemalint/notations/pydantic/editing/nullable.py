"""Let a field of a class be None, in the spelling that its file already uses."""

import ast
import re

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.notations.pydantic.annotations import QUALIFIERS
from schemalint.notations.pydantic.blueprint import FieldPlan
from schemalint.notations.pydantic.editing.fields import annotation_of, own_field, typing_name
from schemalint.notations.pydantic.editing.layout import insert, items, rewrite, source
from schemalint.notations.python.reading import Reading
from schemalint.schema import Outline
from schemalint.schema.pointer import lookup
from schemalint.schema.repair import MakeNullable

_BAR = re.compile(r"\|\s*None\b|\bNone\s*\|")


def make_nullable(reading: Reading, repair: MakeNullable) -> Patch:
    plan = own_field(reading, repair.pointer)
    if Outline(lookup(reading.document, repair.pointer)).root.nullable:
        raise Declined("it would change nothing")
    if any(unknown.pointer == repair.pointer and unknown.affects == "shape" for unknown in reading.unknowns):
        raise Declined("part of the field is computed")
    edits = _admit_none(_innermost(annotation_of(plan)), plan.owner.is_v1)
    return Patch((*edits, *(_keep_required(plan) if plan.owner.is_v1 else ())), _validator_hazard(plan))


def _innermost(annotation: Code) -> Code:
    """The type itself. It is inside `Annotated` when a `Field` is there, which has to stay outermost to have effect."""
    while isinstance(annotation.node, ast.Subscript):
        name, (first, *metadata) = annotation.head.library_name, annotation.at(annotation.node.slice).elements
        has_field = name == "typing.Annotated" and any(item.callee == "pydantic.Field" for item in metadata)
        if name not in QUALIFIERS and not has_field:
            break
        annotation = first
    return annotation


def _admit_none(annotation: Code, is_v1: bool) -> list[TextEdit]:
    module, node = annotation.module, annotation.node
    if isinstance(node, ast.Subscript) and annotation.head.library_name == "typing.Union":
        return FlowEditor(items(annotation)).append("None")
    written = source(module, node)
    has_habit = "Optional" in module.text and not _BAR.search(module.text)
    if (has_habit or is_v1) and not isinstance(node, ast.BinOp):
        name, imports = typing_name(annotation, "Optional")
        return [rewrite(module, node, f"{name}[{written}]"), *imports]
    if isinstance(node, ast.Constant):
        closing = len(written) - len(written.rstrip(written[-1]))
        return [insert(module, module.span(node)[1] - closing, " | None")]
    return [insert(module, module.span(node)[1], " | None")]


def _keep_required(plan: FieldPlan) -> list[TextEdit]:
    """Pydantic 1 takes an `Optional` field to be optional unless its default is `...`."""
    node, module = plan.code.node, plan.code.module
    if not isinstance(node, ast.AnnAssign):
        return []
    if node.value is None:
        return [insert(module, module.span(node)[1], " = ...")]
    call = plan.code.at(node.value)
    if (
        call.callee != "pydantic.Field"
        or call.node.args
        or not {"default", "default_factory"}.isdisjoint(call.entries())
    ):
        return []
    return [insert(module, items(call).start + 1, "..., " if call.node.keywords else "...")]


def _validator_hazard(plan: FieldPlan) -> str | None:
    methods = [node for node in getattr(plan.owner.code.node, "body", ()) if isinstance(node, ast.FunctionDef)]
    for method in methods:
        calls = [decorator for decorator in method.decorator_list if isinstance(decorator, ast.Call)]
        if any(getattr(argument, "value", None) == plan.name for call in calls for argument in call.args):
            return f"the validator `{method.name}` would be given None"
    return None
