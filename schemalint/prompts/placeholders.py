"""Fill the placeholders of format strings: `{name}`, `%s` and `$name`."""

import re
from collections.abc import Sequence
from itertools import count

from schemalint.prompts.text import HOLE, Text, hole
from schemalint.prompts.values import Record, Value, as_text, derived, member, passing

_BRACES = rf"\{{\{{|\}}\}}|\{{(\w*)((?:\.\w+|\[[^\]{HOLE}]+\])*)(![rsa])?(:[^{{}}\n{HOLE}]*)?\}}"
_PERCENT = r"%%|%(?:\((\w+)\))?([-#0+]*\d*(?:\.\d+)?[sdifrgex])"
_MARKED = r"\{\{ *(\w+) *\}\}|\$\{(\w+)\}"
_HANDLEBARS = r"\{\{\{?~? *([#/!@\w][^{}]*)\}\}\}?"
_DOLLAR = r"\$\$|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}"


def placeholder(path: Sequence[str], old: Text, value: Value | None, *, is_plain: bool = True) -> Text:
    """What `old`, a placeholder for the value or for a path of members in it, becomes."""
    at = old.pieces[0].location
    value = value or hole(path[0], at, f"placeholder {path[0]}")
    for key in path[1:]:
        value = member(value, key, at)
    if not is_plain and not as_text(value).lone_hole:
        value = derived([value], at)
    name = next((step for step in reversed(path) if step.isidentifier()), "")
    return as_text(passing(value, at, name, renames=True))


def format_braces(text: Text, keywords: Record, positional: Sequence[Value] = ()) -> Text:
    automatic = count()

    def fill(match: re.Match[str], old: Text) -> Text:
        if match[1] is None:
            return old.cut(0, 1)
        key = match[1] or str(next(automatic))
        value = dict(enumerate(positional)).get(int(key[:9])) if key.isdecimal() else keywords.get(key)
        is_plain = match[3] in (None, "!s") and not match[4]
        return placeholder([key, *re.findall(r"\w+", match[2])], old, value, is_plain=is_plain)

    return text.substitute(_BRACES, fill)


def format_percent(text: Text, keywords: Record, positional: Sequence[Value]) -> Text:
    remaining = iter(positional)

    def fill(match: re.Match[str], old: Text) -> Text:
        if not match[2]:
            return old.cut(0, 1)
        value = keywords.get(match[1]) if match[1] else next(remaining, None)
        return placeholder([match[1] or ""], old, value, is_plain=match[2] in "sd")

    return text.substitute(_PERCENT, fill)


def format_dollars(text: Text, keywords: Record) -> Text:
    def fill(match: re.Match[str], old: Text) -> Text:
        key = match[1] or match[2]
        return placeholder([key], old, keywords.get(key)) if key else old.cut(0, 1)

    return text.substitute(_DOLLAR, fill)


def format_marked(text: Text) -> Text:
    """The `{{name}}` and `${name}` of a stored request, which some tool fills."""
    return text.substitute(_MARKED, lambda match, old: placeholder([match[1] or match[2]], old, None))


def format_names(text: Text) -> Text:
    """A `{name}` becomes a hole, and other braces stay."""
    return text.substitute(r"\{([A-Za-z_]\w*)\}", lambda match, old: placeholder([match[1]], old, None))


def format_handlebars(text: Text) -> Text:
    """A value becomes a hole under its name. The text of every block is kept, without its tags."""

    def fill(match: re.Match[str], old: Text) -> Text:
        words = re.findall(r"[\w.]+", match[1])
        if match[1][0] in "#/!" or words == ["else"]:
            return old.cut(0, 0)
        return placeholder(words[-1].split(".") if words else [""], old, None)

    return text.substitute(_HANDLEBARS, fill)


def replaced(text: Text, sought: str, new: Value, *, limit: int = -1) -> Text:
    """`str.replace`. Code that replaces `{{name}}` or `<NAME>` has a placeholder of its own."""
    seen = count()
    marked = re.fullmatch(r"[^\w\s]+\s*(\w+)\s*[^\w\s]*", sought)

    def fill(_: re.Match[str], old: Text) -> Text:
        return old if 0 <= limit <= next(seen) else placeholder([marked[1] if marked else ""], old, new)

    return text.substitute(re.escape(sought), fill) if sought else text
