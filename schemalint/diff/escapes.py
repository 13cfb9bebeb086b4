"""Changes that take away the model's way to say that there is no answer."""

from collections.abc import Iterator

from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.diff.pair import Pair
from schemalint.diff.values import Conjunction, Value, Variant
from schemalint.diff.wording import listing, shown
from schemalint.meaning import escape_values
from schemalint.schema.pointer import Json


def escapes_lost(pair: Pair, old: Variant, new: Variant, renames: dict[str, str]) -> Iterator[Change]:
    """A field can lose its own escape, or give way to fields that have none."""
    replaced: list[str] = []
    for name, nodes in old.fields.items():
        successor, escapes = renames.get(name, name), _escapes(pair, nodes)
        if successor not in new.fields:
            replaced += [f"`{name}`, which it replaces, could be {shown(escape)}" for escape in escapes]
            continue
        ways = [shown(escape) for escape in escapes] + ([] if name in old.required else ["left out"])
        if ways and _is_forced(pair, new, successor) and not _was_opened(nodes, new.fields[successor], escapes):
            yield _lost(pair, new, successor, f"it could be {listing(ways)}")
    successors = set(renames.values())
    added = [name for name in new.fields if name not in old.fields and name not in successors]
    if replaced and added and all(_is_forced(pair, new, name) for name in added):
        yield _lost(pair, new, added[0], replaced[0])


def _escapes(pair: Pair, nodes: Conjunction) -> list[Json]:
    return [value for node in nodes for value in escape_values(node, pair.comparison.words)]


def _is_forced(pair: Pair, variant: Variant, name: str) -> bool:
    """A list can always be empty."""
    nodes = variant.fields[name]
    return name in variant.required and not _escapes(pair, nodes) and Value(nodes).types.isdisjoint({"array", "null"})


def _was_opened(old: Conjunction, new: Conjunction, escapes: list[Json]) -> bool:
    """An enum that became free text can still say `other`."""
    was_listed = any(isinstance(escape, str) for escape in escapes) and Value(old).members(["string"]) is not None
    return was_listed and Value(new).members(["string"]) is None


def _lost(pair: Pair, new: Variant, name: str, before: str) -> Change:
    path, pointer = pair.field_path(name), new.fields[name][0].pointer
    message = f"`{path}` has no way left to say that there is no answer: {before}"
    return pair.change(Kind.ESCAPE_LOST, message, ["model"], pointer=pointer, field=path, carriers=())
