"""Tell what sort of class a definition is, from its bases and decorators."""

import ast
import sys
from typing import Literal

from schemalint.languages.python.libraries import ENUMS, library_name
from schemalint.languages.python.names import Names, Symbol
from schemalint.languages.python.nodes import head
from schemalint.languages.python.variables import value_of

ClassKind = Literal["model", "root", "settings", "dataclass", "typeddict", "namedtuple", "enum"]

_BASES: dict[str, ClassKind] = {
    "pydantic.BaseModel": "model",
    "pydantic.GenericModel": "model",
    "pydantic.SQLModel": "model",
    "pydantic.RootModel": "root",
    "pydantic.BaseSettings": "settings",
    "pydantic_settings.BaseSettings": "settings",
    "openai.BaseModel": "model",
    "anthropic.BaseModel": "model",
    "instructor.OpenAISchema": "model",
    "instructor.ResponseSchema": "model",
    "instructor.CitationMixin": "model",
    "atomic_agents.BaseIOSchema": "model",
    "langchain_core.Serializable": "model",
    "msgspec.Struct": "dataclass",
    "typing.TypedDict": "typeddict",
    "typing.NamedTuple": "namedtuple",
    **dict.fromkeys(ENUMS, "enum"),
}
# Calls that make a class.
FACTORIES: dict[str, ClassKind] = {
    "pydantic.create_model": "model",
    "typing.TypedDict": "typeddict",
    **dict.fromkeys(ENUMS, "enum"),
}
DATACLASS_DECORATORS = frozenset({"dataclasses.dataclass", "pydantic.dataclass", "attr.dataclass"}) | {
    f"{package}.{name}" for package in ("attr", "attrs") for name in ("define", "frozen", "mutable")
}


def base_kind(symbol: Symbol | None) -> ClassKind | None:
    return _BASES.get(library_name(symbol))


def created_kind(names: Names, call: ast.AST | None) -> ClassKind | None:
    """The sort of class that a call makes, if it does."""
    return FACTORIES.get(_library(names, call)) if isinstance(call, ast.Call) else None


def class_kind(names: Names, cls: ast.ClassDef) -> ClassKind | None:
    """None for a class of a sort that has no schema."""
    ancestors = names.mro(cls)
    kinds = [created_kind(names, value_of(one)) if isinstance(one, ast.Name) else base_kind(one) for one in ancestors]
    if any(kinds):
        return next((kind for kind in kinds if kind and kind != "model"), "model")
    decorators = (decorator for one in ancestors for decorator in getattr(one, "decorator_list", ()))
    return "dataclass" if any(_library(names, one) in DATACLASS_DECORATORS for one in decorators) else None


def could_be_schema(names: Names, cls: ast.ClassDef) -> bool:
    """False only for a class that is plainly an ordinary one: all of its ancestry is known, and none is a model."""
    ancestors = names.mro(cls)
    others = (library_name(one).partition(".")[0] for one in ancestors if not isinstance(one, ast.ClassDef))
    has_unknown_base = any(isinstance(one, ast.ClassDef) and None in names.bases(one) for one in ancestors)
    return bool(class_kind(names, cls)) or has_unknown_base or not sys.stdlib_module_names.issuperset(others)


def _library(names: Names, node: ast.AST) -> str:
    return library_name(next(iter(names.meanings(head(node))), None))
