"""What code does with a schema's outputs, over all its calls and wherever else it is named."""

from collections import defaultdict

from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Branch, FieldUsage, Goal, Read, State, Trace, Usage
from schemalint.consumers.tracers import Tracers
from schemalint.records import replace
from schemalint.schema import Location, Schema
from schemalint.schema.demand import Demand


class SchemaUsage:
    def __init__(self, tracers: Tracers) -> None:
        self._tracers = tracers
        self._own: dict[str, Usage] = {}
        # By file: the place at which a field is declared, to each schema that has it and its pointer there.
        self._declared: dict[str, dict[Location, list[tuple[Schema, str]]]] = {}

    def of(self, schema: Schema, version: Schema) -> Usage:
        """What code does with the outputs of `schema`, keyed by the pointers of `version`."""
        usage = _usage(*self._tracers.of_schema(schema, version, "reads", tests=True))
        return self._with_sharers(schema, usage) if version is schema else usage

    def in_product(self, schema: Schema) -> Usage:
        if self._tracers.is_alone(schema):
            return Usage()
        return self._with_sharers(schema, self._sparing_tests(schema, "reads"))

    def _sparing_tests(self, schema: Schema, goal: Goal) -> Usage:
        """Tests can be most of a project, so they are searched only for a field that nothing else reads."""
        usage = _usage(*self._tracers.of_schema(schema, schema, goal, tests=False))
        # Only scripts that are tests are ever searched.
        if schema.language != "zod" or not usage.unread:
            return usage
        return _usage(*self._tracers.of_schema(schema, schema, goal, tests=True))

    def unread(self, schema: Schema) -> set[str]:
        # A lone field is either read, or else nothing is known of it.
        if len(schema.outline.fields) < 2 or self._tracers.is_alone(schema):
            return set()
        return self._with_sharers(schema, self._alone(schema)).unread

    def _with_sharers(self, schema: Schema, usage: Usage) -> Usage:
        unread = {at: replace(usage.of(at), state=self._state_elsewhere(schema, at)) for at in sorted(usage.unread)}
        return Usage({**usage.fields, **unread})

    def _alone(self, schema: Schema) -> Usage:
        if schema.id not in self._own:
            self._own[schema.id] = self._sparing_tests(schema, "unread")
        return self._own[schema.id]

    def _state_elsewhere(self, schema: Schema, pointer: str) -> State:
        """A field of a class that several outputs nest or extend is unread only if it is so under all of them."""
        place = schema.locate(pointer)
        if schema.language not in ("python", "zod"):
            return State.UNREAD if place.path == schema.path else State.UNKNOWN
        if place.path not in self._declared:
            found = self._declared[place.path] = defaultdict(list)
            for other in self._tracers.outputs_in(place.path):
                for field in other.outline.fields:
                    found[other.locate(field.pointer)].append((other, field.pointer))
        others = self._declared[place.path][place]
        states = {self._alone(other).of(at).state for other, at in others if other.id != schema.id}
        return next((state for state in (State.READ, State.UNKNOWN) if state in states), State.UNREAD)


def _usage(trace: Trace, keymap: KeyMap) -> Usage:
    reads: dict[str, dict[Location, Read]] = defaultdict(dict)
    branches: dict[str, dict[Branch, None]] = defaultdict(dict)
    for (keys, place), fails in sorted(trace.reads.items(), key=lambda item: (item[0][1], item[1])):
        for field in keymap.fields_holding(keys):
            reads[field.pointer][place] = Read(place, fails)
    for keys, place in sorted(trace.branches, key=lambda pair: pair[::-1]):
        for field in keymap.fields_holding(keys):
            branches[field.pointer][trace.branches[keys, place]] = None
    demands: dict[str, list[Demand]] = defaultdict(list)
    for keys, place in sorted(trace.demands):
        for field in keymap.fields(keys):
            demands[field.pointer] += trace.demands[keys, place]
    taken = {field for keys, _ in (*trace.reads, *trace.branches) for field in keymap.fields_along(keys)}
    doubted = {field for keys in trace.escapes for field in (*keymap.fields_along(keys), *keymap.fields_below(keys))}
    fields = {}
    for field in keymap.schema.outline.fields:
        # Code that takes no field at all is a sketch, or was not understood.
        state = State.READ if field in taken else State.UNKNOWN if field in doubted or not taken else State.UNREAD
        at = field.pointer
        fields[at] = FieldUsage(state, tuple(reads[at].values()), tuple(branches[at]), tuple(demands[at]))
    return Usage(fields)
