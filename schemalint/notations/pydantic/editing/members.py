"""Add a member to a Literal or an Enum."""

import ast
import keyword
import re

from schemalint.languages.editing.block import BlockEditor
from schemalint.languages.editing.flow import FlowEditor
from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.languages.python.constants.evaluation import plain
from schemalint.languages.python.scopes import scope_inside
from schemalint.notations.pydantic.blueprint import Blueprint, Choices, FieldPlan
from schemalint.notations.pydantic.editing.fields import own_field
from schemalint.notations.pydantic.editing.layout import items, layout_of, lines, require_own_lines, source, spell
from schemalint.notations.pydantic.enums import member_name
from schemalint.notations.python.reading import Reading
from schemalint.schema.pointer import Json, lineage
from schemalint.schema.repair import AddMember


def add_member(reading: Reading, repair: AddMember) -> Patch:
    subjects = reading.subjects.get(repair.pointer, ())
    listed = (subject.choices if isinstance(subject, Blueprint) else subject for subject in subjects)
    choices = next((subject for subject in listed if isinstance(subject, Choices)), None)
    if choices is None:
        raise Declined("the labels are not written as one Literal or Enum")
    if repair.value in [plain(value) for value, _ in choices.members]:
        raise Declined("it would change nothing")
    if isinstance(choices.code.node, ast.ClassDef):
        return Patch(tuple(_add_to_enum(choices, repair.value)))
    if not isinstance(choices.code.node, ast.Subscript):
        raise Declined("the Enum is made by a call")
    for pointer in lineage(repair.pointer):
        if any(isinstance(subject, FieldPlan) for subject in reading.subjects.get(pointer, ())):
            own_field(reading, pointer)
    return Patch(tuple(_add_to_literal(choices, repair.value)))


def _add_to_literal(choices: Choices, value: Json) -> list[TextEdit]:
    literal = choices.code
    layout = items(literal)
    written = literal.at(literal.node.slice).elements
    if len(written) == 1 and len(choices.members) > 1:
        raise Declined(f"the labels come from `{written[0].text}`")
    return FlowEditor(layout).append(spell(value, source(literal.module, literal.node)))


def _add_to_enum(choices: Choices, value: Json) -> list[TextEdit]:
    cls = choices.code
    if not isinstance(value, str) or not all(isinstance(member.value, str) for member, _ in choices.members):
        raise Declined("the Enum's values are not all strings")
    members = {
        statement: entry for statement, entry in lines(cls.module, cls.node.body).items() if member_name(statement)
    }
    if not members:
        raise Declined("the Enum has no members")
    last, entry = list(members.items())[-1]
    layout = layout_of(cls.module, entry.start, [entry])
    require_own_lines(layout, entry)
    name = _name_like(member_name(last), value)
    if name in scope_inside(cls.node).bindings or not name.isidentifier() or keyword.iskeyword(name):
        raise Declined(f"`{name}` cannot be the name of a new member")
    return BlockEditor(layout).append(f"{name} = {_value_like(cls.at(last), name, value)}")


def _name_like(neighbour: str, value: str) -> str:
    words = re.findall(r"[^\W_]+", value)
    if neighbour.isupper():
        return "_".join(words).upper()
    return "".join(word.capitalize() for word in words) if neighbour[0].isupper() else "_".join(words).lower()


def _value_like(neighbour: Code, name: str, value: str) -> str:
    written = neighbour.at(neighbour.node.value)
    text = source(written.module, written.node)
    return text if written.callee == "enum.auto" and name.lower() == value else spell(value, text)
