"""Spell a `Schema(...)` call and a `Type` member as the JSON that they stand for."""

import ast

from pydantic.alias_generators import to_camel

from schemalint.languages.python.constants.code import Code
from schemalint.languages.python.libraries import is_google_schema
from schemalint.languages.python.nodes import is_none
from schemalint.languages.python.values import External

_KEYWORDS = {"ref": "$ref", "defs": "$defs"}


def is_schema_object(code: Code) -> bool:
    return isinstance(code.node, ast.Call) and is_google_schema(code.head.symbol)


def entries(call: Code) -> dict[str, tuple[Code, Code]]:
    given = ((name.rstrip("_"), entry) for name, entry in call.entries().items() if not is_none(entry[1].node))
    return {_KEYWORDS.get(name) or (to_camel(name) if "_" in name else name): entry for name, entry in given}


def type_name(code: Code) -> str | None:
    """`string` for `types.Type.STRING`."""
    symbol = code.symbol
    *owner, member = symbol.name.split(".") if isinstance(symbol, External) else [""]
    return member.lower() if owner[:1] == ["google"] and owner[-1] == "Type" else None
