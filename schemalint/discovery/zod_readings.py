"""Put a rendered Zod schema, its name and its routes together as a `Schema`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from schemalint.calls.typescript.naming import declared_name, declaring_name
from schemalint.calls.typescript.tracing import Route
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.fingerprints import fingerprint
from schemalint.languages.typescript.syntax import Syntax
from schemalint.notations.zod.drafting import Draft
from schemalint.notations.zod.rendering import Rendering, render
from schemalint.notations.zod.types import Zod
from schemalint.schema import Location, Part, Schema, Unknown
from schemalint.schema.location import TableMap


@dataclass(frozen=True)
class Reading:
    """A schema with the syntax behind it, which fixes and usage need."""

    name: str
    home: Syntax
    zod: Zod
    evaluator: Evaluator
    routes: Sequence[Route]

    @cached_property
    def rendering(self) -> Rendering:
        return render(self.zod)

    @cached_property
    def schema(self) -> Schema:
        nodes = self.rendering.nodes
        return Schema(
            path=self.home.script.path,
            name=self.name,
            document=self.rendering.document,
            language="zod",
            source_map=TableMap({**dict(_locations(nodes)), "": _heading(self.home)}),
            sends=tuple(dict.fromkeys(send for route in self.routes for send in route.sends)),
            parts=tuple(sorted(_parts(nodes), key=lambda part: -part.pointer.count("/"))),
            unknowns=tuple(
                Unknown(pointer, gap.reason, fingerprint(gap.sites, self.evaluator), gap.affects)
                for pointer, gap in self.rendering.gaps
            ),
            inherited=dict(_inherited(nodes)),
            library=f"zod{self.zod.edition.major}",
        )

    @cached_property
    def paths(self) -> set[str]:
        """The files that declare any of it."""
        drafts = self.rendering.nodes.values()
        origins = [origin for draft in drafts for origin in draft.origins]
        members = [member.site for origin in origins if origin.members for member in origin.members.items]
        sites = [self.home, *(origin.site for origin in origins), *members, *(draft.key for draft in drafts)]
        return {site.script.path for site in sites if site}


def _heading(expression: Syntax) -> Location:
    """The name of the constant that holds a schema, or else its start."""
    holder = expression.outer.under("variable_declarator", "value") or expression.outer.under("pair", "value")
    return (holder.children[0] if holder else expression).location


def _locations(nodes: dict[str, Draft]) -> Iterator[tuple[str, Location]]:
    """Fields and objects have places of their own. Anything else is shown at the field that holds it."""
    for pointer, draft in nodes.items():
        if draft.key:
            yield pointer, draft.key.location
        elif draft.origins and _has_own_place(pointer, draft):
            yield pointer, _heading(_named(draft) or draft.origins[-1].site)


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
