"""Parse an ECMA-262 regular expression, along with the Python spellings that Pydantic models carry."""

import re
from enum import StrEnum

from msgspec import Struct

from schemalint.schema import charsets
from schemalint.schema.charsets import Ranges


class PatternError(ValueError):
    """The text is not a regular expression."""


class Feature(StrEnum):
    ANCHOR = "anchor"
    ATOMIC = "atomic group"  # Possessive quantifiers too.
    BACKREFERENCE = "backreference"
    COUNTED_REPEAT = "counted repeat"
    INLINE_FLAGS = "inline flags"
    LAZY_QUANTIFIER = "lazy quantifier"
    LOOKAHEAD = "lookahead"
    LOOKBEHIND = "lookbehind"
    NAMED_GROUP = "named group"
    STRING_ANCHOR = "string anchor"  # `\A`, `\Z` and `\z`, which ECMA-262 lacks.
    UNICODE_PROPERTY = "unicode property"
    WORD_BOUNDARY = "word boundary"


class Edge(StrEnum):
    START = "^"
    END = "$"
    LINE_START = "(?m:^)"
    LINE_END = "(?m:$)"
    WORD = "b"
    NOT_WORD = "B"


class Chars(Struct, frozen=True):
    ranges: Ranges


class Series(Struct, frozen=True):
    parts: tuple["Regex", ...]


class Choice(Struct, frozen=True):
    options: tuple["Regex", ...]


class Repeat(Struct, frozen=True):
    body: "Regex"
    least: int
    most: int | None


class Group(Struct, frozen=True):
    """`opener` is what follows the bracket: nothing for a capture, else `?=`, `?!`, `?<=`, `?<!` or `?>`."""

    body: "Regex"
    opener: str


class Backreference(Struct, frozen=True):
    number: int


Regex = Chars | Series | Choice | Repeat | Group | Backreference | Edge

_MAX_DEPTH = 50
_CLASSES = {"d": charsets.DIGIT, "w": charsets.WORD, "s": charsets.SPACE}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v", "a": "\a", "b": "\b"}
_QUANTIFIERS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_QUANTIFIER = r"[*+?]|\{(\d{1,18})(,(\d{0,18}))?\}"
_SURROGATE_PAIR = r"u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})"
_CODE_POINT = r"x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|[ux]\{([0-9a-fA-F]{1,6})\}"


class Parser:
    def __init__(self, source: str) -> None:
        self.features: set[Feature] = set()
        self.largest_repeat = 0
        self._source = source
        self._at = 0
        self._depth = 0
        self._flags = ""
        self._groups: list[str] = []

    def parse(self) -> Regex:
        tree = self._choice()
        if self._at < len(self._source):
            raise self._error("unmatched `)`")
        return tree

    def _error(self, problem: str) -> PatternError:
        return PatternError(f"{problem} at character {self._at}")

    def _take(self, token: str, feature: Feature | None = None) -> re.Match[str] | None:
        if found := re.compile(token, re.DOTALL | re.ASCII).match(self._source, self._at):
            self._at = found.end()
            if feature:
                self.features.add(feature)
        return found

    def _character(self, problem: str) -> str:
        if found := self._take("."):
            return found[0]
        raise self._error(problem)

    def _choice(self) -> Regex:
        options = [self._series()]
        while self._take(r"\|"):
            options.append(self._series())
        return options[0] if len(options) == 1 else Choice(tuple(options))

    def _series(self) -> Regex:
        parts = []
        while self._source[self._at : self._at + 1] not in ("", "|", ")"):
            if flags := self._take(r"\(\?([imsux]+)\)", Feature.INLINE_FLAGS):
                self._flags += flags[1]
            elif not ("x" in self._flags and self._take(r"\s+|#[^\n]*")):
                parts.append(self._repeated(self._atom()))
        return parts[0] if len(parts) == 1 else Series(tuple(parts))

    def _repeated(self, body: Regex) -> Regex:
        if not (found := self._take(_QUANTIFIER)):
            return body
        repeat = Repeat(body, *(_QUANTIFIERS.get(found[0]) or self._counts(found)))
        if self._take(r"\+", Feature.ATOMIC):
            return Group(repeat, "?>")
        self._take(r"\?", Feature.LAZY_QUANTIFIER)
        return repeat

    def _counts(self, found: re.Match[str]) -> tuple[int, int | None]:
        least = int(found[1])
        most = int(found[3]) if found[3] else None if found[2] else least
        if most is not None and most < least:
            raise self._error("repeat counts out of order")
        self.features.add(Feature.COUNTED_REPEAT)
        self.largest_repeat = max(self.largest_repeat, most or least)
        return least, most

    def _atom(self) -> Regex:
        if self._take(_QUANTIFIER):
            raise self._error("nothing to repeat")
        if found := self._take(r"[$^]", Feature.ANCHOR):
            return Edge(f"(?m:{found[0]})" if "m" in self._flags else found[0])
        if found := self._take(r"\\([AZz])", Feature.STRING_ANCHOR):
            return Edge.START if found[1] == "A" else Edge.END
        if found := self._take(r"\\([bB])", Feature.WORD_BOUNDARY):
            return Edge(found[1])
        if found := self._take(r"\\([1-9]\d?)|\\k<(\w+)>|\(\?P=(\w+)\)", Feature.BACKREFERENCE):
            return self._backreference(found[found.lastindex or 0])
        if self._take(r"\("):
            return self._group()
        if self._take(r"\["):
            return self._class()
        if self._take(r"\."):
            return Chars(charsets.complement(() if "s" in self._flags else charsets.LINE_BREAK))
        return Chars(self._cased(self._member()))

    def _backreference(self, name: str) -> Backreference:
        if name.isdigit():
            return Backreference(int(name))
        if name not in self._groups:
            raise self._error(f"no group named `{name}`")
        return Backreference(self._groups.index(name) + 1)

    def _group(self) -> Regex:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise self._error("groups nested too deeply")
        outer_flags = self._flags
        opener = self._opener()
        body = self._choice()
        if not self._take(r"\)"):
            raise self._error("unclosed `(`")
        self._flags = outer_flags
        self._depth -= 1
        return body if opener is None else Group(body, opener)

    def _opener(self) -> str | None:
        for token, feature in (
            (r"\?[=!]", Feature.LOOKAHEAD),
            (r"\?<[=!]", Feature.LOOKBEHIND),
            (r"\?>", Feature.ATOMIC),
        ):
            if found := self._take(token, feature):
                return found[0]
        if self._take(r"\?:"):
            return None
        if found := self._take(r"\?([imsux]*)(?:-([imsux]+))?:", Feature.INLINE_FLAGS):
            self._flags = "".join(flag for flag in self._flags + found[1] if flag not in (found[2] or ""))
            return None
        named = self._take(r"\?P?<([\w$]+)>", Feature.NAMED_GROUP)
        self._groups.append(named[1] if named else "")
        return ""

    def _class(self) -> Chars:
        negated = self._take(r"\^")
        ranges: list[tuple[int, int]] = []
        while not self._take(r"\]"):
            first = self._member()
            ranges.extend(self._span(first, self._member()) if self._take(r"-(?!\])") else first)
        members = self._cased(charsets.union(ranges))
        return Chars(charsets.complement(members) if negated else members)

    def _span(self, first: Ranges, last: Ranges) -> Ranges:
        if not all(len(end) == 1 and end[0][0] == end[0][1] for end in (first, last)):
            return (*first, *last, *charsets.of("-"))  # Beside a class, as in `[\w-.]`, a dash is itself.
        if first > last:
            raise self._error("range out of order")
        return ((first[0][0], last[0][0]),)

    def _cased(self, ranges: Ranges) -> Ranges:
        return charsets.either_case(ranges) if "i" in self._flags else ranges

    def _member(self) -> Ranges:
        character = self._character("unclosed `[`")
        if character != "\\":
            return charsets.of(character)
        if found := self._take(r"([dwsDWS])|([pP])(?:\{([\w= -]+)\}|([A-Z]))"):
            ranges = _CLASSES[found[1].lower()] if found[1] else self._property(found[3] or found[4])
            return charsets.complement(ranges) if found[0][0].isupper() else ranges
        return charsets.of(self._escaped())

    def _property(self, name: str) -> Ranges:
        self.features.add(Feature.UNICODE_PROPERTY)
        if (ranges := charsets.unicode_property(name)) is None:
            raise self._error(f"unknown Unicode property `{name}`")
        return ranges

    def _escaped(self) -> str:
        if found := self._take(_SURROGATE_PAIR):
            return bytes.fromhex(found[1] + found[2]).decode("utf-16-be")
        if found := self._take(_CODE_POINT):
            if (point := int(found[found.lastindex or 0], 16)) > charsets.LAST:
                raise self._error("code point out of range")
            return chr(point)
        if found := self._take(r"c([A-Za-z])"):
            return chr(ord(found[1]) % 32)
        if found := self._take(r"[0-7]{1,3}"):
            return chr(int(found[0], 8))
        character = self._character("nothing after `\\`")
        return _CONTROLS.get(character, character)
