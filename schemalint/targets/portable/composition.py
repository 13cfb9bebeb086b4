"""Rewrites of unions, intersections and references."""

from schemalint.schema import Node
from schemalint.targets.checks.branches import are_exclusive
from schemalint.targets.checks.constraints import CONSTRAINTS
from schemalint.targets.checks.survey import survey
from schemalint.targets.checks.traits import TRAITS
from schemalint.targets.judge import Ruling
from schemalint.targets.portable.basic import Cost, Stuck, remove
from schemalint.targets.portable.merging import clone, merge
from schemalint.targets.portable.objects import wrap_root
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft


def loosen_one_of(draft: SdkDraft, node: Node, ruling: Ruling) -> Cost | None:
    if "anyOf" in node.keywords:
        return remove(draft, node, ruling)
    is_harmless = are_exclusive(node, "oneOf")
    edits.one_of_to_any_of(node.value)
    return None if is_harmless else Cost("`oneOf` becomes `anyOf`, so a value may fit several branches", is_loss=True)


def isolate_any_of(draft: SdkDraft, node: Node, ruling: Ruling) -> Cost | None:
    subschema = node.value
    if node.parent is None:
        return wrap_root(draft, node, ruling)
    siblings = [keyword for keyword in subschema if keyword in CONSTRAINTS and keyword != "anyOf"]
    if not siblings or not node.under("anyOf"):
        raise Stuck
    shared = subschema.split_off(siblings)
    return _clashes(
        [keyword for branch in subschema.children("anyOf") for keyword in merge(draft, branch, clone(shared))]
    )


def merge_all_of(draft: SdkDraft, node: Node, _ruling: Ruling) -> Cost | None:
    branches = list(node.value.children("allOf"))
    del node.value["allOf"]
    return _clashes([keyword for branch in branches for keyword in merge(draft, node.value, branch)])


def _clashes(keywords: list[str]) -> Cost | None:
    names = ", ".join(f"`{keyword}`" for keyword in dict.fromkeys(keywords))
    return Cost(f"merging the branches keeps only the first {names}", is_loss=True) if keywords else None


def mend_reference(draft: SdkDraft, node: Node, ruling: Ruling) -> None:
    definition = draft.referent(node.value)
    if definition is None:
        raise Stuck
    if not survey(draft.declared).recursive:
        edits.inline(draft, node.value, definition, node.pointer.count("/") // 2)
    elif not ruling.fact.when.get("is") and len(node.keywords) > 1 and not TRAITS["beside-constraint"](node, "$ref"):
        edits.wrap_reference(node.value)
    else:
        raise Stuck


def inline_definitions(draft: SdkDraft, node: Node, ruling: Ruling) -> None:
    if survey(draft.declared).recursive:
        raise Stuck
    del node.value[ruling.keyword]
    edits.inline_references(draft)
