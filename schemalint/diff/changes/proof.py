"""The solver's verdicts in both directions, put in terms of audiences."""

import json

from msgspec import Struct

from schemalint.config.diff import Audience
from schemalint.diff.model import Witness
from schemalint.schema.model import Semantics
from schemalint.schema.pointer import Json


class Verdict(Struct, frozen=True):
    old_in_new: bool | None = True
    new_in_old: bool | None = True
    witnesses: tuple[Witness, ...] = ()
    # Why a direction is undecided.
    reason: str = ""

    @property
    def is_equivalent(self) -> bool:
        return self.old_in_new is True and self.new_in_old is True

    def audiences(self, holds: bool | None) -> tuple[Audience, ...]:
        """Those who are broken (False), safe (True) or undecided (None)."""
        inclusions: dict[Audience, bool | None] = {"readers": self.new_in_old, "stored": self.old_in_new}
        return tuple(audience for audience, inclusion in inclusions.items() if inclusion is holds)


class Prover:
    """Remembers its verdicts, since one edit often recurs in many fields and schemas."""

    def __init__(self, semantics: Semantics = "generated") -> None:
        self.semantics = semantics
        self._verdicts: dict[tuple[str, str, Semantics], Verdict] = {}

    def judge(self, old: Json, new: Json, semantics: Semantics | None = None) -> Verdict:
        old_text, new_text, semantics = json.dumps(old), json.dumps(new), semantics or self.semantics
        key = old_text, new_text, semantics
        if old_text == new_text:
            return Verdict()
        if key not in self._verdicts:
            # Loading the solver is the slowest part of a run in which no schema changed.
            from schemalint.solver import Solver

            solver = Solver(semantics)
            forward, backward = solver.includes(old, new), solver.includes(new, old)
            witnesses = [Witness("old", forward.witness)] if forward.holds is False else []
            witnesses += [Witness("new", backward.witness)] if backward.holds is False else []
            reason = next((answer.reason for answer in (forward, backward) if answer.holds is None), "")
            self._verdicts[key] = Verdict(forward.holds, backward.holds, tuple(witnesses), reason)
        return self._verdicts[key]
