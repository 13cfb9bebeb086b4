"""Replay the statements that build a variable, keeping apart what happens only under a condition."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from schemalint.prompts.values import Value, either
from schemalint.schema import Location


class Guard(NamedTuple):
    """One of the `arms` of a statement that branches or loops."""

    at: Location
    arm: int
    arms: int = 2
    repeats: bool = False


class Change(NamedTuple):
    """`apply` gives the new value from the old, which is None before the first assignment."""

    guards: tuple[Guard, ...]
    apply: Callable[[Value | None], Value | None]


def replay(changes: Sequence[Change], value: Value | None = None, depth: int = 0) -> Value | None:
    for at, run in groupby(changes, lambda change: change.guards[depth].at if change.guards[depth:] else None):
        group = list(run)
        if at is None:
            for change in group:
                value = change.apply(value)
            continue
        guard = group[0].guards[depth]
        arms = ([change for change in group if change.guards[depth].arm == arm] for arm in range(guard.arms))
        outcomes = [replay(own, value, depth + 1) for own in arms]
        if any(outcome is not None for outcome in outcomes):
            value = either(at, outcomes, repeats=guard.repeats)
    return value
