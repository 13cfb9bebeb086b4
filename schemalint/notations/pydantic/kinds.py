"""Tell what sort of class a definition is, from its bases and decorators."""

import sys
from typing import Literal

from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.symbols import Definition, External, Symbol, head_name

ClassKind = Literal["model", "root", "settings", "dataclass", "typeddict", "namedtuple", "enum"]

_V1_MODULES = (
    "pydantic.v1.",
    "langchain_core.pydantic_v1.",
    "langchain.pydantic_v1.",
    "llama_index.bridge.pydantic.",
)
_SAME_AS = {"typing_extensions": "typing", "collections": "typing", "pydantic_core": "pydantic"}
_PYDANTIC_MODULES = (*_V1_MODULES, "llama_index.core.bridge.pydantic.", "sqlmodel.")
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
    "typing.TypedDict": "typeddict",
    "typing.NamedTuple": "namedtuple",
    "enum.Enum": "enum",
    "enum.IntEnum": "enum",
    "enum.StrEnum": "enum",
    "strenum.StrEnum": "enum",
}
# Calls that make a class.
FACTORIES: dict[str, ClassKind] = {
    "pydantic.create_model": "model",
    "typing.TypedDict": "typeddict",
    **dict.fromkeys(("enum.Enum", "enum.IntEnum", "enum.StrEnum"), "enum"),
}
DATACLASS_DECORATORS = frozenset({"dataclasses.dataclass", "pydantic.dataclass"})


def library_name(symbol: Symbol | None) -> str:
    """`library.Name` for an external symbol, whichever submodule or compatibility layer it was imported from."""
    if not isinstance(symbol, External):
        return ""
    library, _, inside = symbol.dotted.partition(".")
    name = inside.rpartition(".")[2]
    if symbol.dotted.startswith(_PYDANTIC_MODULES):
        return f"pydantic.{name}"
    # A method such as `datetime.date.today` must not be taken for a member of the module.
    return symbol.dotted if library in ("builtins", "datetime") else f"{_SAME_AS.get(library, library)}.{name}"


def is_pydantic_v1(symbol: Symbol | None) -> bool:
    return isinstance(symbol, External) and symbol.dotted.startswith(_V1_MODULES)


def base_kind(symbol: Symbol | None) -> ClassKind | None:
    return _BASES.get(library_name(symbol))


def _is_dataclass(index: ModuleIndex, cls: Symbol) -> bool:
    if not isinstance(cls, Definition) or cls.kind != "class":
        return False
    names = index.module(cls.path).symbols.classes[cls.name].decorators
    return any(
        library_name(index.resolve(cls.path, name, cls.scope, cls.line)) in DATACLASS_DECORATORS for name in names
    )


def _ancestor_kind(index: ModuleIndex, ancestor: Symbol) -> ClassKind | None:
    if not isinstance(ancestor, Definition) or ancestor.kind != "variable":
        return base_kind(ancestor)
    maker = head_name(getattr(index.module(ancestor.path).node(ancestor), "value", None))
    made_by = index.resolve(ancestor.path, maker, ancestor.scope, ancestor.line)
    return FACTORIES.get(library_name(made_by))


def class_kind(index: ModuleIndex, definition: Definition) -> ClassKind | None:
    """None for anything that is not a class of a sort that has a schema."""
    if definition.kind != "class":
        return None
    ancestors = index.mro(definition)
    if kinds := [kind for ancestor in ancestors if (kind := _ancestor_kind(index, ancestor))]:
        return next((kind for kind in kinds if kind != "model"), "model")
    return "dataclass" if any(_is_dataclass(index, ancestor) for ancestor in ancestors) else None


def could_be_schema(index: ModuleIndex, definition: Definition) -> bool:
    """False only for a class that is plainly an ordinary one: all of its ancestry is known, and none is a model."""
    if definition.kind != "class" or class_kind(index, definition):
        return True
    for ancestor in index.mro(definition):
        if isinstance(ancestor, Definition):
            if ancestor.kind != "class" or None in index.bases(ancestor):
                return True
        elif library_name(ancestor).partition(".")[0] not in sys.stdlib_module_names:
            return True
    return False
