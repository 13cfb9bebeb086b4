"""A Zod value as a `Schema`, with the places of its parts."""

from collections.abc import Iterator
from itertools import takewhile

from schemalint.calls.typescript.naming import declared_name, declaring_name, heading
from schemalint.calls.versions import is_older
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.unread import UnreadCode, unread_parts
from schemalint.notations.zod.drafting import Draft
from schemalint.notations.zod.refinements import demands_of
from schemalint.notations.zod.rendering import Rendering, render
from schemalint.notations.zod.types import Zod
from schemalint.schema import Location, Part, Schema
from schemalint.schema.demand import Demand
from schemalint.schema.location import TableMap
from schemalint.schema.pointer import join, split


def zod_schema(
    zod: Zod, home: Syntax, evaluator: Evaluator
) -> tuple[Schema, list[Syntax | None], tuple[UnreadCode, ...]]:
    """The schema, the code that declares any of it, and that of its unknowns."""
    path, rendering = home.script.path, render(zod)
    nodes = rendering.nodes
    origins = [origin for draft in nodes.values() for origin in draft.origins]
    unread = unread_parts(rendering.gaps, [home, *(origin.site for origin in origins)])
    is_early = zod.edition.major == 4 and is_older("zod", (4, 6), evaluator.files.store, path)
    schema = Schema(
        path=path,
        name=None,
        document=rendering.document,
        language="zod",
        source_map=TableMap({**dict(_locations(nodes)), "": heading(home)}),
        parts=tuple(sorted(_parts(nodes), key=lambda part: -part.pointer.count("/"))),
        unknowns=tuple(each.unknown for each in unread),
        inherited=dict(_inherited(nodes)),
        demands=_demands(nodes, evaluator),
        ahead_of_unknowns=frozenset(_ahead_of_unknowns(rendering)),
        library="zod4.5" if is_early else f"zod{zod.edition.major}",
    )
    members = [member.site for origin in origins if origin.members for member in origin.members.items]
    sites = [home, *(origin.site for origin in origins), *members, *(draft.key for draft in nodes.values())]
    return schema, sites, unread


def _demands(nodes: dict[str, Draft], evaluator: Evaluator) -> dict[str, tuple[Demand, ...]]:
    """By the field that holds the refined value, which may be a branch of its union with null."""
    found: dict[str, list[Demand]] = {}
    for pointer, draft in nodes.items():
        for site in _refinement_sites(draft):
            inner = {at: split(at)[-1] for at in nodes if at.rpartition("/")[0] == f"{pointer}/properties"}
            for at, key in {pointer.removesuffix("/anyOf/0"): None, **inner}.items():
                for demand in demands_of(site, evaluator.value, key):
                    if demand not in (own := found.setdefault(at, [])):
                        own.append(demand)
    return {pointer: tuple(own) for pointer, own in found.items()}


def _refinement_sites(draft: Draft) -> Iterator[Syntax]:
    for origin in (origin for origin in draft.origins if origin.is_refined):
        link: Zod | None = origin
        while link:
            yield link.site
            link = link.parent


def _ahead_of_unknowns(rendering: Rendering) -> Iterator[str]:
    """The fields that are written in the same literal as every unread spread of their object, and above them."""
    for pointer, draft in rendering.nodes.items():
        shape = next((origin.shape for origin in draft.origins if origin.shape and origin.shape.gaps), None)
        if not shape or not shape.site or any(gap.affects == "shape" for one in draft.origins for gap in one.gaps):
            continue
        for entry in takewhile(lambda entry: entry.kind in ("pair", "comment"), shape.site.children):
            if (key := entry.field("key")) and key.kind != "computed_property_name":
                yield join(pointer, "properties", key.key)


def _locations(nodes: dict[str, Draft]) -> Iterator[tuple[str, Location]]:
    """Fields and objects have places of their own. Anything else is shown at the field that holds it."""
    for pointer, draft in nodes.items():
        if draft.key:
            yield pointer, draft.key.location
        elif draft.origins and _has_own_place(pointer, draft):
            yield pointer, heading(_named(draft) or draft.origins[-1].site)


def _has_own_place(pointer: str, draft: Draft) -> bool:
    """Whether a node is an object or a definition."""
    return "properties" in draft.keywords or pointer.rpartition("/")[0] == "/$defs"


def _named(draft: Draft) -> Syntax | None:
    """The expression of the constant that declares an object, under whatever was added to it since."""
    found = None
    for origin in draft.origins:
        schema: Zod | None = origin
        while schema:
            found = schema.site if declared_name(schema.site) else found
            schema = schema.parent
    return found


def _parts(nodes: dict[str, Draft]) -> Iterator[Part]:
    for pointer, draft in nodes.items():
        if pointer and _has_own_place(pointer, draft) and (site := _named(draft)):
            yield Part(pointer, site.script.path, str(declared_name(site)))


def _inherited(nodes: dict[str, Draft]) -> Iterator[tuple[str, str]]:
    """Fields that `extend`, `merge`, `pick` or a spread took from another constant."""
    for pointer, draft in nodes.items():
        owner = nodes.get(pointer.rpartition("/properties/")[0]) if draft.key else None
        if draft.key and owner and owner.origins:
            site = _named(owner) or owner.origins[-1].site
            if not site.contains(draft.key) and (name := declaring_name(draft.key)):
                yield pointer, name
