"""The text report of `list`."""

from collections.abc import Iterator

from schemalint.project.listing import ListResult
from schemalint.report.check_summary import found_counts
from schemalint.report.terminal import Terminal
from schemalint.report.text.excerpt import place
from schemalint.schema import Schema, Send
from schemalint.tree import Tree
from schemalint.wording import count

_SENDS_SHOWN = 3


def lines(result: ListResult, terminal: Terminal) -> Iterator[str]:
    tree = result.tree
    for schema in result.schemas:
        yield terminal.paint(tree.display(schema.id), "bold")
        for label, text in _details(schema, tree):
            yield terminal.wrap(text, f"{label}: ", "dim", 2)
    if result.unresolved:
        yield ""
        yield terminal.paint("Model calls whose schema could not be traced", "bold")
        for call in result.unresolved:
            yield terminal.wrap(f"{place(tree, call.location)}: {call.reason}", indent=2)
        advice = "mark each schema with a `schemalint: output` comment, or list the call in `discovery.calls`"
        yield terminal.wrap(advice, "help: ", "note", 2)
    if result.schemas or result.unresolved:
        yield ""
        yield terminal.wrap(f"Coverage: {', '.join(found_counts(result.schemas, result.unresolved))}.")


def _details(schema: Schema, tree: Tree) -> Iterator[tuple[str, str]]:
    if not schema.sends:
        yield "why", schema.why
    for send in schema.sends[:_SENDS_SHOWN]:
        yield "why", _route(send, tree)
    if len(schema.sends) > _SENDS_SHOWN:
        yield "why", f"and {count(len(schema.sends) - _SENDS_SHOWN, 'more call')}"
    if schema.parts:
        yield "parts", ", ".join(part.name for part in schema.parts)
    for unknown in schema.unknowns:
        yield (
            "unknown",
            f"{schema.field_name(unknown.pointer) or schema.owner(unknown.pointer) or 'root'}: {unknown.reason}",
        )


def _route(send: Send, tree: Tree) -> str:
    text = f"{place(tree, send.location)}: {send.reason}" if send.location else send.reason
    details = [
        f"{word} {name}"
        for word, name in (("target", send.route.target), ("via", send.route.via))
        if name not in (None, "none")
    ]
    return f"{text} ({', '.join(details)})" if details else text
