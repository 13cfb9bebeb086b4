"""How each metric counts an output. Rates and comparisons are both built from these counts."""

from collections.abc import Callable, Iterable, Sequence

from schemalint.verify.model import Mark, Metric, Output, Rate

# Hits, and the total that they are out of.
Count = tuple[int, int]
Counter = Callable[[Output], Count]

_LOWER_IS_BETTER = ("false_abstention", "missed_items")

_OF_MARK: dict[Metric, Callable[[Mark], Count]] = {
    "score": lambda mark: (mark.right, 1),
    "accuracy": lambda mark: (0, 0) if mark.absent or not mark.is_known else (mark.right, 1),
    "abstention": lambda mark: (mark.right, 1) if mark.absent else (0, 0),
    "false_abstention": lambda mark: (0, 0) if mark.absent else (mark.abstained, 1),
    "missed_items": lambda mark: (mark.missed, mark.items),
}


def is_gain(metric: Metric, delta: float) -> bool:
    return (delta < 0) == (metric in _LOWER_IS_BETTER)


def added(counts: Iterable[Count]) -> Count:
    listed = list(counts)
    return sum(hits for hits, _ in listed), sum(total for _, total in listed)


def counter(metric: Metric, field: str | None = None) -> Counter:
    """A truncation or refusal is no wrong answer, so of the fields' metrics only the score counts it, as a miss."""
    if metric == "parsed":
        return lambda output: (output.parsed, 1)
    if metric == "valid":
        return lambda output: (0, 0) if output.valid is None else (output.valid, 1)

    def count(output: Output) -> Count:
        counts = metric == "score" or output.completion.ending == "complete"
        return added(map(_OF_MARK[metric], output.marks.get(field or "", ()))) if counts else (0, 0)

    return count


def by_case(outputs: Sequence[Output], count: Counter) -> dict[str, Count]:
    """The inputs for which there is something to count, with their derived cases. A failed request has nothing."""
    cases: dict[str, Count] = {}
    for output in outputs:
        if output.completion.ending != "error" and (counted := count(output))[1]:
            cases[output.case.origin] = added((counted, cases.get(output.case.origin, (0, 0))))
    return cases


def rate(outputs: Sequence[Output], count: Counter) -> Rate:
    cases = by_case(outputs, count)
    return Rate(*added(cases.values()), len(cases))
