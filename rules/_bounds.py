"""Bounds that a model keeps to though nothing enforces them."""

import re

from schemalint.lint import Context
from schemalint.meaning import Tag
from schemalint.meaning.prose import mention
from schemalint.schema import Field

from ._prompt import said

_AMPLE = {"maxLength": 200, "maxItems": 30}
_A_PHRASE = 20
_LEAST = (("minimum", 0), ("minimum", 1), ("exclusiveMinimum", 0), ("minLength", 1), ("minItems", 1))


def goes_without_saying(keyword: str, bound: object) -> bool:
    """Not negative, not zero, or not empty."""
    return (keyword, bound) in _LEAST


def is_ample(keyword: str, bound: object) -> bool:
    return keyword in _AMPLE and isinstance(bound, int) and bound >= _AMPLE[keyword]


def is_met_by_any_prose(keyword: str, bound: object, field: Field, context: Context) -> bool:
    is_short = keyword == "minLength" and isinstance(bound, int) and bound <= _A_PHRASE
    return is_short and Tag.COMPOSED in context.words(field.name).anywhere


def is_told(bound: float, field: Field, context: Context) -> bool:
    """Whether the field's description gives the number, or a sentence or an example's line that names the field."""
    number = re.compile(rf"(?<![\d.]){re.escape(f'{bound:g}')}(?:\.0+)?(?!\.?\d)")
    if number.search(field.node.description):
        return True
    lines = (line for passage in context.passages for line in passage.text.split("\n") if f'"{field.name}":' in line)
    in_prose = said(context.passages, lambda text: number.search(text) and mention(field.name).search(text))
    return in_prose is not None or any(map(number.search, lines))
