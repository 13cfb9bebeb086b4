"""The solver's entry points."""

from dataclasses import dataclass
from typing import Literal

import jsonschema_rs

from schemalint.schema.pointer import Json

Semantics = Literal["generated", "standard"]


@dataclass(frozen=True)
class Inclusion:
    holds: bool | None
    witness: Json = None
    reason: str = ""


@dataclass(frozen=True)
class Example:
    value: Json


class Solver:
    def __init__(self, semantics: Semantics = "generated") -> None:
        self.semantics = semantics

    def includes(self, inner: Json, outer: Json, inner_pointer: str = "", outer_pointer: str = "") -> Inclusion:
        if inner_pointer or outer_pointer:
            return Inclusion(None, reason="subschemas are not compared")
        try:
            wide, narrow = (jsonschema_rs.canonicalize(side, offline=True) for side in (outer, inner))
            if wide.covers(narrow) == jsonschema_rs.canonical.Containment.YES:
                return Inclusion(True)
        except ValueError:
            return Inclusion(None, reason="a schema is invalid")
        return Inclusion(None, reason="no proof was found")

    def example(self, document: Json, pointer: str = "") -> Example | None:
        return None


def includes(inner: Json, outer: Json, semantics: Semantics = "generated") -> Inclusion:
    return Solver(semantics).includes(inner, outer)


def example(document: Json) -> Example | None:
    return Solver().example(document)
