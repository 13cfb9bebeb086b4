"""The map of model calls that opens the audit: each pipeline in the order of its steps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from schemalint.calls.model import ModelCall


@dataclass
class CallBox:
    call: ModelCall
    # Each schema's id, to the number of its card on the page.
    cards: dict[str, int]
    counts: Counter[str]
    # Its place among the steps of the pipelines.
    number: int = 0
    feeds: list["CallBox"] = field(default_factory=list, repr=False)
    fed_by: list["CallBox"] = field(default_factory=list, repr=False)

    @property
    def name(self) -> str:
        """Without the number that tells apart the calls of one function, since the line is shown."""
        name = self.call.id.partition("::")[2].partition("#")[0]
        return self.call.location.path.rpartition("/")[2] if name in ("", "<module>") else name

    @property
    def providers(self) -> str:
        targets = {route.target for route in self.call.routes}
        known = ", ".join(sorted(filter(None, targets)))
        return f"{known} or unknown" if known and None in targets else known or "unknown provider"


def call_map(
    calls: Sequence[ModelCall], feeds: Mapping[str, Sequence[str]], cards: Mapping[str, tuple[int, Counter[str]]]
) -> tuple[list[list[list[CallBox]]], list[CallBox]]:
    """The pipelines, each as its stages, and the calls that stand alone. `cards` has each schema's findings."""
    boxes = {}
    for call in calls:
        own = {name: cards[name] for name in call.schemas if name in cards}
        counts = sum((found for _, found in own.values()), Counter[str]())
        boxes[call.id] = CallBox(call, {name: card for name, (card, _) in own.items()}, counts)
    edges = {name: [other for other in feeds.get(name, ()) if other in boxes] for name in boxes}
    groups = _connected(edges)
    pipelines = [[[boxes[name] for name in stage] for stage in _stages(one, edges)] for one in groups if len(one) > 1]
    lone = [boxes[one[0]] for one in groups if len(one) == 1]
    steps = [box for stages in pipelines for stage in stages for box in stage]
    for number, box in enumerate(steps, 1):
        box.number = number
        box.feeds = [other for other in steps if other.call.id in edges[box.call.id]]
        box.fed_by = [other for other in steps if box.call.id in edges[other.call.id]]
    return pipelines, lone


def _connected(edges: Mapping[str, list[str]]) -> list[list[str]]:
    groups = {name: [name] for name in edges}
    for name, others in edges.items():
        for other in (one for one in others if groups[one] is not groups[name]):
            joined = groups[name] + groups[other]
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _stages(names: list[str], edges: Mapping[str, list[str]]) -> list[list[str]]:
    """A call comes after those that feed it. In a loop, one that has come is enough."""
    stages: list[list[str]] = []
    left = list(names)
    while left:
        waiting = {other for name in left for other in edges[name]}
        started = {other for stage in stages for name in stage for other in edges[name]}
        ready = [name for name in left if name not in waiting]
        stages.append(ready or [name for name in left if name in started] or left[:1])
        left = [name for name in left if name not in stages[-1]]
    return stages
