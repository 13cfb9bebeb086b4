"""The methods and properties of a Zod schema."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.unread import UnreadPart, computed
from schemalint.languages.typescript.values import (
    UNDEFINED,
    Array,
    Constant,
    External,
    Function,
    Lazy,
    Opaque,
    Record,
    Value,
    as_json,
    as_text,
    constant,
)
from schemalint.notations.zod.checks import CHECK_NAMES, checked
from schemalint.notations.zod.types import WRAPPERS, Use, Zod, as_schema
from schemalint.records import replace
from schemalint.schema.pointer import Json

_HARMLESS = ("trim", "toLowerCase", "toUpperCase", "normalize", "slugify", "finite", "clone", "brand", "openapi")
_REFINEMENTS = ("refine", "superRefine", "overwrite")


@dataclass(eq=False)
class Check(Value):
    """A check made on its own, for `.check()`: `z.minLength(1)`."""

    use: Use


@dataclass(eq=False)
class _Method(Value):
    schema: Zod
    name: str

    def call(self, arguments: Sequence[Lazy], site: Syntax) -> Value:
        return apply(self.schema, Use(self.name, arguments, site, self.schema.edition))


def member_of(schema: Zod, name: str, site: Syntax) -> Value:
    if name == "shape":
        return schema.shape or Opaque(site)
    if name == "options":
        return schema.members or Array([Lazy.of(option.site, option) for option in schema.inner])
    if name in ("enum", "Enum", "Values") and schema.members:
        return Record({str(as_text(member.value)): member for member in schema.members.items})
    if name == "element" and schema.kind == "array":
        return schema.inner[0]
    return _Method(schema, name)


def apply(schema: Zod, use: Use) -> Value:
    if use.name in CHECK_NAMES and schema.kind in ("string", "number", "array", "tuple"):
        return checked(schema, use)
    if method := METHODS.get(use.name) or (schema.shape and OBJECT_METHODS.get(use.name)):
        return method(schema, use)
    if "parse" in use.name.lower() or use.name in ("decode", "encode", "spa"):
        return Opaque(use.site, inputs=use.arguments)
    if use.name == "toJSONSchema":
        return External("zod", (use.name,), (Lazy.of(use.site, schema),))
    return schema.with_gap(use.site, UnreadPart(f"the effect of `.{use.name}()` is not known", (use.site,)))


def shape_of(given: Lazy) -> Record:
    """An object of schemas. Anything else is an empty one with a gap."""
    value = given.value
    if isinstance(value, Zod) and value.shape:
        return value.shape
    return (
        value
        if isinstance(value, Record)
        else Record({}, gaps=(value if isinstance(value, Opaque) else Opaque(given.site),))
    )


def _annotated(schema: Zod, use: Use, given: dict[str, Lazy]) -> Zod:
    meta = {key: value for key, value in schema.meta.items() if key != "id"}
    gaps = [gap for gap in schema.gaps if not any(gap.reason.startswith(f"the {key} is") for key in given)]
    for key, entry in given.items():
        try:
            meta[key] = as_json(entry.value)
        except ValueError:
            gaps.append(computed(f"the {key} is", entry, "text"))
            if key == "description" and isinstance(entry.value, Opaque) and entry.value.sketch:
                meta[key] = entry.value.sketch
    return schema.narrowed(use.site, meta=meta, gaps=tuple(gaps))


def _meta(schema: Zod, use: Use) -> Zod:
    given = use[len(use.arguments) - 1 if use.arguments else 0]
    if isinstance(given.value, Record) and not given.value.gaps:
        return _annotated(schema, use, given.value.entries)
    return schema.with_gap(use.site, computed("the metadata is", given, "text"))


def _register(schema: Zod, use: Use) -> Zod:
    return _meta(schema, use) if use[0].site.text.endswith("globalRegistry") else schema


def _with_default(schema: Zod, use: Use) -> Zod:
    kind = "catch" if use.name == "catch" else "default"
    given = use[0].value
    value = given.result if isinstance(given, Function) else given
    try:
        keywords: dict[str, Json] = {} if value is UNDEFINED else {use.name.lstrip("_"): as_json(value)}
    except ValueError:
        return schema.wrapped(kind, use.site, gaps=(computed("the default is", use[0], "text"),))
    return schema.wrapped(kind, use.site, keywords=keywords)


def _check(schema: Zod, use: Use) -> Value:
    for argument in use.arguments:
        check = argument.value
        applied = apply(schema, replace(check.use, site=use.site)) if isinstance(check, Check) else None
        schema = applied if isinstance(applied, Zod) else schema.narrowed(use.site, is_refined=True)
    return schema


def _pipe(schema: Zod, use: Use) -> Zod:
    return schema.wrapped("transform", use.site, keywords={"converts": use.name == "transform"})


def _unwrap(schema: Zod, use: Use) -> Value:
    return schema.held[0] if schema.kind in {*WRAPPERS, "nullable", "array"} else Opaque(use.site)


def _select_members(schema: Zod, use: Use) -> Zod:
    listed = use[0].value
    if not schema.members or not isinstance(listed, Array):
        return use.unknown("the members are computed at run time")
    if use.name == "extract":
        return use.make("enum", members=Array(listed.items))
    dropped = {as_text(item.value) for item in listed.items}
    if None in dropped:
        return use.unknown("the members are computed at run time")
    kept = [member for member in schema.members.items if as_text(member.value) not in dropped]
    return use.make("enum", members=Array(kept))


def _extend(schema: Zod, use: Use) -> Zod:
    own, added = shape_of(Lazy.of(use.site, schema)), shape_of(use[0])
    shape = Record(own.entries | added.entries, None, own.gaps + added.gaps)
    other = use[0].value
    return schema.reshaped(use.site, shape=shape, rest=other.rest if isinstance(other, Zod) else schema.rest)


def _masked(schema: Zod, use: Use) -> Zod:
    """`pick`, `omit`, `partial` and `required`, which all take the keys to work on."""
    shape = shape_of(Lazy.of(use.site, schema))
    mask = shape_of(use[0]) if use.arguments else Record(shape.entries)
    keys = [key for key, entry in mask.entries.items() if not use.arguments or constant(entry.value) is not False]
    if use.name == "pick":
        entries = {key: shape.entries[key] for key in keys if key in shape.entries}
    elif use.name == "omit":
        entries = {key: entry for key, entry in shape.entries.items() if key not in keys}
    else:
        kind = "optional" if use.name == "partial" else "nonoptional"
        entries = {key: _rewrapped(entry, kind, use) if key in keys else entry for key, entry in shape.entries.items()}
    return schema.reshaped(use.site, shape=Record(entries, None, shape.gaps + mask.gaps))


def _rewrapped(entry: Lazy, kind: str, use: Use) -> Lazy:
    return Lazy(entry.site, lambda: as_schema(entry, use.edition).wrapped(kind, use.site))


def _keyof(schema: Zod, use: Use) -> Zod:
    if not schema.shape or schema.shape.gaps:
        return use.unknown("the members are computed at run time")
    keys = [Lazy.of(entry.site, Constant(key)) for key, entry in schema.shape.entries.items()]
    return use.make("enum", members=Array(keys))


Method = Callable[[Zod, Use], Value]

METHODS: dict[str, Method] = {
    **dict.fromkeys(_HARMLESS, lambda schema, use: schema.narrowed(use.site)),
    **dict.fromkeys(_REFINEMENTS, lambda schema, use: schema.narrowed(use.site, is_refined=True)),
    **dict.fromkeys(("default", "_default", "prefault", "catch"), _with_default),
    **dict.fromkeys(("optional", "exactOptional"), lambda schema, use: schema.wrapped("optional", use.site)),
    **dict.fromkeys(
        ("nullable", "nonoptional", "readonly", "array"), lambda schema, use: schema.wrapped(use.name, use.site)
    ),
    **dict.fromkeys(("unwrap", "removeDefault", "innerType"), _unwrap),
    **dict.fromkeys(("transform", "pipe"), _pipe),
    **dict.fromkeys(("extract", "exclude"), _select_members),
    "nullish": lambda schema, use: schema.wrapped("nullable", use.site).wrapped("optional", use.site),
    "describe": lambda schema, use: _annotated(schema, use, {"description": use[0]}),
    "meta": _meta,
    "register": _register,
    "check": _check,
    "or": lambda schema, use: use.make("anyOf", schema, use.schema(0)),
    "and": lambda schema, use: use.make("allOf", schema, use.schema(0)),
    "rest": lambda schema, use: schema.reshaped(use.site, rest=use.schema(0)),
}
OBJECT_METHODS: dict[str, Method] = {
    **dict.fromkeys(("extend", "safeExtend", "augment", "merge"), _extend),
    **dict.fromkeys(("pick", "omit", "partial", "required"), _masked),
    **dict.fromkeys(("passthrough", "loose"), lambda schema, use: schema.reshaped(use.site, rest=use.make("any"))),
    "strict": lambda schema, use: schema.reshaped(use.site, rest=use.make("never")),
    "strip": lambda schema, use: schema.reshaped(use.site, rest=None),
    "catchall": lambda schema, use: schema.reshaped(use.site, rest=use.schema(0)),
    "keyof": _keyof,
}
