"""What discovery finds: the routes from a schema to a model, and the outputs that they add up to."""

import ast
from dataclasses import dataclass, field
from typing import Literal

from schemalint.schema import Send
from schemalint.sources.python.flow.code.values import Frame, Member, Parameter
from schemalint.sources.python.flow.spellings import Facts, Returns

# A parameter or attribute whose value is sent to a model, whatever it is given.
Slot = Parameter | Member


@dataclass(frozen=True)
class Output:
    """A class, or an expression that builds a schema, at the `lineno` and `col_offset` of its node."""

    path: str
    name: str
    line: int
    column: int
    kind: Literal["class", "created", "literal"]
    sends: tuple[Send, ...] = ()


@dataclass(frozen=True)
class Declared:
    """A schema in the project's code. `name` is the one that a request gives it."""

    node: ast.ClassDef | ast.expr
    name: str | None = None


@dataclass(frozen=True)
class Loaded:
    """A schema read from a JSON or YAML file, by as much of its path as the code spells out."""

    path: str


@dataclass(frozen=True)
class Untraced:
    reason: str


Origin = Declared | Loaded | Untraced | Slot


@dataclass(eq=False)
class Link:
    """An expression whose value goes to a model: straight to a library, or into slots that lead to one."""

    node: ast.AST
    call: ast.Call | None
    reason: str
    # None for an argument that is known only to feed slots.
    facts: Facts | None = None
    returns: Returns = "answer"
    # The keyword alone suggested a model call, so what the slots say comes first.
    is_guess: bool = False
    # The arguments that a runner such as `to_thread` takes for itself.
    skipped: int = 0
    feeds: list[Slot] = field(default_factory=list)
    origins: list[tuple[Origin, Facts]] = field(default_factory=list)


@dataclass(frozen=True)
class Site:
    """A call that gives an output back. `frame` holds the calls of the wrappers that led to it."""

    call: ast.Call | None
    returns: Returns
    via: str | None = None
    frame: Frame | None = None
    # The class whose attribute named the schema, where a base class makes the call.
    owner: ast.ClassDef | None = None
