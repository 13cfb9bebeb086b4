"""One finding's repair on its way to being made: its spellings, its risks, and its edits."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct, field

from schemalint.languages.editing.patch import Patch, TextEdit
from schemalint.lint.context import Context
from schemalint.lint.finding import Finding
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.schema.pointer import split
from schemalint.schema.repair import AddMember, Describe, MakeNullable, MoveField, Repair

_SPAN = attrgetter("start", "end")


class Attempt(Struct, eq=False):
    finding: Finding
    # The ways of making the repair that have not failed yet; the first is the one being tried.
    repairs: list[Repair]
    action: str
    patch: Patch = field(default_factory=lambda: Patch(()))
    # The code that can see a move, if any.
    onlooker: str = ""
    # Why the first way failed.
    failure: str = ""
    # Attempts that are not tried together with this one, so that a failure can be traced to one of them.
    apart_from: set["Attempt"] = field(default_factory=set)

    @staticmethod
    def of(finding: Finding, repair: Repair, context: Context) -> "Attempt":
        spellings: list[Repair] = _null_spellings(repair, context) if isinstance(repair, MakeNullable) else [repair]
        return Attempt(finding, spellings, _action(repair, finding, context))

    @property
    def paths(self) -> set[str]:
        return {edit.path for edit in self.patch.edits}

    @property
    def risk(self) -> str:
        """Why the fix needs `--unsafe-fixes`; empty when it does not."""
        return "; ".join(filter(None, (_contract_change(self.repairs[0]), self.patch.hazard or self.onlooker)))

    @property
    def only_reorders(self) -> bool:
        return not _contract_change(self.repairs[0])


def _action(repair: Repair, finding: Finding, context: Context) -> str:
    if isinstance(repair, AddMember):
        return f'add "{repair.value}" to `{finding.field}`'
    if isinstance(repair, MakeNullable):
        return f"make `{finding.field}` nullable"
    if isinstance(repair, Describe):
        return f"describe `{finding.field}`"
    moved = context.schema.attributes.get(repair.pointer, split(repair.pointer)[-1])
    return f"put `{moved}` before `{finding.field}`" + (" and make it required" if repair.make_required else "")


def _contract_change(repair: Repair) -> str:
    if isinstance(repair, MoveField):
        return "it changes the contract: stored outputs may lack the field" if repair.make_required else ""
    new = "null" if isinstance(repair, MakeNullable) else "a new label"
    return f"it changes the contract: code that reads the field must handle {new}"


def _null_spellings(repair: MakeNullable, context: Context) -> list[Repair]:
    """The schema's own habit first. Only the OpenAPI dialect reads `nullable`; to anything else it means nothing."""
    if not context.schema.is_literal:
        return [repair]
    spelt = [replace(repair, spelling="type-list"), replace(repair, spelling="any-of")]
    has_unions, is_openapi = _habits(context.schema)
    if has_unions:
        spelt.reverse()
    if context.deliveries:
        is_openapi = any(delivery.profile.provider == "gemini-openapi" for delivery in context.deliveries)
    return [replace(repair, spelling="nullable"), *spelt] if is_openapi else list(spelt)


@lru_cache(maxsize=8)
def _habits(schema: Schema) -> tuple[bool, bool]:
    """Whether it spells null in a union, and whether it is in the OpenAPI dialect."""
    nodes = schema.outline.nodes.values()
    return (
        any(node.keyword == "anyOf" and node.keywords.get("type") == "null" for node in nodes),
        any("nullable" in node.keywords or str(node.keywords.get("type")).isupper() for node in nodes),
    )


def compatible(attempts: Iterable[Attempt]) -> list[Attempt]:
    """As many attempts as can be tried at once. Two may make the very same edit, such as adding an import."""
    chosen: dict[Attempt, None] = {}
    taken: dict[str, list[TextEdit]] = {}
    for attempt in attempts:
        edits = attempt.patch.edits
        if any(other in chosen for other in attempt.apart_from):
            continue
        if not any(_collides(edit, taken.get(edit.path, [])) for edit in edits):
            chosen[attempt] = None
            for edit in edits:
                insort(taken.setdefault(edit.path, []), edit, key=_SPAN)
    return list(chosen)


def _collides(edit: TextEdit, taken: list[TextEdit]) -> bool:
    """Those taken are in order and do not overlap, so the ones that touch an edit are side by side."""
    first = bisect_left(taken, edit.start, key=attrgetter("end"))
    last = bisect_right(taken, edit.end, key=attrgetter("start"))
    return first < last and not taken[first] == edit == taken[last - 1]
