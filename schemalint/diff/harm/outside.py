"""The consumers of a schema that are not in the repository."""

from collections.abc import Iterator

from schemalint.consumers.documents import readers_of
from schemalint.diff.harm.search import Search
from schemalint.diff.harm.subject import Subject
from schemalint.diff.kinds import GONE_FIELD, NEW_FIELD, Kind
from schemalint.diff.model import Harm
from schemalint.schema import Schema
from schemalint.tree.paths import is_test_path


def outside(subject: Subject, search: Search, *, reaches_readers: bool) -> Iterator[Harm]:
    change, schema = subject.change, subject.new or subject.old
    if names := mcp_names(subject.old):
        # A client writes a tool's input, so only what refuses or ignores its old calls can hurt it.
        audience = "readers" if subject.old.short_name.endswith(".output") else "stored"
        if audience in change.audiences or change.kind in GONE_FIELD:
            yield Harm("outside", f"`{min(names)}` is an MCP tool, whose clients are outside the repository")
    elif schema.language in ("json", "yaml"):
        project = subject.project if subject.new else subject.earlier or subject.project
        if not readers_of(project.store, schema.path, project.config.discovery.readers):
            yield Harm("outside", "no code here reads this schema's file, so its consumers are elsewhere")
    if reaches_readers and change.kind not in NEW_FIELD:
        yield from _served(subject, search)


def mcp_names(schema: Schema) -> set[str]:
    """The names under which a schema is served as a tool. In a file of tools, a schema is named for its tool."""
    sends = (one for one in schema.sends if "mcp" in (one.route.via, one.route.method) or "an MCP tool" in one.reason)
    return {send.tool or schema.short_name for send in sends}


def _served(subject: Subject, search: Search) -> Iterator[Harm]:
    depth = subject.change.field.count(".") + 1
    needs_holder = subject.change.kind in (*GONE_FIELD, Kind.UNDECIDED)
    served = [
        one.location
        for one in subject.exits
        # A value that is served by itself goes under a name that the code chooses, and shows no unread shape.
        if one.kind == "served" and (not needs_holder or sum(key != "[]" for key in one.portion.keys) < depth)
    ]
    served += [place for one in subject.loads for place in one.served(subject.names)]
    if served and not _has_client(subject, search, {place.path for place in served}):
        what = "may be" if subject.change.kind is Kind.UNDECIDED else "is"
        yield Harm(
            "outside", f"the changed output {what} served here, and nothing in the repository reads it", served[0]
        )


def _has_client(subject: Subject, search: Search, serving: set[str]) -> bool:
    """Whether some code reads the output that no trace from the call reaches, and so gets it from the server."""
    traced = {read.location.path for call in subject.calls for _, read in subject.project.consumers(call).reads}
    near = {*serving, *traced, *(call.location.path for call in subject.calls)}
    places = (place for sought in subject.fields for place, _ in search.readers(sought, is_gone=False))
    return any(place.path not in near and not is_test_path(place.path) for place in places)
