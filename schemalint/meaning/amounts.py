"""The scale of a number, and the length of a list, that a sentence asks for."""

import re

from schemalint.meaning.prose import MARKS, affirmed, spelling

# The least and the most, each only where the sentence surely asks for it.
Span = tuple[float | None, float | None]

_NUMBER = r"(?<![\w.])(\d{1,6}(?:\.\d+)?)(?!\.?\d| ?%)"
_EMPTY_LIST = re.compile(r"\b(?:return|output|use|give|respond with) an empty (?:list|array)\b", re.I)


def scale_of(name: str, sentence: str) -> Span:
    """As in "a score from 1 to 10"."""
    cue = r"(?:from|between|scale(?: of| from)?|range(?: of)?)"
    between = r"(?:\W|\b(?:an?|the|as|is|be|must|should|on|in|it|each|number|integer|float|value|ranging)\b)*"
    scale = rf"{spelling(name)}{between}{cue} {_NUMBER}(?: to | and | ?[-–] ?){_NUMBER}"
    found = affirmed(re.compile(scale, re.I), sentence)
    return (float(found[1]), float(found[2])) if found else (None, None)


def count_of(name: str, sentence: str) -> Span:
    """As in "write exactly 5 queries", or "if there are no tags, return an empty list"."""
    if affirmed(_EMPTY_LIST, sentence):
        return 0, None
    verb = r"\b(?:generate|return|write|provide|give|create|suggest|list|produce)"
    count = rf"{verb} (?:exactly |(up to |at most )|(at least ))?{_NUMBER} (?:\w+ ){{0,2}}{MARKS}{spelling(name)}"
    if found := affirmed(re.compile(count, re.I), sentence):
        return None if found[1] else float(found[3]), float(found[3]) if not found[2] else None
    return None, None
