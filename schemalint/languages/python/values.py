"""What an expression can stand for, as far as the source says."""

from __future__ import annotations

import ast
from typing import NamedTuple

from msgspec import Struct

from schemalint.languages.python.nodes import FunctionOrLambda, last_name

# Library functions that call their argument at this position with the arguments after it.
_RUNNERS = {"partial": 0, "to_thread": 0, "run_in_executor": 1, "submit": 0, "run_sync": 0, "run_in_threadpool": 0}


class Invocation(NamedTuple):
    """A call. `skipped` counts the arguments that a runner such as `to_thread(f, x)` takes for itself."""

    call: ast.Call
    skipped: int = 0

    @staticmethod
    def of(call: ast.Call) -> Invocation:
        """Seen through the runner, if it is one."""
        index = _RUNNERS.get(last_name(call.func))
        return Invocation(call, index + 1 if index is not None and index < len(call.args) else 0)

    @property
    def callee(self) -> ast.expr:
        return self.call.args[self.skipped - 1] if self.skipped else self.call.func


class Frame(NamedTuple):
    """A function as one call runs it, which gives its parameters their values."""

    invocation: Invocation
    function: FunctionOrLambda
    caller: Frame | None = None

    @property
    def depth(self) -> int:
        return 1 + (self.caller.depth if self.caller else 0)

    def of(self, function: ast.AST) -> Frame | None:
        """This frame or the nearest of its callers that runs a function."""
        if self.function is function:
            return self
        return self.caller.of(function) if self.caller else None


class Fragment(NamedTuple):
    """A class, function or expression of the project, which is its own value."""

    node: ast.AST
    frame: Frame | None = None


class Package(Struct, frozen=True, order=True):
    """A module of the project: its file or, for a namespace package, its folder."""

    path: str

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0] if self.path.endswith(".py") else self.path


class Instance(Struct, frozen=True):
    cls: ast.ClassDef


class External(Struct, frozen=True):
    """Something from a library, by the way to it (`openai.OpenAI().responses`), and the calls along that way."""

    name: str
    calls: tuple[Fragment, ...] = ()


class Parameter(Struct, frozen=True):
    """Whatever callers pass. `key` picks one keyword out of `**kwargs`."""

    node: ast.arg
    key: str | None = None


class Member(Struct, frozen=True):
    """Whatever subclasses and callers of the constructor make of an attribute."""

    cls: ast.ClassDef
    name: str


class Opaque(Struct, frozen=True):
    """A value that the source does not give away."""

    node: ast.AST


Value = Fragment | Package | Instance | External | Parameter | Member | Opaque
