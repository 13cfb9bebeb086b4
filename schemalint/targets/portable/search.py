"""Judge, rewrite and judge again, until no target objects or no rewrite helps."""

from collections.abc import Mapping

from msgspec import Struct

from schemalint.schema import Node, Outline, Route
from schemalint.schema.keywords import DEFINITIONS
from schemalint.schema.pointer import Json
from schemalint.targets.checks.survey import survey
from schemalint.targets.facts import Profile
from schemalint.targets.judge import Ruling, judge, judge_request, judge_sizes
from schemalint.targets.outcomes import KINDS, predicate
from schemalint.targets.portable.basic import Stuck
from schemalint.targets.portable.rewrites import rewrite
from schemalint.targets.remarks import Remark, RemarkKind, merged
from schemalint.targets.sdk.draft import SdkDraft, TooLarge, declared_pointer, plain
from schemalint.targets.sdk.edits import inline

# Each round peels one layer, such as a level of references.
_MOST_ROUNDS = 60
_MOST_NODES = 100_000


class Portable(Struct, frozen=True):
    """`document` is None when no rewrite satisfies every target; the remarks then hold the obstacles."""

    document: Json
    remarks: list[Remark]


def make_portable(declared: Outline, profiles: Mapping[str, Profile]) -> Portable:
    """`profiles` are by the names that the user gave. A disputed refusal is mended too, where that can be done."""
    draft = SdkDraft(declared, next(iter(profiles.values())), Route(strict=True))
    remarks: list[Remark] = []
    seen: dict[str, int] = {}
    history: list[list[tuple[str, Ruling]]] = []
    try:
        _inline_inner_references(draft)
        while (state := repr(draft.root)) not in seen and len(seen) < _MOST_ROUNDS:
            seen[state] = len(history)
            history.append(_rulings(draft, profiles))
            remarks += _mend(draft, [pair for pair in history[-1] if _is_worth_mending(pair[1])])
    except TooLarge:
        return Portable(None, [Remark("obstacle", "", "$ref", "writing out its references makes it too large")])
    # Where rounds go in a circle, each target undoes what another needs, and all of them are to blame.
    left = [pair for rulings in history[seen.get(state, -1) :] for pair in rulings]
    found = [_remark(target, ruling) for target, ruling in left]
    if _dangling(Outline(draft.root)) and not _dangling(declared):
        found.append(Remark("obstacle", "", "$ref", "a recursive reference points at a part that had to be rewritten"))
    if obstacles := [remark for remark in found if remark.kind == "obstacle"]:
        return Portable(None, merged(obstacles))
    return Portable(plain(draft.root), merged([*remarks, *found]))


def _dangling(outline: Outline) -> bool:
    return any(node.referent is None for node in survey(outline).uses.get("$ref", ()))


def _inline_inner_references(draft: SdkDraft) -> None:
    """A reference into the middle of the schema would change its meaning as rewrites move things about."""
    if survey(draft.declared).recursive:
        return
    for subschema in draft.root.walk():
        while (definition := draft.referent(subschema)) and definition.keyword not in DEFINITIONS:
            inline(draft, subschema, definition, 0)


def _rulings(draft: SdkDraft, profiles: Mapping[str, Profile]) -> list[tuple[str, Ruling]]:
    outline = Outline(draft.root)
    if len(outline.nodes) > _MOST_NODES:
        raise TooLarge
    return [
        (target, ruling)
        for target, profile in profiles.items()
        for ruling in (
            *judge(outline, profile),
            *judge_sizes(outline, profile),
            *judge_request([(outline, "output")], profile),
        )
    ]


def _is_worth_mending(ruling: Ruling) -> bool:
    """An ignored constraint stays, for the targets that enforce it; but `const` has a spelling that all do."""
    kind = KINDS.get(ruling.fact.verdict)
    return kind == "rejects" or (kind == "ignores" and ruling.keyword == "const" and not ruling.fact.is_conditional)


def _mend(draft: SdkDraft, refusals: list[tuple[str, Ruling]]) -> list[Remark]:
    """One rewrite for each node, since an edit outdates what else was ruled on it. The innermost go first."""
    by_fault: dict[tuple[Node, str], list[tuple[str, Ruling]]] = {}
    for target, ruling in refusals:
        by_fault.setdefault((ruling.node, ruling.keyword), []).append((target, ruling))
    remarks = []
    edited: set[Node] = set()
    for (node, keyword), objections in sorted(by_fault.items(), key=lambda item: _urgency(*item[0])):
        if node in edited:
            continue
        pointer = declared_pointer(node, keyword)
        try:
            cost = rewrite(draft, objections[0][1])
        except Stuck:
            continue
        if cost:
            targets = tuple(target for target, _ in objections)
            remarks.append(Remark("lost" if cost.is_loss else "changed", pointer, keyword, cost.text, targets))
        edited.add(node)
    return remarks


def _urgency(node: Node, keyword: str) -> tuple[int, int]:
    """On one node, composition is undone before the object that results is closed."""
    is_composition = keyword in ("$ref", "allOf", "oneOf", "anyOf")
    return -node.pointer.count("/"), 0 if is_composition else 1


def _remark(target: str, ruling: Ruling) -> Remark:
    fact, pointer = ruling.fact, declared_pointer(ruling.node, ruling.keyword)
    if fact.verdict == "unknown":
        return Remark("unchecked", pointer, ruling.keyword, f"no fact on record for {ruling.what}", (target,))
    kind: RemarkKind = "unenforced"
    if KINDS[fact.verdict] == "rejects":
        kind = "unchecked" if fact.disputed or fact.severity == "note" else "obstacle"
    return Remark(kind, pointer, ruling.keyword, f"{target} {predicate(ruling)}", (target,))
