"""What discovery finds: the links along which a schema reaches a model, and the outputs that they add up to."""

import ast
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from schemalint.calls.spellings import Facts, Returns
from schemalint.languages.python.program import Anchor
from schemalint.languages.python.values import Frame, Parameter
from schemalint.schema import Location, Send


class Output(NamedTuple):
    """A class, or an expression that builds a schema, at the `lineno` and `col_offset` of its node."""

    path: str
    name: str
    line: int
    column: int
    kind: Literal["class", "created", "literal"]
    sends: tuple[Send, ...] = ()


@dataclass(frozen=True)
class Handover:
    """An expression whose value goes to a model: straight to a library, or into a slot that leads to one."""

    node: ast.AST
    call: ast.Call | None
    reason: str
    # What is evident about the request; None for an argument that is known only to feed a slot.
    facts: Facts | None = None
    returns: Returns = "answer"
    # The keyword alone suggested a model call, so what the slots say comes first.
    is_guess: bool = False
    # The arguments that a runner such as `to_thread` takes for itself.
    skipped: int = 0
    # Set when the value is whatever the caller's own `**kwargs` holds.
    forwarded: Parameter | None = None


class Slot(NamedTuple):
    """A parameter, or an attribute of a class, whose value is sent to a model whatever it is given."""

    # The parameter or the class.
    anchor: Anchor
    # The attribute, or the key in `**kwargs`.
    name: str | None
    function: Anchor | None
    # The name by which other files call that function, if they can, the pattern that follows it there, and
    # whether it is a method.
    callee: tuple[str, str, bool] | None


class Link(NamedTuple):
    """A handover with its value traced, free of syntax so that it can be cached."""

    key: str
    location: Location
    call: Anchor | None
    reason: str
    facts: Facts | None
    returns: Returns
    is_guess: bool
    skipped: int
    # The class whose attribute it is.
    owner: Anchor | None
    outputs: list[tuple[Output, Facts]]
    slots: list[tuple[Slot, Facts]]
    # JSON and YAML files, by as much of the path as the code spells out.
    files: list[str]
    untraced: str | None

    @staticmethod
    def from_json(stored: list[Any]) -> "Link":
        raw: Any = Link(*stored)
        return raw._replace(  # type: ignore[no-any-return]
            location=Location(*raw.location),
            call=_anchor(raw.call),
            owner=_anchor(raw.owner),
            outputs=[(Output(*output[:5]), facts) for output, facts in raw.outputs],
            slots=[
                (Slot(Anchor(*at), name, _anchor(function), callee and tuple(callee)), facts)
                for (at, name, function, callee), facts in raw.slots
            ],
        )


def _anchor(stored: list[Any] | None) -> Anchor | None:
    return Anchor(*stored) if stored else None


@dataclass(frozen=True)
class Site:
    """A call that gives an output back. `frame` holds the calls of the wrappers that led to it."""

    call: ast.Call | None
    returns: Returns
    via: str | None = None
    frame: Frame | None = None
    # The class whose attribute named the schema, where a base class makes the call.
    owner: ast.ClassDef | None = None
