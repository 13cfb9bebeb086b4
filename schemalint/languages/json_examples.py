"""Find the example of a JSON reply in a prompt. People write these loosely, with comments, dots and bare words."""

import re
from itertools import islice

from msgspec import Struct, field

_OPENING = re.compile(r"""(?:\[\s*)?\{\{?\s*["'][\w -]+["']\s*:""")
_ASKS = re.compile(r"json|format|respon|return|output|reply|answer|structure|schema", re.IGNORECASE)
_SHOWS_INPUT = re.compile(r"\b(?:inputs?|given|receive)\b(?:(?!output|respon|return|reply|answer).)*\Z", re.I | re.S)
_BRACES = re.compile(r"\{\{|\}\}|\{[^{}\n]*\}")
_FILLER = re.compile(r"(?:[\s,]+|\.{3}|…|(?://|#)[^\n]*)*")
_KEY = re.compile(r"""(?:"([^"\n]+)"|'([^'\n]+)'|(\w+))\??\s*:\s*""")
_SCALAR = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^'\n]*'|<[^<>\n]*>|\([^()\n]*\)|\[[^][\n]*\]|(?!//)[^,\n\]}#])+""")
_REMARK = re.compile(r"[ \t,]*(?://|#) *([^\n]*)")
_LEAD, _NEAR = 400, 80
_MAX_TRIES = 20
_MAX_DEPTH = 20


class Example(Struct):
    """A value, with its offsets in the prompt. `start` is that of its key, if it has one."""

    start: int
    end: int = 0
    # As it is written. For an object or a list, only the bracket.
    text: str = ""
    key: str | None = None
    remark: str = ""
    members: list["Example"] = field(default_factory=list)


def example_in(prompt: str) -> Example | None:
    """The first that the words before it ask for. The prompt may be a template, in which braces are doubled."""
    read = 0
    for opening in islice(_OPENING.finditer(prompt), _MAX_TRIES):
        if (start := opening.start()) < read:
            continue
        text = prompt[:start] + _BRACES.sub(_single, prompt[start:]) if "{{" in opening[0] else prompt
        try:
            found = _value(text, start, 0)
        except ValueError:
            continue
        lead = prompt[max(read, start - _LEAD) : start]
        if _ASKS.search(lead) and not _SHOWS_INPUT.search(lead[-_NEAR:]):
            return found
        read = found.end
    return None


def _single(braces: re.Match[str]) -> str:
    """Of the same length, so that offsets hold."""
    return {"{{": "{ ", "}}": " }"}.get(braces[0]) or f"<{braces[0][1:-1]}>"


def _value(text: str, start: int, depth: int) -> Example:
    closing = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closing is None:
        if (scalar := _SCALAR.match(text, start)) is None:
            raise ValueError
        return Example(start, start + len(scalar[0].rstrip()), scalar[0].rstrip())
    found, at = Example(start, text=text[start]), start + 1
    while not text.startswith(closing, at := _past_filler(text, at)):
        key = _KEY.match(text, at) if closing == "}" else None
        if depth > _MAX_DEPTH or (closing == "}" and not key):
            raise ValueError
        member = _value(text, key.end() if key else at, depth + 1)
        remark = _REMARK.match(text, member.end)
        member.start, member.key, member.remark = at, key and key[key.lastindex or 0], remark[1] if remark else ""
        found.members.append(member)
        at = max(member.end, at + 1)
    found.end = at + 1
    return found


def _past_filler(text: str, at: int) -> int:
    filler = _FILLER.match(text, at)
    return filler.end() if filler else at
