"""Schemas as boolean formulas over a few primitive constraints. Equal formulas are one object."""

from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum, auto
from typing import Any

from schemalint.schema.pointer import Json
from schemalint.solver.values import Kind, Undecidable, kind_of, scalar


class Op(IntEnum):
    """Each comment gives a term's `data`, and then its `parts`."""

    ALL = auto()
    ANY = auto()
    NOT = auto()
    ONE = auto()
    REF = auto()  # a function that gives the target
    OPAQUE = auto()  # why it cannot be judged, and what it is
    DECLARES = auto()  # a `Declaration`; patterns for further keys. True of every value
    KINDS = auto()  # a set of kinds
    ENUM = auto()  # a set of scalars
    MINIMUM = auto()  # the bound, and whether it is exclusive
    MAXIMUM = auto()
    MULTIPLE = auto()
    MIN_SIZE = auto()  # the kind that is measured, and the size
    MAX_SIZE = auto()
    PATTERN = auto()
    FORMAT = auto()
    REQUIRED = auto()  # the key
    PROPERTY = auto()  # the key; its value, if present
    EACH = auto()  # nothing; a test of keys, and the value of each key that passes it
    ITEM = auto()  # the index; its value, if present
    REST = auto()  # the first index; every value from there on
    CONTAINS = auto()  # how many at least; the values that count
    UNIQUE = auto()


class Sign(IntEnum):
    FAILS = 0
    HOLDS = 1
    WRITTEN = 2  # Holds, and is the schema that the model writes to, so its keys count as declared.


_SUBJECTS = {
    **dict.fromkeys((Op.MINIMUM, Op.MAXIMUM, Op.MULTIPLE), (Kind.INTEGER, Kind.FRACTION)),
    **dict.fromkeys((Op.PATTERN, Op.FORMAT), (Kind.STRING,)),
    **dict.fromkeys((Op.REQUIRED, Op.PROPERTY, Op.EACH), (Kind.OBJECT,)),
    **dict.fromkeys((Op.ITEM, Op.REST, Op.CONTAINS, Op.UNIQUE), (Kind.ARRAY,)),
    Op.DECLARES: (),
}
_EVERY_KIND = frozenset(Kind)
SELF_REFERENCE = "a reference leads back to itself"
JUNCTIONS = frozenset({Op.ALL, Op.ANY, Op.NOT, Op.ONE})
UNORDERED = frozenset({Op.ALL, Op.ANY, Op.ONE})


class Term:
    __slots__ = ("_target", "data", "has_ref", "kinds", "op", "parts", "shape")

    def __init__(self, op: Op, data: Any, parts: tuple["Term", ...], shape: int) -> None:
        self.op = op
        self.data = data
        self.parts = parts
        # Shared by terms that differ only in the order of their parts and in the targets of references.
        self.shape = shape
        self.has_ref: bool = op is Op.REF or any(part.has_ref for part in parts)
        # It is false of every other kind.
        self.kinds: frozenset[Kind] = _possible_kinds(op, data, parts)
        self._target: Term | None = None

    def resolved(self) -> "Term":
        """The term at the end of a chain of references. A target is compiled when it is first needed."""
        if self.op is not Op.REF:
            return self
        if self._target is None:
            term, visited = self, set()
            while term.op is Op.REF:
                if term in visited:
                    raise Undecidable(SELF_REFERENCE)
                visited.add(term)
                term = term._target or term.data()
            self._target = term
        return self._target

    def settled_by(self, kind: Kind) -> bool | None:
        """The truth of a primitive term, where the kind of the value is enough to tell."""
        if self.op is Op.KINDS:
            return kind in self.data
        if self.op is Op.ENUM:
            return False if kind >= Kind.OBJECT else None
        subjects = self.data[:1] if self.op in (Op.MIN_SIZE, Op.MAX_SIZE) else _SUBJECTS.get(self.op)
        return None if subjects is None or kind in subjects else True


def _possible_kinds(op: Op, data: Any, parts: tuple[Term, ...]) -> frozenset[Kind]:
    if op in (Op.KINDS, Op.ENUM):
        return frozenset(data if op is Op.KINDS else (kind for kind, _ in data))
    if op in (Op.ANY, Op.ONE):
        return frozenset(kind for part in parts for kind in part.kinds)
    return _EVERY_KIND.intersection(*(part.kinds for part in parts)) if op is Op.ALL else _EVERY_KIND


Claim = tuple[Term, Sign]


def unwritten(claims: Iterable[Claim]) -> list[Claim]:
    return [(term, min(sign, Sign.HOLDS)) for term, sign in claims]


class Terms:
    """Makes terms. Only those from one `Terms` can be compared."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self._shapes: dict[Hashable, int] = {}
        self.true = self.make(Op.ALL)
        self.false = self.make(Op.ANY)

    def make(self, op: Op, data: Hashable = None, *parts: Term) -> Term:
        if (term := self._made.get((op, data, parts))) is None:
            shapes = [part.shape for part in parts]
            outline = (op, data, tuple(sorted(shapes) if op in UNORDERED else shapes))
            shape = self._shapes.setdefault(outline, len(self._shapes))
            term = self._made[op, data, parts] = Term(op, data, parts, shape)
        return term

    def reference(self, target: Callable[[], Term]) -> Term:
        return Term(Op.REF, target, (), -1)

    def all_of(self, parts: Iterable[Term]) -> Term:
        return self._junction(Op.ALL, _flattened(Op.ALL, parts))

    def any_of(self, parts: Iterable[Term]) -> Term:
        options = _flattened(Op.ANY, parts)
        if len(enums := [option.data for option in options if option.op is Op.ENUM]) > 1:
            merged = self.make(Op.ENUM, frozenset().union(*enums))
            options = [merged, *(option for option in options if option.op is not Op.ENUM)]
        return self._junction(Op.ANY, options)

    def _junction(self, op: Op, parts: list[Term]) -> Term:
        return parts[0] if len(parts) == 1 else self.make(op, None, *parts)

    def negation(self, term: Term) -> Term:
        return self.make(Op.NOT, None, term)

    def kinds(self, *kinds: Kind) -> Term:
        return self.make(Op.KINDS, frozenset(kinds))

    def enum(self, values: Iterable[Json]) -> Term:
        """Arrays and objects are spelled out as constraints, so that `ENUM` holds scalars alone."""
        scalars, containers = set(), []
        for value in values:
            if isinstance(value, dict | list):
                containers.append(self._container(value))
            else:
                scalars.add(scalar(value))
        return self.any_of([self.make(Op.ENUM, frozenset(scalars)), *containers] if scalars else containers)

    def _container(self, value: Json) -> Term:
        kind = kind_of(value)
        parts = [self.kinds(kind), self.make(Op.MAX_SIZE, (kind, len(value)))]
        if kind is Kind.ARRAY:
            parts.append(self.make(Op.MIN_SIZE, (kind, len(value))))
            parts.extend(self.make(Op.ITEM, index, self.enum([item])) for index, item in enumerate(value))
        else:
            for key, held in value.items():
                parts += [self.make(Op.REQUIRED, key), self.make(Op.PROPERTY, key, self.enum([held]))]
        return self.all_of(parts)


def _flattened(op: Op, parts: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(inner for part in parts for inner in (part.parts if part.op is op else (part,))))
