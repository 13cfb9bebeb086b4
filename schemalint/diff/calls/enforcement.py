"""What a schema loses when its call moves to another provider, SDK or mode."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from schemalint.calls.model import Payload
from schemalint.diff.changes.wording import subject
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Route, Schema, Send
from schemalint.schema.keywords import ANNOTATIONS
from schemalint.schema.pointer import lineage
from schemalint.targets.delivery import Planner
from schemalint.targets.model import Outcome
from schemalint.targets.outcomes import assess

_JSON_MODE = "nothing enforces a schema in JSON mode"


class _Gaps(Struct, frozen=True):
    """What one route does not enforce: all of the schema, or some keywords, by pointer and keyword."""

    # Why nothing is enforced, if nothing is.
    total: str = ""
    # A framework validates the reply and asks again, which does for a plain shape.
    is_made_up_for: bool = False
    outcomes: tuple[Outcome, ...] = ()


class Enforcement:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[tuple[Schema, Route], _Gaps | None] = {}

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._project.tree, self._project.config)

    def losses(self, old: Schema, new: Schema, before: Sequence[Route], payload: Payload) -> Iterator[Change]:
        """Both sets of routes are tried on the new schema, so that an edit to the schema is not told again."""
        was, now = (dict.fromkeys(_as_traced(one) for one in side) for side in (before, payload.routes))
        if not (added := [route for route in now if route not in was and not _only_says_less(route, was)]):
            return
        judged = {route: self._gaps(new, route) for route in was}
        # One that has gone, and of which nothing was known, may be the very route that now shows.
        hidden = [route for route, gaps in judged.items() if gaps is None and route not in now]
        earlier = [gaps for gaps in judged.values() if gaps]
        if any(gaps.total for gaps in earlier) or not (earlier or hidden):
            return
        for route in added:
            gaps = self._gaps(new, route)
            if gaps is None or any(route.mode == one.mode for one in hidden):
                continue
            if gaps.total and (not gaps.is_made_up_for or any(route.via == one.via for one in was)):
                if earlier or route.mode == "json-mode":
                    message = f"the call now takes a route that enforces less: {gaps.total}"
                    yield Change(
                        Kind.ENFORCEMENT_LOST, "", message, ("readers",), "new", "", payload.location, cause=message
                    )
            elif not hidden:
                excused = {(one.pointer, one.keyword) for gaps in earlier for one in gaps.outcomes}
                lost = (one for one in gaps.outcomes if (one.pointer, one.keyword) not in excused)
                yield from filter(None, (_lost_keyword(old, new, outcome) for outcome in lost))

    def _gaps(self, schema: Schema, route: Route) -> _Gaps | None:
        """None where the source does not say enough of the route."""
        if (schema, route) not in self._known:
            self._known[schema, route] = self._assessed(schema, route)
        return self._known[schema, route]

    def _assessed(self, schema: Schema, route: Route) -> _Gaps | None:
        if route.mode == "json-mode":
            return _Gaps(_JSON_MODE)
        if not (route.target and self._planner.catalog.find(route.target)):
            return None
        (delivery,) = self._planner.deliveries_to(replace(schema, sends=(Send("", None, route),)), route.target)
        outcomes = tuple(assess(delivery, self._planner))
        said = next((one.message for one in outcomes if one.keyword == "strict" and one.kind != "rejects"), "")
        if said or not delivery.is_enforced:
            return _Gaps(said or f"{route.target} will not enforce this schema as it is now sent", not said)
        return _Gaps(outcomes=outcomes)


def _as_traced(route: Route) -> Route:
    """A target that is only inferred, or that gets a rewritten schema, proves nothing."""
    target = None if route.inferred or route.is_rewritten else route.target
    return replace(route, target=target, model=None, inferred=None)


def _only_says_less(route: Route, earlier: Iterable[Route]) -> bool:
    """Whether this is an earlier route of which some part can no longer be read."""
    parts = ("target", "via", "strict", "via_version")
    return any(
        route.mode == one.mode and all(getattr(route, part) in (None, getattr(one, part)) for part in parts)
        for one in earlier
    )


def _lost_keyword(old: Schema, new: Schema, outcome: Outcome) -> Change | None:
    """Only a constraint that both versions declare, and that is known to be lost, counts."""
    node, keyword = new.outline.at(outcome.pointer), outcome.keyword
    is_in_doubt = outcome.kind == "unchecked" or (outcome.severity == "note" and not outcome.is_told)
    if node is None or is_in_doubt or keyword in ANNOTATIONS:
        return None
    field = _field_at(new, outcome.pointer)
    earlier = (one for one in old.outline.nodes.values() if keyword in one.keywords)
    if keyword not in node.keywords or all(_field_at(old, one.pointer) != field for one in earlier):
        return None
    message = f"the call now takes a route that loses `{keyword}` on {subject(field)}: {outcome.message}"
    place = new.locate(outcome.pointer)
    return Change(Kind.ENFORCEMENT_LOST, field, message, ("readers",), "new", outcome.pointer, place, old=keyword)


def _field_at(schema: Schema, pointer: str) -> str:
    outline = schema.outline
    nodes = map(outline.at, lineage(pointer))
    return next((outline.routes[node] for node in nodes if node in outline.routes), "")
