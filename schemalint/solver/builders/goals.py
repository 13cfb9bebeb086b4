"""What the builders of arrays and objects need from the search that calls them."""

from collections.abc import Iterable
from typing import Protocol

from schemalint.solver.budget import Budget
from schemalint.solver.evaluation import Evaluator
from schemalint.solver.terms import Claim, Terms
from schemalint.solver.values import Outcome


class Goals(Protocol):
    terms: Terms
    budget: Budget
    evaluator: Evaluator

    def solve(self, claims: Iterable[Claim]) -> Outcome: ...
