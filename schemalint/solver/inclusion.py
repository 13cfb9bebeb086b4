"""The solver's entry points. The libraries behind them are loaded when the first question is asked."""

from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from schemalint.schema.model import Semantics
from schemalint.schema.pointer import Json

if TYPE_CHECKING:
    from schemalint.solver.prover import Prover


class Inclusion(Struct, frozen=True):
    """True is proved. False comes with a `witness` that only the inner schema accepts. None comes with a `reason`.

    A False has a reason too when plain jsonschema would not confirm the witness, since it rests on a format.
    """

    holds: bool | None
    witness: Json = None
    reason: str = ""


class Solver:
    """Keeps its work between questions, so the documents must not be changed while it is in use."""

    def __init__(self, semantics: Semantics = "generated") -> None:
        self.semantics = semantics

    @cached_property
    def _prover(self) -> "Prover":
        from schemalint.solver.prover import Prover

        return Prover(generated=self.semantics == "generated")

    def includes(self, inner: Json, outer: Json) -> Inclusion:
        """Whether the outer schema accepts every value of the inner one."""
        outcome = self._prover.difference(inner, outer)
        return Inclusion(None if outcome.found is None else not outcome.found, outcome.value, outcome.reason)


def includes(inner: Json, outer: Json, semantics: Semantics = "generated") -> Inclusion:
    return Solver(semantics).includes(inner, outer)
