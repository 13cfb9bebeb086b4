"""What has been assumed so far about one value of a known kind."""

import copy
import math

from schemalint.solver.budget import Budget
from schemalint.solver.junctions import Junctions
from schemalint.solver.sameness import Sameness
from schemalint.solver.terms import JUNCTIONS, SELF_REFERENCE, Claim, Op, Sign, Term, Terms
from schemalint.solver.values import Kind, Undecidable


class Facts:
    def __init__(self, kind: Kind, terms: Terms, junctions: Junctions, same: Sameness, budget: Budget) -> None:
        self.kind = kind
        self._terms = terms
        self._junctions = junctions
        self._same = same
        self._budget = budget
        self._assumed: set[Claim] = set()
        self._by_shape: dict[tuple[int, bool], tuple[Term, ...]] = {}
        # Disjunctions of which no branch has been taken yet.
        self.choices: list[Claim] = []
        # Primitive claims other than those on size, keys and positions, which are indexed below.
        self.atoms: list[Claim] = []
        self.least = 0
        self.most: float = math.inf
        self.members: dict[str | int, tuple[Claim, ...]] = {}
        self.required: dict[str, None] = {}

    def copy(self) -> "Facts":
        self._budget.spend(1 + len(self._assumed) // 50)
        twin = copy.copy(self)
        for name in ("_assumed", "_by_shape", "choices", "atoms", "members", "required"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def holding(self, op: Op) -> list[Claim]:
        return [(term, sign) for term, sign in self.atoms if term.op is op and sign]

    def failing(self, op: Op) -> list[Term]:
        return [term for term, sign in self.atoms if term.op is op and not sign]

    def contradict(self, term: Term, sign: Sign) -> bool:
        """Whether the opposite claim has been assumed of the same formula."""
        return any(self._same(term, other) for other in self._by_shape.get((term.shape, not sign), ()))

    def allow_size(self, term: Term, sign: Sign) -> bool:
        least, most = _size_range(term, sign)
        return max(least, self.least) <= min(most, self.most)

    def assume(self, claim: Claim, within: tuple[Term, ...] = ()) -> bool:
        """False when that is plainly impossible, after which these facts are of no use."""
        self._budget.spend()
        term, sign = claim = claim[0].resolved(), claim[1]
        if term.op not in JUNCTIONS and (settled := term.settled_by(self.kind)) is not None:
            if term.op is Op.DECLARES and sign is Sign.WRITTEN:
                self.atoms.append(claim)
            return settled == bool(sign)
        if term in within:
            raise Undecidable(SELF_REFERENCE)
        if claim in self._assumed:
            return True
        if self.contradict(term, sign):
            return False
        self._assumed.add(claim)
        slot = term.shape, bool(sign)
        self._by_shape[slot] = (*self._by_shape.get(slot, ()), term)
        if term.op not in JUNCTIONS:
            self._record(term, sign)
            return self.least <= self.most
        conjunctive, parts = self._junctions.unfold(term, sign)
        if conjunctive:
            return all(self.assume(part, (*within, term)) for part in parts)
        self.choices.append(claim)
        return bool(term.parts)

    def _record(self, term: Term, sign: Sign) -> None:
        if term.op in (Op.MIN_SIZE, Op.MAX_SIZE):
            least, most = _size_range(term, sign)
            self.least, self.most = max(self.least, least), min(self.most, most)
        elif term.op is Op.REQUIRED and sign:
            self._require(term.data)
        elif term.op is Op.REQUIRED:
            self._constrain(term.data, (self._terms.false, Sign.HOLDS))
        elif term.op in (Op.PROPERTY, Op.ITEM):
            self._constrain(term.data, (term.parts[0], sign))
            if not sign:  # Only a member that is present can break its schema.
                self._require(term.data)
        else:
            self.atoms.append((term, sign))

    def _constrain(self, member: str | int, claim: Claim) -> None:
        self.members[member] = (*self.members.get(member, ()), claim)

    def _require(self, member: str | int) -> None:
        if isinstance(member, int):
            self.least = max(self.least, member + 1)
        else:
            self.required[member] = None


def _size_range(term: Term, sign: Sign) -> tuple[int, float]:
    size = term.data[1]
    if term.op is Op.MIN_SIZE:
        return (size, math.inf) if sign else (0, size - 1)
    return (0, size) if sign else (size + 1, math.inf)
