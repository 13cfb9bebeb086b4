"""The `Type` of `@sinclair/typebox` 0.34 and of `typebox` 1."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import (
    Array,
    Constant,
    Lazy,
    Opaque,
    Record,
    Value,
    as_text,
    constant,
    spread_of,
)
from schemalint.records import replace
from schemalint.schema.keywords import type_family
from schemalint.schema.values import json_type

_SPECIFIER = re.compile(r"(?:npm:)?(?P<old>@sinclair/)?typebox(?:@[\d.^]+)?(?:/type)?")
# The pattern for the keys of a record, before version 1 and since.
_KEY_PATTERNS = {
    "string": ("^(.*)$", "^.*$"),
    "number": ("^(0|[1-9][0-9]*)$", r"^-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?$"),
}


@dataclass(eq=False)
class Box(Record):
    is_optional: bool = False


def typebox_module(specifier: str) -> Value | None:
    match = _SPECIFIER.fullmatch(specifier)
    return _Member("Type", is_old=bool(match["old"])) if match else None


@dataclass(eq=False)
class _Member(Value):
    """The module, its `Type`, or a builder, which both of those have."""

    name: str
    is_old: bool

    def find(self, name: str, site: Syntax) -> Value | None:
        return replace(self, name=name) if name in _BUILDERS or name in ("Type", "default") else None

    def member(self, name: str, site: Syntax) -> Value:
        return replace(self, name=name)

    def call(self, arguments: Sequence[Lazy], site: Syntax) -> Value:
        needed, build = _BUILDERS.get(self.name, (0, None))
        if build is None or len(arguments) < needed:
            return Opaque(site)
        built = build(_Use(self.name, arguments, site, self.is_old))
        if not isinstance(built, Box) or len(arguments) == needed:
            return built or Opaque(site)
        options = spread_of(arguments[needed].value, arguments[needed].site)
        return replace(built, entries=options.entries | built.entries | _texts(options), gaps=built.gaps + options.gaps)


def _texts(options: Record) -> dict[str, Lazy]:
    return {key: entry for key, entry in options.entries.items() if key in ("title", "description")}


class _Use(Struct, frozen=True):
    name: str
    arguments: Sequence[Lazy]
    site: Syntax
    is_old: bool

    def __getitem__(self, index: int) -> Value:
        return self.arguments[index].value

    def held(self, value: Lazy | Value | str | int | float | None) -> Lazy:
        if isinstance(value, Lazy):
            return value
        return Lazy.of(self.site, value if isinstance(value, Value) else Constant(value))

    def make(self, **keywords: Lazy | Value | str | int | float | None) -> Box:
        return Box({key: self.held(value) for key, value in keywords.items()}, self.site)

    def copy(self, given: Lazy, *, is_optional: bool) -> Box:
        record = spread_of(given.value, given.site)
        return Box(record.entries, self.site, record.gaps, is_optional=is_optional)

    def object(self, fields: Record, base: Value | None = None) -> Box:
        """Before version 1, an object that is made from another keeps its options."""
        required = [self.held(name) for name, entry in fields.entries.items() if not _is_optional(entry.value)]
        kept = base.entries if isinstance(base, Record) and self.is_old else {}
        own = self.make(type="object", properties=fields, **({"required": Array(required)} if required else {}))
        return Box({key: entry for key, entry in kept.items() if key != "required"} | own.entries, self.site)


def _is_optional(value: Value) -> bool:
    return isinstance(value, Box) and value.is_optional


def _keyword(value: Value, name: str) -> Value | None:
    return value.entries[name].value if isinstance(value, Record) and name in value.entries else None


def _literal(use: _Use, given: Lazy) -> Box:
    if not isinstance(given.value, Constant):
        return use.make(const=given)
    return use.make(const=given, type=type_family(json_type(given.value.value)))


def _union(use: _Use, branches: Value) -> Box:
    if use.is_old and isinstance(branches, Array) and len(branches.items) == 1:
        return use.copy(branches.items[0], is_optional=False)
    return use.make(anyOf=branches)


def _enum(use: _Use) -> Box:
    given = use[0]
    if isinstance(given, Record) and not given.gaps:
        given = Array(list(given.entries.values()))
    if use.is_old and isinstance(given, Array):
        return _union(use, Array([use.held(_literal(use, item)) for item in given.items]))
    return use.make(enum=given)


def _names(keys: Value) -> list[str] | None:
    """The keys that a list of strings, a literal or a union of literals names."""
    listed = keys if isinstance(keys, Array) else _keyword(keys, "anyOf") or _keyword(keys, "enum")
    items = [item.value for item in listed.items] if isinstance(listed, Array) else [keys]
    names = [as_text(_keyword(item, "const") or item) for item in items]
    return None if None in names else list(map(str, names))


def _record(use: _Use) -> Box | None:
    if names := _names(use[0]):
        return use.object(Record(dict.fromkeys(names, use.arguments[1])))
    patterns = _KEY_PATTERNS.get(str(constant(_keyword(use[0], "type") or use[0])))
    if patterns is None or _keyword(use[0], "pattern"):
        return None
    return use.make(type="object", patternProperties=Record({patterns[not use.is_old]: use.arguments[1]}))


def _tuple(use: _Use) -> Box | None:
    if not isinstance(items := use[0], Array):
        return None
    most = {"maxItems": len(items.items)} if use.is_old else {}
    return use.make(type="array", items=items, additionalItems=False, minItems=len(items.items), **most)


def _members(use: _Use) -> list[Record] | None:
    """The fields of each of a list of objects."""
    listed = use[0]
    fields = [_keyword(item.value, "properties") for item in listed.items] if isinstance(listed, Array) else [None]
    records = [each for each in fields if isinstance(each, Record)]
    return records if len(records) == len(fields) else None


def _intersect(use: _Use) -> Box:
    return use.make(allOf=use.arguments[0], **({"type": "object"} if use.is_old and _members(use) else {}))


def _composite(use: _Use) -> Box | None:
    members = _members(use) or []
    entries = {key: entry for member in members for key, entry in member.entries.items()}
    # A field that two members share is the intersection of both.
    if not members or len(entries) < sum(len(member.entries) for member in members):
        return None
    return use.object(Record(entries, None, tuple(gap for member in members for gap in member.gaps)))


def _reshaped(use: _Use) -> Box | None:
    if not isinstance(fields := _keyword(use[0], "properties"), Record):
        return None
    if use.name == "KeyOf":
        names = Array([use.held(_literal(use, use.held(name))) for name in fields.entries])
        return None if fields.gaps else _union(use, names)
    if use.name in ("Partial", "Required"):
        flagged = ((key, use.copy(e, is_optional=use.name == "Partial"), e.site) for key, e in fields.entries.items())
        entries = {key: Lazy.of(site, box) for key, box, site in flagged}
    elif (keys := _names(use[1])) is not None:
        entries = {key: entry for key, entry in fields.entries.items() if (key in keys) == (use.name == "Pick")}
    else:
        return None
    return use.object(replace(fields, entries=entries), use[0])


# Each builder, with the number of arguments that come before its options.
_BUILDERS: dict[str, tuple[int, Callable[[_Use], Box | None]]] = {
    **dict.fromkeys(
        ("String", "Number", "Integer", "Boolean", "Null"), (0, lambda use: use.make(type=use.name.lower()))
    ),
    **dict.fromkeys(("Any", "Unknown"), (0, lambda use: use.make())),
    **dict.fromkeys(("Optional", "ReadonlyOptional"), (1, lambda use: use.copy(use.arguments[0], is_optional=True))),
    **dict.fromkeys(
        ("Readonly", "Unsafe", "Strict"), (1, lambda use: use.copy(use.arguments[0], is_optional=_is_optional(use[0])))
    ),
    **dict.fromkeys(("Partial", "Required", "KeyOf"), (1, _reshaped)),
    **dict.fromkeys(("Pick", "Omit"), (2, _reshaped)),
    "Never": (0, lambda use: use.make(**{"not": Record({})})),
    "Object": (1, lambda use: use.object(spread_of(use[0], use.arguments[0].site))),
    "Array": (1, lambda use: use.make(type="array", items=use.arguments[0])),
    "Literal": (1, lambda use: _literal(use, use.arguments[0])),
    "Union": (1, lambda use: _union(use, use[0])),
    "Enum": (1, _enum),
    "Record": (2, _record),
    "Tuple": (1, _tuple),
    "Intersect": (1, _intersect),
    "Composite": (1, _composite),
}
