"""Changes that take away the model's way to say that there is no answer."""

from collections.abc import Iterator

from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.values import Conjunction, Value, Variant
from schemalint.diff.changes.wording import type_label
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.meaning import escape_values
from schemalint.schema.pointer import Json
from schemalint.wording import listing, shown


def escapes_lost(pair: Pair, old: Variant, new: Variant, renames: dict[str, str]) -> Iterator[Change]:
    """A field can lose its own escape, or give way to fields that have none."""
    for name, nodes in old.fields.items():
        if (successor := renames.get(name, name)) in new.fields:
            escapes = _escapes(pair, nodes)
            ways = [shown(escape) for escape in escapes] + ([] if name in old.required else ["left out"])
            if ways and _is_forced(pair, new, successor, escapes) and not _was_opened(nodes, new.fields[successor]):
                yield _lost(pair, new, successor, f"it could be {listing(ways)}")
    removed = (name for name in old.fields if name not in new.fields and name not in renames)
    if gone := next(((name, escapes) for name in removed if (escapes := _escapes(pair, old.fields[name]))), None):
        name, escapes = gone
        replacements = _replacements(old, new, renames)
        if replacements and all(_is_forced(pair, new, other, escapes) for other in replacements):
            yield _lost(pair, new, replacements[0], f"`{name}`, which is gone, could be {shown(escapes[0])}")


def _escapes(pair: Pair, nodes: Conjunction) -> list[Json]:
    return [value for node in nodes for value in escape_values(node, pair.comparison.words)]


def _replacements(old: Variant, new: Variant, renames: dict[str, str]) -> list[str]:
    """The new fields, less those that are an old one under another name and nothing more."""
    same = {
        now for was, now in renames.items() if type_label(Value(old.fields[was])) == type_label(Value(new.fields[now]))
    }
    return [name for name in new.fields if name not in old.fields and name not in same]


def _is_forced(pair: Pair, variant: Variant, name: str, former: list[Json]) -> bool:
    """A list can always be empty. A value that only a description sets aside, such as -1, does not make up for null."""
    nodes = variant.fields[name]
    if name not in variant.required or not Value(nodes).types.isdisjoint({"array", "null"}):
        return False
    return not _escapes(pair, nodes) or (None in former and all(node.members is None for node in nodes))


def _was_opened(old: Conjunction, new: Conjunction) -> bool:
    """An enum that became free text can still say `other`."""
    before = Value(old)
    return "null" not in before.types and bool(before.members(["string"])) and Value(new).members(["string"]) is None


def _lost(pair: Pair, new: Variant, name: str, before: str) -> Change:
    path, pointer = pair.field_path(name), new.fields[name][0].pointer
    lacking = "only its description to tell it how" if _escapes(pair, new.fields[name]) else "no way left"
    message = f"for `{path}`, the model has {lacking} to say that there is no answer: {before}"
    return pair.change(Kind.ESCAPE_LOST, message, ["model"], pointer=pointer, field=path, carriers=())
