"""Find a value that meets a set of claims, or prove that there is none.

A tableau: fix the kind of the value, assume what must hold, and build the simplest value that meets it. A
disjunction is split only when that value breaks it. Members of arrays and objects are goals of their own.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from schemalint.schema.pointer import Json
from schemalint.solver.budget import Budget
from schemalint.solver.builders.arrays import Arrays
from schemalint.solver.builders.numbers import find_number
from schemalint.solver.builders.objects import Objects
from schemalint.solver.builders.strings import find_string
from schemalint.solver.declared import Declared, possible_declarations
from schemalint.solver.evaluation import Evaluator
from schemalint.solver.facts import Facts
from schemalint.solver.junctions import Junctions
from schemalint.solver.sameness import Sameness
from schemalint.solver.terms import JUNCTIONS, Claim, Op, Sign, Term, Terms
from schemalint.solver.values import EMPTY, Kind, Outcome, Undecidable, best, scalar, unknown

_Goal = frozenset[Claim]
_Container = Arrays | Objects | None
_ALL_VALUES = {Kind.NULL: frozenset([scalar(None)]), Kind.BOOLEAN: frozenset(map(scalar, (False, True)))}
# A goal takes about a dozen calls, so this many leave room within Python's default recursion limit.
_MAX_GOALS_ON_THE_STACK = 32


class _OpenGoal(NamedTuple):
    """`start` is its place among the provisional goals."""

    goal: _Goal
    claims: list[Claim]
    start: int


class _Suspended(Exception):
    """Unwinds the stack, so that the innermost goal goes on from the top of it."""


class Search:
    def __init__(self, terms: Terms, budget: Budget) -> None:
        self.terms = terms
        self.budget = budget
        self.evaluator = Evaluator(budget)
        self._same = Sameness(budget)
        self._junctions = Junctions(terms, budget)
        self._outcomes: dict[_Goal, Outcome] = {}
        # Goals that are empty only provided that those still being solved are, oldest first.
        self._provisional: list[_Goal] = []
        self._relied_on: set[_Goal] = set()
        # The goals that are being solved, outermost first, and how many of them are suspended.
        self._open: list[_OpenGoal] = []
        self._suspended = 0

    def run(self, claims: Iterable[Claim]) -> Outcome:
        """Solve a goal from the outside. Raises `Exhausted`, and stays usable after it."""
        self._suspended = 0
        try:
            with suppress(_Suspended):
                return self.solve(claims)
            return self._resume()
        except BaseException:
            self._retract(0)
            raise
        finally:
            self._open.clear()
            self._provisional.clear()
            self._relied_on.clear()

    def _resume(self) -> Outcome:
        """Finish the open goals from the inside out. Each starts again, and finds the outcomes of its parts known."""
        while True:
            self._suspended = len(self._open) - 1
            with suppress(_Suspended):
                outcome = self._finish_innermost()
                if not self._open:
                    return outcome

    def solve(self, claims: Iterable[Claim]) -> Outcome:
        """A goal is taken as empty while it is being solved: its smallest value cannot contain another of its own."""
        self.budget.spend()
        ordered = dict.fromkeys((term.resolved(), sign) for term, sign in claims)
        goal = frozenset(ordered)
        if known := self._outcomes.get(goal):
            self._relied_on.add(goal)
            return known
        self._open.append(_OpenGoal(goal, list(ordered), len(self._provisional)))
        self._provisional.append(goal)
        self._outcomes[goal] = EMPTY
        self._relied_on.discard(goal)
        if len(self._open) - self._suspended > _MAX_GOALS_ON_THE_STACK:
            raise _Suspended
        return self._finish_innermost()

    def _finish_innermost(self) -> Outcome:
        goal, claims, start = self._open[-1]
        try:
            outcome = self._solve_afresh(claims)
        except Undecidable as error:
            outcome = unknown(str(error))
        if outcome is not EMPTY and goal in self._relied_on:
            self._retract(start)
        self._outcomes[goal] = outcome
        self._open.pop()
        return outcome

    def _retract(self, start: int) -> None:
        for goal in self._provisional[start:]:
            if goal in self._outcomes and not self._outcomes[goal].found:
                del self._outcomes[goal]
        del self._provisional[start:]

    def _solve_afresh(self, claims: list[Claim]) -> Outcome:
        holding = [term for term, sign in claims if sign]
        if any(self._same(term, other) for other, sign in claims if not sign for term in holding):
            return EMPTY
        kinds = sorted(self.terms.true.kinds.intersection(*(term.kinds for term in holding)))
        starts = (Facts(kind, self.terms, self._junctions, self._same, self.budget) for kind in kinds)
        return best(self._extend(facts, claims) for facts in starts)

    def _extend(self, facts: Facts, claims: list[Claim]) -> Outcome:
        try:
            while True:
                if not all(map(facts.assume, claims)):
                    return EMPTY
                if (values := _listed_values(facts)) is not None:
                    return best(self._tried(facts, value) for value in values)
                container = self._container(facts)
                if (forced := self._forced(facts, container)) is None:
                    return EMPTY
                if not forced:
                    return self._split(facts, container)
                claims = forced
        except Undecidable as error:
            return unknown(str(error))

    def _tried(self, facts: Facts, value: Json) -> Outcome:
        if isinstance(value, str) and not facts.least <= len(value) <= facts.most:
            return EMPTY
        outcome = Outcome(True, value)
        for claim in (*facts.atoms, *facts.choices):
            if claim[0].op is Op.ENUM:
                continue
            try:
                if not self.evaluator.satisfies(value, [claim]):
                    return EMPTY
            except Undecidable as error:
                outcome = unknown(str(error))
        return outcome

    def _container(self, facts: Facts) -> _Container:
        if facts.kind < Kind.OBJECT:
            return None
        applied = [term for term, _ in facts.holding(Op.DECLARES)]
        possible = possible_declarations(facts.choices, facts.kind, self.budget)
        declared = Declared(self.terms, applied, possible)
        return (Objects if facts.kind is Kind.OBJECT else Arrays)(self, facts, declared)

    def _forced(self, facts: Facts, container: _Container) -> list[Claim] | None:
        """Take out of the choices each that has one branch left, and give that branch. None if one has none."""
        forced, still_open = [], []
        for choice in reversed(facts.choices):
            branches = list(islice(self._branches(facts, container, choice), 2))
            if not branches:
                return None
            if len(branches) == 1:
                forced.append(branches[0])
            else:
                still_open.append(choice)
        facts.choices = still_open[::-1]
        return forced[::-1]

    def _branches(self, facts: Facts, container: _Container, claim: Claim) -> Iterator[Claim]:
        """The ways to meet a claim that a quick look does not rule out."""
        self.budget.spend()
        term, sign = claim[0].resolved(), claim[1]
        if (sign and facts.kind not in term.kinds) or facts.contradict(term, sign):
            return
        if term.op not in JUNCTIONS:
            if _is_possible(facts, container, term, sign):
                yield term, sign
            return
        conjunctive, parts = self._junctions.unfold(term, sign)
        if not conjunctive or term.op in (Op.NOT, Op.ONE):
            for part in parts:
                yield from self._branches(facts, container, part)
        elif all(any(self._branches(facts, container, part)) for part in parts):
            yield term, sign

    def _split(self, facts: Facts, container: _Container) -> Outcome:
        simplest = self._simplest(facts, container)
        if simplest is EMPTY or not (choice := self._choice_to_make(facts, simplest)):
            return simplest
        facts.choices.remove(choice)
        return best(self._extend(facts.copy(), [branch]) for branch in self._branches(facts, container, choice))

    def _simplest(self, facts: Facts, container: _Container) -> Outcome:
        if container:
            outcome = container.find()
        else:
            outcome = (
                find_string(facts, self.evaluator, self.budget)
                if facts.kind is Kind.STRING
                else find_number(facts, self.budget)
            )
        opaque = [term for term, _ in facts.atoms if term.op is Op.OPAQUE]
        return unknown(opaque[0].data[0]) if opaque and outcome.found else outcome

    def _choice_to_make(self, facts: Facts, simplest: Outcome) -> Claim | None:
        """The latest choice that the simplest value breaks, else one that has a say in which keys are declared."""
        for choice in reversed(facts.choices):
            try:
                if not simplest.found or not self.evaluator.satisfies(simplest.value, [choice]):
                    return choice
            except Undecidable:
                return choice
        return next((c for c in facts.choices if possible_declarations([c], facts.kind, self.budget)), None)


def _listed_values(facts: Facts) -> list[Json] | None:
    """Every value that is left, when they can be listed."""
    enums = [term.data for term, _ in facts.holding(Op.ENUM)]
    if facts.kind in _ALL_VALUES:
        enums.append(_ALL_VALUES[facts.kind])
    if enums:
        left = frozenset.intersection(*enums).difference(*(term.data for term in facts.failing(Op.ENUM)))
        return sorted(value for kind, value in left if kind is facts.kind)
    return None


def _is_possible(facts: Facts, container: _Container, term: Term, sign: Sign) -> bool:
    if (settled := term.settled_by(facts.kind)) is not None:
        return settled == bool(sign)
    if term.op in (Op.MIN_SIZE, Op.MAX_SIZE):
        return facts.allow_size(term, sign)
    return container is None or container.is_possible(term, sign)
