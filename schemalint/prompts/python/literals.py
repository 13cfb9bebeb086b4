"""Where each character of a string literal is written."""

import ast
import re
from collections.abc import Iterator

from schemalint.languages.python.nodes import position, text_of
from schemalint.languages.python.scopes import kept_on_node, locate, module_of
from schemalint.prompts.text import Text, Transcript, written

_OPENING = re.compile(r"""#[^\n]*|([A-Za-z]{0,2})('''|\"\"\"|'|")""")
_ESCAPE = r"\\(?:\r?\n|N\{[^}]*\}|x\w\w|u\w{4}|U\w{8}|[0-7]{1,3}|[\\'\"abfnrtv])"
_IN_FIELD = re.compile(r"""[{}]|'''.*?'''|\"\"\".*?\"\"\"|'[^'\n]*'|"[^"\n]*\"""", re.DOTALL)


@kept_on_node
def literal_runs(node: ast.Constant | ast.JoinedStr) -> list[Text]:
    """The text before each field of an f-string, and after the last."""
    values = [""]
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.Constant):
            values[-1] += text_of(part) or ""
        else:
            values.append("")
    module, at = module_of(node), locate(node)
    source = module.text[slice(*module.span(node))]
    scanned = dict(enumerate(_scan(source, Transcript(at.path, source, position(node)[0], at.column))))
    # The parser has the last word on the text: `{x=}` says more than it spells.
    return [
        scanned[index] if index in scanned and scanned[index].flat == value else written(value, at)
        for index, value in enumerate(values)
    ]


def _scan(source: str, transcript: Transcript) -> Iterator[Text]:
    read = 0
    while opening := _OPENING.search(source, read):
        read = opening.end()
        if not opening[2]:
            continue
        prefix, quote = opening[1].lower(), opening[2]
        escape = r"\\[\\'\"]" if "r" in prefix else _ESCAPE
        special = re.compile("|".join([escape, quote, *([r"\{\{|\}\}|\{"] if "f" in prefix else [])]))
        while match := special.search(source, read):
            transcript.copy(read, match.start())
            read = match.end()
            if match[0] == quote:
                break
            if match[0] == "{":
                yield transcript.take()
                read = _end_of_field(source, read)
            else:
                transcript.add(_meaning(match[0], "r" in prefix), match.start())
    yield transcript.take()


def _meaning(spelling: str, is_raw: bool) -> str:
    if spelling in ("{{", "}}"):
        return spelling[0]
    return spelling if is_raw else spelling.replace("\r", "").encode().decode("unicode_escape", "replace")


def _end_of_field(source: str, start: int) -> int:
    depth = 1
    for match in _IN_FIELD.finditer(source, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if not depth:
            return match.end()
    return len(source)
