"""Follow a schema that moved file or was renamed."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress

from schemalint.contracts.store import Contract, Contracts
from schemalint.diff.compare import fingerprint
from schemalint.errors import SchemalintError
from schemalint.project.listing import outermost
from schemalint.records import replace
from schemalint.schema import Schema

_MAX_PAIRS = 10_000
_NUMBER = re.compile(r"#\d+$")


def _fields(schema: Schema) -> frozenset[str]:
    return frozenset(field.path for field in schema.outline.fields)


def overlap(one: Schema, other: Schema) -> float:
    """The share of their fields that both have."""
    return _share(_fields(one), _fields(other))


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def _shape(schema: Schema) -> Hashable:
    """What is left of a schema without its names and text."""
    fields = frozenset((field.path, field.node.types, field.required) for field in schema.outline.fields)
    return fields or repr(schema.outline.root.members or fingerprint(schema))


_KEYS: tuple[Callable[[Schema], Hashable], ...] = (
    lambda schema: (schema.short_name, _shape(schema)),
    lambda schema: (schema.path, _shape(schema)),
    _shape,
    # A tool's clients know it by its name, however it was rewritten.
    lambda schema: frozenset(schema.tool_names) or schema,
)


def follow(gone: Sequence[Schema], come: Sequence[Schema]) -> dict[Schema, Schema]:
    """Each schema that is gone, to the one that it became, where there is one."""
    successors = _by_keys(gone, come, _KEYS)
    claimed = set(successors.values())
    left, unclaimed = [one for one in gone if one not in successors], [one for one in come if one not in claimed]
    return successors | (_similar(left, unclaimed) if len(left) * len(unclaimed) <= _MAX_PAIRS else {})


def _by_keys(
    gone: Sequence[Schema], come: Sequence[Schema], keys: Sequence[Callable[[Schema], Hashable]]
) -> dict[Schema, Schema]:
    successors: dict[Schema, Schema] = {}
    unclaimed = dict.fromkeys(come if gone else ())
    for key_of in keys:
        waiting: dict[Hashable, list[Schema]] = defaultdict(list)
        for schema in reversed(unclaimed):
            waiting[key_of(schema)].append(schema)
        for schema in gone:
            if schema not in successors and unclaimed and (candidates := waiting[key_of(schema)]):
                successors[schema] = candidates.pop()
                del unclaimed[successors[schema]]
    return successors


def renumbered(old: Collection[Schema], new: Collection[Schema]) -> dict[Schema, Schema]:
    """Schemas that are written in place are numbered (`f`, `f#2`), so one that comes or goes renames the rest."""
    groups: dict[str, tuple[list[Schema], list[Schema]]] = defaultdict(lambda: ([], []))
    for side, schemas in enumerate((old, new)):
        for schema in schemas:
            groups[_NUMBER.sub("", schema.id)][side].append(schema)
    successors: dict[Schema, Schema] = {}
    for before, after in groups.values():
        # `Name#1` is a class that a later one of the same name shadows, and that later one is what the name means.
        if len(before) + len(after) <= 2 or any(one.id.endswith("#1") for one in (*before, *after)):
            continue
        keys: tuple[Callable[[Schema], Hashable], ...] = (lambda one: (one.id, fingerprint(one)), fingerprint)
        same = _by_keys(before, after, keys)
        before, after = [one for one in before if one not in same], [one for one in after if one not in same.values()]
        successors |= same | (
            dict(zip(before, after, strict=True)) if len(before) == len(after) else follow(before, after)
        )
    return successors


def renamed_tools(contracts: Contracts, schemas: Sequence[Schema]) -> dict[Schema, Contract]:
    """A tool's id is its name, so under a new one it is matched with a contract of its file that has lost its tool."""
    ids, paths = {one.id for one in schemas}, {one.path for one in schemas}
    gone: dict[Schema, Contract] = {}
    for contract in contracts.recorded.values():
        path, _, name = (contract.source or "").partition("::")
        with suppress(SchemalintError):
            last = contract.snapshot(contract.versions[-1]).schema
            if last and last.tool_names and path in paths and contract.source not in ids:
                gone[replace(last, path=path, name=name)] = contract
    come = [one for one in schemas if one.tool_names and not contracts.of(one)]
    return {now: gone[was] for was, now in follow(list(gone), come).items()}


def mere_parts(schemas: Collection[Schema]) -> set[Schema]:
    """The classes that reach a model only inside others of these, and so are judged through them."""
    return {schema for schema in schemas if schema.name}.difference(outermost(list(schemas)))


def _similar(gone: list[Schema], come: list[Schema]) -> dict[Schema, Schema]:
    fields = {schema: _fields(schema) for schema in (*gone, *come)}

    def likeness(old: Schema, new: Schema) -> float:
        shared = _share(fields[old], fields[new])
        same_name = old.short_name == new.short_name and bool(old.name or shared)
        return shared + (0.7 if same_name else 0.25 if old.path == new.path else 0)

    scores = {(old, new): score for old in gone for new in come if (score := likeness(old, new)) >= 0.7}
    successors: dict[Schema, Schema] = {}
    for old, new in sorted(scores, key=lambda pair: -scores[pair]):
        if old not in successors and new not in successors.values():
            successors[old] = new
    return successors
