"""The links along which a schema reaches a model. All but a `Handover` are free of syntax, so they can be stored."""

import ast
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from schemalint.calls.model import Wrapper
from schemalint.calls.spellings import Returns
from schemalint.languages.python.nodes import FunctionOrLambda
from schemalint.languages.python.program import Anchor, Program
from schemalint.languages.python.values import Frame, Invocation, Parameter
from schemalint.records import replace
from schemalint.schema import Location, Route

# These convert a class, and pass JSON on as it stands.
_VENDOR_SDKS = ("openai", "anthropic", "mistralai")
# It is declared as a tool or a signature, it parses a reply, or a prompt shows it.
Unsent = Literal["declared", "parsed", "shown"]
# The path and the qualified name of each function that is handed a schema, and asks a model for it.
Askers = frozenset[tuple[str, str]]


class Handling(Struct, frozen=True):
    """What code does to a schema between its declaration and the SDK."""

    wrappers: tuple[Wrapper, ...] = ()
    # Fields of the route that its envelope sets. The last, which is the nearest to the schema, wins.
    settings: tuple[tuple[str, Any], ...] = ()
    # The name that a request gives it.
    name: str | None = None
    # It travels as JSON, and not as a class that an SDK converts.
    is_json: bool = False
    # The project's own code makes it into something else.
    is_converted: bool = False
    # Code may change it in place, if it is JSON by then. None where that is for an outer link to say.
    is_exposed: bool | None = None
    # The code that converts, edits or picks it.
    edits: tuple[Anchor, ...] = ()
    # The `name` of the dict around it.
    envelope: str | None = None

    def around(self, inner: "Handling") -> "Handling":
        return Handling(
            self.wrappers + inner.wrappers,
            self.settings + inner.settings,
            inner.name or self.name,
            self.is_json or inner.is_json,
            self.is_converted or inner.is_converted,
            self.is_exposed if inner.is_exposed is None else inner.is_exposed,
            self.edits + inner.edits,
            inner.envelope or self.envelope,
        )

    def then(self, **inner: Any) -> "Handling":
        return self.around(Handling(**inner))

    def applied_to(self, route: Route) -> Route:
        if self.is_json and route.via in _VENDOR_SDKS:
            route = replace(route, via="none")
        elif self.is_json and route.via in ("langchain", "litellm"):
            route = replace(route, is_json=True)
        route = replace(route, **dict(self.settings)) if self.settings else route
        is_unknown = self.is_converted or (self.is_exposed and self.is_json)
        return replace(route, via=None, is_rewritten=True) if is_unknown else route


class Handover(Struct, frozen=True):
    """An expression whose value goes to a model: straight to a library, or into a slot that leads to one."""

    node: ast.AST
    call: ast.Call | None
    reason: str
    # Empty for an argument that is known only to feed a slot.
    routes: tuple[Route, ...] = ()
    returns: Returns = "answer"
    # Its place in the table, where a library's spelling was recognised.
    spelling: int | None = None
    # The keyword alone suggested a model call, so what the slots say comes first.
    is_guess: bool = False
    # False where a marker or the config only declares a schema to be an output.
    is_call: bool = True
    # The arguments that a runner such as `to_thread` takes for itself.
    skipped: int = 0
    # Set when the value is whatever the caller's own `**kwargs` holds.
    forwarded: Parameter | None = None
    # Set when no request holds the value, so that a link by which one does counts before this.
    unsent: Unsent | None = None
    # For a reply that is parsed or a shape that is shown, the call to the library.
    request: ast.Call | None = None
    # The node is the schema itself, whatever it looks like.
    is_schema: bool = False
    # Why no schema will be found for it.
    untraced: str | None = None


class Output(NamedTuple):
    """A class, or an expression that builds a schema."""

    anchor: Anchor
    name: str
    # The SDK or the method that all of its routes share, where that bears on how it is read.
    variant: str = ""
    # For a dict that is named after its tool or its helper's call: where it is written, and the name of that place.
    written: tuple[Anchor, str] | None = None


class Slot(NamedTuple):
    """A parameter, or an attribute of a class, whose value is sent to a model whatever it is given."""

    # The parameter or the class.
    anchor: Anchor
    # The attribute, or the key in `**kwargs`.
    name: str | None
    function: Anchor | None
    is_required: bool = False


class CallPlace(NamedTuple):
    """The call, or else the statement, that a link stands in."""

    location: Location
    scope: str
    anchor: Anchor


class Link(Struct, frozen=True, eq=False):
    """A handover with its value traced. The fields that both have mean the same."""

    key: tuple[Anchor, str | None]
    location: Location
    place: CallPlace | None
    call: Anchor | None
    reason: str
    routes: tuple[Route, ...]
    returns: Returns
    spelling: int | None
    is_guess: bool
    skipped: int
    # The class whose attribute it is.
    owner: Anchor | None
    # Its function takes a client or a model, so a caller may settle the route.
    is_open: bool
    outputs: tuple[tuple[Output, Handling], ...]
    slots: tuple[tuple[Slot, Handling], ...]
    # JSON and YAML files that hold the schema.
    files: tuple[tuple[str, Handling], ...]
    untraced: str | None
    unsent: Unsent | None = None
    request: Anchor | None = None

    @property
    def paths(self) -> set[str]:
        """The files of its own place, its schemas and its slots."""
        anchors = [*(output.anchor for output, _ in self.outputs), *(slot.anchor for slot, _ in self.slots)]
        return {self.location.path, *(at.path for at in anchors)}


class Step(NamedTuple):
    """The call of a wrapper."""

    call: Anchor
    skipped: int
    function: Anchor


class Site(NamedTuple):
    """A call on the way to a model, and the calls of the wrappers that led to it, outermost first."""

    call: Anchor | None
    returns: Returns
    via: str | None = None
    steps: tuple[Step, ...] = ()
    # The class whose attribute named the schema, where a base class makes the call.
    owner: Anchor | None = None

    @property
    def anchors(self) -> list[Anchor]:
        passed = (at for step in self.steps for at in (step.call, step.function))
        return list(filter(None, (self.call, self.owner, *passed)))


class Requests(NamedTuple):
    """The calls to libraries that a model call reaches, and the first expression by which it names a schema."""

    sites: tuple[Site, ...]
    schema: Anchor | None


def frame_of(program: Program, steps: tuple[Step, ...]) -> Frame | None:
    """What gives the wrappers' parameters their values."""
    frame = None
    for step in steps:
        call, function = program.node_at(step.call), program.node_at(step.function)
        assert isinstance(call, ast.Call) and isinstance(function, FunctionOrLambda)
        frame = Frame(Invocation(call, step.skipped), function, frame)
    return frame
