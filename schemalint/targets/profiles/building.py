"""From the tables of a profile file to a `Profile`."""

from collections.abc import Mapping
from typing import Any

from schemalint.config.section import key_of
from schemalint.records import replace
from schemalint.targets.facts import PASSING, Fact, Profile

Table = Mapping[str, Any]

_FACT_KEYS = {key_of(name): name for name in Fact.__struct_fields__}
_PLAIN_SETTINGS = ("title", "checked", "kind", "engine", "sdk")


def build(name: str, table: Table, base: Profile | None) -> Profile:
    """A profile's own facts come before those of the one that it extends, and so override them."""
    base = base or Profile(name, provider=name, title=name)

    def fact(entry: Table, verdict: str = "enforced") -> Fact:
        given = {_FACT_KEYS[key]: value for key, value in entry.items() if key in _FACT_KEYS}
        given["sources"] = tuple(table.get("sources", {}).get(key, key) for key in entry.get("sources", ()))
        given["modes"] = tuple(entry.get("modes", ()))
        return Fact(**{"verdict": verdict, **given})

    def named(section: str, inherited: Mapping[str, Fact]) -> dict[str, Fact]:
        merged = {**inherited, **{key: fact(entry, "rejected") for key, entry in table.get(section, {}).items()}}
        return {key: found for key, found in merged.items() if found.verdict not in PASSING}

    keywords: dict[str, tuple[Fact, ...]] = {}
    for entry in table.get("facts", ()):
        shared = fact(entry)
        for keyword in entry["keywords"]:
            keywords[keyword] = (*keywords.get(keyword, ()), shared)
    for keyword, inherited in base.keywords.items():
        own = keywords.get(keyword, ())
        keywords[keyword] = own + inherited if all(one.is_conditional for one in own) else own

    order, modes = table.get("key-order"), table.get("enforcement", {})
    backed = ("key-order", "enforcement", "refuses-reasoning", "shows-schema")
    fallbacks = tuple((entry["to"], entry.get("has", "")) for entry in table.get("fallbacks", ()))
    return replace(
        base,
        name=name,
        extends=table.get("extends"),
        aliases=tuple(table.get("aliases", base.aliases if base.name == name else ())),
        fallbacks=fallbacks if "fallbacks" in table else base.fallbacks,
        key_order=base.key_order if order is None else None if order["order"] == "unknown" else order["order"],
        order_keyword=base.order_keyword if order is None else order.get("keyword"),
        refuses_reasoning=table.get("refuses-reasoning", {}).get("value", base.refuses_reasoning),
        shows_schema=table.get("shows-schema", {}).get("value", base.shows_schema),
        enforcement={**base.enforcement, **{mode: modes[mode] for mode in ("output", "tool") if mode in modes}},
        keywords=keywords,
        unlisted=fact(table["unlisted"]) if "unlisted" in table else base.unlisted,
        structure=named("structure", base.structure),
        limits=named("limits", base.limits),
        backing={**base.backing, **{key: fact(table[key]) for key in backed if key in table}},
        notes=tuple(table.get("notes", base.notes if base.name == name else ())),
        **{key: table[key] for key in _PLAIN_SETTINGS if key in table},
    )
