"""The strings of a file that read as instructions, whether or not a call is known to send them."""

import ast
import re
from collections.abc import Iterator

from schemalint.errors import SchemalintError
from schemalint.tree.base import PYTHON_SUFFIXES

_SHORTEST = 200
# Queries, markup and code have few of these.
_PLAIN_WORDS = re.compile(r"(?i)(?<= )(?:the|you|your|to|of|should|must|an?)(?= )")
_FEWEST_PLAIN_WORDS = 5


def passages(path: str, text: str, word: str) -> list[range]:
    """The lines of each long string of prose that holds a word. Docstrings are left out."""
    found = _in_python(path, text) if path.lower().endswith(PYTHON_SUFFIXES) else _in_script(path, text, word)
    return [
        lines
        for lines, prose in found
        if word in prose and len(prose) >= _SHORTEST and len(_PLAIN_WORDS.findall(prose)) >= _FEWEST_PLAIN_WORDS
    ]


def _in_python(path: str, text: str) -> Iterator[tuple[range, str]]:
    from schemalint.languages.python.syntax import parse

    try:
        nodes = list(ast.walk(parse(text, path)))
    except SchemalintError:
        return
    for parent in (one for one in nodes if not isinstance(one, ast.Expr | ast.JoinedStr)):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Constant | ast.JoinedStr):
                values = (getattr(one, "value", None) for one in getattr(node, "values", [node]))
                lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                yield lines, " ".join(one for one in values if isinstance(one, str))


def _in_script(path: str, text: str, word: str) -> Iterator[tuple[range, str]]:
    from schemalint.languages.typescript.syntax import Script

    found = Script(path, text).search(re.compile(re.escape(word.encode())))
    for string in dict.fromkeys(one.parent for one in found if one.kind == "string_fragment" and one.parent):
        yield range(string.location.line, string.location.line + string.text.count("\n") + 1), string.text
