"""Put questions about documents to the search, and let no value out that jsonschema has not confirmed."""

import json
from collections.abc import Callable
from functools import cached_property

from schemalint.records import replace
from schemalint.schema.dialects import with_nullable
from schemalint.schema.pointer import Json
from schemalint.schema.referee import is_panic
from schemalint.solver import second_opinion
from schemalint.solver.budget import Budget, Exhausted
from schemalint.solver.compiler import Compiler
from schemalint.solver.confirmation import Judge
from schemalint.solver.search import Search
from schemalint.solver.sites import Site
from schemalint.solver.terms import Claim, Sign, Term, Terms
from schemalint.solver.values import EMPTY, Outcome, Undecidable, unknown

_WITNESSES_TRIED = 5
_UNCONFIRMED = unknown("jsonschema did not confirm the witness: validators may disagree on these schemas")
_TOO_DEEP = unknown("the schema is nested too deeply, or its references loop")
_NOT_PLAIN = "the witness holds only where `format` and `nullable` are enforced"


class _Reading:
    """One document under one semantics."""

    def __init__(self, document: Json, terms: Terms, budget: Budget, *, generated: bool) -> None:
        self._written = document
        self._generated = generated
        self._compiler = Compiler(terms, budget, generated=generated)

    @cached_property
    def _document(self) -> Json:
        return with_nullable(self._written) if self._generated else self._written

    @cached_property
    def judge(self) -> Judge:
        return Judge(self._document, formats=self._generated)

    @cached_property
    def term(self) -> Term:
        return self._compiler.term(Site.root(self._document))


# A document, and what is claimed of it.
_Demand = tuple[_Reading, Sign]


class Prover:
    def __init__(self, *, generated: bool) -> None:
        self._generated = generated
        self._sign = Sign.WRITTEN if generated else Sign.HOLDS
        self._budget = Budget()
        self._terms = Terms()
        self._search = Search(self._terms, self._budget)
        self._readings: dict[tuple[int, bool], _Reading] = {}

    def difference(self, inner: Json, outer: Json) -> Outcome:
        """A value of the inner schema that the outer one refuses."""

        def demands(generated: bool, sign: Sign) -> list[_Demand]:
            return [(self._read(inner, generated), sign), (self._read(outer, generated), Sign.FAILS)]

        asked = demands(self._generated, self._sign)
        outcome = self._find(asked)
        if outcome.found is None and outcome is not _UNCONFIRMED:
            return EMPTY if second_opinion.proves_inclusion(inner, outer, generated=self._generated) else outcome
        if outcome.found and self._generated and not _confirmed(outcome.value, plain := demands(False, Sign.HOLDS)):
            better = self._find(asked + plain)
            return better if better.found else replace(outcome, reason=_NOT_PLAIN)
        return outcome

    def _read(self, document: Json, generated: bool) -> _Reading:
        key = id(document), generated
        if key not in self._readings:
            self._readings[key] = _Reading(document, self._terms, self._budget, generated=generated)
        return self._readings[key]

    def _find(self, demands: list[_Demand]) -> Outcome:
        self._budget.renew()
        refused: list[Json] = []
        for _ in range(_WITNESSES_TRIED):
            outcome = _guarded(lambda: self._search.run(self._claims(demands, refused)))
            if not outcome.found:
                return _UNCONFIRMED if refused else outcome
            if _confirmed(outcome.value, demands):
                # The search shares parts between values, and a caller may change its own.
                return Outcome(True, json.loads(json.dumps(outcome.value)))
            refused.append(outcome.value)
        return _UNCONFIRMED

    def _claims(self, demands: list[_Demand], refused: list[Json]) -> list[Claim]:
        claims = [(reading.term, sign) for reading, sign in demands]
        return [*claims, (self._terms.enum(refused), Sign.FAILS)] if refused else claims


def _confirmed(value: Json, demands: list[_Demand]) -> bool:
    return all(reading.judge.accepts(value) is bool(sign) for reading, sign in demands)


def _guarded(search: Callable[[], Outcome]) -> Outcome:
    try:
        return search()
    except Undecidable as error:
        return unknown(str(error))
    except Exhausted:
        return unknown("the comparison needs more steps than are allowed")
    except BaseException as error:
        # The recursion limit can strike inside the Rust maps that hold references, which then panic.
        if isinstance(error, RecursionError) or is_panic(error):
            return _TOO_DEEP
        raise
