"""Compare two versions of one schema: the solver's verdict, and named changes that agree with it."""

import json
from collections.abc import Iterator

from msgspec.structs import astuple

from schemalint.cache import digest
from schemalint.config import Config
from schemalint.config.diff import Audience
from schemalint.contracts.format_1 import is_format_1, on_equal_terms
from schemalint.contracts.snapshot import FINGERPRINTED
from schemalint.diff.changes.proof import Prover, Verdict
from schemalint.diff.kinds import DECLARING, Kind
from schemalint.diff.model import Change, SchemaDiff
from schemalint.diff.releases.rereading import Rereader
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.schema.model import Semantics

_UNREAD = (Kind.UNDECIDED, Kind.DESCRIPTION_CHANGED)
_HARMS = {
    "readers": "the new version allows outputs that the old one refuses",
    "stored": "the new version refuses outputs that the old one allows",
}


class Comparer:
    def __init__(
        self, config: Config | None = None, semantics: Semantics | None = None, project: Project | None = None
    ) -> None:
        """`project` holds the recorded versions, if any are to be compared."""
        self._rereader = project and Rereader(project)
        self._config = config or Config()
        self._prover = Prover(semantics or self._config.diff.semantics)

    def compare(self, old: Schema | None, new: Schema | None) -> SchemaDiff:
        if old is None:
            return SchemaDiff(old, new)
        if new is None:
            return SchemaDiff(old, new, changes=(_removal(old),))
        found = self._of_shapes(old, new)
        return replace(found, changes=(*_tool_renames(old, new), *found.changes))

    def _of_shapes(self, old: Schema, new: Schema) -> SchemaDiff:
        if is_identical(old, new):
            return SchemaDiff(old, new, True, True)
        if self._rereader and is_format_1(old) and not is_format_1(new):
            then = self._rereader.source_of(old.path, new.id if new.former_id else None)
            # The record of a helper that is given its properties holds none of them.
            is_blank = then and then.former_id and "" in old.unknown_shapes and not old.outline.fields
            # The record stands wherever it says something else than the source of its time does.
            if then and (is_blank or all(one.kind in _UNREAD for one in self._judged(old, then).changes)):
                return self._judged(replace(old, document=then.document, unknowns=then.unknowns), new, old)
        return self._judged(old, new)

    def _judged(self, old: Schema, new: Schema, shown: Schema | None = None) -> SchemaDiff:
        from schemalint.diff.changes.pair import Comparison
        from schemalint.diff.changes.walk import Walk
        from schemalint.meaning import words_for

        before, after = on_equal_terms(old, new)
        walk = Walk(Comparison(before, after, self._prover, words_for(self._config)))
        changes = walk.changes()
        verdict = self._prover.judge(before.document, after.document)
        if walk.is_blind:
            verdict = _doubted(verdict, changes)
        changes = [kept for change in changes if (kept := _reconciled(change, verdict))]
        changes += _unnamed(new, verdict, changes)
        return SchemaDiff(shown or old, new, verdict.old_in_new, verdict.new_in_old, verdict.witnesses, tuple(changes))


def is_identical(old: Schema, new: Schema) -> bool:
    return old is new or fingerprint(old) == fingerprint(new)


def fingerprint(schema: Schema) -> str:
    """Made from text, since Python's equality overlooks the order of keys and holds 1 equal to true."""
    gaps = [(gap.pointer, astuple(gap.behind) if gap.behind else [gap.source or gap.reason]) for gap in schema.unknowns]
    mark = FINGERPRINTED if any(gap.behind for gap in schema.unknowns) else ""
    return mark + digest(json.dumps([schema.document, gaps]))


def _removal(old: Schema) -> Change:
    message = f"`{old.short_name}` was removed"
    return Change(Kind.SCHEMA_REMOVED, "", message, ("readers", "stored"), "old", "", old.locate(""))


def _tool_renames(old: Schema, new: Schema) -> Iterator[Change]:
    before, after = old.tool_names, new.tool_names
    for was, now in zip(sorted(before - after), sorted(after - before), strict=False):
        message = f"the tool `{was}` is now named `{now}`"
        yield Change(Kind.TOOL_RENAMED, "", message, ("readers", "stored"), "new", "", new.locate(""), was, now)


def _named(changes: list[Change], *, decided: bool) -> set[Audience]:
    """The audiences that some change accounts for."""
    counted = (change for change in changes if not decided or change.kind is not Kind.UNDECIDED)
    return {audience for change in counted for audience in change.audiences}


def _doubted(verdict: Verdict, changes: list[Change]) -> Verdict:
    """With an unknown part edited, a "yes" proves nothing, and a "no" stands only on the parts that are known."""
    broken = _named(changes, decided=True).intersection(verdict.audiences(False))
    sides = {"old" if audience == "stored" else "new" for audience in broken}
    return Verdict(
        False if "stored" in broken else None,
        False if "readers" in broken else None,
        tuple(witness for witness in verdict.witnesses if witness.side in sides),
        "code that cannot be read without running it was edited",
    )


def _reconciled(change: Change, verdict: Verdict) -> Change | None:
    """Drop the audiences that are proved safe. A change that is left with none was a respelling."""
    safe = set(verdict.audiences(True))
    # Code that reads a field is broken by its removal even though every output stays valid.
    if change.kind in (Kind.FIELD_REMOVED, Kind.FIELD_RENAMED):
        safe.discard("readers")
    audiences = tuple(audience for audience in change.audiences if audience not in safe)
    if not audiences and change.kind not in DECLARING:
        return None
    witnesses = (one for one in change.witnesses if ("stored" if one.side == "old" else "readers") in audiences)
    return replace(change, audiences=audiences or ("model",), witnesses=tuple(witnesses))


def _unnamed(new: Schema, verdict: Verdict, changes: list[Change]) -> Iterator[Change]:
    """What the verdict shows and no named change accounts for."""
    root, decided, named = new.locate(""), _named(changes, decided=True), _named(changes, decided=False)
    if broken := tuple(audience for audience in verdict.audiences(False) if audience not in decided):
        yield Change(Kind.SHAPE_CHANGED, "", ", and ".join(map(_HARMS.__getitem__, broken)), broken, "new", "", root)
    if undecided := tuple(audience for audience in verdict.audiences(None) if audience not in named):
        message = f"cannot tell whether {' or '.join(map(_HARMS.__getitem__, undecided))}: {verdict.reason}"
        yield Change(Kind.UNDECIDED, "", message, undecided, "new", "", root)
