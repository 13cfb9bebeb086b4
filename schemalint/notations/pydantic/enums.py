"""Rebuild an Enum from its statement, or from a call of `Enum`."""

import ast
import enum
from typing import Any

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.languages.python.libraries import library_name
from schemalint.languages.python.nodes import assigned_name
from schemalint.notations.pydantic import known
from schemalint.notations.pydantic.blueprint import Blueprint, Choices
from schemalint.notations.python.gaps import gap
from schemalint.schema import Location

Member = tuple[str, Any, Location]

_BASES = {"enum.IntEnum": enum.IntEnum, "enum.StrEnum": enum.StrEnum, "strenum.StrEnum": enum.StrEnum}
_MIXINS = {"builtins.float": float, "builtins.int": int, "builtins.str": str}
# These decide the members' values at run time.
_VALUE_HOOKS = frozenset({"__new__", "_generate_next_value_"})


def member_name(statement: ast.stmt) -> str:
    """The name of the member that a statement in an Enum's body declares, if it does."""
    name = assigned_name(statement)
    return "" if name.startswith("__") or (name.startswith("_") and name.endswith("_")) else name


def read_enum_class(blueprint: Blueprint) -> None:
    cls = blueprint.code
    ancestors = cls.lookup.names.mro(cls.node)
    for ancestor in ancestors:
        if isinstance(ancestor, ast.ClassDef):
            _check_methods(blueprint, cls.defined(ancestor))
    members = []
    for statement in cls.node.body:
        if name := member_name(statement):
            value = cls.at(statement.value)
            place = cls.at(statement).location
            members.append((name, enum.auto() if value.callee == "enum.auto" else evaluate(value), place))
    blueprint.doc = ast.get_docstring(cls.node, clean=False)
    _build(blueprint, [*map(library_name, ancestors)], members)


def _check_methods(blueprint: Blueprint, cls: Code) -> None:
    for method in cls.node.body:
        if isinstance(method, ast.FunctionDef) and method.name in _VALUE_HOOKS:
            raise Unreadable(f"the values of `{blueprint.title}` are set by its `{method.name}`")
        if isinstance(method, ast.FunctionDef) and method.name in known.SCHEMA_HOOKS:
            blueprint.gaps.append(gap(cls.at(method), f"its `{method.name}` may change the schema"))


def read_enum_call(blueprint: Blueprint) -> None:
    call = blueprint.code
    named = call.named()
    given = named.get("names") or call.at(call.node.args[-1])
    listed = evaluate(given)
    listed = listed.replace(",", " ").split() if isinstance(listed, str) else listed
    pairs = (
        listed.items() if isinstance(listed, dict) else [(e, enum.auto()) if isinstance(e, str) else e for e in listed]
    )
    bases = [call.callee, named["type"].library_name if "type" in named else ""]
    _build(blueprint, bases, [(name, value, given.location) for name, value in pairs])


def _build(blueprint: Blueprint, bases: list[str], members: list[Member]) -> None:
    base: Any = next((_BASES[name] for name in bases if name in _BASES), enum.Enum)
    mixin = next((_MIXINS[name] for name in bases if name in _MIXINS and base is enum.Enum), None)
    module = blueprint.code.lookup.names.roots.module_name(blueprint.location.path)
    try:
        built = base(blueprint.title, [member[:2] for member in members], type=mixin, module=module)
    except (TypeError, ValueError) as error:
        raise Unreadable(f"Python refuses the members of `{blueprint.title}`: {error}") from None
    built.__doc__ = blueprint.doc
    blueprint.built = built
    blueprint.choices = Choices(blueprint.code, [(built[name], place) for name, _, place in members])
