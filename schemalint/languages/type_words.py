"""The words by which people name a JSON type in prose, as in "list of strings"."""

import re

TYPE_WORDS = {
    "boolean": r"bool(?:ean)?",
    "integer": r"int(?:eger)?",
    "number": r"float|number",
    "string": r"str(?:ing)?",
    "array": r"list|array",
}
_ANY_TYPE = TYPE_WORDS | {"object": "dict|object"}
_LEADING = re.compile("(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _ANY_TYPE.items()) + r")\b")


def leading_type(text: str) -> tuple[str, str] | None:
    """The type that a text starts with, and the rest of it."""
    found = _LEADING.match(text)
    return (str(found.lastgroup), text[found.end() :].lstrip(" -—:,")) if found else None
