"""Scales and counts that a prompt asks for, which the schema's bounds rule out."""

from collections.abc import Iterator
from functools import partial

from schemalint.lint import Context, Problem
from schemalint.meaning.amounts import count_of, scale_of
from schemalint.schema import Field

from .._prompt import is_only_about, said
from .._wording import named
from ._clash import clash

_BOUNDS = ("minimum", "maximum", "minItems", "maxItems")


def stray_amounts(context: Context) -> Iterator[Problem]:
    for field in () if context.has_tools else context.outline.fields:
        if all(field.node.get(keyword) is None for keyword in _BOUNDS):
            continue
        if quote := said(context.instructions, partial(_broken_bound, field, context)):
            bound = _broken_bound(field, context, quote.text)
            message = f"the prompt says {quote}, but {named(context.schema, field)} must {bound}"
            yield clash(field.pointer, "value", quote, message, "make the bounds and the prompt say the same")


def _broken_bound(field: Field, context: Context, sentence: str) -> str | None:
    if not is_only_about(sentence, field, context):
        return None
    is_list = "array" in field.node.types
    least, most = (count_of if is_list else scale_of)(field.name, sentence)
    low, high = map(field.node.get, _BOUNDS[2:] if is_list else _BOUNDS[:2])
    wording = "have a length of at {} {:g}" if is_list else "be at {} {:g}"
    if least is not None and isinstance(low, int | float) and least < low:
        return wording.format("least", low)
    if most is not None and isinstance(high, int | float) and most > high:
        return wording.format("most", high)
    return None
