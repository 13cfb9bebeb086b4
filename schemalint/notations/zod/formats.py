"""The `format` and `pattern` that Zod 4 writes for each kind of string, as its output shows them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from schemalint.schema.pointer import Json


class Format(NamedTuple):
    name: str | None
    pattern: str | None = None


_FIXED = {
    "email": Format(
        "email",
        r"^(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*[A-Za-z0-9_+-]@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,"
        r"}$",
    ),
    "guid": Format("uuid", r"^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12})$"),
    "uuid": Format(
        "uuid",
        r"^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1-8][0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12}|00000000-"
        r"0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff)$",
    ),
    "url": Format("uri"),
    "httpUrl": Format("uri"),
    "emoji": Format(
        "emoji",
        r"^(?=[\s\S]*[\p{Extended_Pictographic}\p{Regional_Indicator}\u20E3])[\p{Extended_Pictographic}\p{Emoj"
        r"i_Component}]+$",
    ),
    "nanoid": Format("nanoid", r"^[a-zA-Z0-9_-]{21}$"),
    "cuid": Format("cuid", r"^[cC][0-9a-z]{6,}$"),
    "cuid2": Format("cuid2", r"^[0-9a-z]+$"),
    "ulid": Format("ulid", r"^[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}$"),
    "xid": Format("xid", r"^[0-9a-vA-V]{20}$"),
    "ksuid": Format("ksuid", r"^[A-Za-z0-9]{27}$"),
    "ipv4": Format(
        "ipv4",
        r"^(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\.){3}(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-"
        r"9][0-9]|[0-9])$",
    ),
    "mac": Format("mac", r"^(?:[0-9A-F]{2}:){5}[0-9A-F]{2}$|^(?:[0-9a-f]{2}:){5}[0-9a-f]{2}$"),
    "ipv6": Format(
        "ipv6",
        r"^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA"
        r"-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}"
        r"){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){"
        r"1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))$",
    ),
    "cidrv4": Format(
        "cidrv4",
        r"^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9"
        r"]|[0-9])\/([0-9]|[1-2][0-9]|3[0-2])$",
    ),
    "cidrv6": Format(
        "cidrv6",
        r"^(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|([0-9a-fA-F]{1,4}:){1,7}:|([0-9a-fA-F]{1,4}:){1,6}:[0-9a-fA"
        r"-F]{1,4}|([0-9a-fA-F]{1,4}:){1,5}(:[0-9a-fA-F]{1,4}){1,2}|([0-9a-fA-F]{1,4}:){1,4}(:[0-9a-fA-F]{1,4}"
        r"){1,3}|([0-9a-fA-F]{1,4}:){1,3}(:[0-9a-fA-F]{1,4}){1,4}|([0-9a-fA-F]{1,4}:){1,2}(:[0-9a-fA-F]{1,4}){"
        r"1,5}|[0-9a-fA-F]{1,4}:((:[0-9a-fA-F]{1,4}){1,6})|:((:[0-9a-fA-F]{1,4}){1,7}|:))\/(12[0-8]|1[01][0-9]"
        r"|[1-9]?[0-9])$",
    ),
    "base64": Format("base64", r"^$|^(?:[0-9a-zA-Z+/]{4})*(?:(?:[0-9a-zA-Z+/]{2}==)|(?:[0-9a-zA-Z+/]{3}=))?$"),
    "base64url": Format("base64url", r"^(?:[A-Za-z0-9_-]{4})*(?:[A-Za-z0-9_-]{2,3})?$"),
    "e164": Format("e164", r"^\+[1-9]\d{6,14}$"),
    "creditCard": Format("credit_card", r"^\d(?:[ -]?\d){11,18}$"),
    "iban": Format("iban", r"^[A-Z]{2}(?!00|01|99)\d{2}[A-Z0-9]{11,30}$"),
    "jwt": Format("jwt"),
    "hostname": Format(
        "hostname",
        r"^(?=.{1,253}\.?$)[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[-0-9a-zA-Z]{0,61}["
        r"0-9a-zA-Z])?)*\.?$",
    ),
    "hex": Format("hex", r"^[0-9a-fA-F]*$"),
    "duration": Format(
        "duration", r"^P(?:(\d+W)|(?!.*W)(?=\d|T\d)(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?)$"
    ),
    "lowercase": Format("lowercase", r"^[^A-Z]*$"),
    "uppercase": Format("uppercase", r"^[^a-z]*$"),
}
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


def _datetime(options: Mapping[str, Json]) -> Format:
    precision = options.get("precision")
    zone = f"Z|([+-]{_MINUTES})" if options.get("offset") else "Z"
    clock = f"{_clock(precision, True)}(?:{zone})" + (f"|{_clock(precision, False)}" if options.get("local") else "")
    return Format(None if options.get("local") or precision == -1 else "date-time", f"^{_DATE}T(?:{clock})$")


def string_format(builder: str, options: Mapping[str, Json]) -> Format:
    if builder.startswith("uuid") and (version := str(options.get("version") or builder[4:])):
        return Format("uuid", _UUID % version.removeprefix("v"))
    if builder == "time":
        return Format(None, f"^{_clock(options.get('precision'), False)}$")
    if builder == "date":
        return Format("date", f"^{_DATE}$")
    return _datetime(options) if builder == "datetime" else _FIXED[builder]


def affix_format(method: str, text: str) -> Format:
    name, template = AFFIXES[method]
    return Format(name, template.format(re.sub(r"[.*+?^${}()|[\]\\/]", r"\\\g<0>", text)))
