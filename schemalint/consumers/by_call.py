"""What becomes of one call's output, and which other calls it feeds."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial

from schemalint.calls.model import ModelCall
from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import EACH, Branch, Consumers, Exit, Goal, Keys, Portion, Read, Trace
from schemalint.consumers.tracers import Tracers
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap


class CallConsumers:
    def __init__(self, tracers: Tracers, calls: Callable[[], list[ModelCall]]) -> None:
        self._tracers = tracers
        self._calls = calls

    def of(self, call: ModelCall) -> Consumers:
        reads, branches, exits = set(), set(), set()
        for trace, keymap, outer in self._traces(call):
            portions = partial(_portions, keymap, outer)
            reads |= {(one, Read(at, fails)) for (keys, at), fails in trace.reads.items() for one in portions(keys)}
            branches |= {(one, branch) for (keys, _), branch in trace.branches.items() for one in portions(keys)}
            for keys, kind, location, calls in trace.departures:
                within = (self._prompted.get(one) for one in calls if kind == "unknown")
                fed = next((other for other in within if other and other.id != call.id), None)
                for portion in portions(keys) or [Portion(keymap.schema.id, keys if keymap.schema.partial else ())]:
                    plain = Exit(location or call.location, portion, kind)
                    exits.add(Exit(fed.location, portion, "fed", fed.id) if fed else plain)
        if call.unresolved:
            exits.add(Exit(call.location, Portion(""), "unknown"))
        return Consumers(tuple(sorted(reads, key=_place)), tuple(sorted(branches, key=_place)), tuple(sorted(exits)))

    def _traces(self, call: ModelCall, goal: Goal = "exits") -> Iterator[tuple[Trace, KeyMap, Keys]]:
        """One for each thing that the call sends, with the keys that lead through the lists and maps around it."""
        for schema_id, wrappers in dict.fromkeys((one.schema, one.wrappers) for one in call.payloads):
            known = self._tracers.outputs_in(schema_id.partition("::")[0]) if schema_id else []
            blank = Schema("", None, {}, "json", TableMap({"": call.location}))
            keymap = KeyMap(next((schema for schema in known if schema.id == schema_id), blank))
            containers = tuple(one for one in wrappers if one in ("list", "map"))
            yield self._tracers.of_call(call, keymap, containers, goal), keymap, (EACH,) * len(containers)

    @cached_property
    def _prompted(self) -> dict[Hashable, ModelCall | None]:
        """Each expression that makes a request, to its call. None where it serves several, and so tells nothing."""
        found: dict[Hashable, ModelCall | None] = {}
        for call in self._calls():
            for request in {request for trace, _, _ in self._traces(call, "requests") for request in trace.requests}:
                found[request] = None if request in found else call
        return found


def _place(pair: tuple[Portion, Read | Branch]) -> tuple[Location, str]:
    return pair[1].location, repr(pair)


def _portions(keymap: KeyMap, outer: Keys, keys: Keys) -> list[Portion]:
    return [Portion(keymap.schema.id, outer + keys, field.pointer) for field in keymap.fields_holding(keys)]
