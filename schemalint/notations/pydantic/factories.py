"""Fill in a blueprint from `create_model(...)`, `TypedDict(...)`, or the signature of a function tool."""

import ast
import re
from typing import Any

from schemalint.notations.pydantic.annotations import Annotations
from schemalint.notations.pydantic.binding import parameters
from schemalint.notations.pydantic.blueprint import Blueprint, FieldPlan
from schemalint.notations.pydantic.classes import ClassReader, is_required_key
from schemalint.notations.pydantic.code import Code, Unreadable
from schemalint.notations.pydantic.defaults import read_default
from schemalint.notations.pydantic.gaps import gap
from schemalint.notations.pydantic.settings import read_config
from schemalint.notations.pydantic.values import evaluate

# Parameters that the framework fills in, and the model never sees.
_INJECTED = re.compile(
    r"\b(RunContext(Wrapper)?|Tool(Context|Runtime)|RunnableConfig|Injected\w+|Callbacks|\w*CallbackManager\w*)\b"
    r"|^'?(\w+\.)*Context\b"
)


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


def read_function(blueprint: Blueprint, annotations: Annotations) -> None:
    function = blueprint.code
    blueprint.doc, descriptions = _documentation(ast.get_docstring(function.node) or "")
    given = function.node.args
    positional = [*given.posonlyargs, *given.args]
    defaults: dict[ast.arg, Any] = dict(zip(reversed(positional), reversed(given.defaults), strict=False))
    defaults |= zip(given.kwonlyargs, given.kw_defaults, strict=True)
    for parameter in parameters(function.node):
        if parameter in (given.vararg, given.kwarg) or _is_injected(parameter):
            continue
        code, written = function.at(parameter), parameter.annotation
        annotation = annotations.read(function.at(written)) if written else Any
        plan = FieldPlan(parameter.arg, code, code.location, blueprint, annotation)
        plan.doc = _annotated_text(written) or descriptions.get(parameter.arg)
        if default := defaults.get(parameter):
            plan.default = read_default(function.at(default), plan.gaps)
        blueprint.fields[parameter.arg] = plan


def _is_injected(parameter: ast.arg) -> bool:
    if parameter.arg in ("self", "cls", "tool_context") or parameter.arg.startswith("_"):
        return True
    return bool(parameter.annotation and _INJECTED.search(ast.unparse(parameter.annotation).partition(", '")[0]))


def _annotated_text(annotation: ast.expr | None) -> str | None:
    """Tool decorators take the string in `Annotated[int, "..."]` for the description."""
    match annotation:
        case ast.Subscript(slice=ast.Tuple(elts=[_, ast.Constant(value=str(text)), *_])):
            return text if ast.unparse(annotation.value).endswith("Annotated") else None
    return None


def _documentation(docstring: str) -> tuple[str | None, dict[str, str | None]]:
    """The description of a function, and that of each of its parameters."""
    if "\n" not in docstring:
        return docstring or None, {}
    import docstring_parser

    try:
        parsed = docstring_parser.parse(docstring)
    except (docstring_parser.ParseError, IndexError):
        return docstring, {}
    return (parsed.description or "").strip() or None, {entry.arg_name: entry.description for entry in parsed.params}
