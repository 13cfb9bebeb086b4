"""Put the evidence for each break together, and say why one does no harm."""

from schemalint.config.diff import Audience, DiffSettings
from schemalint.consumers.model import Load
from schemalint.contracts.store import Contracts
from schemalint.diff.harm.conversion import replaces_null
from schemalint.diff.harm.outside import outside
from schemalint.diff.harm.readers import Readers, unsuppressed
from schemalint.diff.harm.search import Search
from schemalint.diff.harm.subject import Subject
from schemalint.diff.harm.texts import Texts
from schemalint.diff.harm.untraced import Untraced, reads_what_is_kept
from schemalint.diff.kinds import NEEDED_FIELD, NEW_FIELD, Kind
from schemalint.diff.model import Change, Harm, LeftBehind, SchemaDiff
from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Location, Schema

_WIDER = (Kind.TYPE_WIDENED, Kind.TYPE_CHANGED, Kind.BECAME_NULLABLE, Kind.BECAME_OPTIONAL)


class Judge:
    """`project` holds the new code. Every gate gets the traced readers, and `harm` all the rest."""

    def __init__(self, project: Project, earlier: Project | None, settings: DiffSettings) -> None:
        self._project = project
        self._earlier = earlier
        self._settings = settings
        self._search = Search(Texts(project))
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
        if subject.may_be_unread:
            change = replace(change, kind=Kind.UNDECIDED, message=f"{change.message}, unless an unread part has it")
            subject = replace(subject, change=change)
        kept_type = self._kept_type(subject)
        reaches_readers = "readers" in change.audiences and not kept_type
        readers = None
        if new and not kept_type:
            readers = self._readers.setdefault((old, new), Readers(self._project, old, new))
            change = readers.annotate(change)
        if reaches_readers and change.kind not in NEW_FIELD:
            change = replace(change, feeds=tuple(subject.fed))
        found = [one for one in change.left_behind if not reads_what_is_kept(one.location, subject)]
        if self._settings.fail_on == "harm":
            untraced = Untraced(subject, self._search, readers)
            found += untraced.left_behind()
            change = self._weighed(replace(change, searched=untraced.searched), subject, diff, kept_type)
        elif not self._is_recorded(diff.contract):
            change = _sparing(change, "readers", f"readers still get {kept_type}") if kept_type else change
            change = self._after_converter(change, subject)
        lines = {(one.location.path, one.location.line): one for one in reversed(found)}
        # A validator that reads the old key does so on purpose.
        stale = sorted(one for one in lines.values() if not subject.converts_at(one.location))
        change = replace(change, left_behind=tuple(unsuppressed(stale, self._project)))
        return replace(change, harmless="") if change.left_behind else change

    def _kept_type(self, subject: Subject) -> str:
        """What readers still get, if a transform or a default keeps the change from them."""
        if subject.change.kind not in _WIDER or not subject.new or subject.change.field.endswith(("]", "*")):
            return ""
        if subject.change.kind is Kind.BECAME_NULLABLE and subject.new.language == "python":
            return "a value" if any(map(replaces_null, subject.converters)) else ""
        if subject.change.old == "integer":
            return ""  # A script has one type for all numbers.
        now = self._project.received(subject.new, subject.new_pointer)
        was = self._earlier.received(subject.old, subject.old_pointer) if now and self._earlier else None
        return " or ".join(sorted(now)) if now and was and now <= was else ""

    def _after_converter(self, change: Change, subject: Subject) -> Change:
        """Code that was only read for signs proves nothing, so the break stands beside it."""
        converter = subject.converter if "stored" in change.audiences and change.kind is not Kind.UNDECIDED else None
        if converter is None:
            return change
        code = f"the code at {self._place(converter.location)}"
        if converter.takes_all or converter.is_alias:
            return _sparing(change, "stored", f"{code} takes the old values")
        return replace(change, message=f"{change.message}; {code} may take the old values")

    def _weighed(self, change: Change, subject: Subject, diff: SchemaDiff, kept_type: str) -> Change:
        harms = [_recorded(diff)] if self._is_recorded(diff.contract) else []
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

    def _is_recorded(self, contract: str | None) -> bool:
        """A folder that holds only cases records nothing."""
        return bool(contract) and contract in Contracts(self._project.tree, self._project.config).recorded

    def _loaded(self, subject: Subject) -> tuple[list[Harm], str]:
        """The lines that would refuse old outputs, and what to say if there are none."""
        if converter := subject.converter:
            return [], f"the code at {self._place(converter.location)} takes the old values"
        found = {
            (load, fault)
            for one in subject.loads
            for load in one.loads(subject.names)
            if (fault := _fault(load, subject))
        }
        stored = sorted({LeftBehind(load.location, fault) for load, fault in found if load.source == "storage"})
        harms = [Harm("loaded", one.message, one.location) for one in unsuppressed(stored, self._project)]
        if stored:
            return harms, "each line that loads old outputs has a comment that accepts it"
        if doubted := sorted(load.location for load, _ in found if load.source == "unknown"):
            return [], f"what {self._place(doubted[0])} parses was not traced to storage"
        return [], "no line was found that loads old outputs"

    def _place(self, location: Location) -> str:
        return self._project.tree.place(location.path, location.line)


def _fault(load: Load, subject: Subject) -> str:
    """What goes wrong where an old output is loaded; nothing if all is well."""
    kind = subject.change.kind
    if load.supplies_field and kind in (*NEEDED_FIELD, Kind.FIELD_RENAMED):
        return ""
    if not load.unchecked_reads:
        verb = "may" if kind is Kind.UNDECIDED else "would"
        return f"loads old outputs into `{load.into}`, which {verb} now refuse them"
    may_be_missing = kind in (*NEEDED_FIELD, Kind.BECAME_NON_NULLABLE)
    is_misread = kind in (Kind.FIELD_RENAMED, Kind.TYPE_CHANGED)
    if is_misread or (may_be_missing and any(read.fails_on_null for read in load.unchecked_reads)):
        return f"takes old outputs for `{load.into}` with no check, and code then relies on `{subject.names[0]}`"
    return ""


def _sparing(change: Change, audience: Audience, reason: str) -> Change:
    others = tuple(one for one in change.audiences if one != audience)
    witnesses = tuple(one for one in change.witnesses if (one.side == "old") == (audience == "readers"))
    message = f"{change.message}, but {reason}"
    return replace(change, audiences=others or ("model",), witnesses=witnesses, message=message)


def _recorded(diff: SchemaDiff) -> Harm:
    return Harm("outside", f"`{diff.contract}` has a recorded contract, on which others may rely")
