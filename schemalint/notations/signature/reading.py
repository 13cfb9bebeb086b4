"""Read the parameters of a function tool as the fields of a model."""

import ast
import re
from contextlib import suppress
from functools import partial
from typing import Any

from schemalint.languages.python.arguments import receiver
from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.languages.python.nodes import default_of, last_name, parameters
from schemalint.notations.pydantic import known
from schemalint.notations.pydantic.annotations import Annotations, unquoted
from schemalint.notations.pydantic.blueprint import Blueprint, FieldPlan
from schemalint.notations.pydantic.defaults import read_default
from schemalint.notations.pydantic.drafting import Drafting
from schemalint.notations.pydantic.kinds import class_kind

# What the framework fills in, and the model never sees: by its type, its default, or else its name.
_INJECTED_TYPE = re.compile(
    r"\w*Context(Wrapper)?|ToolRuntime|RunnableConfig|Injected\w+|Callbacks|\w*CallbackManager\w*|Agent|Team"
)
_INJECTED_DEFAULT = re.compile(r"Depends|Current[A-Z]\w+|Progress")
_INJECTED_NAMES = ("tool_context", "run_manager", "callbacks", "input_stream")


def draft_function(drafting: Drafting, function: Code, name: str, via: str) -> Any:
    """Pydantic AI offers the fields of a lone model in place of the parameter that takes it."""
    match offered := _offered(function):
        case [ast.arg(annotation=ast.expr() as written)] if via == "pydantic-ai":
            cls = unquoted(function.at(written)).symbol
            if isinstance(cls, ast.ClassDef) and class_kind(function.lookup.names, cls) not in (None, "enum"):
                return drafting.as_model(cls)
    return drafting.model(function, name, partial(_fill, offered, drafting.annotations))


def is_type_table(mapping: Code) -> bool:
    """Whether a dict maps names to Python types, as the Claude Agent SDK allows, and so is no JSON Schema."""
    with suppress(Unreadable):
        values = mapping.named().values()
        names = (value.head.library_name for value in values if not isinstance(value.node, ast.Call))
        return not values or any(name in known.TYPES or name.startswith("typing.") for name in names)
    return False


def draft_type_table(drafting: Drafting, mapping: Code, name: str) -> Any:
    def fill(blueprint: Blueprint) -> None:
        for key, (place, value) in mapping.entries().items():
            annotation = drafting.annotations.read(value)
            blueprint.fields[key] = FieldPlan(key, value, place.location, blueprint, annotation, doc=_remark(value))

    return drafting.model(mapping, name, fill, "typeddict")


def _offered(function: Code) -> list[ast.arg]:
    return [one for one in parameters(function.node) if not _is_injected(function, one)]


def _is_injected(function: Code, parameter: ast.arg) -> bool:
    if parameter is receiver(function.node) or parameter.arg in _INJECTED_NAMES or parameter.arg.startswith("_"):
        return True
    if _INJECTED_DEFAULT.fullmatch(last_name(default_of(function.node, parameter))):
        return True
    if parameter.annotation is None:
        return parameter.arg == "ctx"
    written = unquoted(function.at(parameter.annotation))
    with suppress(Unreadable):
        written = written.followed()
    names = (written.at(part) for part in ast.walk(written.node) if isinstance(part, ast.Name | ast.Attribute))
    return any(_INJECTED_TYPE.fullmatch(last_name(one.node)) and not _is_data(one) for one in names)


def _is_data(name: Code) -> bool:
    """The project's own `UserContext` is something that the model fills."""
    symbol = name.symbol
    return bool(class_kind(name.lookup.names, symbol)) if isinstance(symbol, ast.ClassDef) else False


def _fill(offered: list[ast.arg], annotations: Annotations, blueprint: Blueprint) -> None:
    function = blueprint.code
    blueprint.doc, descriptions = _documentation(ast.get_docstring(function.node) or "")
    for parameter in offered:
        code, written = function.at(parameter), parameter.annotation and function.at(parameter.annotation)
        plan = FieldPlan(parameter.arg, code, code.location, blueprint, annotations.read(written) if written else Any)
        plan.doc = (written and _remark(written)) or descriptions.get(parameter.arg)
        if default := default_of(function.node, parameter):
            plan.default = read_default(function.at(default), plan.gaps)
        blueprint.fields[parameter.arg] = plan


def _remark(annotation: Code) -> str | None:
    """The string in `Annotated[int, "..."]`, which tool libraries take for a description."""
    with suppress(Unreadable):
        written = unquoted(annotation).followed()
        if isinstance(written.node, ast.Subscript) and written.head.library_name == "typing.Annotated":
            texts = (one for one in written.at(written.node.slice).elements[1:] if not isinstance(one.node, ast.Call))
            return next((text for text in map(evaluate, texts) if isinstance(text, str)), None)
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
