"""What an expression can stand for, as far as the source says."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import NamedTuple

from schemalint.sources.python.flow.code.indexing import Callable


class Invocation(NamedTuple):
    """A call. `skipped` counts the arguments that a runner such as `to_thread(f, x)` takes for itself."""

    call: ast.Call
    skipped: int = 0


class Frame(NamedTuple):
    """A function as one call runs it, which gives its parameters their values."""

    invocation: Invocation
    function: Callable
    caller: Frame | None = None

    @property
    def depth(self) -> int:
        return 1 + (self.caller.depth if self.caller else 0)

    def of(self, function: ast.AST) -> Frame | None:
        """This frame or the nearest of its callers that runs a function."""
        return self if self.function is function else self.caller.of(function) if self.caller else None


class Code(NamedTuple):
    """A module, class, function or expression of the project, which is its own value."""

    node: ast.AST
    frame: Frame | None = None


@dataclass(frozen=True, slots=True)
class Instance:
    cls: ast.ClassDef


@dataclass(frozen=True, slots=True)
class External:
    """Something from a library, by the way to it (`openai.OpenAI().responses`), and the calls along that way."""

    name: str
    calls: tuple[Code, ...] = ()


@dataclass(frozen=True, slots=True)
class Parameter:
    """Whatever callers pass. `key` picks one keyword out of `**kwargs`."""

    node: ast.arg
    key: str | None = None


@dataclass(frozen=True, slots=True)
class Member:
    """Whatever subclasses and callers of the constructor make of an attribute."""

    cls: ast.ClassDef
    name: str


@dataclass(frozen=True, slots=True)
class Opaque:
    """A value that the source does not give away."""

    node: ast.AST


Value = Code | Instance | External | Parameter | Member | Opaque
