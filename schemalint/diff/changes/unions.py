"""Pair the alternatives of two unions, and name those that came or went."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator

from schemalint.diff.changes.arrays import elements
from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.values import Value, Variant
from schemalint.diff.changes.wording import subject, type_label
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change
from schemalint.schema.keywords import DEFINITIONS
from schemalint.schema.pointer import Json
from schemalint.wording import listing, shown

_MAX_PAIRS = 400


def _tags(variant: Variant) -> dict[str, Json]:
    """The fields with a single value, which tell one alternative from another."""
    listed = {name: nodes[0].members for name, nodes in variant.fields.items()}
    return {name: members[0] for name, members in listed.items() if members and len(members) == 1}


def _tag_text(variant: Variant) -> str:
    return listing([f"`{name}` {shown(value)}" for name, value in sorted(_tags(variant).items())])


def _name(variant: Variant) -> str | None:
    return next((node.key for node in variant.nodes if node.keyword in DEFINITIONS), None)


def _contents(variant: Variant) -> tuple[frozenset[str], str]:
    return frozenset(variant.fields), type_label(Value(elements(variant)[1] or variant.extras))


def _typed_contents(variant: Variant) -> Hashable:
    return _contents(variant), frozenset((name, type_label(Value(nodes))) for name, nodes in variant.fields.items())


_KEYS: tuple[Callable[[Variant], Hashable], ...] = (_typed_contents, _tag_text, _name, _contents)


def match_variants(old: list[Variant], new: list[Variant]) -> dict[Variant, Variant]:
    """By tag, name and fields, so that neither their order nor a renamed class matters."""
    if len(old) == len(new) == 1:
        return {old[0]: new[0]}
    matches: dict[Variant, Variant] = {}
    unmatched = dict.fromkeys(new)
    for key_of in _KEYS:
        waiting: dict[Hashable, deque[Variant]] = defaultdict(deque)
        for variant in unmatched:
            waiting[key_of(variant)].append(variant)
        for variant in old:
            # With other tags, the same fields are another alternative.
            if variant in matches or (key_of is _contents and _tags(variant)):
                continue
            if (key := key_of(variant)) and waiting[key]:
                matches[variant] = waiting[key].popleft()
                del unmatched[matches[variant]]
    left = [variant for variant in old if variant not in matches and not _tags(variant)]
    for variant in left if len(left) * len(unmatched) <= _MAX_PAIRS else ():
        if nearest := next((other for other in unmatched if _overlap(variant, other)), None):
            matches[variant] = nearest
            del unmatched[nearest]
    return matches


def _overlap(old: Variant, new: Variant) -> bool:
    return 2 * len(old.fields.keys() & new.fields.keys()) >= max(len(old.fields), len(new.fields))


def unmatched_changes(
    pair: Pair, old: list[Variant], new: list[Variant], matches: dict[Variant, Variant]
) -> Iterator[Change]:
    name, matched = subject(pair.path), set(matches.values())
    for variant in (variant for variant in old if variant not in matches):
        message, carriers = f"{name} can no longer be {_describe(variant)}", tuple(_tag_fields(variant, new))
        yield pair.change(Kind.VARIANT_REMOVED, message, ["stored"], old=_identity(variant), carriers=carriers)
    for variant in (variant for variant in new if variant not in matched):
        message = f"{name} can now be {_describe(variant)}"
        carriers = tuple((theirs, own) for own, theirs in _tag_fields(variant, old))
        yield pair.change(Kind.VARIANT_ADDED, message, ["readers"], new=_identity(variant), carriers=carriers)


def _tag_fields(variant: Variant, others: list[Variant]) -> Iterator[tuple[str, str]]:
    """The pointer of its tag, with that of the same field in each of the others: code tells them apart by it."""
    if (tag := next(iter(_tags(variant)), None)) is not None:
        for other in others[:_MAX_PAIRS]:
            if tag in other.fields:
                yield variant.fields[tag][0].pointer, other.fields[tag][0].pointer


def _identity(variant: Variant) -> Json:
    return next(iter(_tags(variant).values()), _describe(variant))


def _describe(variant: Variant) -> str:
    if name := _name(variant):
        return f"`{name}`"
    if variant.fields:
        return f"an object with {_tag_text(variant) or listing([f'`{field}`' for field in variant.fields])}"
    return f"{'a map' if 'object' in variant.types else 'a list'} of {_contents(variant)[1]}"
