"""A prompt that is ready to be filled: turns made of text, holes and Jinja."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from schemalint.contracts.inputs import Input, question, spelt
from schemalint.errors import SchemalintError
from schemalint.records import replace
from schemalint.schema.pointer import Json
from schemalint.verify.prompting.jinja_text import JinjaText, Unfilled
from schemalint.verify.prompting.origin import Origin
from schemalint.wording import listing

# What schemalint itself can put into a prompt.
OUR_NAMES = ("input", "description", "fields", "schema")
_LITERALS = {"True": True, "true": True, "False": False, "false": False, "None": None, "null": None}


@dataclass(frozen=True)
class Hole:
    """A case must fill it, unless there is text to leave in its place."""

    name: str
    otherwise: str | None = None


@dataclass(frozen=True)
class Ours:
    """One of `OUR_NAMES`."""

    name: str


@dataclass(frozen=True)
class Rendered:
    """A Jinja template, with the variables that no case has to set."""

    jinja: JinjaText
    known: tuple[tuple[str, tuple["Part", ...]], ...] = ()


Part: TypeAlias = str | Hole | Ours | Rendered


@dataclass(frozen=True)
class Turn:
    role: str
    parts: tuple[Part, ...]

    @property
    def holes(self) -> list[str]:
        return list(_holes(self.parts))


@dataclass(frozen=True)
class Template:
    """`turns` come again for each worked example."""

    origin: Origin = field(compare=False)
    opening: tuple[Turn, ...]
    turns: tuple[Turn, ...]
    # An application's messages keep the space around them, which a file's lose.
    is_verbatim: bool = False
    # Whether the schema is added to the instructions, as its provider would add it.
    shows_schema: bool = False
    # The values of the holes that are the same in every case.
    fixed: Mapping[str, Json] = field(default_factory=dict)

    @property
    def open_holes(self) -> list[str]:
        names = (name for turn in (*self.opening, *self.turns) for name in turn.holes)
        return [name for name in dict.fromkeys(names) if name not in self.fixed]

    @property
    def answers(self) -> list[str]:
        """Of the worked examples that it has of its own."""
        turns = (turn for turn in (*self.opening, *self.turns) if turn.role == "assistant")
        return ["".join(part for part in turn.parts if isinstance(part, str)) for turn in turns]

    def values(self, given: Input) -> dict[str, Json]:
        """What a case puts in the holes. A value with no name of its own fills the only hole that is left."""
        named = given if isinstance(given, dict) else {"input": question(given)}
        left = [name for name in self.open_holes if name not in named]
        spare = [name for name in named if name not in self.open_holes and (name == "input" or len(named) == 1)]
        paired = {left[0]: named[spare[0]]} if len(left) == len(spare) == 1 else {}
        return {**self.fixed, **named, **paired}

    def fill(self, turn: Turn, values: Mapping[str, Json], ours: Mapping[str, str]) -> str:
        try:
            return _fill(turn.parts, values, ours)
        except Unfilled as error:
            left = [name for name in self.open_holes if name not in values] or [error.name]
            raise SchemalintError(
                f"nothing fills {listing([f'`{name}`' for name in left])} in {self.origin.name}; give `input` as an "
                "object with these keys or a column for each, set them in `verify.schemas.NAME.holes`, or pass --prompt"
            ) from None

    def rewritten(self, rewrite: Callable[[str], str]) -> "Template":
        """With its own words changed, and nothing that a case puts in."""

        def of_turns(turns: Sequence[Turn]) -> tuple[Turn, ...]:
            kept: list[Turn] = []
            for turn in (Turn(turn.role, _rewritten(turn.parts, rewrite)) for turn in turns):
                if turn.role != "assistant" or any(turn.parts):
                    kept.append(turn)
                elif kept and kept[-1].role == "user" and not kept[-1].holes:
                    # An example that lost its answer loses its question.
                    kept.pop()
            return tuple(kept)

        fixed = {name: rewrite(value) if isinstance(value, str) else value for name, value in self.fixed.items()}
        return replace(self, opening=of_turns(self.opening), turns=of_turns(self.turns), fixed=fixed)


ASKING = Turn("user", (Ours("input"),))
GENERIC = Template(
    Origin("generic", "schemalint's generic prompt"),
    (Turn("system", (Ours("description"), "\nAnswer in JSON with these fields:\n", Ours("fields"))),),
    (ASKING,),
)


def _holes(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, Hole) and part.otherwise is None:
            yield part.name
        elif isinstance(part, Rendered):
            known = dict(part.known)
            yield from (name for name in part.jinja.needed if name not in known)
            yield from (name for inner in known.values() for name in _holes(inner))


def _fill(parts: Sequence[Part], values: Mapping[str, Json], ours: Mapping[str, str]) -> str:
    def text_of(part: Part) -> str:
        match part:
            case Hole(name, otherwise) if name not in values:
                if otherwise is None:
                    raise Unfilled(name)
                return otherwise
            case Hole(name):
                return spelt(values[name])
            case Ours(name):
                return spelt(values.get(name, ours[name]))
            case Rendered(jinja, known):
                return jinja.render({**values, **{name: value_of(inner) for name, inner in known}})
        return part

    def value_of(inner: Sequence[Part]) -> Json:
        """The source spells a flag as text, which a template would always take for true."""
        text = _fill(inner, values, ours)
        if not all(isinstance(part, str) for part in inner):
            return text
        return int(text) if text.isdecimal() and text[0] != "0" and len(text) < 19 else _LITERALS.get(text, text)

    return "".join(map(text_of, parts))


def _rewritten(parts: Sequence[Part], rewrite: Callable[[str], str]) -> tuple[Part, ...]:
    def one(part: Part) -> Part:
        if isinstance(part, Rendered):
            known = tuple((name, _rewritten(inner, rewrite)) for name, inner in part.known)
            return Rendered(replace(part.jinja, rewrite=rewrite), known)
        return rewrite(part) if isinstance(part, str) else part

    return tuple(map(one, parts))
