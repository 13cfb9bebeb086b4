"""Where an expression is evaluated, and the values that only Python has."""

import ast
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from msgspec import Struct

from schemalint.languages.python.values import Frame
from schemalint.prompts.values import Record, Value


class Round(Struct, frozen=True, eq=False):
    """One round of a loop that is unrolled."""

    target: ast.AST
    value: Value


class Context(NamedTuple):
    frame: Frame | None = None
    bound: tuple[Round, ...] = ()

    def within(self, frame: Frame | None) -> "Context":
        return Context(frame, self.bound)

    def binding(self, target: ast.AST, value: Value) -> "Context":
        return Context(self.frame, (*self.bound, Round(target, value)))


@dataclass(eq=False)
class Object(Record):
    """A class of the project, or an instance of it. Its entries are the fields that its constructor was given."""

    cls: ast.ClassDef | None = None
    # The run of `__init__`, where the call that made it is known.
    made: Context | None = None


class Evaluate(Protocol):
    def __call__(self, node: ast.AST, context: Context) -> Value: ...
