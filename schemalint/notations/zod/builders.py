"""The `zod` module: `z` and the functions on it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from schemalint.calls.versions import is_older
from schemalint.languages.typescript.packages import Packages
from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.unread import computed
from schemalint.languages.typescript.values import Array, Constant, External, Function, Lazy, Opaque, Record, Value
from schemalint.notations.zod.checks import CHECK_NAMES, NUMBER_RANGES, checked
from schemalint.notations.zod.formats import FORMAT_NAMES
from schemalint.notations.zod.methods import METHODS, OBJECT_METHODS, Check, apply, member_of, shape_of
from schemalint.notations.zod.types import Edition, Use, Zod, as_schema
from schemalint.records import replace

_SPECIFIER = re.compile(
    r"(?:npm:|jsr:@zod/|https://[\w.]+/(?:x/)?|@)?zod(?:@\^?v?(?P<pinned>\d)[\d.]*)?"
    r"(?:/v(?P<major>[34]))?(?P<mini>[/-]mini)?(?:/mod\.ts)?|@hono/zod-openapi"
    # Frameworks pass Zod on under its usual name.
    r"|(?P<genkit>@?genkit.*)#z|.+#z"
)
_NOT_JSON = ("bigint", "int64", "uint64", "symbol", "void", "nan", "map", "set", "file", "custom", "instanceof")
_NAMESPACES = frozenset({"z", "default", "coerce", "iso"})


def zod_module(specifier: str, importer: str, packages: Packages) -> Value | None:
    """`z`, if the specifier is one of Zod's."""
    if not (match := _SPECIFIER.fullmatch(specifier)):
        return None
    stated = match["major"] or match["pinned"] or (match["genkit"] and 3) or packages.major_version("zod", importer)
    major = int(stated or (3 if is_older("zod", (4,), packages.store, importer) else 4))
    return ZodModule(Edition(4 if match["mini"] else major, bool(match["mini"]), member_of))


@dataclass(eq=False)
class ZodModule(Value):
    edition: Edition
    namespace: str = "z"

    def find(self, name: str, site: Syntax) -> Value | None:
        if name in _NAMESPACES:
            return ZodModule(self.edition, name)
        return _Builder(self, name) if name in _KNOWN else None

    def member(self, name: str, site: Syntax) -> Value:
        return self.find(name, site) or _Builder(self, name)


@dataclass(eq=False)
class _Builder(Value):
    module: ZodModule
    name: str

    def call(self, arguments: Sequence[Lazy], site: Syntax) -> Value:
        use = Use(self.name, arguments, site, self.module.edition)
        if self.name in _BUILDERS and self.module.namespace != "iso":
            return _BUILDERS[self.name](use)
        if self.name in FORMAT_NAMES - {"lowercase", "uppercase"} or self.name in NUMBER_RANGES:
            return checked(use.make("number" if self.name in NUMBER_RANGES else "string"), use)
        if self.name == "toJSONSchema":
            return External("zod", (self.name,), tuple(arguments))
        if self.name not in _KNOWN:
            is_helper = self.name.endswith(("Error", "egistry", "JSONSchema", "config")) or "parse" in self.name.lower()
            return Opaque(site, inputs=arguments) if is_helper else use.unknown(f"`z.{self.name}()` is not known")
        if self.name in CHECK_NAMES | {"describe", "meta", "refine", "superRefine"} or not arguments:
            return Check(use)
        # `z.optional(schema)` is `schema.optional()`.
        return apply(use.schema(0), replace(use, arguments=arguments[1:]))


def _object(use: Use) -> Zod:
    rest = {"strictObject": use.make("never"), "looseObject": use.make("any")}.get(use.name)
    return use.make("object", shape=shape_of(use[0]) if use.arguments else Record({}), rest=rest)


def _enum(use: Use) -> Zod:
    given = use[0].value
    if isinstance(given, Record) and not given.gaps:
        given = Array(list(given.entries.values()), given.site)
    elif use.name == "literal" and not isinstance(given, Array):
        given = Array([use[0]])
    if isinstance(given, Array) and all(isinstance(item.value, Constant) for item in given.items):
        return use.make("literal" if use.name == "literal" else "enum", members=given)
    return use.make("any", gaps=(computed("the members are imported from a package or", use[0]),))


def _listed(use: Use, kind: str, index: int) -> Zod:
    given = use[index].value
    if not isinstance(given, Array):
        return use.make("any", gaps=(computed("the list of schemas is", use[index]),))
    schema = use.make(kind, *(as_schema(item, use.edition) for item in given.items))
    return replace(schema, rest=use[1].value) if kind == "tuple" and isinstance(use[1].value, Zod) else schema


def _record(use: Use) -> Zod:
    has_key = len(use.arguments) > 1 and not isinstance(use[1].value, Record | Constant)
    key, value = (use.schema(0), use.schema(1)) if has_key else (use.make("string"), use.schema(0))
    # Only Zod 4 asks for every member of an enum of keys.
    return use.make("record", key, value, keywords={"partial": use.name == "partialRecord" or use.edition.major < 4})


def _lazy(use: Use) -> Zod:
    getter = use[0].value
    return use.make("lazy", getter=getter) if isinstance(getter, Function) else use.schema(0)


def _not_json(use: Use) -> Zod:
    return use.unknown(f"`z.{use.name}()` has no form in JSON Schema")


def _date(use: Use) -> Zod:
    """The converters of Zod 3 ask for a timestamp; Zod 4 refuses."""
    return use.make("string", keywords={"format": "date-time"}) if use.edition.major < 4 else _not_json(use)


_BUILDERS: dict[str, Callable[[Use], Zod]] = {
    **dict.fromkeys(("string", "number", "boolean", "null", "never", "undefined"), lambda use: use.make(use.name)),
    **dict.fromkeys(("any", "unknown", "json"), lambda use: use.make("any")),
    **dict.fromkeys(("object", "strictObject", "looseObject"), _object),
    **dict.fromkeys(("enum", "nativeEnum", "literal"), _enum),
    **dict.fromkeys(("record", "partialRecord"), _record),
    **dict.fromkeys(_NOT_JSON, _not_json),
    "date": _date,
    "lazy": _lazy,
    "tuple": lambda use: _listed(use, "tuple", 0),
    "union": lambda use: _listed(use, "anyOf", 0),
    "xor": lambda use: _listed(use, "oneOf", 0),
    "discriminatedUnion": lambda use: _listed(use, "oneOf", 1),
    "intersection": lambda use: use.make("allOf", use.schema(0), use.schema(1)),
    "preprocess": lambda use: use.make("preprocess", use.schema(1), keywords={"converts": True}),
    "codec": lambda use: use.make("transform", use.schema(0), keywords={"converts": True}),
    "stringbool": lambda use: use.make("transform", use.make("string"), keywords={"converts": True}),
}
_KNOWN = frozenset({*_BUILDERS, *CHECK_NAMES, *METHODS, *OBJECT_METHODS})
