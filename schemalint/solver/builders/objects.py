"""Build the simplest object that meets the facts."""

from collections.abc import Iterator

from schemalint.solver.builders.goals import Goals
from schemalint.solver.declared import Declared
from schemalint.solver.facts import Facts
from schemalint.solver.terms import Claim, Op, Sign, Term
from schemalint.solver.values import EMPTY, MAX_WEIGHT, TOO_LARGE, Kind, Outcome, Undecidable, best, composed

# The keys that an object has, each with the claims on its value beyond those in the facts.
_Plan = dict[str, tuple[Claim, ...]]


class Objects:
    def __init__(self, goals: Goals, facts: Facts, declared: Declared) -> None:
        self._goals = goals
        self._facts = facts
        self._declared = declared
        self._each = facts.holding(Op.EACH)
        self._known = list(dict.fromkeys([*map(str, facts.members), *facts.required]))

    def is_possible(self, term: Term, sign: Sign) -> bool:
        """False only if the facts rule the claim out."""
        try:
            if term.op is Op.REQUIRED:
                return self._value(term.data) is not EMPTY if sign else term.data not in self._facts.required
            if term.op is Op.PROPERTY and (not sign or term.data in self._facts.required):
                return self._value(term.data, (term.parts[0], min(sign, Sign.HOLDS))) is not EMPTY
            return term.op is not Op.EACH or bool(sign) or any(self._offenders({}, [term]))
        except Undecidable:
            return True

    def find(self) -> Outcome:
        if any(self._value(key) is EMPTY for key in self._facts.required):
            return EMPTY
        return self._complete(dict.fromkeys(self._facts.required, ()), self._facts.failing(Op.EACH))

    def _value(self, key: str, *more: Claim) -> Outcome:
        holds = self._goals.evaluator.holds
        if self._declared.names and not holds(self._declared.names, key):
            return EMPTY
        claims = [*self._facts.members.get(key, ())]
        claims += [(term.parts[1], sign) for term, sign in self._each if holds(term.parts[0], key)]
        return self._goals.solve([*self._declared.settled(claims, key), *more])

    def _complete(self, plan: _Plan, broken: list[Term]) -> Outcome:
        """Add to the plan a key that breaks each of the `broken` constraints, and then enough keys."""
        if len(plan) > self._facts.most:
            return EMPTY
        if not broken:
            return self._filled({key: self._value(key, *more) for key, more in plan.items()})
        offence = broken[0].parts[1], Sign.FAILS
        return best(
            self._complete({**plan, key.value: (*plan.get(key.value, ()), offence)}, broken[1:]) if key.found else key
            for key in self._offenders(plan, broken)
        )

    def _offenders(self, plan: _Plan, broken: list[Term]) -> Iterator[Outcome]:
        """The keys that could break the first constraint: every known one, and a new one of each sort."""
        names, value = broken[0].parts
        taken = list(dict.fromkeys([*plan, *self._known]))
        for key in taken:
            covered = self._goals.evaluator.holds(names, key)
            if covered and self._value(key, *plan.get(key, ()), (value, Sign.FAILS)) is not EMPTY:
                yield Outcome(True, key)
        later = [(term, Sign.FAILS) for term in broken[1:]]
        yield from self._sorts([*self._unused(taken), (names, Sign.HOLDS)], [(value, Sign.FAILS)], self._each + later)

    def _unused(self, taken: list[str]) -> list[Claim]:
        terms = self._goals.terms
        self._goals.budget.spend(len(taken) // 4)
        allowed = self._declared.names or terms.true
        return [(terms.kinds(Kind.STRING), Sign.HOLDS), (allowed, Sign.HOLDS), (terms.enum(taken), Sign.FAILS)]

    def _sorts(self, name: list[Claim], value: list[Claim], tests: list[Claim]) -> Iterator[Outcome]:
        """A new key for each way to pass and fail the tests. Keys that agree on all of them are interchangeable."""
        key = self._goals.solve(name)
        if key is EMPTY:
            return
        if not tests:
            if self._goals.solve(self._declared.settled(value)) is not EMPTY:
                yield key
            return
        term, sign = tests[0]
        yield from self._sorts([*name, (term.parts[0], Sign.FAILS)], value, tests[1:])
        applied = [*value, (term.parts[1], sign)] if sign else value
        yield from self._sorts([*name, (term.parts[0], Sign.HOLDS)], applied, tests[1:])

    def _filled(self, members: dict[str, Outcome]) -> Outcome:
        least = self._facts.least
        for key in self._known:
            if len(members) < least and key not in members and (value := self._value(key)) is not EMPTY:
                members[key] = value
        while len(members) < least:
            new = best(self._sorts(self._unused([*self._known, *members]), [], self._each))
            if not new.found:
                return new
            if least > MAX_WEIGHT:
                return TOO_LARGE
            members[new.value] = self._value(new.value)
        ordered = [key for key in dict.fromkeys([*self._known, *members]) if key in members]
        return composed({key: members[key].value for key in ordered}, list(members.values()))
