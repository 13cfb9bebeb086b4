"""Rewrite syntax newer than Python 3.11 so that it parses, with every other token left on its line and column.

That covers type parameters, `type` statements, free-form f-strings, template strings, `except A, B` and lazy imports.
"""

import ast
import keyword
import re

from msgspec import Struct

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<string>(?:(?<!\w)[rRbBuUfFtT]{1,2})?(?:\"\"\"|'''|"|'))
      | ^[ \t]*(?:(?P<generic>(?:class|def|async[ \t]+def)[ \t]+\w+[ \t]*(?=\[))
                | (?P<handler>except\b(?=[^:\#\n]*,)))
      | (?P<alias>(?<![\w.])type[ \t]+(?!i[ns]\b|and\b|or\b|if\b|else\b)\w+[ \t]*(?=\[|=(?!=)))
      | (?P<lazy>(?<![\w.])lazy[ \t]+(?:import|from)\b)
      | (?P<bracket>[][(){}:])""",
    re.VERBOSE | re.MULTILINE,
)
_NAME = re.compile(r"(?<![\w.!])[A-Za-z_]\w*(?![\w'\"])")


class TypeParameter(Struct, frozen=True):
    """Has the attributes of `ast.TypeVar`, which newer interpreters put in `type_params`."""

    name: str
    bound: ast.expr | None = None
    default_value: ast.expr | None = None


def _blank(text: str, line_end: str) -> str:
    """Spaces for as many bytes as each line has, since the parser counts columns in bytes."""
    return line_end.join(" " * len(line.encode()) for line in text.split("\n"))


def _parses(expression: str) -> bool:
    try:
        ast.parse(expression, mode="eval")
    except SyntaxError:
        return False
    return True


class Lowering:
    def __init__(self, text: str) -> None:
        self._text = text
        # The line of each generic definition or `type` statement, to the texts between their square brackets.
        self._parameters: dict[int, list[str]] = {}

    def parse(self) -> ast.Module:
        pieces, done, position, line = [], 0, 0, 1
        while token := _TOKEN.search(self._text, position):
            position = token.end()
            if token.lastgroup not in (None, "comment", "bracket"):
                start = token.start(token.lastgroup or 0)
                line += self._text.count("\n", done, start)
                replacement, position = self._lower(token, line)
                pieces += [self._text[done:start], replacement]
                line += replacement.count("\n")
                done = position
        module = ast.parse("".join(pieces) + self._text[done:])
        lines = self._text.split("\n")
        statements = (node for node in ast.walk(module) if isinstance(node, ast.stmt)) if self._parameters else ()
        for node in sorted(statements, key=lambda node: (node.lineno, node.col_offset)):
            is_alias = lines[node.lineno - 1].encode()[node.col_offset :].startswith((b"type ", b"type\t"))
            is_lowered = is_alias if isinstance(node, ast.Assign) else hasattr(node, "decorator_list")
            if is_lowered and self._parameters.get(node.lineno):
                vars(node)["type_params"] = _type_parameters(self._parameters[node.lineno].pop(0), node)
        return module

    def _lower(self, token: re.Match[str], line: int) -> tuple[str, int]:
        if token["string"]:
            return self._lower_string(token)
        if token["handler"]:
            end = self._skip_code(token.end(), ":")
            return _joined(self._text[token.start("handler") : end]), end
        if token["lazy"]:
            # `from lazy import x` and `raise lazy from error` use the word as a name.
            is_statement = self._text[: token.start()].rstrip(" \t")[-1:] in ("", "\n", ":", ";")
            return token[0][4:].lstrip().ljust(len(token[0])) if is_statement else token[0], token.end()
        end = self._skip_code(token.end() + 1, "]") if self._text[token.end()] == "[" else token.end()
        brackets = self._text[token.end() : end]
        self._parameters.setdefault(line, []).append(brackets[1:-1])
        head = token["generic"] or token["alias"][4:].strip().ljust(len(token["alias"]))
        return head + _blank(brackets, "\\\n"), end

    def _lower_string(self, token: re.Match[str]) -> tuple[str, int]:
        fields: list[tuple[int, int]] = []
        end = self._skip_string(token, fields)
        prefix = token[0].rstrip("'\"")
        whole = re.sub("[tT]", "f", prefix) + self._text[token.start() + len(prefix) : end]
        if not fields or _parses(whole):
            return whole, end
        swap = str.maketrans("'\"", "\"'")
        swapped = whole
        for first, last in ((first - token.start(), last - token.start()) for first, last in fields):
            swapped = swapped[:first] + whole[first:last].translate(swap) + swapped[last:]
        if _parses(swapped):
            return swapped, end
        return _stand_in(whole, " ".join(self._text[first:last] for first, last in fields)), end

    def _skip_string(self, token: re.Match[str], fields: list[tuple[int, int]]) -> int:
        """The end of the string that a token opens. The spans of its replacement fields are added to `fields`."""
        quote = token[0].lstrip("rRbBuUfFtT")
        is_formatted = not {"f", "t"}.isdisjoint(token[0].lower())
        marks = re.compile(rf"\\N\{{[-\w ]+\}}|\\[^{{]|\{{\{{|\{{|{quote}" if is_formatted else rf"\\[\s\S]|{quote}")
        position = token.end()
        while (mark := marks.search(self._text, position)) and mark[0] != quote:
            position = mark.end()
            if mark[0] == "{":
                position = self._skip_field(position)
                fields.append((mark.end(), position))
        return mark.end() if mark else len(self._text)

    def _skip_field(self, position: int) -> int:
        position = self._skip_code(position, ":}")
        if self._text[position - 1] == ":":
            while position < len(self._text) and self._text[position] != "}":
                position = self._skip_field(position + 1) if self._text[position] == "{" else position + 1
            position += 1
        return min(position, len(self._text))

    def _skip_code(self, position: int, closers: str) -> int:
        """The place just past the first of `closers` that stands outside brackets, strings and comments."""
        depth = 0
        while token := _TOKEN.search(self._text, position):
            position = self._skip_string(token, []) if token["string"] else token.end()
            if bracket := token["bracket"]:
                if depth <= 0 and bracket in closers:
                    return position
                depth += (bracket in "([{") - (bracket in ")]}")
        return len(self._text)


def _joined(handler: str) -> str:
    """`except A, B:` as `except A| B:`. Commas inside brackets stay, and a last one goes."""
    characters, depth = list(re.sub(r",(?=\s*:\Z)", " ", handler)), 0
    for index, character in enumerate(characters):
        depth += (character in "([{") - (character in ")]}")
        characters[index] = "|" if character == "," and not depth else character
    return "".join(characters)


def _stand_in(whole: str, code: str) -> str:
    """An f-string of the same extent that formats the same variables, so that their values still count as used."""
    names = [name for name in dict.fromkeys(_NAME.findall(code)) if not keyword.iskeyword(name)]
    first, *rest = _blank(whole, "\n").split("\n")
    opening = f'f"{{{",".join(names) or "_"}}}'
    return "\\\n".join([opening.ljust(len(first)), *rest])[:-1] + '"'


def _type_parameters(text: str, place: ast.stmt) -> list[TypeParameter]:
    """Type parameters read as the parameters of a function do, once stars are dropped."""
    if not text:
        return []
    try:
        function = ast.parse(f"def _(*, {text.replace('*', '')}\n): ...").body[0]
    except SyntaxError as error:
        error.lineno = place.lineno
        raise
    for node in ast.walk(function):
        ast.copy_location(node, place)
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    return [
        TypeParameter(name.arg, name.annotation, default)
        for name, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
    ]
