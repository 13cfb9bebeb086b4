"""The message and template objects of libraries, which both languages spell alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from schemalint.prompts import jinja
from schemalint.prompts.files import loaded
from schemalint.prompts.placeholders import format_braces, format_dollars
from schemalint.prompts.spellings import is_one_of, plain, table
from schemalint.prompts.text import Text, hole, written
from schemalint.prompts.values import Choice, Items, Record, Value, as_text, constant, each, given, is_unknown, record
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.store import Store

BRACES, DOLLARS, JINJA = "f-string", "dollars", "jinja2"


@dataclass(eq=False)
class Unfilled(Record):
    """A template object. Its entries are the variables that are already set."""

    body: Value = field(default_factory=Text)
    # Its notation, and then that notation's options.
    notation: tuple[str, ...] = (BRACES,)


class Spoken(Record):
    """A message object, whose text is never taken for a template."""


def message(role: str, content: Value, at: Location) -> Record:
    return Spoken({"role": given(written(role, at)), "content": given(content)}, hole("", at))


def made(names: Sequence[str], positional: Sequence[Value], keywords: Record, at: Location) -> Value | None:
    """What a library's class, or a method of it, makes. `names` ends in the class, or in the class and the method."""
    owner = next((name for name in names[-2:] if plain(name) in table("messages") or is_one_of("templates", name)), "")
    if names[-1] == "MessagesPlaceholder":
        name = constant(positional[0] if positional else keywords.get("variable_name")) or "messages"
        return Unfilled({}, hole("", at), body=written(f"{{{name}}}", at))
    if not owner:
        return None
    named = (keywords.get(key) for key in ("content", "template", "messages", "prompt"))
    body = positional[0] if positional else next(filter(None, named), None)
    if body is None:
        return None
    if is_one_of("templates", owner):
        notation = constant(keywords.get("template_format") or keywords.get("templateFormat")) or BRACES
        body = Unfilled({}, hole("", at), body=body, notation=(notation,))
        body = body.plus(keywords.get("partial_variables") or keywords.get("partialVariables") or body)
    role = table("messages").get(plain(owner))
    return message(role, body, at) if role else body


def filled(store: Store, template: Unfilled, variables: Value) -> Value:
    """A template with one placeholder also takes a bare value."""
    known = template.plus(variables)
    if isinstance(variables, Text) and not is_unknown(variables):
        names = {piece.text for piece in as_text(_fill(store, template.body, template)).pieces if piece.is_hole}
        known = known.plus(record(variables, **dict.fromkeys(names, variables))) if len(names) == 1 else known
    assert isinstance(known, Unfilled)
    return _fill(store, template.body, known)


def _fill(store: Store, body: Value, template: Unfilled) -> Value:
    match body:
        case Unfilled():
            return filled(store, body, template)
        case Choice():
            return each(body, lambda one: _fill(store, one, template)) or body
        case Items():
            return replace(
                body, items=tuple(replace(one, value=_fill(store, one.value, template)) for one in body.items)
            )
        case Record() if isinstance(content := body.get("content"), Unfilled):
            return body.plus(record(body.unknown, content=filled(store, content, template)))
        case Record() if not isinstance(body, Spoken) and (content := body.get("content")):
            return body.plus(record(body.unknown, content=_fill(store, content, template)))
        case Text() if body.pieces and not body.lone_hole:
            return _fill_text(store, body, template)
    return body


def _fill_text(store: Store, text: Text, template: Unfilled) -> Text:
    notation, *options = template.notation
    if notation == BRACES:
        return format_braces(text, template)
    if notation == DOLLARS:
        return format_dollars(text, template)
    at = text.pieces[0].location

    def load(name: str) -> Text | None:
        found = as_text(loaded(store, written(name, at), at))
        return None if found.lone_hole else found

    return jinja.outline(text, template, options, load)
