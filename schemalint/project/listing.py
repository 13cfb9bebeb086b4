"""The job behind `list`, and the first step of `check`: gather the schemas that a command line names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import ClassVar, NamedTuple

from msgspec import Struct

from schemalint.calls.model import ModelCall, UnresolvedCall
from schemalint.discovery.model import Discovery, Scope
from schemalint.errors import Failure, SchemalintError
from schemalint.project.project import Project
from schemalint.prompts.model import Prompt
from schemalint.records import replace
from schemalint.result import Result
from schemalint.schema import Schema
from schemalint.schema.pointer import lineage

# With fewer prompts than these, a process costs more than it saves.
_LEAST_CALLS = 20


class Imports(Struct, frozen=True):
    """Schemas to load by running the user's code. Only a command line or a caller can ask for this."""

    specs: tuple[str, ...] = ()
    interpreter: str | None = None
    seconds: float = 30.0


class Request(Struct, frozen=True, dict=True):
    """`paths` are files, folders or schema ids, relative to the project's root."""

    paths: Sequence[str] = ("",)
    scope: Scope | None = None
    imports: Imports | None = None
    # For a hook, it is no failure that a commit involves no schema.
    may_be_empty: bool = False

    @property
    def is_whole_project(self) -> bool:
        return "" in self._named

    @cached_property
    def _named(self) -> frozenset[str]:
        return frozenset(self.paths)

    def covers(self, path: str) -> bool:
        return not self._named.isdisjoint(lineage(path))


class CallDetails(NamedTuple):
    prompt: Prompt | None
    # The ids of the calls into whose prompts its output is written.
    feeds: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class ListResult(Result):
    command: ClassVar[str] = "list"

    schemas: tuple[Schema, ...] = ()
    calls: tuple[ModelCall, ...] = ()
    unresolved: tuple[UnresolvedCall, ...] = ()
    # By call id. Only `list_calls` fills it, since these cost more to find.
    details: Mapping[str, CallDetails] = field(default_factory=dict)


def list_schemas(project: Project, request: Request) -> ListResult:
    found = project.discover([path for path in request.paths if "::" not in path], request.scope)
    if request.may_be_empty:
        # A commit may change only the call, and with it the provider that a schema goes to.
        sent = {schema_id for call in found.calls for schema_id in call.schemas}
        homes = {schema_id.partition("::")[0]: Scope.OUTPUTS for schema_id in sent}
        elsewhere = project.read({path: scope for path, scope in homes.items() if not project.is_excluded(path)})
        found.schemas += [schema for schema in elsewhere.schemas if schema.id in sent]
    for schema_id in (path for path in request.paths if "::" in path):
        try:
            found.schemas.append(project.find(schema_id))
        except SchemalintError as error:
            found.errors.append(error.failure)
    if request.imports:
        _add_imported(found, request.imports, project)
    if not (found.schemas or found.errors or request.may_be_empty):
        found.errors.append(_nothing_found(found, request, project))
    # An imported schema comes last, and so replaces its static reading.
    schemas = sorted({schema.id: schema for schema in found.schemas}.items())
    return ListResult(
        tree=project.tree,
        schemas=tuple(schema for _, schema in schemas),
        calls=tuple(found.calls),
        unresolved=tuple(found.unresolved),
        errors=tuple(found.errors),
    )


def list_calls(project: Project, request: Request) -> ListResult:
    listed = list_schemas(project, request)

    def prompts_of(calls: Sequence[ModelCall]) -> list[tuple[str, Prompt | None]]:
        return [(call.id, project.prompt(call)) for call in calls]

    prompts = dict(chain(*project.store.in_shares(prompts_of, listed.calls, _LEAST_CALLS))) if listed.calls else {}
    details = {call.id: CallDetails(prompts[call.id], project.consumers(call).feeds) for call in listed.calls}
    project.save()
    return replace(listed, details=details)


def outermost(schemas: Sequence[Schema]) -> list[Schema]:
    """Leave out each schema that is only a part of another: it is not asked of a model by itself."""
    holders: dict[tuple[str, str], list[Schema]] = {}
    for schema in schemas:
        for part in schema.parts:
            holders.setdefault((part.path, part.name), []).append(schema)

    def is_only_a_part(schema: Schema) -> bool:
        own = {(schema.path, schema.short_name), *((part.path, part.name) for part in schema.parts)}
        # Classes that hold each other are all kept.
        return any(
            (other.path, other.short_name) not in own for other in holders.get((schema.path, schema.short_name), ())
        )

    return [schema for schema in schemas if schema.sends or not holders or not is_only_a_part(schema)]


def _add_imported(found: Discovery, imports: Imports, project: Project) -> None:
    for spec in imports.specs:
        from schemalint.discovery.live.importing import import_schema

        try:
            imported = import_schema(spec, project.tree, imports.interpreter, imports.seconds)
            found.schemas.append(project.with_sends(imported))
        except SchemalintError as error:
            found.errors.append(error.failure)


def _nothing_found(found: Discovery, request: Request, project: Project) -> Failure:
    if len(request.paths) == 1 and project.tree.is_file(request.paths[0]):
        return Failure(request.paths[0], "the file holds no schema, so nothing was checked")
    cause = "no schema found, so nothing was checked"
    if found.unresolved:
        cause += "; there are model calls whose schema could not be traced, which `schemalint list` shows"
    if request.scope is not Scope.EVERYTHING:
        cause += ". Name the file that holds one, mark it with a `schemalint: output` comment, or pass --all"
    return Failure("", cause)
