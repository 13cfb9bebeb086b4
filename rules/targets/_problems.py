"""What the three target rules share: one assessment of a schema, of which each reports its own kind."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from schemalint.lint import Context, Problem, Unchecked
from schemalint.schema import Schema
from schemalint.targets.bounds import with_bounds_joined
from schemalint.targets.consensus import common_outcomes
from schemalint.targets.delivery import Planner
from schemalint.targets.outcomes import Outcome, OutcomeKind, outcomes_of

_MOST_ALIKE = 3


@lru_cache(maxsize=1)
def _outcomes(planner: Planner, schema: Schema, probe: bool) -> list[Outcome]:
    if not planner.deliveries(schema):
        return with_bounds_joined(common_outcomes(planner.catalog, schema))
    outcomes = outcomes_of(planner, schema)
    if open_routes := planner.open_routes(schema):
        said = {(outcome.pointer, outcome.keyword) for outcome in outcomes}
        common = common_outcomes(planner.catalog, schema, open_routes)
        outcomes += [outcome for outcome in common if (outcome.pointer, outcome.keyword) not in said]
    if probe:
        from schemalint.targets.engines.evidence import with_evidence

        for delivery in planner.deliveries(schema):
            outcomes = with_evidence(outcomes, delivery)
    return with_bounds_joined(outcomes)


def _without_a_flood(outcomes: list[Outcome]) -> Iterator[Outcome]:
    """A schema that loses the same keyword on field after field has one fault, and the rest of it are notes."""
    seen: Counter[tuple[str, str | None, str | None]] = Counter()
    for one in outcomes:
        key = one.kind, one.target, one.keyword
        seen[key] += one.kind in ("ignores", "weakens") and one.severity != "note"
        yield one._replace(severity="note") if seen[key] > _MOST_ALIKE else one


def problems(context: Context, wanted: OutcomeKind) -> Iterator[Problem | Unchecked]:
    outcomes = _without_a_flood(_outcomes(context.planner, context.schema, context.probe))
    for kind, pointer, keyword, message, cure, severity, target, subjects, source, keywords in outcomes:
        if kind == wanted:
            problem = Problem(pointer, message, cure, (), None, severity, target, keyword, subjects, source, keywords)
            problem.shown_at = _first_field(subjects, pointer, context) if keyword == "required" else None
            yield problem
        elif kind == "unchecked" and wanted != "weakens":
            yield Unchecked(pointer, message)
    if context.probe and not context.planner.has_engine_target:
        from schemalint.targets.engines.evidence import no_engine_target

        raise no_engine_target("--probe", context.planner)


def _first_field(names: tuple[str, ...], pointer: str, context: Context) -> str | None:
    owner = context.outline.at(pointer)
    return next((field.pointer for field in owner.fields if field.name in names), None) if owner else None
