"""Chains of calls, in which each one's output is written into the next one's prompt."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from schemalint.calls.model import ModelCall
from schemalint.project import Project
from schemalint.verify.model import Chain, ChainStep, Rate

_MOST_PATHS = 1000
_MOST_CHAINS = 10


def chains(project: Project, valid: Mapping[str, Rate]) -> tuple[Chain, ...]:
    """`valid` is by the schema's id. Each chain has at least two measured steps, and the weakest comes first."""
    calls = {call.id: call for call in project.calls}
    feeds = {name: [fed for fed in project.consumers(call).feeds if fed in calls] for name, call in calls.items()}
    steps = {name: _step(call, valid) for name, call in calls.items()}
    is_fed = {fed for name, targets in feeds.items() for fed in targets if fed != name}
    paths: list[tuple[str, ...]] = []
    # A loop has no first call, so one of its own starts it.
    for start in sorted(calls, key=is_fed.__contains__):
        if not any(start in path for path in paths):
            paths += islice(_paths((start,), feeds), _MOST_PATHS)
    found = (Chain(tuple(steps[name] for name in path)) for path in paths)
    measured = (chain for chain in found if len(chain.rates) > 1)
    return tuple(sorted(measured, key=lambda chain: chain.chance)[:_MOST_CHAINS])


def _paths(so_far: tuple[str, ...], feeds: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, ...]]:
    onward = [name for name in feeds[so_far[-1]] if name not in so_far]
    if not onward:
        yield so_far
    for name in onward:
        yield from _paths((*so_far, name), feeds)


def _step(call: ModelCall, valid: Mapping[str, Rate]) -> ChainStep:
    """Of the schemas that a call may send, the least often valid."""
    rates = [valid[schema] for schema in call.schemas if schema in valid and valid[schema].total]
    return ChainStep(call.id, min(rates, key=lambda rate: rate.value, default=None))
