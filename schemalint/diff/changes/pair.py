"""One value of the output as the old and the new version describe it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct

from schemalint.config.diff import Audience
from schemalint.diff.changes.fragments import Fragment
from schemalint.diff.changes.proof import Prover, Verdict
from schemalint.diff.changes.values import Conjunction, Value
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, Side
from schemalint.meaning import Words
from schemalint.schema import Schema
from schemalint.schema.model import Semantics
from schemalint.schema.pointer import Json


class Comparison(Struct, frozen=True):
    old: Schema
    new: Schema
    prover: Prover
    words: Words


class Step(Struct, frozen=True):
    """A part of a value that is yet to be compared. `carrier` holds the pointers of the field that it is in."""

    old: Conjunction
    new: Conjunction
    path: str
    holder: tuple[str, str]
    carrier: tuple[str, str] | None


class Pair:
    def __init__(self, comparison: Comparison, step: Step) -> None:
        self.comparison = comparison
        self.path = step.path
        self.carrier = step.carrier
        self.old = Value(step.old, step.holder[0])
        self.new = Value(step.new, step.holder[1])

    def field_path(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    def into_field(self, old: Conjunction, new: Conjunction, name: str) -> Step:
        pointers = old[0].pointer, new[0].pointer
        return Step(old, new, self.field_path(name), pointers, pointers)

    def into_part(self, old: Conjunction, new: Conjunction, path: str) -> Step:
        """An element of a list, or a value of a map."""
        return Step(old, new, path, (self.old.pointer, self.new.pointer), self.carrier)

    @property
    def home(self) -> str:
        """Where an edit to the value's type was made: in the definition, if both versions refer to the same one."""
        before, after = self.old.definition, self.new.definition
        return after.pointer if before and after and before.key == after.key else self.new.pointer

    def change(
        self,
        kind: Kind,
        message: str,
        audiences: Iterable[Audience] = (),
        *,
        pointer: str | None = None,
        side: Side = "new",
        **details: Any,
    ) -> Change:
        pointer = self.home if pointer is None else pointer
        schema = self.comparison.old if side == "old" else self.comparison.new
        details = {"field": self.path, "carriers": (self.carrier,) if self.carrier else (), **details}
        return Change(
            kind=kind,
            message=message,
            audiences=tuple(audiences),
            side=side,
            pointer=pointer,
            location=schema.locate(pointer),
            **details,
        )

    def judge(self, lift: Callable[[Fragment, Side], dict[str, Json]], semantics: Semantics | None = None) -> Verdict:
        """The solver's verdict on the part of each version that `lift` picks out."""

        def document(side: Side, schema: Schema) -> Json:
            fragment = Fragment()
            return fragment.document(lift(fragment, side), schema.outline.root.keywords.get("$schema"))

        old, new = document("old", self.comparison.old), document("new", self.comparison.new)
        return self.comparison.prover.judge(old, new, semantics)

    def proven(self, verdict: Verdict, kinds: tuple[Kind, Kind, Kind], message: str) -> Iterator[Change]:
        """The changes that a verdict shows. `kinds` are for a value that got wider, narrower, or both."""
        if broken := verdict.audiences(False):
            wider, narrower, both = kinds
            kind = both if len(broken) == 2 else wider if broken == ("readers",) else narrower
            yield self.change(kind, message, broken, witnesses=verdict.witnesses)
        if undecided := verdict.audiences(None):
            yield self.change(Kind.UNDECIDED, f"{message}, and its effect is undecided: {verdict.reason}", undecided)
