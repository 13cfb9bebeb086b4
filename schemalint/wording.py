"""How every message spells numbers, lists and values."""

import json
from collections.abc import Sequence


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[str], most: int = 6) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def shown(value: object, room: int = 60) -> str:
    """A value as JSON, cut to fit."""
    text = as_json(value)
    return text if len(text) <= room else text[: room - 1] + "…"
