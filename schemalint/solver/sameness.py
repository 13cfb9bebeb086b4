"""Recognise two terms as the same formula, even when they are recursive or their definitions have other names."""

from schemalint.solver.budget import Budget
from schemalint.solver.terms import UNORDERED, Term

_Pair = tuple[Term, Term]


class Sameness:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._verdicts: dict[_Pair, bool] = {}

    def __call__(self, first: Term, second: Term) -> bool:
        """Pairs parts up until one pair differs. A pair that is met again is no evidence against."""
        if first.shape != second.shape:
            return False
        if first is second or not first.has_ref:
            return True
        reached_from: dict[_Pair, _Pair | None] = {(first, second): None}
        pending = [(first, second)]
        while pending:
            pair = pending.pop()
            self._budget.spend()
            verdict = self._verdicts.get(pair)
            if verdict is False or pair[0].shape != pair[1].shape:
                self._record_difference(pair, reached_from)
                return False
            if verdict is None and pair[0].has_ref and pair[0] is not pair[1]:
                for inner in zip(_parts(pair[0]), _parts(pair[1]), strict=True):
                    if inner not in reached_from:
                        reached_from[inner] = pair
                        pending.append(inner)
        self._verdicts.update(dict.fromkeys(reached_from, True))
        return True

    def _record_difference(self, pair: _Pair | None, reached_from: dict[_Pair, _Pair | None]) -> None:
        while pair:
            self._verdicts[pair] = False
            pair = reached_from[pair]


def _parts(term: Term) -> list[Term]:
    parts = [part.resolved() for part in term.parts]
    return sorted(parts, key=lambda part: part.shape) if term.op in UNORDERED else parts
