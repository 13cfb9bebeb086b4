"""Outline a Jinja template as text with holes. Nothing in it is run."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from schemalint.prompts.model import Branch, Template
from schemalint.prompts.placeholders import placeholder
from schemalint.prompts.text import HOLE, Text, hole, joined
from schemalint.prompts.values import Record, Value, as_text
from schemalint.records import replace

if TYPE_CHECKING:
    from jinja2 import Environment

OPTIONS = ("trim_blocks", "lstrip_blocks", "keep_trailing_newline")
# What stands between these and their `end...` is not written where it stands.
_SILENT = ("macro", "call", "set", "filter")
_MAX_INCLUDES = 3
Loader = Callable[[str], Text | None]


class _Tag(NamedTuple):
    """A run of `data`, a `variable` or a `block`, with the tokens inside the last two."""

    kind: str
    text: Text
    tokens: Sequence[str] = ()


def environment(options: Sequence[str]) -> "Environment":
    from jinja2.sandbox import SandboxedEnvironment

    trims, strips, keeps = (option in options for option in OPTIONS)
    return SandboxedEnvironment(trim_blocks=trims, lstrip_blocks=strips, keep_trailing_newline=keeps)


def outline(source: Text, variables: Record, options: Sequence[str], load: Loader, depth: int = 0) -> Text:
    from jinja2 import TemplateSyntaxError

    try:
        tags = list(_tags(source, options))
    except TemplateSyntaxError:
        return hole("template", source.pieces[0].location)
    parts: list[Text] = []
    branches: list[Branch] = []
    # The template's own variables, each with the value that it is taken from.
    own: dict[str, Value] = {}
    silenced = 0
    for kind, text, tokens in tags:
        word = tokens[0] if kind == "block" and tokens else ""
        if word in _SILENT and not (word == "set" and "=" in tokens):
            silenced += 1
        elif word.removeprefix("end") in _SILENT and word.startswith("end"):
            silenced -= 1
        elif silenced:
            continue
        elif kind != "block":
            parts.append((_output(tokens, text, variables, own) if tokens else text).under(*branches))
        elif word in ("include", "extends"):
            included = load(tokens[1].strip("'\"")) if tokens[1:] and depth < _MAX_INCLUDES else None
            inner = outline(included, variables, options, load, depth + 1) if included and word == "include" else None
            parts.append((inner or hole("template", text.pieces[0].location)).under(*branches))
        else:
            _enter(tokens, text, branches, own, variables)
    whole = joined(parts)
    if all(tag.kind == "data" or (tag.kind == "variable" and len(tag.tokens) == 1) for tag in tags) or depth:
        return whole
    names = sorted({token for tag in tags for token in tag.tokens} & variables.entries.keys())
    known = ((name, as_text(variables.entries[name]())) for name in names)
    kept = tuple((name, text.pieces) for name, text in known if not text.lone_hole)
    template = Template(source.flat, source.pieces[0].location, tuple(options), kept)
    return whole if HOLE in source.flat else Text(tuple(replace(piece, template=template) for piece in whole.pieces))


def _enter(tokens: Sequence[str], tag: Text, branches: list[Branch], own: dict[str, Value], variables: Record) -> None:
    match tokens:
        case ["if", *_]:
            branches.append(Branch(tag.pieces[0].location))
        case ["elif" | "else", *_] if branches:
            branches[-1] = Branch(branches[-1].choice, branches[-1].arm + 1)
        case ["endif" | "endfor", *_] if branches:
            branches.pop()
        case ["for" | "set" as word, *rest] if (divider := "in" if word == "for" else "=") in rest:
            branches += [Branch(tag.pieces[0].location, repeats=True)] if word == "for" else []
            split = rest.index(divider)
            source = _output([*rest[split + 1 :], "|"], tag, variables, own)
            own |= dict.fromkeys(rest[:split], source)


def _output(tokens: Sequence[str], tag: Text, variables: Record, own: dict[str, Value]) -> Text:
    if len(tokens) == 1 and tokens[0][0] in "'\"" and "\\" not in tokens[0]:
        start = tag.flat.index(tokens[0])
        return tag.cut(start + 1, start + len(tokens[0]) - 1)
    path, rest = [next((token for token in tokens if token.isidentifier()), "")], list(tokens[1:])
    while rest[:1] == ["."] and rest[1:] and rest[2:3] != ["("]:
        path, rest = [*path, rest[1]], rest[2:]
    value = own.get(path[0]) or variables.get(path[0])
    return placeholder(path, tag, value, is_plain=not rest and path[0] == tokens[0])


def _tags(source: Text, options: Sequence[str]) -> Iterator[_Tag]:
    read, opened = 0, 0
    tokens: list[str] = []
    for _, kind, token in environment(options).lex(source.flat):
        # The lexer drops the space that a `-` or an option trims.
        start = max(source.flat.find(token, read), read)
        read = start + len(token)
        if kind == "data":
            yield _Tag(kind, source.cut(start, read))
        elif kind.endswith("_begin"):
            opened, tokens = start, []
        elif kind in ("variable_end", "block_end") and tokens:
            yield _Tag(kind.removesuffix("_end"), source.cut(opened, read), tokens)
        elif kind != "whitespace":
            tokens.append(token)
