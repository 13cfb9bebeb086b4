"""What `check` returns."""

from dataclasses import dataclass, field
from typing import ClassVar

from msgspec import Struct

from schemalint.calls.model import ModelCall, UnresolvedCall
from schemalint.config.lint import FailOn, Severity
from schemalint.result import Result
from schemalint.schema import Location, Schema
from schemalint.schema.repair import Repair
from schemalint.targets.delivery import Delivery

SEVERITY_RANK = {"note": 0, "warning": 1, "error": 2, "never": 3}


class Finding(Struct, frozen=True):
    """A problem with its rule and its place in the source. `schema` is the schema's id."""

    rule: str
    severity: Severity
    message: str
    help: str
    schema: str
    location: Location
    pointer: str
    owner: str | None = None
    field: str | None = None
    target: str | None = None
    keyword: str | None = None
    related: tuple[tuple[Location, str], ...] = ()
    repair: Repair | None = None
    subjects: tuple[str, ...] = ()
    source: str | None = None
    keywords: tuple[str, ...] = ()
    by_hand: tuple[tuple[Location, str], ...] = ()
    shown_at: str | None = None


class Gap(Struct, frozen=True, order=True):
    """A part of a schema that was not checked."""

    schema: str
    pointer: str
    reason: str
    # The target about which nothing is on record; empty when it is the source that is unknown.
    target: str = ""


@dataclass(frozen=True, kw_only=True)
class CheckResult(Result):
    command: ClassVar[str] = "check"

    schemas: tuple[Schema, ...] = field(default=(), repr=False)
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Gap, ...] = ()
    unresolved: tuple[UnresolvedCall, ...] = ()
    # The targets that each schema was judged against, by schema id.
    deliveries: dict[str, list[Delivery]] = field(default_factory=dict, repr=False)
    # If it was asked for: the target rules alone, with every schema judged against the same targets.
    survey: "CheckResult | None" = field(default=None, repr=False)
    # With the survey: the model calls and, by id, the calls into whose prompts the output of each is written.
    calls: tuple[ModelCall, ...] = field(default=(), repr=False)
    feeds: dict[str, list[str]] = field(default_factory=dict, repr=False)
    suppressed: int = 0
    baselined: int = 0
    fail_on: FailOn = "warning"

    @property
    def schema_ids(self) -> list[str]:
        return [schema.id for schema in self.schemas]

    @property
    def without_target(self) -> int:
        parts = {schema.id for schema in self.schemas if schema.is_only_in_tools}
        return sum(not deliveries for schema_id, deliveries in self.deliveries.items() if schema_id not in parts)

    @property
    def failed(self) -> bool:
        return any(SEVERITY_RANK[finding.severity] >= SEVERITY_RANK[self.fail_on] for finding in self.findings)
