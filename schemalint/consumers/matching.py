"""Lay what a tracer saw over a schema's fields."""

from collections import defaultdict
from collections.abc import Iterator

from schemalint.consumers.model import Branch, FieldUsage, Read, State, Usage
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import EACH, Route, Trace
from schemalint.schema import Field


def match(trace: Trace, shape: Shape) -> Usage:
    reads: dict[str, set[Read]] = defaultdict(set)
    branches: dict[str, list[Branch]] = defaultdict(list)
    for route, read in trace.reads:
        for field in _last_fields(route, shape):
            reads[field.pointer].add(read)
    for route, branch in trace.branches:
        for field in _last_fields(route, shape):
            if branch not in branches[field.pointer]:
                branches[field.pointer].append(branch)

    taken = {field.pointer for route, _ in (*trace.reads, *trace.branches) for field in _along(route, shape)}
    doubted = {
        field.pointer for route in trace.escapes for field in (*_along(route, shape), *shape.fields_below(route))
    }
    fields = {}
    for pointer in (field.pointer for field in shape.schema.outline.fields):
        # Code that takes no field at all is a sketch, or was not understood.
        state = State.READ if pointer in taken else State.UNKNOWN if pointer in doubted or not taken else State.UNREAD
        in_order = sorted(branches[pointer], key=lambda branch: branch.location)
        fields[pointer] = FieldUsage(state, _one_per_place(reads[pointer]), tuple(in_order))
    return Usage(fields)


def _last_fields(route: Route, shape: Shape) -> list[Field]:
    """What is done with an element of a list is done with the field that holds the list."""
    while route and route[-1] == EACH:
        route = route[:-1]
    return shape.fields(route)


def _along(route: Route, shape: Shape) -> Iterator[Field]:
    for length in range(1, len(route) + 1):
        yield from shape.fields(route[:length])


def _one_per_place(reads: set[Read]) -> tuple[Read, ...]:
    ordered = sorted(reads, key=lambda read: (read.location, read.fails_on_null))
    return tuple({read.location: read for read in ordered}.values())
