"""What a `pattern` uses and what it matches, read as ECMA-262 and with a limit on backtracking."""

from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from schemalint.schema import charsets
from schemalint.schema.regex_syntax import (
    Backreference,
    Chars,
    Choice,
    Edge,
    Feature,
    Group,
    Parser,
    PatternError,
    Regex,
    Repeat,
    Series,
)

if TYPE_CHECKING:
    import jsonschema_rs

__all__ = ["BACKTRACK_LIMIT", "Feature", "Pattern", "PatternError", "matches", "parse"]

BACKTRACK_LIMIT = 200_000
_COMPILED_BYTES = 50_000_000
_WORD_EDGES = {Edge.WORD: r"(?:(?<=W)(?!W)|(?<!W)(?=W))", Edge.NOT_WORD: r"(?:(?<=W)(?=W)|(?<!W)(?!W))"}


class Pattern(Struct, frozen=True):
    tree: Regex
    features: frozenset[Feature]
    largest_repeat: int


@lru_cache(maxsize=4096)
def parse(source: str) -> Pattern:
    """Raises `PatternError`, which says what is wrong and where."""
    parser = Parser(source)
    return Pattern(parser.parse(), frozenset(parser.features), parser.largest_repeat)


def matches(source: str, text: str) -> bool | None:
    """Whether the pattern is found anywhere in the text. None when it is invalid, too large or too slow."""
    import jsonschema_rs

    if (matcher := _matcher(source)) is None:
        return None
    try:
        matcher.validate(text)
    except jsonschema_rs.ValidationError as error:
        return False if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Pattern) else None
    except ValueError:  # A lone surrogate in the text.
        return None
    return True


@lru_cache(maxsize=512)
def _matcher(source: str) -> "jsonschema_rs.Validator | None":
    import jsonschema_rs

    options = jsonschema_rs.FancyRegexOptions(BACKTRACK_LIMIT, _COMPILED_BYTES, syntax="engine")
    try:
        return jsonschema_rs.validator_for({"pattern": _spelled(parse(source).tree)}, pattern_options=options)
    except ValueError:
        return None


def _spelled(tree: Regex) -> str:
    """The tree in the engine's syntax, with every class written out so that the engine's own meanings play no part."""
    match tree:
        case Chars(ranges):
            encodable = charsets.complement(charsets.union(charsets.complement(ranges) + charsets.SURROGATES))
            members = "".join(rf"\x{{{low:x}}}-\x{{{high:x}}}" for low, high in encodable)
            return f"[{members}]" if members else r"[^\s\S]"
        case Series(parts):
            return "".join(map(_spelled, parts))
        case Choice(options):
            return f"(?:{'|'.join(map(_spelled, options))})"
        case Repeat(body, least, most):
            # The engine refuses to repeat what has no width, unless it is in a series.
            return f"(?:{_spelled(body)}a{{0}}){{{least},{'' if most is None else most}}}"
        case Group(body, opener):
            return f"({opener}{_spelled(body)})"
        case Backreference(number):
            return rf"(?:\{number})"
        case Edge():
            return _WORD_EDGES.get(tree, tree.value).replace("W", "[0-9A-Za-z_]")
