"""One name for each thing from a library, however it was imported."""

from schemalint.languages.python.names import Symbol
from schemalint.languages.python.values import External

_V1_MODULES = ("pydantic.v1.", "langchain_core.pydantic_v1.", "langchain.pydantic_v1.", "llama_index.bridge.pydantic.")
_PYDANTIC_MODULES = (*_V1_MODULES, "llama_index.core.bridge.pydantic.", "sqlmodel.")
_SAME_AS = {"typing_extensions": "typing", "collections": "typing", "pydantic_core": "pydantic"}
ENUMS = ("enum.Enum", "enum.IntEnum", "enum.StrEnum", "strenum.StrEnum")


def library_name(symbol: Symbol | None) -> str:
    """`library.Name` for an external symbol, whichever submodule or compatibility layer it was imported from."""
    if not isinstance(symbol, External):
        return ""
    library, _, inside = symbol.name.partition(".")
    name = inside.rpartition(".")[2]
    if symbol.name.startswith(_PYDANTIC_MODULES):
        return f"pydantic.{name}"
    # A method such as `datetime.date.today` must not be taken for a member of the module.
    return symbol.name if library in ("builtins", "datetime") else f"{_SAME_AS.get(library, library)}.{name}"


def is_from_google(symbol: object) -> bool:
    return isinstance(symbol, External) and symbol.name.startswith(("google.", "vertexai."))


def is_google_schema(symbol: object) -> bool:
    return isinstance(symbol, External) and symbol.name.startswith("google.") and symbol.name.endswith(".Schema")


def is_pydantic_v1(symbol: Symbol | None) -> bool:
    return isinstance(symbol, External) and symbol.name.startswith(_V1_MODULES)
