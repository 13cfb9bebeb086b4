"""Build the shortest array that meets the facts."""

from collections.abc import Iterator
from itertools import combinations, count, product

from msgspec import Struct

from schemalint.solver.builders.goals import Goals
from schemalint.solver.declared import Declared
from schemalint.solver.facts import Facts
from schemalint.solver.terms import Claim, Op, Sign, Term, unwritten
from schemalint.solver.values import EMPTY, MAX_WEIGHT, TOO_LARGE, Outcome, best, composed, unknown

# The claims on each item, in order.
_Plan = list[list[Claim]]
# A plan as a linked list, last item first, so that plans share their beginnings.
_Chain = tuple[list[Claim], "_Chain"] | None
_Counts = tuple[int, ...]
_ENTANGLED = unknown("`uniqueItems` meets other constraints on which items appear")


class _Quota(Struct, frozen=True):
    """At least or at most `limit` items from `start` on meet a claim."""

    start: int
    claim: Claim
    limit: int
    at_least: bool

    def moves(self, index: int, so_far: int) -> list[tuple[list[Claim], int]]:
        """What the next item can be asked, each with the count after it."""
        if index < self.start or (self.at_least and so_far == self.limit):
            return [([], so_far)]
        if self.at_least:
            return [([self.claim], so_far + 1), ([], so_far)]
        avoided = ([(self.claim[0], Sign.FAILS)], so_far)
        return [avoided, ([], so_far + 1)] if so_far < self.limit else [avoided]


class Arrays:
    def __init__(self, goals: Goals, facts: Facts, declared: Declared) -> None:
        self._goals = goals
        self._facts = facts
        self._declared = declared
        self._rest = facts.holding(Op.REST)
        self._quotas = [
            *(_Quota(0, (term.parts[0], Sign.HOLDS), term.data, True) for term, _ in facts.holding(Op.CONTAINS)),
            *(_Quota(term.data, (term.parts[0], Sign.FAILS), 1, True) for term in facts.failing(Op.REST)),
            *(_Quota(0, (term.parts[0], Sign.HOLDS), term.data - 1, False) for term in facts.failing(Op.CONTAINS)),
        ]
        starts = [*(int(index) + 1 for index in facts.members), *(term.data for term, _ in self._rest)]
        # From here on, all positions are alike.
        self._tail = max([*starts, *(quota.start for quota in self._quotas)], default=0)

    def is_possible(self, term: Term, sign: Sign) -> bool:
        """False only if the facts rule the claim out."""
        if sign or term.op not in (Op.ITEM, Op.REST):
            return True
        last = term.data if term.op is Op.ITEM else max(term.data, self._tail)
        return any(
            index < self._facts.most and self._goals.solve([*self._claims(index), (term.parts[0], sign)]) is not EMPTY
            for index in range(term.data, last + 1)
        )

    def find(self) -> Outcome:
        if self._facts.failing(Op.UNIQUE):
            return best(self._with_twins(*pair) for pair in combinations(range(self._tail + 2), 2))
        plan = self._plan(self._facts.least)
        if isinstance(plan, Outcome):
            return plan
        return self._distinct(plan) if self._facts.holding(Op.UNIQUE) else _array(list(map(self._goals.solve, plan)))

    def _claims(self, index: int) -> list[Claim]:
        claims = [
            *self._facts.members.get(index, ()),
            *((t.parts[0], sign) for t, sign in self._rest if t.data <= index),
        ]
        written = [(term, sign) for term, sign in self._facts.holding(Op.CONTAINS) if sign is Sign.WRITTEN]
        # `contains` may declare keys for some items only, so with it the items are left open.
        return unwritten(claims) if written else self._declared.settled(claims)

    def _plan(self, least: int) -> _Plan | Outcome:
        """Lengthen the array an item at a time, keeping one way to reach each tally of the quotas."""
        reached: dict[_Counts, _Chain] = {(0,) * len(self._quotas): None}
        seen: set[_Counts] = set()
        for length in count():
            for counts, chain in reached.items():
                if length >= least and all(
                    n == q.limit for q, n in zip(self._quotas, counts, strict=True) if q.at_least
                ):
                    return _unchained(chain)
            if length >= max(least, self._tail):
                reached = {counts: chain for counts, chain in reached.items() if counts not in seen}
                seen.update(reached)
            if not reached or length >= self._facts.most:
                break
            if length > self._tail and least > MAX_WEIGHT:
                return TOO_LARGE
            reached = dict(reversed(list(self._lengthened(length, reached))))
        return EMPTY

    def _lengthened(self, index: int, reached: dict[_Counts, _Chain]) -> Iterator[tuple[_Counts, _Chain]]:
        common = self._claims(index)
        for counts, chain in reached.items():
            for moves in product(*(quota.moves(index, n) for quota, n in zip(self._quotas, counts, strict=True))):
                claims = [*common, *(claim for asked, _ in moves for claim in asked)]
                if self._goals.solve(claims) is not EMPTY:
                    yield tuple(after for _, after in moves), (claims, chain)

    def _with_twins(self, first: int, second: int) -> Outcome:
        if self._goals.solve(self._claims(first) + self._claims(second)) is EMPTY:
            return EMPTY
        plan = self._plan(max(self._facts.least, second + 1))
        if isinstance(plan, Outcome):
            return plan
        plan[first] = plan[second] = plan[first] + plan[second]
        outcome = _array(list(map(self._goals.solve, plan)))
        return _ENTANGLED if outcome is EMPTY else outcome

    def _distinct(self, plan: _Plan) -> Outcome:
        items = self._all_different(plan)
        if EMPTY not in items:
            return _array(items)
        if EMPTY not in (items := self._all_different(plan[::-1])):
            return _array(items[::-1])
        # With fewer values than places, no order helps.
        terms = self._goals.terms
        places = [self._claims(index) for index in range(self._tail + 1)]
        anywhere = terms.any_of(terms.all_of(t if sign else terms.negation(t) for t, sign in place) for place in places)
        crowded = ([places[-1]] * (len(plan) - self._tail), [[(anywhere, Sign.HOLDS)]] * len(plan))
        if any(EMPTY in self._all_different(same) for same in crowded):
            return EMPTY
        return _ENTANGLED

    def _all_different(self, plan: _Plan) -> list[Outcome]:
        """Values for the items, up to the first that has none."""
        items: list[Outcome] = []
        for claims in plan:
            self._goals.budget.spend(len(items) // 3)
            items.append(self._goals.solve([*claims, (self._goals.terms.enum(i.value for i in items), Sign.FAILS)]))
            if not items[-1].found:
                break
        return items


def _unchained(chain: _Chain) -> _Plan:
    plan = []
    while chain:
        claims, chain = chain
        plan.append(claims)
    return plan[::-1]


def _array(items: list[Outcome]) -> Outcome:
    return composed([item.value for item in items], items)
