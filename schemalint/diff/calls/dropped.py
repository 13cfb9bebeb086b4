"""Tell a call that no longer sends a schema from one that was removed. Discovery sees neither."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import cache

from schemalint.calls.spellings import catalog
from schemalint.diff.calls.matching import Call
from schemalint.diff.sides import Sides
from schemalint.schema import Location

# Requests for which the table of spellings has no row, since the schema is given to something else.
_PLAIN_REQUESTS = {"invoke", "ainvoke", "generateText", "streamText", "generate_content", "generateContent"}
_WORD = re.compile(r"[\w$]+")
_CALLEE = re.compile(r"([\w$]+)\s*(?:<[^()]*>)?\(")


@cache
def _vocabulary() -> tuple[frozenset[str], frozenset[str]]:
    """The names of requests, and the words that give one a schema."""
    spellings = [one for language in catalog().calls.values() for one in language]
    requests = {name for one in spellings if one.returns in ("answer", "runner") for name in one.names}
    keywords = {key for one in spellings for key in one.keywords} | {k for one in catalog().bodies for k in one.keys}
    return frozenset(requests | _PLAIN_REQUESTS), frozenset(keywords)


def schemaless_successor(call: Call, sides: Sides, sending: Collection[tuple[str, int]]) -> Location | None:
    """The request that stands where a call did. `sending` holds the path and line of each call that is known."""
    at = call.call.location
    old, new = (side.tree.text_or_nothing(at.path).split("\n") for side in (sides.old, sides.new))
    if old == new or at.line > len(old):
        return None
    requests, keywords = _vocabulary()
    own_name = _WORD.findall(old[at.line - 1][at.column - 1 :][: at.length].partition("(")[0])[-1:]
    names = {one.schema.short_name.rpartition(".")[2] for one in call.sent if one.schema}
    giving = set(_WORD.findall("\n".join(_statement(old, at.line - 1)))) & (keywords | names)
    for index in _counterparts(old, new, at.line - 1):
        callee = next((one for one in _CALLEE.finditer(new[index]) if one[1] in requests or one[1] in own_name), None)
        statement = _statement(new, index)
        is_known = any((at.path, index + 1 + offset) in sending for offset in range(len(statement)))
        if callee and not is_known and giving.difference(_WORD.findall("\n".join(map(_code, statement)))):
            return Location(at.path, index + 1, callee.start() + 1, len(callee[1]))
    return None


def _code(line: str) -> str:
    return "" if line.lstrip().startswith(("#", "//")) else line


def _counterparts(old: Sequence[str], new: Sequence[str], index: int) -> list[int]:
    """The lines that a line became."""
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if start <= index < end:
            lines = [new_start + index - start] if tag == "equal" else range(new_start, new_end)
            return [line for line in lines if _code(new[line])]
    return []


def _statement(lines: Sequence[str], start: int) -> Sequence[str]:
    """From one line to that on which its brackets close."""
    depth = 0
    for index in range(start, len(lines)):
        depth += sum(map(lines[index].count, "([{")) - sum(map(lines[index].count, ")]}"))
        if depth <= 0:
            return lines[start : index + 1]
    return lines[start : start + 1]
