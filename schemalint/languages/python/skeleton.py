"""Parse a module without its functions, and each function only when it is asked for.

Few of a project's functions touch a model's output, and parsing the rest would be most of the cost of a run.
"""

import ast
import re
from dataclasses import dataclass

from schemalint.errors import SchemalintError
from schemalint.languages.python import syntax
from schemalint.languages.python.nodes import Function

_STRING_OR_COMMENT = "|".join(
    [rf"{q * 3}[^{q}\\]*+(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*+)*+(?:{q * 3})?" for q in "\"'"]
    + [rf"{q}[^{q}\\\n]*+(?:\\.[^{q}\\\n]*+)*+{q}?" for q in "\"'"]
    + [r"#[^\n]*+"]
)
# A function runs on through lines that are deeper, blank, comments, or the close of its signature.
_FUNCTION = re.compile(
    rf"{_STRING_OR_COMMENT}|\n(?P<indent>[ \t]*+)(?P<head>(?:async )?def \w+)"
    rf"""(?:[^\n"'#]++|\n(?=(?P=indent)[ \t)\]]|[ \t]*+[\n#])|{_STRING_OR_COMMENT})*+""",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The text of one function, from the start of its `def` line."""

    line: int
    text: str

    def parse(self) -> Function | None:
        is_indented = self.text[0] in " \t"
        opening = "if 1:\n" if is_indented else ""
        module = parse("\n" * (self.line - 1 - is_indented) + opening + self.text + "\n")
        if module is None:
            return None
        found = module.body[0].body[0] if isinstance(module.body[0], ast.If) else module.body[0]
        return found if isinstance(found, Function) else None


def parse(text: str) -> ast.Module | None:
    try:
        return syntax.parse(text, "")
    except SchemalintError:
        return None


def parse_skeleton(text: str) -> tuple[ast.Module | None, dict[int, Excerpt]]:
    """The module with a stub in place of each outermost function, and the text of those by line."""
    text = "\n" + text
    excerpts: dict[int, Excerpt] = {}
    pieces, done, line = [], 0, 0
    for match in _FUNCTION.finditer(text):
        if match["head"]:
            line += text.count("\n", done, match.start()) + 1
            excerpt = excerpts[line] = Excerpt(line, match[0][1:])
            length = excerpt.text.count("\n")
            pieces += [text[done : match.end("head")], "():0", "\n" * length]
            done, line = match.end(), line + length
    if skeleton := parse("".join([*pieces, text[done:]])[1:]):
        return skeleton, excerpts
    # Unusual layout, such as a bracket that goes on at the margin, defeats the pattern.
    return parse(text[1:]), {}
