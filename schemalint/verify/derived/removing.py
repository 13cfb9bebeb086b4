"""Take a value that a model copied out of the input that it was copied from."""

import re
from collections.abc import Callable, Iterable

from schemalint.contracts.inputs import Input, spelt
from schemalint.schema.pointer import Json

# Left behind, these would say that a value follows.
_LEAD_IN = r"(?:\b(?:in|at|on|for|of|from|to|by|near|with|about) +)?(?:\b(?:the|an?) +)?[#$€£]?"
# Of the scripts that put spaces between words.
_LETTER = r"[^\W\u2e80-\U0010ffff]"
# A shorter value that stands twice may be two things.
_LEAST_REPEATED = 4


def is_copied(value: Json, given: Input) -> bool:
    """Whether it stands in the input as whole words, and is not most of that."""
    if type(value) not in (str, int, float) or not any(map(str.isalnum, text := spelt(value))):
        return False
    whole = text_of(given)
    times = len(re.findall(_pattern(text), whole, re.IGNORECASE))
    return (times == 1 or (times > 1 and len(text) >= _LEAST_REPEATED)) and 2 * len(text) < len(whole)


def without(values: Iterable[Json], given: Input) -> Input:
    """The longest go first, since one may hold another."""
    spans = "|".join(map(_pattern, sorted({*map(spelt, values)}, key=lambda text: (-len(text), text))))
    span = re.compile(rf"(?:^{_LEAD_IN}(?:{spans}) ?| ?{_LEAD_IN}(?:{spans}))", re.IGNORECASE | re.MULTILINE)
    return _mapped(given, lambda text: span.sub("", text))


def text_of(given: Input) -> str:
    """What a value can be removed from: of messages, only the user's."""
    texts: list[str] = []

    def keep(text: str) -> str:
        texts.append(text)
        return text

    _mapped(given, keep)
    return "\n".join(texts)


def _pattern(text: str) -> str:
    """Not a part of a longer word, number or address."""
    words = r"\s+".join(map(re.escape, text.split()))
    return rf"(?<!{_LETTER})(?<!{_LETTER}[.@'’-])(?<!\d[,:/]){words}(?![.@-]?{_LETTER})(?![,:/]\d)"


def _mapped(given: Input, change: Callable[[str], str]) -> Input:
    if isinstance(given, list):
        return [{**one, "content": change(one["content"])} if one["role"] == "user" else one for one in given]
    return _leaves_mapped(given, change)  # type: ignore[no-any-return]


def _leaves_mapped(value: Json, change: Callable[[str], str]) -> Json:
    if isinstance(value, dict):
        return {key: _leaves_mapped(held, change) for key, held in value.items()}
    if isinstance(value, list):
        return [_leaves_mapped(held, change) for held in value]
    return change(value) if isinstance(value, str) else value
