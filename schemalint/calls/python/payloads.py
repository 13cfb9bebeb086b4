"""What one link sends, and on which routes."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from msgspec import Struct, field

from schemalint.cache import digest
from schemalint.calls.model import Payload, Wrapper
from schemalint.calls.python.graph import End
from schemalint.calls.python.links import Handling, Link, Step, frame_of
from schemalint.calls.python.sdk_calls import SdkCalls
from schemalint.calls.versions import with_version
from schemalint.errors import Failure
from schemalint.languages.python.arguments import class_of_self
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.fingerprints import Fingerprints
from schemalint.languages.python.program import Anchor
from schemalint.languages.python.scopes import class_of
from schemalint.languages.python.values import Instance, Invocation
from schemalint.records import replace
from schemalint.schema import Route, Send, Unknown

_EDITED = "the project's own code converts, edits or picks the schema on its way to the model"


class Sent(Struct):
    payloads: list[Payload] = field(default_factory=list)
    # By schema id.
    sends: dict[str, list[Send]] = field(default_factory=dict)
    # The ids of the schemas that a known library is asked for.
    certain: set[str] = field(default_factory=set)
    # The files on the way that cannot be read.
    broken: set[Failure] = field(default_factory=set)


class Sending:
    def __init__(self, sdk_calls: SdkCalls, callers: Callers, fingerprints: Fingerprints) -> None:
        self._sdk_calls, self._callers, self._fingerprints = sdk_calls, callers, fingerprints
        self._program = callers.evaluator.program
        # Every caller of a wrapper has the same ends.
        self._digest = cache(lambda link: digest(repr(link)))
        self._ways = cache(self._digest_of_ends)

    def by(
        self,
        link: Link,
        ends: Sequence[End],
        call_id: str | None,
        schemas: Sequence[tuple[str, Handling]],
        untraced: str | None,
    ) -> Sent:
        """It is remembered under all that it is given, so that it outlasts an edit to another link."""

        def work_out() -> Sent:
            passed = (link, *(on for end in ends for _, on in end.path))
            self._program.store.move_with_code(except_in={path for one in passed for path in one.paths})
            sent = Sent()
            ways = [(end, self._routes(link, end)) for end in self._reachable(link, ends)] if schemas else []
            for schema_id, handling in schemas:
                sent.payloads += self._payloads(link, ways, call_id, schema_id, handling, sent)
            if untraced:
                routes = dict.fromkeys(route for end in ends for route in self._routes(link, end))
                unread = self._unread(untraced, link.key[:1], [link], sent)
                sent.payloads.append(Payload(None, link.location, tuple(routes), (), unread))
            return sent

        key = "python sent", self._digest(link), self._ways(tuple(ends)), call_id, schemas, untraced
        return self._program.store.remember(key, work_out)

    def _digest_of_ends(self, ends: tuple[End, ...]) -> str:
        ways = (
            (self._digest(end.link), end.handling, [(slot, self._digest(on)) for slot, on in end.path]) for end in ends
        )
        return digest(*map(repr, ways))

    def _payloads(
        self,
        link: Link,
        ways: Sequence[tuple[End, list[Route]]],
        call_id: str | None,
        schema_id: str,
        own: Handling,
        sent: Sent,
    ) -> Iterator[Payload]:
        """One for each form in which a schema reaches a library."""
        sends = sent.sends.setdefault(schema_id, [])
        forms: dict[tuple[tuple[Wrapper, ...], Unknown | None], dict[Route, None]] = defaultdict(dict)
        for end, plain in ways:
            handling = end.handling.around(own)
            passed = [*([link] if own.edits else []), *(following for _, following in end.path)]
            unread = self._unread(_EDITED, handling.edits, passed, sent) if handling.edits else None
            for unversioned in map(handling.applied_to, plain):
                route = with_version(unversioned, self._program.store, end.link.location.path)
                # Tools that are listed together are not alternatives.
                wrappers = tuple(one for one in handling.wrappers if route.asks_for_answer or one != "union")
                if not any(route in routes for routes in forms.values()):
                    reason = link.reason + ("" if end.link is link else f", which reaches {end.link.reason}")
                    can_decline = route.asks_for_answer and any(one.startswith(("or ", "union")) for one in wrappers)
                    request = call_id if link.call and not route.asks_for_answer else None
                    tool = handling.name if route.mode == "tool" else None
                    sends.append(Send(reason, link.location, route, call_id, can_decline, request, tool))
                forms[wrappers, unread][route] = None
                if link.call and route.asks_for_answer and not end.link.is_guess:
                    sent.certain.add(schema_id)
        for (wrappers, unread), routes in forms.items():
            yield Payload(schema_id, link.location, tuple(routes), wrappers, unread)

    def _reachable(self, link: Link, ends: Sequence[End]) -> Sequence[End]:
        """A wrapper that is handed one provider's object, or is a method of it, reaches that provider alone."""

        @cache
        def callees(outer: Step, call: Anchor, skipped: int) -> list[ast.AST] | None:
            node = self._program.node_at(call)
            assert isinstance(node, ast.Call)
            found = self._callers.callees(Invocation(node, skipped).callee, frame_of(self._program, (outer,)))
            return [callee.node for callee in found] if found else None

        def runs(steps: tuple[Step, ...]) -> bool:
            possible = callees(steps[0], steps[1].call, steps[1].skipped) if len(steps) > 1 else None
            return possible is None or self._program.node_at(steps[1].function) in possible

        ways = ((end, end.steps(link)) for end in ends if len(ends) > 1)
        return [end for end, steps in ways if runs(steps) and self._stays_in_its_class(steps)] or ends

    def _stays_in_its_class(self, steps: tuple[Step, ...]) -> bool:
        """False where an inherited method would call, on `self`, the override of a sibling class."""
        evaluator, calls = self._callers.evaluator, (self._program.node_at(step.call) for step in steps)
        outer, *inner = [getattr(getattr(call, "func", None), "value", None) for call in calls] or [None]
        on_self = list(takewhile(lambda receiver: receiver and class_of_self(receiver), inner))
        objects = evaluator.values(outer) if outer and on_self else []
        classes = [one.cls for one in objects if isinstance(one, Instance)]
        if not classes or len(classes) < len(objects):
            return True
        owners = filter(None, (class_of(self._program.node_at(step.function)) for step in steps[1 : len(on_self) + 1]))
        is_a = evaluator.classes.may_stand_for
        return all(any(is_a(owner, cls) or is_a(cls, owner) for cls in classes) for owner in owners)

    def _routes(self, link: Link, end: End) -> list[Route]:
        routes, call, spelling = end.link.routes or (Route(),), end.link.call, end.link.spelling
        if end.link.is_open and call and spelling is not None and (steps := end.steps(link)):
            node = self._program.node_at(call)
            assert isinstance(node, ast.Call)
            routes = self._sdk_calls.routes(node, spelling, frame_of(self._program, steps))
        names_output = link.spelling is not None and self._sdk_calls.spellings[link.spelling].names_output
        return [replace(route, is_output=True) if names_output and route.mode == "tool" else route for route in routes]

    def _unread(self, reason: str, code: tuple[Anchor, ...], passed: list[Link], sent: Sent) -> Unknown:
        """The schemas and the slots of the links that were passed are compared by other means."""
        without = (
            *(output.anchor for one in passed for output, _ in one.outputs),
            *(slot.anchor for one in passed for slot, _ in one.slots),
        )

        def work_out() -> tuple[Unknown, frozenset[Failure]]:
            self._program.store.move_with_code(except_in={at.path for at in (*code, *without)})
            nodes = [*map(self._program.node_at, code)]
            fingerprint, broken = self._fingerprints.of(nodes, [*map(self._program.node_at, without)])
            return Unknown("", reason, "; ".join(map(ast.unparse, nodes)), "shape", fingerprint), broken

        unknown, broken = self._program.store.remember(("python unread", reason, code, without), work_out)
        sent.broken |= broken
        return unknown
