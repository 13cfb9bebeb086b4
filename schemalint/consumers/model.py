"""What is known about the readers of a model's output."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from enum import Enum
from typing import Literal, NamedTuple

from msgspec import Struct, field

from schemalint.schema import Location
from schemalint.schema.demand import Demand
from schemalint.schema.pointer import Json

# Keys or attribute names from the output's root down to one value.
Keys = tuple[str, ...]
# A step into any element of a list, or any value of a map.
EACH = "[]"
# A constant that code tests for, with the place of its test.
Tested = tuple[Json, Location]
ExitKind = Literal["stored", "served", "logged", "fed", "unknown"]
# `unread` stops once no field can be unread. `exits` also follows plain values, and the text that is made of them.
# `requests` stops where the request is made.
Goal = Literal["unread", "reads", "exits", "requests"]


class State(Enum):
    READ = "read"
    UNREAD = "unread"
    UNKNOWN = "unknown"


class Read(Struct, frozen=True):
    """One place where code takes a field's value."""

    location: Location
    # The value is used in a way that fails on null (a method call, arithmetic, a loop) with no test before it.
    fails_on_null: bool = False


class Branch(Struct, frozen=True):
    """A comparison, `if` chain, `match`, `switch` or table look-up on a field's value."""

    location: Location
    values: tuple[Tested, ...]
    # Some arm takes every other value.
    has_default: bool = False
    # It is one test, which sorts the values into two groups.
    is_lone: bool = False


class FieldUsage(Struct, frozen=True):
    state: State = State.UNKNOWN
    reads: tuple[Read, ...] = ()
    branches: tuple[Branch, ...] = ()
    # What a reader tests of every value, and raises an error without.
    demands: tuple[Demand, ...] = ()


_NOTHING_KNOWN = FieldUsage()


class Usage(Struct, frozen=True):
    """Keyed by the pointer of each field. A field that is not listed is unknown."""

    fields: Mapping[str, FieldUsage] = field(default_factory=dict)

    def of(self, pointer: str) -> FieldUsage:
        return self.fields.get(pointer) or _NOTHING_KNOWN

    @property
    def unread(self) -> set[str]:
        return {pointer for pointer, one in self.fields.items() if one.state is State.UNREAD}


class Portion(NamedTuple):
    """A field of a call's output or, with no keys, all of it. `schema` is an id, and empty if that is unread."""

    schema: str
    keys: Keys = ()
    pointer: str = ""


class Exit(NamedTuple):
    """Where a value, or text made of it, leaves the code. One that is fed stands at the `call` that it feeds."""

    location: Location
    portion: Portion
    kind: ExitKind
    call: str = ""


class Consumers(Struct, frozen=True):
    reads: tuple[tuple[Portion, Read], ...]
    branches: tuple[tuple[Portion, Branch], ...]
    exits: tuple[Exit, ...]

    @property
    def feeds(self) -> list[str]:
        """The ids of the calls into whose prompts some of the output is written."""
        return sorted({one.call for one in self.exits if one.kind == "fed"})


# Where a value that is validated comes from. `code` is a constant, or something that the program works out.
Source = Literal["storage", "model", "unknown", "code"]


class Load(NamedTuple):
    """A place where a value is validated against a schema, or against the one named `into` that holds it."""

    location: Location
    into: str
    source: Source
    # The code that loads the value also writes the field into it, so the field cannot be missing.
    supplies_field: bool = False
    # For a cast, which refuses nothing: the reads of the field that follow it.
    unchecked_reads: tuple[Read, ...] = ()


class Construction(NamedTuple):
    """An instance that code builds with every field spelt out. A field's value is given if it is a plain string."""

    location: Location
    fields: Mapping[str, str | None]


class Handler(NamedTuple):
    """A function that gets each field as the argument of its name. Those that are `needed` have no default."""

    location: Location
    names: frozenset[str]
    needed: frozenset[str]
    takes_any: bool


class Converter(NamedTuple):
    """Code that can replace a value: a field's own or, if `is_whole`, the object's."""

    location: Location
    last_line: int
    text: str
    is_whole: bool
    takes_all: bool = False
    # It sees the value before its type is checked.
    runs_first: bool = True

    @property
    def is_alias(self) -> bool:
        return self.text.partition("(")[0].endswith("AliasChoices")

    def holds(self, place: Location) -> bool:
        return place.path == self.location.path and self.location.line <= place.line <= self.last_line


class Loads:
    """The ways into one field of a schema, other than from a model. `names` are the field's, in code."""

    def loads(self, names: Collection[str]) -> Iterable[Load]:
        return ()

    def converters(self, names: Collection[str]) -> Iterable[Converter]:
        return ()

    def served(self, names: Collection[str]) -> Iterable[Location]:
        """The routes that are declared to answer with it."""
        return ()

    def declares(self, name: str) -> bool:
        """Whether code still has a name that the schema lacks: as a property, say, or an injected parameter."""
        return False

    def constructions(self, names: Collection[str]) -> Iterable[Construction]:
        """In tests too."""
        return ()

    def handlers(self) -> Iterable[Handler]:
        """Those of the object that holds the field."""
        return ()


class Assumption(NamedTuple):
    """A use of a value that makes sense only for some JSON types."""

    location: Location
    types: frozenset[str]


class Departure(NamedTuple):
    """An exit that may yet turn out to be a prompt. `calls` are those that it lies within, innermost first."""

    keys: Keys
    kind: ExitKind = "unknown"
    # None where the value was lost from sight.
    location: Location | None = None
    calls: tuple[Hashable, ...] = ()


class Trace(Struct):
    """What a tracer saw, before it is matched against a schema."""

    # Each read, to whether it fails on null.
    reads: dict[tuple[Keys, Location], bool] = field(default_factory=dict)
    branches: dict[tuple[Keys, Location], Branch] = field(default_factory=dict)
    demands: dict[tuple[Keys, Location], list[Demand]] = field(default_factory=dict)
    # Values that were dumped, stored or handed to unresolved code: whatever they hold may be read.
    escapes: set[Keys] = field(default_factory=set)
    departures: set[Departure] = field(default_factory=set)
    # The calls whose arguments make this output's own prompt.
    requests: set[Hashable] = field(default_factory=set)

    def lose(self, keys: Keys) -> None:
        """A value escapes at no place that can be named."""
        self.escapes.add(keys)
        self.departures.add(Departure(keys))

    def branch(
        self, keys: Keys, head: Location, values: Iterable[Tested], has_default: bool, is_lone: bool = False
    ) -> None:
        """Add an arm to the chain, `match`, `switch` or look-up that starts at `head`."""
        known = self.branches.get((keys, head), Branch(head, ()))
        if tested := sorted({*known.values, *values}, key=lambda pair: (pair[1], repr(pair[0]))):
            self.branches[keys, head] = Branch(head, tuple(tested), known.has_default or has_default, is_lone)
