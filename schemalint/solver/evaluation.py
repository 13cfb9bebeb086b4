"""Whether a term is true of a given value."""

from collections.abc import Iterable

from schemalint.schema import patterns
from schemalint.schema.formats import FORMATS
from schemalint.schema.pointer import Json
from schemalint.schema.values import value_key
from schemalint.solver.budget import Budget
from schemalint.solver.terms import Claim, Op, Term
from schemalint.solver.values import Kind, Undecidable, exact, kind_of

_STEPS_PER_FAILED_MATCH = 20_000


class Evaluator:
    """Raises `Undecidable` where the truth rests on an opaque term or a pattern that cannot be matched."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def satisfies(self, value: Json, claims: Iterable[Claim]) -> bool:
        return all(self.holds(term, value) == bool(sign) for term, sign in claims)

    def holds(self, term: Term, value: Json) -> bool:
        return self._holds(term, value, kind_of(value))

    def _holds(self, term: Term, value: Json, kind: Kind) -> bool:
        self._budget.spend()
        term = term.resolved()
        match term.op:
            case Op.ALL:
                return all(self._holds(part, value, kind) for part in term.parts)
            case Op.ANY:
                return any(self._holds(part, value, kind) for part in term.parts)
            case Op.NOT:
                return not self._holds(term.parts[0], value, kind)
            case Op.ONE:
                return sum(self._holds(part, value, kind) for part in term.parts) == 1
            case Op.OPAQUE:
                raise Undecidable(term.data[0])
        if (settled := term.settled_by(kind)) is not None:
            return settled
        return bool(self._of_container(term, value) if term.parts else self._of_itself(term, value, kind))

    def _of_container(self, term: Term, value: Json) -> object:
        inner = term.parts[-1]
        match term.op:
            case Op.PROPERTY:
                return term.data not in value or self.holds(inner, value[term.data])
            case Op.EACH:
                return all(self.holds(inner, held) for key, held in value.items() if self.holds(term.parts[0], key))
            case Op.ITEM:
                return term.data >= len(value) or self.holds(inner, value[term.data])
            case Op.REST:
                return all(self.holds(inner, item) for item in value[term.data :])
        return sum(self.holds(inner, item) for item in value) >= term.data

    def _of_itself(self, term: Term, value: Json, kind: Kind) -> object:
        match term.op:
            case Op.ENUM:
                return (kind, value) in term.data
            case Op.REQUIRED:
                return term.data in value
            case Op.MIN_SIZE:
                return len(value) >= term.data[1]
            case Op.MAX_SIZE:
                return len(value) <= term.data[1]
            case Op.MINIMUM | Op.MAXIMUM:
                bound, exclusive = term.data
                return not exclusive if exact(value) == bound else (exact(value) > bound) == (term.op is Op.MINIMUM)
            case Op.MULTIPLE:
                return exact(value) % term.data == 0
            case Op.FORMAT:
                return FORMATS[term.data](value)
            case Op.PATTERN:
                return self._matches(term.data, value)
        return len(set(map(value_key, value))) == len(value)

    def _matches(self, pattern: str, text: str) -> bool:
        if (found := patterns.matches(pattern, text)) is None:
            self._budget.spend(_STEPS_PER_FAILED_MATCH)
            raise Undecidable(f"the pattern `{pattern}` is invalid or too slow to match")
        return found
