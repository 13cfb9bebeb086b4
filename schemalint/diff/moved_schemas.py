"""Follow a schema that moved file or was renamed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

from schemalint.diff.compare import fingerprint
from schemalint.project.listing import outermost
from schemalint.schema import Schema

_MAX_PAIRS = 10_000


def _fields(schema: Schema) -> frozenset[str]:
    return frozenset(field.path for field in schema.outline.fields)


def _shape(schema: Schema) -> Hashable:
    """What is left of a schema without its names and text."""
    fields = frozenset((field.path, field.node.types, field.required) for field in schema.outline.fields)
    return fields or repr(schema.outline.root.members or fingerprint(schema))


_KEYS: tuple[Callable[[Schema], Hashable], ...] = (
    lambda schema: (schema.short_name, _shape(schema)),
    lambda schema: (schema.path, _shape(schema)),
    _shape,
)


def follow(gone: Sequence[Schema], come: Sequence[Schema]) -> dict[Schema, Schema]:
    """Each schema that is gone, to the one that it became, where there is one."""
    successors: dict[Schema, Schema] = {}
    unclaimed = dict.fromkeys(come if gone else ())
    for key_of in _KEYS:
        waiting: dict[Hashable, list[Schema]] = defaultdict(list)
        for schema in reversed(unclaimed):
            waiting[key_of(schema)].append(schema)
        for schema in gone:
            if schema not in successors and unclaimed and (candidates := waiting[key_of(schema)]):
                successors[schema] = candidates.pop()
                del unclaimed[successors[schema]]
    left = [schema for schema in gone if schema not in successors]
    return successors | (_similar(left, list(unclaimed)) if len(left) * len(unclaimed) <= _MAX_PAIRS else {})


def mere_parts(schemas: Collection[Schema]) -> set[Schema]:
    """The classes that reach a model only inside others of these, and so are judged through them."""
    return {schema for schema in schemas if schema.name}.difference(outermost(list(schemas)))


def _similar(gone: list[Schema], come: list[Schema]) -> dict[Schema, Schema]:
    fields = {schema: _fields(schema) for schema in (*gone, *come)}

    def likeness(old: Schema, new: Schema) -> float:
        overlap = len(fields[old] & fields[new]) / (len(fields[old] | fields[new]) or 1)
        same_name = old.short_name == new.short_name and bool(old.name or overlap)
        return overlap + (0.7 if same_name else 0.25 if old.path == new.path else 0)

    scores = {(old, new): score for old in gone for new in come if (score := likeness(old, new)) >= 0.7}
    successors: dict[Schema, Schema] = {}
    for old, new in sorted(scores, key=lambda pair: -scores[pair]):
        if old not in successors and new not in successors.values():
            successors[old] = new
    return successors
