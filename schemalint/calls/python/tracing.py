"""The model calls of a project's Python, and the schemas that they send."""

import ast
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

from schemalint.calls.model import ModelCall, Payload, Wrapper, call_ids
from schemalint.calls.python.graph import End, LinkGraph
from schemalint.calls.python.linking import Linker
from schemalint.calls.python.links import Askers, CallPlace, Handling, Link, Output, Requests, Site, Step, frame_of
from schemalint.calls.versions import with_version
from schemalint.config.discovery import DiscoverySettings
from schemalint.errors import Failure
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.fingerprints import Fingerprints
from schemalint.languages.python.names import Names
from schemalint.languages.python.program import Anchor, Program
from schemalint.languages.python.values import Invocation
from schemalint.schema import Route, Send, Unknown
from schemalint.store import Store

_NO_CALLER = "the schema is a parameter, and no caller was found that passes one"
_EDITED = "the project's own code converts, edits or picks the schema on its way to the model"


@dataclass
class Traced:
    """It always covers the whole project, so that the answer for a file does not depend on which files are named."""

    # By schema id.
    outputs: dict[str, Output] = field(default_factory=dict)
    sends: dict[str, list[Send]] = field(default_factory=dict)
    calls: list[ModelCall] = field(default_factory=list)
    # The ids of the schemas that only the look of a call, or a tool's signature, suggests.
    doubtful: set[str] = field(default_factory=set)
    # Each file that cannot be read, to the files whose calls depend on it.
    broken: dict[Failure, set[str]] = field(default_factory=dict)


class PythonCalls:
    def __init__(self, store: Store, settings: DiscoverySettings) -> None:
        self.program = Program(store)
        self.names = Names(self.program)
        self.evaluator = Evaluator(self.names)
        self.callers = Callers(self.evaluator)
        self.fingerprints = Fingerprints(self.evaluator, self.callers)
        self._linker = Linker(self.evaluator, self.callers, settings)

    @property
    def _graph(self) -> LinkGraph:
        return self.program.store.memo("python links", lambda: LinkGraph(self._linker))

    @cached_property
    def _call_ids(self) -> dict[Anchor, str]:
        places = {link.place for link in self._graph.links if link.place and self._chooses(link)}
        return {at: call_id for call_id, at in call_ids(places)}

    @cached_property
    def _outputs(self) -> dict[Anchor, Output]:
        first = {output.anchor: output for link in reversed(self._graph.links) for output, _ in link.outputs}
        variants: dict[Anchor, set[str]] = defaultdict(set)
        for link in self._graph.links:
            for output, own in link.outputs:
                ends = ((end.handling.around(own), end.link.routes) for end in self._graph.ends(link))
                routes = (handling.applied_to(route) for handling, some in ends for route in some)
                variants[output.anchor] |= {route.method or route.via or "" for route in routes}
        outputs = (
            output._replace(variant=min(variants[at])) if len(variants[at]) == 1 else output
            for at, output in first.items()
        )
        # Functions and strings are numbered last, so that they take no id from a dict.
        ordered = sorted(outputs, key=lambda output: (output.anchor.kind not in ("Dict", "Call"), output))
        return {output.anchor: output for output in named_apart(ordered)}

    def requests(self, call_id: str) -> Requests:
        links = self._links_of(call_id)
        sites = dict.fromkeys(site for link in links for site in self._graph.requests(link))
        return Requests(tuple(sites), links[0].key[0] if links else None)

    def askers(self) -> Askers:
        passing = (link for link in self._graph.links if any(slot.function for slot, _ in link.slots))
        return frozenset(
            (link.location.path, link.place.scope)
            for link in passing
            if link.place and all(end.link.returns == "answer" for end in self._graph.ends(link))
        )

    def sites(self, *, call_id: str | None = None, schema_id: str | None = None) -> list[Site]:
        """Where the outputs of a call, of a schema, or of one schema of one call come back."""
        links = self._links_of(call_id or schema_id or "", is_call=bool(call_id))
        chosen = (link for link in links if not schema_id or schema_id in dict(self._schemas(link)))
        return [site for link in chosen for site in self._graph.sites(link)]

    def _links_of(self, name: str, *, is_call: bool = True) -> list[Link]:
        """By the id of a call or of a schema."""

        def index() -> dict[tuple[str | None, bool], list[Link]]:
            found = defaultdict(list)
            for link in self._graph.links:
                for key in (self._call_of(link), True), *((one, False) for one in dict(self._schemas(link))):
                    found[key].append(link)
            return found

        return self.program.store.memo("python links by id", index).get((name, is_call), [])

    def _call_of(self, link: Link) -> str | None:
        return self._call_ids.get(link.place.anchor) if link.place else None

    def _schemas(self, link: Link) -> list[tuple[str, Handling]]:
        named = ((self._outputs[output.anchor], handling) for output, handling in link.outputs)
        return [*((f"{output.anchor.path}::{output.name}", handling) for output, handling in named), *link.files]

    def _chooses(self, link: Link) -> bool:
        return bool(link.outputs or link.files or self._why_untraced(link))

    def _why_untraced(self, link: Link) -> str | None:
        is_starved = link.routes and not link.is_guess and self._graph.is_starved(link)
        reason = link.untraced or (_NO_CALLER if is_starved else None)
        routes = (route for end in self._graph.ends(link) for route in end.link.routes or [Route()])
        return reason if reason and link.call and any(route.asks_for_answer for route in routes) else None

    def trace(self) -> Traced:
        graph, found = self._graph, Traced()
        found.outputs = {f"{output.anchor.path}::{output.name}": output for output in self._outputs.values()}
        found.doubtful, found.broken = set(found.outputs), {failure: {failure.path} for failure in self._linker.broken}
        payloads: dict[tuple[str, CallPlace], list[Payload]] = defaultdict(list)
        versioned = cache(lambda route, path: with_version(route, self.program.store, path))
        for link in sorted(filter(self._chooses, graph.links), key=lambda link: link.location):
            own = [one for sent in self._schemas(link) for one in self._payloads(link, *sent, versioned, found)]
            if reason := self._why_untraced(link):
                routes = dict.fromkeys(route for end in graph.ends(link) for route in self._routes(link, end))
                own.append(
                    Payload(
                        None, link.location, tuple(routes), (), self._unread(link, reason, link.key[:1], [link], found)
                    )
                )
            if link.place:
                payloads[self._call_ids[link.place.anchor], link.place] += own
        found.calls = [ModelCall(name, at.location, tuple(dict.fromkeys(own))) for (name, at), own in payloads.items()]
        return found

    def _payloads(
        self, link: Link, schema_id: str, own: Handling, versioned: Callable[[Route, str], Route], found: Traced
    ) -> Iterator[Payload]:
        """One for each form in which a schema reaches a library. Its sends are added to `found`."""
        call_id, sends = self._call_of(link), found.sends.setdefault(schema_id, [])
        forms: dict[tuple[tuple[Wrapper, ...], Unknown | None], dict[Route, None]] = defaultdict(dict)
        for end in self._reachable(link):
            handling = end.handling.around(own)
            passed = [*([link] if own.edits else []), *(following for _, following in end.path)]
            unread = self._unread(link, _EDITED, handling.edits, passed, found) if handling.edits else None
            for plain in map(handling.applied_to, self._routes(link, end)):
                route = versioned(plain, end.link.location.path)
                # Tools that are listed together are not alternatives.
                wrappers = tuple(one for one in handling.wrappers if route.asks_for_answer or one != "union")
                if not any(route in routes for routes in forms.values()):
                    reason = link.reason + ("" if end.link is link else f", which reaches {end.link.reason}")
                    can_decline = route.asks_for_answer and any(one.startswith(("or ", "union")) for one in wrappers)
                    request = call_id if link.call and not route.asks_for_answer else None
                    send = Send(
                        reason,
                        link.location,
                        route,
                        call_id,
                        can_decline,
                        request,
                        handling.name if route.mode == "tool" else None,
                    )
                    sends += [] if send in sends else [send]
                forms[wrappers, unread][route] = None
                if link.call and route.asks_for_answer and not end.link.is_guess:
                    found.doubtful.discard(schema_id)
        for (wrappers, unread), routes in forms.items():
            yield Payload(schema_id, link.location, tuple(routes), wrappers, unread)

    def _reachable(self, link: Link) -> list[End]:
        """A wrapper that is handed one provider's object reaches that provider alone."""

        def runs(steps: tuple[Step, ...]) -> bool:
            call = self.program.node_at(steps[-1].call)
            assert isinstance(call, ast.Call)
            callees = self.callers.callees(
                Invocation(call, steps[-1].skipped).callee, frame_of(self.program, steps[:-1])
            )
            return callees is None or self.program.node_at(steps[-1].function) in [callee.node for callee in callees]

        ends = self._graph.ends(link)
        first_steps = [end.steps(link)[:2] if len(ends) > 1 else () for end in ends]
        return [
            end
            for end, steps in zip(ends, first_steps, strict=True)
            if len(steps) < 2 or self.program.store.remember(("python runs", steps), partial(runs, steps))
        ] or ends

    def _routes(self, link: Link, end: End) -> list[Route]:
        routes, call, spelling = end.link.routes or (Route(),), end.link.call, end.link.spelling
        if end.link.is_open and call and spelling is not None and (steps := end.steps(link)):

            def in_frame() -> tuple[Route, ...]:
                node = self.program.node_at(call)
                assert isinstance(node, ast.Call)
                return self._linker.sdk_calls.routes(node, spelling, frame_of(self.program, steps))

            routes = self.program.store.remember(("python routes", call, spelling, steps), in_frame)
        names_output = link.spelling is not None and self._linker.sdk_calls.spellings[link.spelling].names_output
        return [replace(route, is_output=True) if names_output and route.mode == "tool" else route for route in routes]

    def _unread(self, link: Link, reason: str, code: tuple[Anchor, ...], passed: list[Link], found: Traced) -> Unknown:
        """The schemas and the slots of the links that were passed are compared by other means."""
        without = (
            *(output.anchor for one in passed for output, _ in one.outputs),
            *(slot.anchor for one in passed for slot, _ in one.slots),
        )

        def work_out() -> tuple[Unknown, frozenset[Failure]]:
            nodes = [*map(self.program.node_at, code)]
            fingerprint, broken = self.fingerprints.of(nodes, [*map(self.program.node_at, without)])
            return Unknown("", reason, "; ".join(map(ast.unparse, nodes)), "shape", fingerprint), broken

        key: Hashable = "python unread", reason, code, without
        unknown, broken = self.program.store.remember(key, work_out)
        for failure in broken:
            found.broken.setdefault(failure, {failure.path}).add(link.location.path)
        return unknown


def named_apart(outputs: list[Output]) -> list[Output]:
    """Number the expressions that would share an id, since they have no names of their own to tell them apart.

    A dict is counted where it is written, even if it goes by another name, so that naming it renumbers no other.
    """
    taken = {(output.anchor.path, output.name) for output in outputs if output.anchor.kind == "ClassDef"}

    def claim(at: Anchor, base: str) -> str:
        name, number = base, 1
        while at.kind != "ClassDef" and (at.path, name) in taken:
            number += 1
            name = f"{base}#{number}"
        taken.add((at.path, name))
        return name

    names: dict[Anchor, str] = {}
    for at, base in (output.written or (output.anchor, output.name) for output in outputs):
        names[at] = names.get(at) or claim(at, base)
    taken &= {(one.anchor.path, names[one.anchor]) for one in outputs if not one.written}
    return [
        one._replace(name=claim(one.anchor, one.name), written=(one.written[0], names[one.written[0]]))
        if one.written
        else one._replace(name=names[one.anchor])
        for one in outputs
    ]
