"""Dated facts about a target, and the profile that compiles them to look-ups."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field

# `blocks` is enforcement that also shuts out valid values. `unsupported` is the vendor's word where it does not say
# whether the request fails. `accepted` is an annotation, or enforcement that nobody has shown.
FactVerdict = Literal["enforced", "accepted", "ignored", "blocks", "unsupported", "rejected", "unknown"]
Evidence = Literal["measured", "doc", "source", "report", "inferred"]
KeyOrder = Literal["declared", "required-first", "alphabetical"]
Enforcement = Literal["always", "strict", "never"]

PASSING = ("enforced", "accepted")


class Fact(Struct, frozen=True, eq=False):
    """One claim about a target, with where it comes from."""

    verdict: FactVerdict
    evidence: Evidence | None = None
    sources: tuple[str, ...] = ()
    # What speaks against the claim. A disputed fact is only ever a note.
    disputed: str = ""
    # The same, for the arguments of a function that the model is only offered.
    disputed_in_functions: str = ""
    # The highest severity that the evidence bears.
    severity: Literal["warning", "note"] | None = None
    # Conditions, by name. The fact applies when all of `when` hold, unless all of `unless` do.
    when: Mapping[str, Any] = field(default_factory=dict)
    unless: Mapping[str, Any] = field(default_factory=dict)
    # The case that `when` picks out, in words that follow the keyword.
    case: str = ""
    note: str = ""
    help: str = ""
    # The claim also holds in a mode that enforces nothing.
    without_strict: bool = False
    modes: tuple[str, ...] = ()
    # The usual SDKs mend this fault in a class before sending it.
    sdk_repairs: bool = False
    # For a limit, the most that passes.
    max: int = 0

    @property
    def source(self) -> str | None:
        return next(iter(self.sources), None)

    @property
    def is_conditional(self) -> bool:
        return bool(self.when or self.unless or self.modes)


class Profile(Struct, frozen=True, eq=False, dict=True):
    """For each keyword, the first fact whose conditions hold decides. `unlisted` covers keywords with no such fact."""

    name: str
    # The profile at the top of the `extends` chain, by which frameworks choose their conversion.
    provider: str
    title: str = ""
    extends: str | None = None
    checked: date | None = None
    kind: Literal["hosted", "engine"] = "hosted"
    # The engine that decodes for this target, if it can be run locally.
    engine: str | None = None
    # Where a schema goes that this engine cannot take: the first profile whose keyword, if it names one, is in use.
    fallbacks: tuple[tuple[str, str], ...] = ()
    aliases: tuple[str, ...] = ()
    sdk: str = "none"
    key_order: KeyOrder | None = None
    # A key that, on an object, overrides `key_order`.
    order_keyword: str | None = None
    # Asking for the model's chain of thought can draw a refusal, so advice must ask for a short explanation.
    refuses_reasoning: bool = False
    # Whether the server puts an output's schema in the model's context, and does not only mask with it.
    shows_schema: bool | None = None
    enforcement: Mapping[str, Enforcement] = field(default_factory=dict)
    keywords: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    unlisted: Fact | None = None
    structure: Mapping[str, Fact] = field(default_factory=dict)
    limits: Mapping[str, Fact] = field(default_factory=dict)
    # The source of each setting above that is not itself a `Fact`.
    backing: Mapping[str, Fact] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @cached_property
    def schema_limits(self) -> dict[str, Fact]:
        return {name: fact for name, fact in self.limits.items() if name not in self.request_limits}

    @cached_property
    def request_limits(self) -> dict[str, Fact]:
        return {name: fact for name, fact in self.limits.items() if name.startswith("request-")}

    @cached_property
    def harmless(self) -> frozenset[str]:
        """The keywords that pass whatever their value or place."""
        return frozenset(
            keyword
            for keyword, facts in self.keywords.items()
            if all(fact.verdict in PASSING for fact in facts) and not facts[-1].is_conditional
        )
