"""Read and validate a profile that a user wrote. The built-in ones pass the same validation, in the tests."""

from collections.abc import Collection, Iterable
from dataclasses import field
from datetime import date
from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import AfterValidator, StrictBool, StrictInt, TypeAdapter, ValidationError, model_validator

from schemalint.config.section import Section, setting
from schemalint.config.tables import parse_toml, validated
from schemalint.errors import SchemalintError, unknown_name, unreadable_version
from schemalint.schema.keywords import JSON_TYPES
from schemalint.targets import sdk
from schemalint.targets.checks.conditions import CONDITIONS
from schemalint.targets.checks.regex import FEATURES
from schemalint.targets.checks.sizes import SIZES
from schemalint.targets.checks.structure import STRUCTURE
from schemalint.targets.checks.traits import TRAITS
from schemalint.targets.engines.masks import PACKAGES
from schemalint.targets.facts import PASSING, Enforcement, Evidence, FactVerdict, KeyOrder
from schemalint.targets.profiles.building import Table
from schemalint.tree import Tree

FORMAT_VERSION = 1
_VOCABULARIES: dict[str, tuple[str, Collection[str]]] = {
    "is": ("trait", TRAITS),
    "regex": ("regex feature", FEATURES),
    **dict.fromkeys(("type", "value-type", "member-type"), ("type", JSON_TYPES)),
}


def _require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"has an {unknown_name(kind, name, known)}")


def _check_conditions(conditions: dict[str, Any]) -> dict[str, Any]:
    _require_known("condition", conditions, CONDITIONS)
    for name, argument in conditions.items():
        expected = list(get_type_hints(CONDITIONS[name]).values())[2]
        try:
            TypeAdapter(expected).validate_python(argument, strict=True)
        except ValidationError as error:
            raise ValueError(f"has a bad `{name}`: {error.errors()[0]['msg'].lower()}") from None
        if name in _VOCABULARIES:
            kind, known = _VOCABULARIES[name]
            _require_known(kind, argument, known)
    return conditions


def _keyed_by(kind: str, known: Collection[str]) -> AfterValidator:
    def check(table: dict[str, Any]) -> dict[str, Any]:
        _require_known(kind, table, known)
        return table

    return AfterValidator(check)


def _check_engine(name: str) -> str:
    _require_known("engine", [name], PACKAGES)
    return name


EngineName = Annotated[str, AfterValidator(_check_engine)]
Conditions = Annotated[dict[str, Any], AfterValidator(_check_conditions)]


class Backed(Section):
    evidence: Evidence | None = None
    sources: tuple[str, ...] = ()
    note: str = ""


class FactTable(Backed):
    verdict: FactVerdict = "rejected"
    disputed: str = ""
    severity: Literal["warning", "note"] | None = None
    help: str = ""
    modes: tuple[Literal["output", "tool"], ...] = ()


class StructureFact(FactTable):
    when: Conditions = field(default_factory=dict)
    unless: Conditions = field(default_factory=dict)
    disputed_in_functions: str = ""
    without_strict: StrictBool = False
    sdk_repairs: StrictBool = False


class KeywordFact(StructureFact):
    keywords: tuple[str, ...] = setting(min_length=1)
    verdict: FactVerdict = setting()
    case: str = ""


class Unlisted(FactTable):
    verdict: FactVerdict = setting()


class Limit(FactTable):
    max: StrictInt | None = setting(default=None, ge=0)

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.max is None and self.verdict not in PASSING:
            raise ValueError('needs `max`, or `verdict = "accepted"` to lift the limit')
        return self


class Order(Backed):
    order: KeyOrder | Literal["unknown"]
    keyword: str | None = None


class Modes(Backed):
    output: Enforcement = "always"
    tool: Enforcement = "always"


class Flag(Backed):
    value: StrictBool


class Fallback(Section):
    to: EngineName
    has: str = ""


class ProfileFile(Section):
    format_version: Literal[1]
    name: str = setting(pattern=r"^[a-z0-9][a-z0-9._-]*$")
    title: str = ""
    checked: date | None = None
    extends: str | None = None
    aliases: tuple[str, ...] = ()
    kind: Literal["hosted", "engine"] = "hosted"
    engine: EngineName | None = None
    fallbacks: tuple[Fallback, ...] = ()
    sdk: str = "none"
    notes: tuple[str, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)
    key_order: Order | None = None
    enforcement: Modes | None = None
    refuses_reasoning: Flag | None = None
    shows_schema: Flag | None = None
    unlisted: Unlisted | None = None
    facts: tuple[KeywordFact, ...] = ()
    structure: Annotated[dict[str, StructureFact], _keyed_by("check", STRUCTURE)] = field(default_factory=dict)
    limits: Annotated[dict[str, Limit], _keyed_by("limit", SIZES)] = field(default_factory=dict)


def read_profile(tree: Tree, path: str) -> Table:
    table = parse_toml(tree.read_text(path), path)
    version = table.get("format-version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise SchemalintError(unreadable_version("profile format", version), path)
    named = validated(ProfileFile, table, path).sdk
    try:
        sdk.check_name(named)
    except SchemalintError as error:
        raise SchemalintError(f"`sdk`: {error}", path) from None
    return table
