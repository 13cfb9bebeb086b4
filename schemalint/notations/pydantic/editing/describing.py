"""Add a sentence to the description of a field of a class."""

import ast

from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.notations.pydantic.editing.fields import annotation_of, own_field, typing_name
from schemalint.notations.pydantic.editing.layout import insert, items, rewrite, source, spell
from schemalint.notations.python.reading import Reading
from schemalint.schema.repair import Describe


def describe(reading: Reading, repair: Describe) -> Patch:
    plan = own_field(reading, repair.pointer)
    statement, module = plan.code.node, plan.code.module
    if not isinstance(statement, ast.AnnAssign):
        raise Declined("it is not a field of a class")
    node = reading.outline.at(repair.pointer)
    old = node.description if node else ""
    keyword = f"description={spell(old + repair.after(old), '')}"
    calls = (plan.code.at(inner) for inner in ast.walk(statement) if isinstance(inner, ast.Call))
    if call := next((call for call in calls if call.callee == "pydantic.Field"), None):
        written = next((one.value for one in call.node.keywords if one.arg == "description"), None)
        edits = [_extended(call.at(written), repair.after(old))] if written else FlowEditor(items(call)).append(keyword)
        return Patch(tuple(edits))
    if plan.owner.kind in ("dataclass", "typeddict") or isinstance(statement.value, ast.Call):
        raise Declined("it has no `Field` to hold a description")
    name, imports = typing_name(annotation_of(plan), "Field", "pydantic")
    if statement.value is None:
        return Patch((insert(module, module.span(statement)[1], f" = {name}({keyword})"), *imports))
    default = source(module, statement.value)
    given = default if default == "..." else f"default={default}"
    return Patch((rewrite(module, statement.value, f"{name}({given}, {keyword})"), *imports))


def _extended(text: Code, addition: str) -> TextEdit:
    """Inside the closing quotes, so that the string keeps its layout."""
    if not isinstance(text.node, ast.JoinedStr) and not isinstance(getattr(text.node, "value", None), str):
        raise Declined("its description is written somewhere else")
    written = source(text.module, text.node)
    quotes = 3 if written.endswith(written[-1] * 3) and len(written) > 5 else 1
    return insert(text.module, text.module.span(text.node)[1] - quotes, addition)
