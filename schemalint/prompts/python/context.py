"""Where an expression is evaluated, and the values that only Python has."""

import ast
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from schemalint.languages.python.values import Frame
from schemalint.prompts.values import Record, Value


class Context(NamedTuple):
    frame: Frame | None = None
    # The variables of the loops that are unrolled.
    bound: tuple[tuple[ast.AST, Value], ...] = ()

    def within(self, frame: Frame | None) -> "Context":
        return Context(frame, self.bound)


@dataclass(frozen=True, eq=False)
class Object(Record):
    """A class of the project, or an instance of it. Its entries are the fields that its constructor was given."""

    cls: ast.ClassDef | None = None
    # The run of `__init__`, where the call that made it is known.
    made: Context | None = None


class Evaluate(Protocol):
    def __call__(self, node: ast.AST, context: Context) -> Value: ...
