"""Where each character of a string or a template literal is written."""

import re
from collections.abc import Iterator

from schemalint.languages.typescript.syntax import Syntax, unescape
from schemalint.prompts.text import Text, Transcript

_ESCAPE = re.compile(r"(?:\\u\w{4})+|\\u\{\w+\}|\\x\w\w|\\\r?\n|\\.")


def substitutions(literal: Syntax) -> list[Syntax]:
    return [child for child in literal.children if child.kind == "template_substitution" and child.children]


def literal_runs(literal: Syntax, *, is_raw: bool = False) -> Iterator[Text]:
    """The text before each `${}`, and after the last."""
    script = literal.script
    edges = [literal.start + 1, *(at for one in substitutions(literal) for at in (one.start, one.end)), literal.end - 1]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        source, at = script.data[start:end].decode(errors="replace"), script.locate(start, end)
        transcript, read = Transcript(at.path, source, at.line, at.column), 0
        for escape in () if is_raw else _ESCAPE.finditer(source):
            transcript.copy(read, escape.start())
            transcript.add(unescape(escape[0].replace("\r", "")), escape.start())
            read = escape.end()
        transcript.copy(read, len(source))
        yield transcript.take()
