"""Where an expression is evaluated, and the values that only scripts have."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from msgspec import Struct

from schemalint.languages.typescript.syntax import Syntax
from schemalint.prompts.text import Text, hole
from schemalint.prompts.values import Record, Value


class Frame(Struct, frozen=True, eq=False):
    """One call of a function, inside the frames that it can see."""

    function: Syntax
    arguments: Sequence[Callable[[], Value]]
    parent: Frame | None
    this: Closure | None = None


@dataclass(eq=False)
class Closure(Record):
    """A function or a class, or an instance of the class, whose frame is then that of its constructor."""

    syntax: Syntax = field(kw_only=True)
    frame: Frame | None = None
    # The object from which a method was taken.
    this: Closure | None = None


class Evaluate(Protocol):
    def __call__(self, node: Syntax, frame: Frame | None) -> Value: ...


def unknown(node: Syntax) -> Text:
    named = node.field("property") or node
    return hole(named.text if "identifier" in named.kind else "", node.location)
