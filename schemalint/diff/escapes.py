"""Changes that take away the model's way to say that there is no answer."""

from collections.abc import Iterator

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.diff.pair import Pair
from schemalint.diff.values import Conjunction, Variant
from schemalint.diff.wording import listing, shown, subject
from schemalint.meaning import escape_values
from schemalint.schema.pointer import Json


def _escapes(pair: Pair, nodes: Conjunction) -> list[Json]:
    return [value for node in nodes for value in escape_values(node, pair.comparison.words)]


def _is_forced(pair: Pair, variant: Variant, name: str) -> bool:
    """A list can always be empty."""
    nodes = variant.fields[name]
    return name in variant.required and not _escapes(pair, nodes) and not any("array" in node.types for node in nodes)


def escape_lost_with_fields(pair: Pair, old: Variant, new: Variant, renames: dict[str, str]) -> Iterator[Change]:
    """A field can lose its own escape, or give way to fields that have none."""
    lost: list[str] = []
    for name, nodes in old.fields.items():
        successor = renames.get(name, name)
        if successor not in new.fields:
            lost.extend([name] if _escapes(pair, nodes) else [])
        elif _could_have_changed(old, new, name, successor) and _is_forced(pair, new, successor):
            ways = [shown(value) for value in _escapes(pair, nodes)] + ([] if name in old.required else ["left out"])
            if ways:
                yield _lost(pair, new, successor, f"it could be {listing(ways)}")
    successors = set(renames.values())
    added = [name for name in new.fields if name not in old.fields and name not in successors]
    if lost and added and all(_is_forced(pair, new, name) for name in added):
        yield _lost(
            pair,
            new,
            added[0],
            f"`{lost[0]}`, which it replaces, could be {shown(_escapes(pair, old.fields[lost[0]])[0])}",
        )


def _could_have_changed(old: Variant, new: Variant, name: str, successor: str) -> bool:
    before, after = old.fields[name][0], new.fields[successor][0]
    return (name in old.required) != (successor in new.required) or [
        node.value for node in (before, *before.branches)
    ] != [node.value for node in (after, *after.branches)]


def _lost(pair: Pair, new: Variant, name: str, before: str) -> Change:
    path = pair.field_path(name)
    message = f"{subject(path)} has no way left to say that there is no answer: {before}"
    return pair.change(
        Kind.ESCAPE_LOST, message, ["model"], pointer=new.fields[name][0].pointer, field=path, carriers=()
    )
