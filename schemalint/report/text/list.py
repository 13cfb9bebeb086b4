"""The text report of `list`."""

from collections.abc import Iterator

from schemalint.calls.model import ModelCall
from schemalint.project.listing import CallDetails, ListResult
from schemalint.prompts.model import Prompt
from schemalint.report.check_summary import found_counts
from schemalint.report.terminal import Terminal
from schemalint.report.text.excerpt import place
from schemalint.schema import Route, Schema
from schemalint.tree import Tree
from schemalint.wording import count

_SENDS_SHOWN = 3
_PROMPT_SHOWN = 80
_STRICTNESS = {True: "strict ", False: "non-strict ", None: ""}


def lines(result: ListResult, terminal: Terminal) -> Iterator[str]:
    tree = result.tree
    for call in result.calls:
        yield f"{terminal.paint(tree.display(call.id), 'bold')}  {terminal.paint(place(tree, call.location), 'dim')}"
        for label, text in _call_details(call, result.details[call.id], tree):
            yield terminal.wrap(text, f"{label}: ", "dim", 2)
    if result.calls and result.schemas:
        yield ""
    for schema in result.schemas:
        yield terminal.paint(tree.display(schema.id), "bold")
        for label, text in _details(schema, tree):
            yield terminal.wrap(text, f"{label}: ", "dim", 2)
    if result.unresolved:
        yield ""
        yield terminal.paint("Model calls whose schema could not be traced", "bold")
        for unresolved in result.unresolved:
            yield terminal.wrap(f"{place(tree, unresolved.location)}: {unresolved.reason}", indent=2)
        advice = "mark each schema with a `schemalint: output` comment, or list the call in `discovery.calls`"
        yield terminal.wrap(advice, "help: ", "note", 2)
    if result.schemas or result.unresolved:
        yield ""
        schemas, untraced = found_counts(result.schemas, result.unresolved)
        yield terminal.wrap(f"Coverage: {count(len(result.calls), 'call')}, {schemas}, {untraced}.")


def _call_details(call: ModelCall, details: CallDetails, tree: Tree) -> Iterator[tuple[str, str]]:
    for shape in dict.fromkeys(one.shape(tree.display(one.schema)) for one in call.payloads if one.schema):
        yield "sends", shape
    for reason in dict.fromkeys(one.unread.reason for one in call.payloads if one.unread):
        yield "unknown", reason
    for route in dict.fromkeys(map(_route, call.routes)):
        yield "route", route
    yield "prompt", _opening(details.prompt) if details.prompt and details.prompt.has_text else "unknown"
    if details.feeds:
        yield "feeds", ", ".join(map(tree.display, details.feeds))


def _opening(prompt: Prompt) -> str:
    text = " ".join(" ".join(message.text for message in prompt.taking().messages).split())
    return text if len(text) <= _PROMPT_SHOWN else f"{text[: _PROMPT_SHOWN - 3]}..."


def _route(route: Route) -> str:
    words = [route.target or "unknown provider", *filter(None, [route.model])]
    words += filter(None, ["via", route.via, route.via_version]) if route.via not in (None, "none") else ()
    inferred = f" (inferred: {route.inferred})" if route.inferred else ""
    return f"{' '.join(words)}, {_STRICTNESS[route.strict]}{route.mode}{inferred}"


def _details(schema: Schema, tree: Tree) -> Iterator[tuple[str, str]]:
    # A send is one route, and the routes are shown with their call.
    reasons = {send.location: send.reason for send in reversed(schema.sends)}
    whys = [f"{place(tree, at)}: {reason}" if at else reason for at, reason in reversed(reasons.items())]
    for why in whys[:_SENDS_SHOWN] or [schema.why]:
        yield "why", why
    if len(whys) > _SENDS_SHOWN:
        yield "why", f"and {count(len(whys) - _SENDS_SHOWN, 'more call')}"
    for route in dict.fromkeys(_route(send.route) for send in schema.sends if not send.call and send.route.target):
        yield "route", route
    if schema.parts:
        yield "parts", ", ".join(part.name for part in schema.parts)
    for unknown in schema.unknowns:
        yield (
            "unknown",
            f"{schema.field_name(unknown.pointer) or schema.owner(unknown.pointer) or 'root'}: {unknown.reason}",
        )
