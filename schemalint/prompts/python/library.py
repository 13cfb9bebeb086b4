"""What the standard library, Jinja and the frameworks make of text."""

from collections.abc import Sequence

from schemalint.prompts import jinja
from schemalint.prompts.files import loaded, parsed, path_of
from schemalint.prompts.placeholders import format_braces, replaced
from schemalint.prompts.spellings import is_one_of
from schemalint.prompts.templates import DOLLARS, JINJA, Unfilled, filled, made
from schemalint.prompts.text import Text, hole, joined, written
from schemalint.prompts.values import (
    Record,
    Scalar,
    Value,
    as_text,
    constant,
    is_unknown,
    join,
    lacks,
    listed,
    look_up,
    truth,
)
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.store import Store

_PATHS = ("Path", "PurePath", "PosixPath", "open", "join", "joinpath", "files", "abspath", "realpath", "normpath")
_SAME = ("str", "list", "tuple", "copy", "deepcopy", "resolve", "absolute", "decode", "encode", "as_posix")
_STRIPS = {"strip": (True, True), "lstrip": (True, False), "rstrip": (False, True)}


def function_result(
    store: Store, names: Sequence[str], positional: Sequence[Value], keywords: Record, at: Location
) -> Value | None:
    """`names` leads to a function or a class of a library."""
    first = positional[0] if positional else None
    match names[-1], first:
        case "dedent", Text():
            return first.dedent()
        case "cleandoc", Text():
            return first.cleandoc()
        case "getdoc", Record() if (documented := first.get("__doc__")) is not None:
            return as_text(documented).cleandoc()
        case "cast", _ if names[0].startswith("typing") and len(positional) == 2:
            return positional[1]
        case "dict", _:
            return first.plus(keywords) if isinstance(first, Record) else keywords.plus(first or keywords)
        case "dumps", Record() if any(is_one_of("content", key) or key == "messages" for key in first.entries):
            return first
        case name, _ if name in _SAME and first:
            return as_text(first) if name == "str" else first
        case "read_text" | "get_data" | "resource_string", _ if len(positional) > 1:
            return loaded(store, positional[1], at)
        case "load" | "loads" | "safe_load" | "full_load", Text() if names[0] in ("json", "yaml"):
            return parsed(store, first, at)
        case "type", Record() if names[0] == "builtins":
            return first
        case "files", _:
            return hole("", at)
        case name, _ if name in _PATHS and first:
            return path_of(positional[:1] if name == "open" else positional, at)
        case "Template", _ if first:
            notation = (DOLLARS,) if names[0] == "string" else _jinja(keywords)
            return Unfilled({}, hole("", at), body=first, notation=notation)
        case "from_file", _ if first and is_one_of("templates", names[-2]):
            return made(names, [loaded(store, first, at)], keywords, at)
    return made(names, positional, keywords, at)


def _jinja(settings: Value) -> tuple[str, ...]:
    stated = ((name, settings.get(name)) for name in jinja.OPTIONS) if isinstance(settings, Record) else ()
    return (JINJA, *(name for name, value in stated if value and truth(value)))


def method_result(
    store: Store, name: str, positional: Sequence[Value], keywords: Record, at: Location, receiver: Value
) -> Value | None:
    first = positional[0] if positional else None
    if name in ("get_template", "from_string") and first:
        body = loaded(store, first, at) if name == "get_template" else first
        return Unfilled({}, hole("", at), body=body, notation=_jinja(receiver))
    if name in _SAME and not isinstance(receiver, Scalar):
        return receiver
    if isinstance(receiver, Unfilled):
        variables = keywords.plus(first) if isinstance(first, Record) else first or keywords
        if name == "partial":
            return receiver.plus(variables)
        return filled(store, receiver, variables) if is_one_of("fills", name) or "substitute" in name else None
    if isinstance(receiver, Record):
        return _of_mapping(receiver, name, positional, at)
    if name == "joinpath":
        return path_of([receiver, *positional], at)
    return _of_text(store, receiver, name, positional, keywords, at) if isinstance(receiver, Text) else None


def _of_mapping(mapping: Record, name: str, positional: Sequence[Value], at: Location) -> Value | None:
    if name in ("get", "pop") and positional:
        if lacks(mapping, positional[0]):
            return positional[1] if positional[1:] else Scalar(None, "None", at)
        return look_up(mapping, positional[0], at)
    if name == "items" and not mapping.is_open:
        pairs = (listed([written(key, at), value()], mapping.unknown) for key, value in mapping.entries.items())
        return listed((replace(pair, is_tuple=True) for pair in pairs), mapping.unknown)
    return None


def _of_text(
    store: Store, text: Text, name: str, positional: Sequence[Value], keywords: Record, at: Location
) -> Value | None:
    match name, positional:
        case "read" | "read_text" | "read_bytes", _:
            return loaded(store, text, at)
        case "open", _:
            return text
        case "with_name", [Text() as file]:
            return joined([hole("", at), written("/", at), file])
        case "get", [key, *_] if is_unknown(text):
            return look_up(text, key, at)
        case "join", [items] if not is_unknown(text):
            return join(text, items)
        case "format", _:
            return format_braces(text, keywords, positional)
        case "format_map", [mapping]:
            return format_braces(text, keywords.plus(mapping))
        case "replace", [old, new, *rest] if sought := constant(old):
            limit = rest[0].value if rest and isinstance(rest[0], Scalar) else -1
            return replaced(text, sought, new, limit=limit if isinstance(limit, int) else -1)
        case _ if name in _STRIPS and all(map(constant, positional)):
            left, right = _STRIPS[name]
            return text.strip(constant(positional[0]) if positional else None, left=left, right=right)
    return None
