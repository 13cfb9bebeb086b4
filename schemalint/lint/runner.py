"""Run rules on schemas, and turn their problems into findings."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, field

from schemalint.config.lint import Severity
from schemalint.errors import Failure, SchemalintError
from schemalint.lint.context import Context
from schemalint.lint.finding import SEVERITY_RANK, Finding, Gap
from schemalint.lint.rule import Check, Problem, Rule, Unchecked
from schemalint.lint.selection import Selection
from schemalint.schema import Schema
from schemalint.store import Store

# With fewer schemas than these, a process costs more than it saves.
LEAST_DOCUMENTS, LEAST_IN_CODE = 200, 6
_LEAST_NODES_SENT = 2_000
_LARGEST_FAMILY = 6
# These have each schema converted for its routes, where the others have its readers traced.
_OF_WHAT_IS_SENT = ("escapes", "order", "prompt", "targets")


class _Job(NamedTuple):
    rules: Sequence[Rule]
    contexts: Sequence[Context]


class Harvest(Struct):
    findings: list[Finding] = field(default_factory=list)
    gaps: set[Gap] = field(default_factory=set)
    errors: set[Failure] = field(default_factory=set)


def run_all(contexts: Sequence[Context], selection: Selection, store: Store) -> Harvest:
    def run(share: Sequence[_Job]) -> Harvest:
        harvest = Harvest()
        for rules, own in share:
            for context in own:
                run_rules(rules, context, selection, harvest)
        return harvest

    documents = [_Job(selection.rules, [context]) for context in contexts if context.schema.is_document]
    in_code, least = _jobs_in_code(selection.rules, [context for context in contexts if not context.schema.is_document])
    # The first loads what the rules need, for every process to inherit.
    total = run(documents[:1])
    shared = store.in_shares(run, in_code, least), store.in_shares(run, documents[1:], LEAST_DOCUMENTS)
    for harvest in chain(*shared):
        total.findings += harvest.findings
        total.gaps |= harvest.gaps
        total.errors |= harvest.errors
    order = {context.schema.id: index for index, context in enumerate(contexts)}
    total.findings.sort(key=lambda finding: order[finding.schema])
    return total


def _jobs_in_code(rules: Sequence[Rule], contexts: Sequence[Context]) -> tuple[list[_Job], int]:
    """Also how many of them are worth a process. A few large schemas on many routes are shared out by rule."""
    families = _families(contexts)
    sizes = (len(context.outline.nodes) * len(context.schema.sends) for context in contexts)
    if len(families) >= 2 * LEAST_IN_CODE or sum(sizes) < _LEAST_NODES_SENT:
        return [_Job(rules, family) for family in families], LEAST_IN_CODE
    halves = ([rule for rule in rules if (rule.family in _OF_WHAT_IS_SENT) == side] for side in (True, False))
    return [_Job(half, contexts) for half in halves], 1


def _families(contexts: Sequence[Context]) -> list[list[Context]]:
    """Schemas that nest one class are read by the same code, which only one process should parse. Largest first."""
    kin = defaultdict(list)
    for context in contexts:
        kin[next(((part.path, part.name) for part in context.schema.parts), context.schema.id)].append(context)
    families = (own[at : at + _LARGEST_FAMILY] for own in kin.values() for at in range(0, len(own), _LARGEST_FAMILY))
    return sorted(families, key=len, reverse=True)


def run_rules(rules: Iterable[Rule], context: Context, selection: Selection, harvest: Harvest) -> None:
    schema = context.schema
    harvest.gaps.update(Gap(schema.id, unknown.pointer, unknown.reason) for unknown in schema.unknowns)
    for rule in rules:
        if rule.check is None:
            continue
        try:
            for outcome in _team_outcomes(rule.check, context) if rule.file else rule.check(context):
                if isinstance(outcome, Unchecked):
                    harvest.gaps.add(Gap(schema.id, outcome.pointer, outcome.reason, outcome.target or ""))
                elif finding := to_finding(outcome, rule, schema, selection):
                    harvest.findings.append(finding)
        except (Exception, SystemExit) as error:
            # One rule's bug must neither hide the other findings nor pass for a clean result.
            harvest.errors.add(_failure(error, rule, schema))


def _team_outcomes(check: Check, context: Context) -> list[Problem | Unchecked]:
    # What a team's rule prints would spoil a report on standard output.
    with redirect_stdout(sys.stderr):
        outcomes = list(check(context))
    for outcome in outcomes:
        _check_outcome(outcome)
    return outcomes


def _failure(error: BaseException, rule: Rule, schema: Schema) -> Failure:
    failed = f"rule `{rule.id}` failed on `{schema.short_name}`"
    if rule.file:
        from schemalint.lint.team_rules import described

        return Failure(schema.path, f"{failed} ({described(error, rule.file)})")
    if isinstance(error, SchemalintError):
        return error.failure
    return Failure(schema.path, f"{failed} ({error!r}); this is a bug in schemalint")


def _check_outcome(outcome: object) -> None:
    """A team's slip is caught here, where the rule can be named, and not in a report."""
    if isinstance(outcome, Unchecked):
        texts = [outcome.pointer, outcome.reason]
    elif isinstance(outcome, Problem):
        texts = [outcome.pointer, outcome.message, outcome.help, *(label for _, label in outcome.related)]
    else:
        raise TypeError(f"it yielded a {type(outcome).__name__}, and not a `Problem` or an `Unchecked`")
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a pointer, a message, a help and a label are each a string")
    if outcome.pointer and not outcome.pointer.startswith("/"):
        raise ValueError(f"`{outcome.pointer}` is no pointer; give `field.pointer`, or an empty one for the schema")


def to_finding(problem: Problem, rule: Rule, schema: Schema, selection: Selection) -> Finding | None:
    """None where the config turns the rule off."""
    shown = problem.shown_at or problem.pointer
    location = schema.locate(shown)
    level = selection.level(rule, location.path)
    if level == "off":
        return None
    severity: Severity = min(level, problem.severity, key=SEVERITY_RANK.__getitem__) if problem.severity else level
    related = ((schema.locate(at) if isinstance(at, str) else at, label) for at, label in problem.related)
    return Finding(
        rule.id,
        severity,
        problem.message,
        problem.help,
        schema.id,
        location,
        problem.pointer,
        schema.owner(shown),
        schema.field_name(shown),
        problem.target,
        problem.keyword,
        (*related, *problem.by_hand[:1]),
        problem.repair,
        problem.subjects,
        problem.source,
        problem.keywords,
        problem.by_hand,
        problem.shown_at,
    )
