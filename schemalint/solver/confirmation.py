"""Have jsonschema confirm what the search found, on the documents as they were written."""

import re
import warnings

from schemalint.schema import patterns
from schemalint.schema.pointer import Json
from schemalint.schema.referee import Referee

# A last resort: the same match has already finished within the counted limit of the ECMA engine.
_PYTHON_MATCH_SECONDS = 2


class Judge:
    """Gives a verdict only where the ECMA and Python readings of the patterns agree, so that anyone can check it."""

    def __init__(self, document: Json, *, formats: bool) -> None:
        self._ecma = Referee(document, formats=formats, matches=self._noting_disputes)
        self._python = Referee(document, formats=formats, matches=_matches_in_python)
        self._disputed = False

    def accepts(self, value: Json) -> bool | None:
        self._disputed = False
        verdict = self._ecma.accepts(value)
        return None if self._disputed and self._python.accepts(value) != verdict else verdict

    def _noting_disputes(self, pattern: str, text: str) -> bool | None:
        found = patterns.matches(pattern, text)
        self._disputed |= found != _matches_in_python(pattern, text)
        return found


def _matches_in_python(pattern: str, text: str) -> bool | None:
    """The ECMA verdict stands for a pattern that Python cannot read."""
    if (found := patterns.matches(pattern, text)) is None:
        return None
    import regex

    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
        return bool(regex.search(pattern, text, timeout=_PYTHON_MATCH_SECONDS))
    except (re.error, regex.error, OverflowError, TimeoutError):
        return found
