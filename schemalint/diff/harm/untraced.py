"""What is left behind where no trace from a call reaches: prompts, templates, tests and other languages."""

import re
from collections.abc import Iterator

from msgspec import Struct

from schemalint.consumers.model import Construction, Handler
from schemalint.diff.harm.outside import mcp_names
from schemalint.diff.harm.prompts import mentions_in_prompts, stale_descriptions, stale_prompts, untraced_prompts
from schemalint.diff.harm.readers import Readers
from schemalint.diff.harm.search import Search, Sought
from schemalint.diff.harm.subject import Subject
from schemalint.diff.harm.tools import is_declared, reads_argument, stale_tests
from schemalint.diff.kinds import GONE_FIELD, GONE_MEMBER, NEEDED_FIELD, RETYPED, Kind
from schemalint.diff.model import LeftBehind
from schemalint.schema import Location
from schemalint.tree.base import PYTHON_SUFFIXES
from schemalint.tree.paths import is_test_path
from schemalint.wording import shown

_GONE_NAME = (*GONE_FIELD, *GONE_MEMBER, Kind.TOOL_RENAMED)


class Untraced(Struct):
    subject: Subject
    search: Search
    # None where the schema is gone, or readers get what they always did.
    readers: Readers | None

    @property
    def searched(self) -> str:
        change = self.subject.change
        if change.kind is Kind.SCHEMA_REMOVED:
            return self.search.texts.account(self.subject.old.short_name)
        return self.search.texts.account(change.old) if change.kind in _GONE_NAME else ""

    def left_behind(self) -> Iterator[LeftBehind]:
        subject, change, sought = self.subject, self.subject.change, self.subject.sought
        if subject.new is None:
            yield from self._uses_of_schema()
            yield from (one for tool in sorted(subject.tools) for one in self._uses_of_tool(tool))
            return
        if change.kind is Kind.TOOL_RENAMED:
            yield from self._uses_of_tool(str(change.old), str(change.new))
        is_gone = change.kind in _GONE_NAME
        if is_gone and isinstance(change.old, str) and not self._may_be_built(change.old):
            yield from stale_prompts(subject.project, [*subject.calls, *subject.fed], change.old, subject.new)
            yield from stale_descriptions(change.old, subject.new)
        if "stored" in change.audiences and not subject.converter:
            yield from self._constructions()
        if subject.names and change.kind in (*GONE_FIELD, Kind.REQUIRED_FIELD_ADDED):
            takers = (handler for one in subject.loads for handler in one.handlers())
            yield from (LeftBehind(one.location, fault) for one in takers if (fault := self._fault_of(one)))
        if sought is None or self.readers is None:
            return
        if change.kind in GONE_FIELD:
            yield from self._old_reads(sought, self.readers)
            yield from untraced_prompts(self.search, sought)
        elif change.kind in GONE_MEMBER:
            yield from self.search.comparisons(sought, change.old)
            yield from self._old_constants()
        elif change.kind in RETYPED:
            yield from self._misuses(sought, self.readers)
        elif change.kind is Kind.BECAME_NULLABLE and not change.field.endswith(("]", "*")):
            yield from self.search.unguarded(sought)

    def _may_be_built(self, name: str) -> bool:
        """Whether a function has the name, and may give it to a part of the schema that is built at run time."""
        subject = self.subject
        is_unread = (subject.new and subject.new.partial) or any(
            one.unread for call in subject.calls for one in call.payloads
        )
        return bool(is_unread) and self.search.has_function(name)

    def _uses_of_schema(self) -> Iterator[LeftBehind]:
        old, project = self.subject.old, self.subject.project
        if old.language not in ("python", "zod"):
            return
        module = re.sub(r"/(__init__|index)$", "", old.path.rpartition(".")[0]).rpartition("/")[2]
        if old.short_name.isidentifier():
            yield from self.search.uses(old.short_name, old.path, [module])
        if not project.tree.is_file(old.path):
            yield from self.search.imports(old.path)

    def _uses_of_tool(self, tool: str, successor: str = "") -> Iterator[LeftBehind]:
        texts = self.search.texts
        places = [place for place, _ in mentions_in_prompts(texts, tool)]
        if not is_declared(texts, tool, self.subject.old.path, {(place.path, place.line) for place in places}):
            yield from (LeftBehind(place, f"prompt still names `{tool}`") for place in places)
            yield from stale_tests(texts, tool, successor)

    def _old_reads(self, sought: Sought, readers: Readers) -> Iterator[LeftBehind]:
        # What a client gives an MCP tool enters through its handler alone.
        is_followed = self.subject.old_pointer in readers.usage.unread or bool(mcp_names(self.subject.old))
        for place, line in self.search.readers(sought):
            is_argument = reads_argument(self.search.texts, place, line, sought.tools, sought.senders)
            is_unreached = not is_followed or is_argument or is_test_path(place.path)
            if is_unreached and not reads_what_is_kept(place, self.subject):
                yield LeftBehind(place, f"still reads `{sought.name}`")

    def _misuses(self, sought: Sought, readers: Readers) -> Iterator[LeftBehind]:
        change = self.subject.change
        places = list(self.search.readers(sought, is_gone=False, is_foreign=True))
        yield from readers.misuses(
            change, [place for place, _ in places], self.subject.old_pointer, self.subject.new_pointer
        )
        if change.field.endswith("]") and change.new == "object":
            yield from self.search.items_as_text(sought)

    def _old_constants(self) -> Iterator[LeftBehind]:
        """`Topic.BILLING`, where that member of an enum class is gone."""
        subject, change = self.subject, self.subject.change
        assert subject.new
        path, owner = change.location.path, subject.new.owner(change.pointer)
        before = subject.earlier.tree.text_or_nothing(path) if subject.earlier else ""
        for name in re.findall(rf"""(?m)^\s+(\w+)\s*=\s*["']{re.escape(str(change.old))}["']""", before):
            if not re.search(rf"(?m)^\s+{name}\s*=", subject.project.tree.text_or_nothing(path)):
                yield from self.search.uses(f"{owner}.{name}", path)

    def _constructions(self) -> Iterator[LeftBehind]:
        """Code that builds an instance field by field, and would now be refused."""
        subject = self.subject
        if subject.names and subject.change.kind in NEEDED_FIELD + GONE_FIELD + GONE_MEMBER:
            built = (construction for one in subject.loads for construction in one.constructions(subject.names))
            yield from (LeftBehind(one.location, fault) for one in built if (fault := self._fault_in(one)))

    def _fault_of(self, handler: Handler) -> str:
        kind, now, was = self.subject.change.kind, self.subject.names[0], self.subject.names[-1]
        if kind is Kind.FIELD_REMOVED:
            is_stale = was in handler.needed and not self.subject.is_kept_in_code
            return f"function still needs the argument `{was}`" if is_stale else ""
        if now in handler.names or (handler.takes_any and was not in handler.names):
            return ""
        return f"function does not take the argument `{now}`"

    def _fault_in(self, built: Construction) -> str:
        change, names = self.subject.change, self.subject.names
        if change.kind in NEEDED_FIELD:
            return (
                f"builds one without `{names[0]}`" if built.fields.keys().isdisjoint({*names, str(change.new)}) else ""
            )
        if change.kind in GONE_MEMBER:
            is_stale = change.old is not None and built.fields.get(names[0]) == change.old
            return f"still gives `{names[0]}` the value {shown(change.old)}" if is_stale else ""
        is_stale = names[-1] in built.fields and (len(names) > 1 or change.kind is Kind.FIELD_REMOVED)
        return f"still passes `{names[-1]}`" if is_stale else ""


def reads_what_is_kept(place: Location, subject: Subject) -> bool:
    """Under an alias, those who get the JSON read the old key in vain. A field that is only hidden keeps its key."""
    if not (place.path.endswith(PYTHON_SUFFIXES) and subject.is_kept_in_code):
        return False
    line = subject.project.tree.read_text(place.path).split("\n")[place.line - 1]
    is_by_key = re.search(rf"""["']{re.escape(str(subject.change.old))}["']""", line)
    return subject.change.kind is Kind.FIELD_REMOVED or not is_by_key
