"""A case's input: text, an object whose keys fill a prompt's holes, or messages."""

import json
import unicodedata
from typing import TypeAlias

from schemalint.schema.pointer import Json
from schemalint.wording import as_json

# Each message has a `role` and a `content`, and nothing else.
Messages: TypeAlias = list[dict[str, str]]
Input: TypeAlias = str | dict[str, Json] | Messages

ROLES = ("system", "user", "assistant")


def messages_fault(listed: list[Json]) -> str | None:
    def is_message(entry: Json) -> bool:
        is_shaped = isinstance(entry, dict) and entry.keys() == {"role", "content"}
        return is_shaped and entry["role"] in ROLES and isinstance(entry["content"], str)

    if not listed or not all(map(is_message, listed)):
        return f"messages are a list of objects with a `role` ({', '.join(ROLES)}) and text as their `content`"
    return None if listed[-1]["role"] == "user" else "the last message must be the user's"


def spelt(value: Json) -> str:
    """Text as it is, and any other value as JSON."""
    return value if isinstance(value, str) else as_json(value)


def whole_text(given: Input) -> str:
    """Everything in an input that a model could copy from."""
    if isinstance(given, str):
        return given
    return "\n".join(map(_leaves, given.values()) if isinstance(given, dict) else (one["content"] for one in given))


def _leaves(value: Json) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_leaves(held)}" for key, held in value.items())
    return "\n".join(map(_leaves, value)) if isinstance(value, list) else spelt(value)


def question(given: Input) -> str:
    """The input as one turn of the user: of messages the last, and of several values each under its name."""
    if isinstance(given, str):
        return given
    if isinstance(given, list):
        return given[-1]["content"]
    return "\n".join(spelt(value) if len(given) == 1 else f"{name}: {spelt(value)}" for name, value in given.items())


def input_key(given: Input) -> str:
    """Equal for inputs that differ only in how they were saved, or in whether their one value has a name."""
    if isinstance(given, dict) and len(given) == 1 and isinstance(value := next(iter(given.values())), str):
        given = value
    if isinstance(given, str):
        # Logs and editors change line ends, trim text, and store accents in either form.
        return " ".join(unicodedata.normalize("NFC", given).split())
    parts = sorted(given.items()) if isinstance(given, dict) else [(one["role"], one["content"]) for one in given]
    return json.dumps([(name, input_key(held) if isinstance(held, str) else held) for name, held in parts])
