"""What the three target rules share: one assessment of a schema, of which each reports its own kind."""

from collections.abc import Iterator
from functools import lru_cache

from schemalint.lint import Context, Problem, Unchecked
from schemalint.schema import Schema
from schemalint.targets.consensus import common_outcomes
from schemalint.targets.delivery import Planner
from schemalint.targets.outcomes import Kind, Outcome, outcomes_of


@lru_cache(maxsize=1)
def _outcomes(planner: Planner, schema: Schema) -> list[Outcome]:
    return outcomes_of(planner, schema) if planner.deliveries(schema) else common_outcomes(planner.catalog, schema)


def problems(context: Context, wanted: Kind) -> Iterator[Problem | Unchecked]:
    for kind, pointer, keyword, message, cure, severity, target in _outcomes(context.planner, context.schema):
        if kind == wanted:
            yield Problem(pointer, message, cure, severity=severity, target=target, keyword=keyword)
        elif kind == "unchecked" and wanted != "weakens":
            yield Unchecked(pointer, message)
