"""Compare every schema that a request names across two sides. `diff` and `release` both start here."""

from msgspec import Struct, field

from schemalint.calls.model import UnresolvedCall
from schemalint.diff.calls.changes import CallChanges
from schemalint.diff.calls.merging import with_call_edits
from schemalint.diff.compare import Comparer, fingerprint
from schemalint.diff.model import SchemaDiff
from schemalint.diff.pairing import pair_schemas
from schemalint.diff.releases.ledger import Ledger
from schemalint.diff.sides import Sides
from schemalint.discovery.model import Scope
from schemalint.errors import Failure, SchemalintError
from schemalint.project.listing import Request, list_schemas
from schemalint.records import replace
from schemalint.schema import Schema


class Survey(Struct):
    diffs: list[SchemaDiff] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)
    unresolved: list[UnresolvedCall] = field(default_factory=list)
    # For each schema that was loaded by running code: its id, to the fingerprint of its static reading.
    imported: dict[str, str] = field(default_factory=dict)


def survey(sides: Sides, request: Request, ledger: Ledger, comparer: Comparer, *, list_unchanged: bool) -> Survey:
    found = Survey()
    if request.paths:
        pairing = pair_schemas(sides, request, list_unchanged=list_unchanged)
        diffs = [comparer.compare(old, new) for old, new in pairing.pairs]
        edits = CallChanges(sides, comparer).between(*pairing.calls)
        diffs, unknown = _only_named(with_call_edits(diffs, edits, *pairing.outputs, ledger.current), request)
        found = Survey(diffs, pairing.errors or unknown, pairing.unresolved)
    if request.imports:
        loaded = list_schemas(sides.new, Request([], imports=request.imports))
        found.errors += loaded.errors
        for schema in loaded.schemas:
            found.imported[schema.id] = _static_fingerprint(sides, schema)
            found.diffs = [diff for diff in found.diffs if diff.id != schema.id]
            try:
                found.diffs.append(_against_record(schema, ledger, comparer))
            except SchemalintError as error:
                found.errors.append(error.failure)
    found.diffs = ledger.with_contracts(sorted(found.diffs, key=lambda diff: diff.id))
    return found


def _only_named(diffs: list[SchemaDiff], request: Request) -> tuple[list[SchemaDiff], list[Failure]]:
    """`path::Name` asks for one schema of a file."""
    ids = [named for named in request.paths if "::" in named]
    if not ids:
        return diffs, []
    whole = replace(request, paths=[named for named in request.paths if "::" not in named])

    def is_asked_for(diff: SchemaDiff) -> bool:
        callers = (call.location.path for change in diff.changes for call in change.calls)
        is_named = any(one and (one.id in ids or whole.covers(one.path)) for one in (diff.old, diff.new))
        return is_named or any(map(whole.covers, callers))

    known = {schema.id for diff in diffs for schema in (diff.old, diff.new) if schema}
    unknown = (named.partition("::") for named in ids if named not in known)
    errors = [Failure(path, f"neither version holds a schema named `{name}`") for path, _, name in unknown]
    return list(filter(is_asked_for, diffs)), sorted(errors)


def _against_record(schema: Schema, ledger: Ledger, comparer: Comparer) -> SchemaDiff:
    """Only the work tree can be run, so the old side is the version that was recorded for the base."""
    contract = ledger.current.of(schema)
    if contract is None or not contract.versions:
        return SchemaDiff(None, schema)
    version = ledger.anchor(contract)
    return replace(comparer.compare(contract.snapshot(version).schema, schema), old_version=version)


def _static_fingerprint(sides: Sides, imported: Schema) -> str:
    readings = sides.new.discover([imported.path], Scope.EVERYTHING).schemas
    return next((fingerprint(schema) for schema in readings if schema.id == imported.id), "")
