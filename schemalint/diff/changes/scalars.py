"""Changes to a value's type, to null, and to the strings and numbers that it may be."""

from collections.abc import Iterator

from schemalint.config.diff import Audience
from schemalint.diff.changes.constraints import CONDITIONS, constraint_changes, judge_keywords
from schemalint.diff.changes.fragments import Fragment
from schemalint.diff.changes.members import member_changes
from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.proof import Verdict
from schemalint.diff.changes.values import Value
from schemalint.diff.changes.wording import subject, type_label
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, Side, Witness
from schemalint.records import replace
from schemalint.schema.pointer import Json
from schemalint.wording import listing, shown

_KEYWORDS = {
    "boolean": ("enum", "const", *CONDITIONS),
    "number": (
        "enum",
        "const",
        "minimum",
        "exclusiveMinimum",
        "maximum",
        "exclusiveMaximum",
        "multipleOf",
        *CONDITIONS,
    ),
    "string": ("enum", "const", "minLength", "maxLength", "pattern", "format", *CONDITIONS),
}
_TYPE_KINDS = (Kind.TYPE_WIDENED, Kind.TYPE_NARROWED, Kind.TYPE_CHANGED)


def scalar_changes(pair: Pair) -> Iterator[Change]:
    old, new = pair.old, pair.new
    old_members, new_members = old.members(old.families), new.members(new.families)
    if old_members and new_members:
        yield from member_changes(pair, old_members, new_members)
    elif _sorts(old) != _sorts(new):
        yield from _type_changes(pair)
    else:
        for type_name in sorted(old.families & new.families & _KEYWORDS.keys()):
            yield from _changes_within(pair, type_name)
    yield from _null_changes(pair)


def _sorts(value: Value) -> tuple[bool, set[tuple[str, bool]]]:
    """Whether it may have a fraction, and each type other than null with whether its values are listed."""
    return "number" in value.types, {(name, value.members([name]) is not None) for name in value.families}


def _changes_within(pair: Pair, type_name: str) -> Iterator[Change]:
    old_members, new_members = pair.old.members([type_name]), pair.new.members([type_name])
    if old_members and new_members:
        yield from member_changes(pair, old_members, new_members)
        return
    old, new, keywords = pair.old.of(type_name), pair.new.of(type_name), _KEYWORDS[type_name]
    verdict = judge_keywords(pair, old, new, type_name, keywords)
    yield from constraint_changes(pair, verdict, old, new, keywords)
    was, now = ([name for variant in variants for name in variant.get("format")] for variants in (old, new))
    if was != now and verdict.is_equivalent:
        before, after = (listing([shown(name) for name in names]) or "none" for names in (was, now))
        message = f"{subject(pair.path)}: `format` went from {before} to {after}"
        yield pair.change(Kind.ANNOTATION_CHANGED, message, ["model"], old=was, new=now)


def _type_changes(pair: Pair) -> Iterator[Change]:
    def lift(fragment: Fragment, side: Side) -> dict[str, Json]:
        value = pair.old if side == "old" else pair.new
        options = [
            fragment.all_of(variant.nodes, _KEYWORDS[name], type=name if name in variant.types else "integer")
            for name in sorted(value.families & _KEYWORDS.keys())
            for variant in value.of(name)
        ]
        return {"anyOf": options} if options else {"not": {}}

    verdict = _with_containers(pair, pair.judge(lift))
    was, now = type_label(pair.old), type_label(pair.new)
    for change in pair.proven(verdict, _TYPE_KINDS, f"{subject(pair.path)} was {was} and is now {now}"):
        yield replace(change, old=was, new=now)


def _with_containers(pair: Pair, verdict: Verdict) -> Verdict:
    """Lists and objects are compared part by part; here it only matters whether they came or went."""
    old, new = (value.families - _KEYWORDS.keys() for value in (pair.old, pair.new))
    return replace(
        verdict,
        old_in_new=False if old - new else verdict.old_in_new,
        new_in_old=False if new - old else verdict.new_in_old,
    )


def _null_changes(pair: Pair) -> Iterator[Change]:
    was, now = "null" in pair.old.types, "null" in pair.new.types
    # A change to or from "any value" has said it already.
    if was == now or pair.old.is_anything != pair.new.is_anything:
        return
    kind, wording = (Kind.BECAME_NULLABLE, "can now") if now else (Kind.BECAME_NON_NULLABLE, "can no longer")
    audience: Audience = "readers" if now else "stored"
    witness = Witness("new" if now else "old", None)
    message = f"{subject(pair.path)} {wording} be null"
    yield pair.change(kind, message, [audience], pointer=pair.new.pointer, witnesses=(witness,))
