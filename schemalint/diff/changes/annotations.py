"""Changes to the text and defaults that steer a model."""

from collections.abc import Iterator
from itertools import zip_longest

from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.renames import letters
from schemalint.diff.changes.values import Value
from schemalint.diff.changes.wording import subject
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.schema import Node, Schema
from schemalint.schema.values import value_key
from schemalint.wording import shown

_KINDS = {
    "description": Kind.DESCRIPTION_CHANGED,
    "default": Kind.DEFAULT_CHANGED,
    "title": Kind.ANNOTATION_CHANGED,
    "examples": Kind.ANNOTATION_CHANGED,
    "deprecated": Kind.ANNOTATION_CHANGED,
    "propertyOrdering": Kind.FIELDS_REORDERED,
}


def annotation_changes(pair: Pair) -> Iterator[Change]:
    """Which wrapper holds an annotation does not matter, so inlining a definition is silent."""
    # The text of an alternative that came or went is part of that change.
    same_alternatives = len(pair.old.variants) == len(pair.new.variants)
    for keyword, kind in _KINDS.items():
        old, new = _annotations(pair.old, keyword), _annotations(pair.new, keyword)
        gone = [node for text, node in old.items() if text not in new and _steers(keyword, node, pair.comparison.old)]
        come = [node for text, node in new.items() if text not in old and _steers(keyword, node, pair.comparison.new)]
        if not (same_alternatives or (gone and come)):
            gone = [node for node in gone if node in pair.old.nodes]
            come = [node for node in come if node in pair.new.nodes]
        yield from (_change(pair, kind, keyword, before, after) for before, after in zip_longest(gone, come))


def _annotations(value: Value, keyword: str) -> dict[str, Node]:
    holders = (node for node in value.reached if keyword in node.keywords)
    return {value_key(node.keywords[keyword]): node for node in holders}


def _steers(keyword: str, node: Node, schema: Schema) -> bool:
    """Generators write a class's or a field's name as its title, and that is only spelling."""
    if keyword != "title":
        return True
    if node.keyword != "properties" or "properties" in node.keywords or "enum" in node.keywords:
        return False
    names = (node.key or "", schema.attributes.get(node.pointer, ""))
    return letters(str(node.keywords["title"])) not in map(letters, names)


def _change(pair: Pair, kind: Kind, keyword: str, old: Node | None, new: Node | None) -> Change:
    was, now = (node.keywords[keyword] if node else None for node in (old, new))
    what = f"the {keyword} of {subject(pair.path)}" if kind is not Kind.FIELDS_REORDERED else f"`{keyword}`"
    if keyword != "default":
        message = f"{what} " + ("changed" if old and new else "was added" if new else "was removed")
    elif old and new:
        message = f"{what} went from {shown(was)} to {shown(now)}"
    else:
        message = (
            f"{subject(pair.path)} {'now defaults' if new else 'no longer defaults'} to {shown(now if new else was)}"
        )
    pointer = new.pointer if new else pair.new.pointer if old in pair.old.nodes else pair.home
    return pair.change(kind, message, ["model"], pointer=pointer, old=was, new=now)
