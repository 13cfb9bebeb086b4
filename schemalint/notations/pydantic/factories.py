"""Fill in a blueprint from `create_model(...)` or `TypedDict(...)`."""

import ast

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.notations.pydantic.annotations import Annotations
from schemalint.notations.pydantic.blueprint import Blueprint, FieldPlan
from schemalint.notations.pydantic.classes import ClassReader, is_required_key
from schemalint.notations.pydantic.defaults import read_default
from schemalint.notations.pydantic.settings import read_config
from schemalint.notations.python.gaps import gap


def read_created_model(blueprint: Blueprint, annotations: Annotations, reader: ClassReader) -> None:
    call = blueprint.code
    entries: dict[str, tuple[Code, Code]] = {}
    for keyword in call.node.keywords:
        try:
            entries |= call.at(ast.Call(call.node.func, [], [keyword])).entries()
        except Unreadable as error:
            blueprint.gaps.append(gap(call.at(keyword.value), f"it has fields that cannot be told: {error}"))
    options = {name: entries.pop(name)[1] for name in list(entries) if str(name).startswith("__")}
    if not call.node.args:
        entries.pop("model_name", None)
    if "__base__" in options:
        reader.inherit([base for base in options["__base__"].elements if not isinstance(base.node, ast.Constant)])
    if "__config__" in options:
        read_config(blueprint, options["__config__"])
    if "__doc__" in options:
        try:
            blueprint.doc = evaluate(options["__doc__"])
        except Unreadable as error:
            blueprint.gaps.append(gap(options["__doc__"], error, "text"))
    for name, (place, value) in entries.items():
        if not str(name).startswith("_"):
            reader.add(_created_field(blueprint, annotations, str(name), place, value))


def _created_field(blueprint: Blueprint, annotations: Annotations, name: str, place: Code, value: Code) -> FieldPlan:
    annotation, *default = value.elements or [value]
    plan = FieldPlan(name, value, place.location, blueprint, annotations.read(annotation))
    if default:
        plan.default = read_default(default[0], plan.gaps)
    return plan


def read_typed_dict_call(blueprint: Blueprint, annotations: Annotations) -> None:
    call = blueprint.code
    for name, (place, value) in call.at(call.node.args[-1]).mapping().entries().items():
        plan = FieldPlan(name, value, place.location, blueprint, annotations.read(value))
        plan.is_required = is_required_key(value, call)
        blueprint.fields[name] = plan
