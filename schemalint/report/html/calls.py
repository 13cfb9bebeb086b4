"""The map of model calls that opens the audit: each pipeline in the order of its steps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from schemalint.calls.model import ModelCall


@dataclass
class CallBox:
    number: int
    call: ModelCall
    # Each schema's id, to the number of its card on the page.
    cards: dict[str, int]
    counts: Counter[str]
    feeds: list["CallBox"] = field(default_factory=list, repr=False)

    @property
    def name(self) -> str:
        name = self.call.id.partition("::")[2]
        return self.call.location.path.rpartition("/")[2] if name in ("", "<module>") else name

    @property
    def providers(self) -> list[str]:
        return list(dict.fromkeys(route.target or "unknown provider" for route in self.call.routes))


def call_map(
    calls: Sequence[ModelCall], feeds: Mapping[str, Sequence[str]], cards: Mapping[str, tuple[int, Counter[str]]]
) -> tuple[list[list[list[CallBox]]], list[CallBox]]:
    """The pipelines, each as its stages, and the calls that stand alone. `cards` has each schema's findings."""
    boxes = {}
    for number, call in enumerate(calls, 1):
        own = {name: cards[name] for name in call.schemas if name in cards}
        counts = sum((found for _, found in own.values()), Counter[str]())
        boxes[call.id] = CallBox(number, call, {name: card for name, (card, _) in own.items()}, counts)
    edges = {name: [other for other in feeds.get(name, ()) if other in boxes] for name in boxes}
    for name, box in boxes.items():
        box.feeds = [boxes[other] for other in edges[name]]
    groups = _connected(edges)
    pipelines = [[[boxes[name] for name in stage] for stage in _stages(one, edges)] for one in groups if len(one) > 1]
    return pipelines, [boxes[one[0]] for one in groups if len(one) == 1]


def _connected(edges: Mapping[str, list[str]]) -> list[list[str]]:
    groups = {name: [name] for name in edges}
    for name, others in edges.items():
        for other in (one for one in others if groups[one] is not groups[name]):
            joined = groups[name] + groups[other]
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _stages(names: list[str], edges: Mapping[str, list[str]]) -> list[list[str]]:
    """A call comes after those that feed it. A loop is entered at its first call."""
    stages, left = [], list(names)
    while left:
        fed = {other for name in left for other in edges[name]}
        stages.append([name for name in left if name not in fed] or left[:1])
        left = [name for name in left if name not in stages[-1]]
    return stages
