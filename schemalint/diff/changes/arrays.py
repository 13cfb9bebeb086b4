"""Changes to a list or a tuple."""

from collections.abc import Iterator

from schemalint.diff.changes.constraints import CONDITIONS, constraint_changes, judge_keywords
from schemalint.diff.changes.pair import Pair, Step
from schemalint.diff.changes.values import Conjunction, Variant
from schemalint.diff.model import Change

_KEYWORDS = ("minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains", *CONDITIONS)


def elements(variant: Variant) -> tuple[dict[str, Conjunction], Conjunction]:
    """What applies at each leading index, and to the rest."""
    if older_tuple := variant.keyed("items"):
        return older_tuple, variant.under("additionalItems")
    return variant.keyed("prefixItems"), variant.under("items") or variant.under("unevaluatedItems")


def compare_arrays(pair: Pair, old: Variant, new: Variant) -> Iterator[Change | Step]:
    (old_leading, old_rest), (new_leading, new_rest) = elements(old), elements(new)
    longest = min((bound for bound in old.get("maxItems") + new.get("maxItems") if type(bound) is int), default=None)
    indexes = list({**old_leading, **new_leading})[:longest]
    for index in indexes:
        yield pair.into_part(
            old_leading.get(index, old_rest), new_leading.get(index, new_rest), f"{pair.path}[{index}]"
        )
    if (old_rest or new_rest) and (longest is None or len(indexes) < longest):
        yield pair.into_part(old_rest, new_rest, f"{pair.path}[]")
    yield from constraint_changes(pair, judge_keywords(pair, [old], [new], "array", _KEYWORDS), [old], [new], _KEYWORDS)
