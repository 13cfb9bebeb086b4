"""Break a claim about `ALL`, `ANY`, `NOT` or `ONE` into claims about its parts."""

from collections.abc import Iterator

from msgspec import Struct

from schemalint.solver.budget import Budget
from schemalint.solver.terms import Claim, Op, Sign, Term, Terms
from schemalint.solver.values import Kind, Scalar


class Junctions:
    def __init__(self, terms: Terms, budget: Budget) -> None:
        self._terms = terms
        self._budget = budget
        self._exactly_one: dict[Term, Term] = {}

    def unfold(self, term: Term, sign: Sign) -> tuple[bool, Iterator[Claim]]:
        """Whether all of the parts are claimed, as against at least one, and the claim on each."""
        if term.op is Op.NOT:
            return True, iter([(term.parts[0], Sign.FAILS if sign else Sign.HOLDS)])
        if term.op is Op.ONE:
            if term not in self._exactly_one:
                self._exactly_one[term] = self._spelled_out([part.resolved() for part in term.parts])
            return True, iter([(self._exactly_one[term], sign)])
        return (term.op is Op.ALL) == bool(sign), ((part, sign) for part in term.parts)

    def _spelled_out(self, branches: list[Term]) -> Term:
        """Some branch holds and no two do. Branches that plainly exclude each other need no check."""
        terms = self._terms
        clashes = []
        if not _are_distinct_constants(branches):
            marks = [self._marks(branch) for branch in branches]
            for index, branch in enumerate(branches):
                self._budget.spend(1 + (len(branches) - index) // 8)
                later = range(index + 1, len(branches))
                if overlapping := [branches[other] for other in later if not marks[index].exclude(marks[other])]:
                    clashes.append(terms.negation(terms.make(Op.ALL, None, branch, terms.any_of(overlapping))))
        return terms.all_of([terms.any_of(branches), *clashes])

    def _conjuncts(self, term: Term) -> Iterator[Term]:
        self._budget.spend()
        term = term.resolved()
        if term.op is Op.ALL:
            for part in term.parts:
                yield from self._conjuncts(part)
        else:
            yield term

    def _marks(self, branch: Term) -> "_Marks":
        conjuncts = list(self._conjuncts(branch))
        kinds = branch.kinds.intersection(*(term.kinds for term in conjuncts))
        tags = {
            term.data: inner.data
            for term in conjuncts
            if term.op is Op.PROPERTY and (inner := term.parts[0].resolved()).op is Op.ENUM
        }
        return _Marks(kinds, tags, {term.data for term in conjuncts if term.op is Op.REQUIRED})


def _are_distinct_constants(branches: list[Term]) -> bool:
    values = [value for branch in branches if branch.op is Op.ENUM for value in branch.data]
    return all(branch.op is Op.ENUM for branch in branches) and len(set(values)) == len(values)


class _Marks(Struct, frozen=True):
    """What tells a branch from others at a glance: its kinds and its discriminating fields."""

    kinds: frozenset[Kind]
    tags: dict[str, frozenset[Scalar]]
    required: set[str]

    def exclude(self, other: "_Marks") -> bool:
        shared = self.kinds & other.kinds
        if shared != {Kind.OBJECT}:
            return not shared
        return any(
            key in other.tags and values.isdisjoint(other.tags[key]) and (key in self.required or key in other.required)
            for key, values in self.tags.items()
        )
