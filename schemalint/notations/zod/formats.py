"""The `format` and `pattern` that Zod 4 writes for each kind of string, as its output shows them."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from schemalint.schema.pointer import Json


class StringFormat(NamedTuple):
    name: str | None
    pattern: str | None = None


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_FIXED = {builder: StringFormat(**entry) for builder, entry in _TABLE.items()}
_DATE = (
    r"(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])"
    r"-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))"
)
_MINUTES = r"(?:[01]\d|2[0-3]):[0-5]\d"
_UUID = "^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-%s[0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12})$"
AFFIXES = {"startsWith": ("starts_with", "^{}.*"), "endsWith": ("ends_with", ".*{}$"), "includes": ("includes", "{}")}
FORMAT_NAMES = frozenset({*_FIXED, "date", "time", "datetime", "uuidv4", "uuidv6", "uuidv7"})


def _clock(precision: Json, needs_seconds: bool) -> str:
    if precision == -1:
        return _MINUTES
    if isinstance(precision, int):
        return _MINUTES + r":[0-5]\d" + (rf"\.\d{{{precision}}}" if precision else "")
    seconds = r":[0-5]\d(?:\.\d+)?"
    return _MINUTES + (seconds if needs_seconds else f"(?:{seconds})?")


def _datetime(options: Mapping[str, Json]) -> StringFormat:
    precision = options.get("precision")
    zone = f"Z|([+-]{_MINUTES})" if options.get("offset") else "Z"
    clock = f"{_clock(precision, True)}(?:{zone})" + (f"|{_clock(precision, False)}" if options.get("local") else "")
    return StringFormat(None if options.get("local") or precision == -1 else "date-time", f"^{_DATE}T(?:{clock})$")


def string_format(builder: str, options: Mapping[str, Json]) -> StringFormat:
    if builder.startswith("uuid") and (version := str(options.get("version") or builder[4:])):
        return StringFormat("uuid", _UUID % version.removeprefix("v"))
    if builder == "time":
        return StringFormat(None, f"^{_clock(options.get('precision'), False)}$")
    if builder == "date":
        return StringFormat("date", f"^{_DATE}$")
    return _datetime(options) if builder == "datetime" else _FIXED[builder]


def affix_format(method: str, text: str) -> StringFormat:
    name, template = AFFIXES[method]
    return StringFormat(name, template.format(re.sub(r"[.*+?^${}()|[\]\\/]", r"\\\g<0>", text)))
