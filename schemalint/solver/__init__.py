"""Decide whether one schema accepts every value that another does."""

from schemalint.schema.model import Semantics
from schemalint.solver.inclusion import Example, Inclusion, Solver, example, includes

__all__ = ["Example", "Inclusion", "Semantics", "Solver", "example", "includes"]
