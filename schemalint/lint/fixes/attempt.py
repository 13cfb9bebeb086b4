"""One finding's repair on its way to being made: its spellings, its risks, and its edits."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from schemalint.languages.editing.patch import Patch, TextEdit
from schemalint.lint.context import Context
from schemalint.lint.finding import Finding
from schemalint.schema.pointer import split
from schemalint.schema.repair import AddMember, MakeNullable, MoveField, Repair


@dataclass(eq=False)
class Attempt:
    finding: Finding
    # The ways of making the repair that have not failed yet; the first is the one being tried.
    repairs: list[Repair]
    action: str
    patch: Patch = field(default_factory=lambda: Patch(()))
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
        return "; ".join(filter(None, (_contract_change(self.repairs[0]), self.patch.hazard)))


def _action(repair: Repair, finding: Finding, context: Context) -> str:
    if isinstance(repair, AddMember):
        return f'add "{repair.value}" to `{finding.field}`'
    if isinstance(repair, MakeNullable):
        return f"make `{finding.field}` nullable"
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
    nodes = context.outline.nodes.values()
    if any(node.keyword == "anyOf" and node.keywords.get("type") == "null" for node in nodes):
        spelt.reverse()
    if context.deliveries:
        is_openapi = any(delivery.profile.name == "gemini-openapi" for delivery in context.deliveries)
    else:
        is_openapi = any("nullable" in node.keywords or str(node.keywords.get("type")).isupper() for node in nodes)
    return [replace(repair, spelling="nullable"), *spelt] if is_openapi else list(spelt)


def compatible(attempts: Iterable[Attempt]) -> list[Attempt]:
    """As many attempts as can be tried at once. Two may make the very same edit, such as adding an import."""
    chosen: dict[Attempt, None] = {}
    taken: dict[str, set[TextEdit]] = {}
    for attempt in attempts:
        edits = attempt.patch.edits
        if any(other in chosen for other in attempt.apart_from):
            continue
        if not any(_collide(edit, other) for edit in edits for other in taken.get(edit.path, ())):
            chosen[attempt] = None
            for edit in edits:
                taken.setdefault(edit.path, set()).add(edit)
    return list(chosen)


def _collide(edit: TextEdit, other: TextEdit) -> bool:
    return edit.start <= other.end and other.start <= edit.end and edit != other
