"""Tell the code that only describes a schema from the code that shapes it."""

import re

from schemalint.languages.typescript.syntax import Call, Syntax, keys_of, taken_key

_METHODS = frozenset({"describe", "meta", "openapi"})
_KEYS = frozenset({"description", "title", "examples"})
_SCHEMA_KEYS = frozenset({"type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf"})
_BUILDER = re.compile(r"(?:Type|T|t|z)\.\w+$")


def without_descriptions(code: Syntax, parts: list[Syntax]) -> list[Syntax]:
    if (call := Call.at(code)) and call.receiver and call.name in _METHODS:
        return [call.receiver]
    if code.kind == "pair" and taken_key(code) in _KEYS and _is_text(parts[-1]) and " " in parts[-1].text:
        # In any other object the key may matter, as may a value that is one word.
        return parts[:-1]
    return [part for part in parts if not _is_annotation(part)]


def _is_text(value: Syntax) -> bool:
    return value.kind in ("string", "template_string", "binary_expression")


def _is_annotation(part: Syntax) -> bool:
    """An entry of a JSON Schema or of a builder's options, or such options when they hold nothing else."""
    if part.kind == "object":
        return bool(part.children) and Call.taking(part) is not None and all(map(_is_annotation, part.children))
    if part.kind != "pair" or taken_key(part) not in _KEYS or not part.parent:
        return False
    value, call = part.children[-1], Call.taking(part.parent)
    is_schema = (call and _BUILDER.match(call.callee.text)) or not _SCHEMA_KEYS.isdisjoint(keys_of(part.parent))
    return bool(is_schema) and (_is_text(value) or value.kind == "array")
