"""Put the evidence for each break together, and say why one does no harm."""

import re
from collections.abc import Iterator
from dataclasses import replace

from schemalint.config.diff import DiffSettings
from schemalint.consumers.model import Converter
from schemalint.contracts.store import Contracts
from schemalint.diff.harm.conversion import takes_old_values
from schemalint.diff.harm.outside import outside
from schemalint.diff.harm.prompts import stale_prompts
from schemalint.diff.harm.readers import Readers, unsuppressed
from schemalint.diff.harm.search import Search
from schemalint.diff.harm.subject import GONE_FIELD, GONE_MEMBER, NEW_FIELD, RETYPED, Subject
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, Harm, LeftBehind, SchemaDiff
from schemalint.languages.paths import is_test_path
from schemalint.project import Project
from schemalint.schema import Location, Schema
from schemalint.tree.base import PYTHON_SUFFIXES

_WIDER = (Kind.TYPE_WIDENED, Kind.TYPE_CHANGED, Kind.BECAME_NULLABLE, Kind.BECAME_OPTIONAL)


class Judge:
    """`project` holds the new code. Every gate gets the traced readers, and `harm` all the rest."""

    def __init__(self, project: Project, earlier: Project | None, settings: DiffSettings) -> None:
        self._project = project
        self._earlier = earlier
        self._settings = settings
        self._search = Search(project)
        self._readers: dict[tuple[Schema, Schema], Readers] = {}

    def judged(self, diff: SchemaDiff) -> SchemaDiff:
        changes = (self._judged(change, diff) if change.is_break and diff.old else change for change in diff.changes)
        return replace(diff, changes=tuple(changes))

    def _judged(self, change: Change, diff: SchemaDiff) -> Change:
        assert diff.old is not None
        old, new = change.versions or (diff.old, diff.new)
        if diff.new_version:
            # The code of a recorded version is not at hand.
            return replace(change, harms=(_recorded(diff),)) if self._settings.fail_on == "harm" else change
        subject = Subject(change, old, new, self._project, self._earlier)
        kept_type = self._kept_type(subject)
        reaches_readers = "readers" in change.audiences and not kept_type
        if new and not kept_type:
            change = self._readers.setdefault((old, new), Readers(self._project, old, new)).annotate(change)
        if reaches_readers and change.kind not in NEW_FIELD:
            change = replace(change, feeds=tuple(subject.fed))
        found = [one for one in change.left_behind if not _reads_what_is_kept(one.location, subject)]
        if self._settings.fail_on == "harm":
            found += self._untraced(subject)
            change = self._weighed(replace(change, searched=self._searched(subject)), subject, diff, kept_type)
        lines = {(one.location.path, one.location.line): one for one in reversed(found)}
        # A validator that reads the old key does so on purpose.
        stale = sorted(one for one in lines.values() if not any(c.holds(one.location) for c in subject.converters))
        change = replace(change, left_behind=tuple(unsuppressed(stale, self._project)))
        return replace(change, harmless="") if change.left_behind else change

    def _kept_type(self, subject: Subject) -> str:
        """What readers still get, if a transform or a default keeps the change from them."""
        if subject.change.kind not in _WIDER or not subject.new or subject.change.field.endswith(("]", "*")):
            return ""
        now = self._project.received(subject.new, subject.new_pointer)
        was = self._earlier.received(subject.old, subject.old_pointer) if now and self._earlier else None
        return " or ".join(sorted(now)) if now and was and now <= was else ""

    def _weighed(self, change: Change, subject: Subject, diff: SchemaDiff, kept_type: str) -> Change:
        harms = [_recorded(diff)] if diff.contract and self._is_recorded(diff.contract) else []
        reaches_readers = "readers" in change.audiences and not kept_type
        harms += outside(subject, self._search, reaches_readers=reaches_readers)
        reasons = [f"readers still get {kept_type}, after the schema's own transforms"] if kept_type else []
        if change.kind is Kind.UNDECIDED:
            reasons.append("its effect is not known")
        elif not kept_type:
            reasons.append("nothing that was found is left behind")
        if "stored" in change.audiences and "stored" in self._settings.audiences:
            loaded, reason = self._loaded(subject)
            harms += loaded
            reasons.append(reason)
        reasons.append("no consumer outside the repository was found")
        return replace(change, harms=tuple(harms), harmless="" if harms else "; ".join(reasons))

    def _is_recorded(self, contract: str) -> bool:
        """A folder that holds only cases records nothing."""
        return contract in Contracts(self._project.tree, self._project.config).recorded

    def _loaded(self, subject: Subject) -> tuple[list[Harm], str]:
        """The lines that would refuse old outputs, and what to say if there are none."""
        if converter := self._converter(subject):
            return [], f"the code at {self._place(converter.location)} takes the old values"
        loads = sorted(set(subject.loads.loads(subject.names))) if subject.loads else []
        verb = "may" if subject.change.kind is Kind.UNDECIDED else "would"
        stored = [
            LeftBehind(one.location, f"loads old outputs into `{one.into}`, which {verb} now refuse them")
            for one in loads
            if one.source == "storage"
        ]
        harms = [Harm("loaded", one.message, one.location) for one in unsuppressed(stored, self._project)]
        if stored:
            return harms, "each line that loads old outputs has a comment that accepts it"
        if doubted := [one.location for one in loads if one.source == "unknown"]:
            return [], f"what {self._place(doubted[0])} parses was not traced to storage"
        return [], "no line was found that loads old outputs"

    def _converter(self, subject: Subject) -> Converter | None:
        name = subject.names[0] if subject.names else ""
        return next((one for one in subject.converters if takes_old_values(one, subject.change, name)), None)

    def _place(self, location: Location) -> str:
        return self._project.tree.place(location.path, location.line)

    def _searched(self, subject: Subject) -> str:
        change = subject.change
        if change.kind is Kind.SCHEMA_REMOVED:
            return self._search.account(subject.old.short_name)
        return self._search.account(change.old) if change.kind in GONE_FIELD + GONE_MEMBER else ""

    def _untraced(self, subject: Subject) -> Iterator[LeftBehind]:
        """What no trace from a call reaches: prompts, templates, tests, other languages, and code that builds one."""
        change, sought = subject.change, subject.sought
        if subject.new is None:
            if subject.old.language in ("python", "zod") and subject.old.short_name.isidentifier():
                module = re.sub(r"/(__init__|index)$", "", subject.old.path.rpartition(".")[0]).rpartition("/")[2]
                yield from self._search.uses(subject.old.short_name, subject.old.path, [module])
            return
        if change.kind in (*GONE_FIELD, *GONE_MEMBER, Kind.TOOL_RENAMED) and isinstance(change.old, str):
            yield from stale_prompts(self._project, [*subject.calls, *subject.fed], change.old, subject.new)
        if "stored" in change.audiences and not self._converter(subject):
            yield from _constructions(subject)
        if sought is None:
            return
        if change.kind in GONE_FIELD:
            yield from self._old_reads(subject)
        elif change.kind in GONE_MEMBER:
            yield from self._search.comparisons(sought, change.old)
            yield from self._old_constants(subject)
        elif change.kind in RETYPED and change.field.endswith("]") and change.new == "object":
            joined = (
                rf"\b{re.escape(sought.name)}\b\W{{0,4}}join\b|\bjoin\([\w.\[\]\"']*\b{re.escape(sought.name)}\W*\)"
            )
            for place, line in self._search.readers(sought, is_gone=False):
                if re.search(joined, line):
                    yield LeftBehind(place, f"still joins the items of `{sought.name}`, which are now objects")

    def _old_reads(self, subject: Subject) -> Iterator[LeftBehind]:
        assert subject.sought and subject.new
        usage = self._readers[subject.old, subject.new].usage
        is_followed = subject.old_pointer in usage.unread
        for place, _ in self._search.readers(subject.sought):
            if not _reads_what_is_kept(place, subject) and (not is_followed or is_test_path(place.path)):
                yield LeftBehind(place, f"still reads `{subject.sought.name}`")

    def _old_constants(self, subject: Subject) -> Iterator[LeftBehind]:
        """`Topic.BILLING`, where that member of an enum class is gone."""
        assert subject.new
        path, owner = subject.change.location.path, subject.new.owner(subject.change.pointer)
        before = self._earlier.tree.text_or_nothing(path) if self._earlier else ""
        for name in re.findall(rf"""(?m)^\s+(\w+)\s*=\s*["']{re.escape(str(subject.change.old))}["']""", before):
            if not re.search(rf"(?m)^\s+{name}\s*=", self._project.tree.text_or_nothing(path)):
                yield from self._search.uses(f"{owner}.{name}", path)


def _recorded(diff: SchemaDiff) -> Harm:
    return Harm("outside", f"`{diff.contract}` has a recorded contract, on which others may rely")


def _reads_what_is_kept(place: Location, subject: Subject) -> bool:
    """Those who get the JSON, in Python too, read it by key."""
    if not (place.path.endswith(PYTHON_SUFFIXES) and subject.is_kept_in_code):
        return False
    line = subject.project.tree.read_text(place.path).split("\n")[place.line - 1]
    return not re.search(rf"""["']{re.escape(str(subject.change.old))}["']""", line)


def _constructions(subject: Subject) -> Iterator[LeftBehind]:
    """Code that builds an instance field by field, and would now be refused."""
    change, names = subject.change, subject.names
    is_needed = change.kind in (Kind.REQUIRED_FIELD_ADDED, Kind.BECAME_REQUIRED)
    if not (subject.loads and names and (is_needed or change.kind in GONE_FIELD)):
        return
    for place, given in subject.loads.constructions():
        if is_needed and given.isdisjoint({*names, str(change.new)}):
            yield LeftBehind(place, f"builds one without `{names[0]}`")
        elif not is_needed and names[-1] in given and (len(names) > 1 or change.kind is Kind.FIELD_REMOVED):
            yield LeftBehind(place, f"still passes `{names[-1]}`")
