"""Decide whether one schema accepts every value that another does."""

from schemalint.solver.inclusion import Inclusion, Solver, includes

__all__ = ["Inclusion", "Solver", "includes"]
