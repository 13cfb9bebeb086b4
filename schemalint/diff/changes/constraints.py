"""Changes to bounds, patterns, conditions and other keywords whose effect only the solver can tell."""

from collections.abc import Collection, Iterator, Sequence

from schemalint.diff.changes.fragments import Fragment
from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.proof import Verdict
from schemalint.diff.changes.values import Variant
from schemalint.diff.changes.wording import subject
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, Side
from schemalint.schema.keywords import APPLICATORS
from schemalint.schema.model import Semantics
from schemalint.schema.pointer import Json
from schemalint.wording import listing, shown

CONDITIONS = ("not", "if", "then", "else")
_KINDS = (Kind.CONSTRAINT_LOOSENED, Kind.CONSTRAINT_TIGHTENED, Kind.CONSTRAINT_CHANGED)


def judge_keywords(
    pair: Pair,
    old: Sequence[Variant],
    new: Sequence[Variant],
    type_name: str,
    keywords: Collection[str],
    semantics: Semantics | None = None,
) -> Verdict:
    """Compare some alternatives on values of one type, by these keywords alone."""

    def lift(fragment: Fragment, side: Side) -> dict[str, Json]:
        options = [
            fragment.all_of(variant.nodes, keywords, type=type_name if type_name in variant.types else "integer")
            for variant in (old if side == "old" else new)
        ]
        return options[0] if len(options) == 1 else {"anyOf": options}

    return pair.judge(lift, semantics)


def constraint_changes(
    pair: Pair, verdict: Verdict, old: Sequence[Variant], new: Sequence[Variant], keywords: Sequence[str]
) -> Iterator[Change]:
    if verdict.is_equivalent:
        return
    edits = [
        _edit(keyword, before, after)
        for keyword in keywords
        if (before := _settings(old, keyword)) != (after := _settings(new, keyword))
    ]
    yield from pair.proven(verdict, _KINDS, f"{subject(pair.path)}: {listing(edits) or 'a condition changed'}")


def _settings(variants: Sequence[Variant], keyword: str) -> list[Json]:
    return [setting for variant in variants for setting in variant.get(keyword)]


def _edit(keyword: str, before: list[Json], after: list[Json]) -> str:
    if keyword in APPLICATORS:
        return f"`{keyword}` " + ("changed" if before and after else "was added" if after else "was removed")
    was, now = (listing([shown(setting) for setting in settings]) for settings in (before, after))
    if before and after:
        return f"`{keyword}` went from {was} to {now}"
    return f"`{keyword}` {now} was added" if after else f"`{keyword}` {was} was removed"
