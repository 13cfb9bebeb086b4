"""The rule engine. A rule needs only the names exported here."""

from schemalint.lint.context import Context
from schemalint.lint.rule import Problem, Unchecked, rule

__all__ = ["Context", "Problem", "Unchecked", "rule"]
