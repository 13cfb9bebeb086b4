"""The model calls and the schemas of a tree's TypeScript and JavaScript."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct, field

from schemalint.calls.model import ModelCall, Payload, call_ids
from schemalint.calls.typescript.markers import markers
from schemalint.calls.typescript.naming import names_for
from schemalint.calls.typescript.recognition import may_hold_argument
from schemalint.calls.typescript.tracing import SentValue, values_sent
from schemalint.calls.typescript.trails import Requests, Trail
from schemalint.config import Config
from schemalint.discovery.model import Discovery, Scope
from schemalint.discovery.script_outputs import OutputSearch, ScriptOutput, ScriptOutputs, marked_schemas
from schemalint.discovery.script_schemas import TOO_DEEP, Declaration, TracedSchema, declared_in, library
from schemalint.errors import Failure
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.files import Files
from schemalint.languages.typescript.syntax import Extent, Script
from schemalint.languages.typescript.unread import UnreadCode
from schemalint.languages.typescript.values import SchemaValue
from schemalint.records import replace
from schemalint.schema import Location, Route, Schema, Unknown
from schemalint.schema.repair import Repair
from schemalint.store import Store
from schemalint.tree.base import SCRIPT_SUFFIXES
from schemalint.tree.ignore import globs
from schemalint.tree.paths import is_test_path

_IMPORTS_ZOD = r"""zod[\w@^./-]*["']"""
# Each process parses for itself the modules that its scripts import, so only a few large shares save time.
_LEAST_SHARE, _MOST_SHARES = 20, 8


class Origin(Struct, frozen=True):
    """A `TracedSchema` by its places in the source. `declaring` are the files whose markers or config name it."""

    extent: Extent
    trails: tuple[Trail, ...]
    declaring: tuple[str, ...]


class _Catalog(Struct):
    """Outputs under the ids of their schemas and of their calls, each with its other id."""

    declarations: dict[str, Declaration] = field(default_factory=dict)
    places: dict[str, Location] = field(default_factory=dict)
    of_schema: dict[str, list[tuple[ScriptOutput, str | None]]] = field(default_factory=dict)
    of_call: dict[str, list[tuple[ScriptOutput, str | None]]] = field(default_factory=dict)
    # By file, since rules ask about one at a time: its calls, and the schemas that it has a part in or sends.
    calls_in: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    schemas_near: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


class TypeScriptSource:
    """Outputs are traced over the whole project, so the answer does not depend on the files asked about.

    Each question gets a new evaluator. One that was shared would hide reads from the store, and what it had worked
    out before would decide where a circular or very deep value is cut off.
    """

    def __init__(self, store: Store, config: Config) -> None:
        self.store = store
        # Traced once for all the repairs of a schema.
        self._editable: dict[Schema, TracedSchema | None] = {}
        self._settings = config.discovery

    def new_evaluator(self, *, searches_tests: bool = False) -> Evaluator:
        return Evaluator(Files(self.store, searches_tests=searches_tests), library)

    def _search(self, path: str, scope: Scope, uses_zod: bool) -> ScriptOutputs | None:
        text, is_named = self.store.rough_text(path), scope is Scope.EVERYTHING
        is_listed = globs(self._settings.modules).match(path)
        has_calls = is_test_path(path) == is_named and may_hold_argument(text, self._settings, guesses=True)
        if not (is_named or is_listed or has_calls or "schemalint:" in text):
            return None
        evaluator = self.new_evaluator()
        if not (is_named or evaluator.files.is_written(path)):
            return None
        if isinstance(script := evaluator.files.parsed(path), Failure):
            # A mere guess is too little to hold a broken file against a project that shows no sign of Zod.
            is_ours = uses_zod or is_listed or may_hold_argument(text, self._settings, guesses=False)
            return ScriptOutputs(failures=[script]) if is_ours or "schemalint:" in text else None
        search = OutputSearch(script, evaluator, self._settings)
        try:
            outputs = [*search.marked(), *(search.sent() if has_calls else ())]
            if is_named or is_listed:
                outputs += search.declared("" if is_named else "in a file that `discovery.modules` lists")
        except RecursionError:
            return ScriptOutputs(failures=[Failure(path, TOO_DEEP)])
        disowned = [] if is_named else [marker.subject.extent for marker in markers(script) if not marker.is_output]
        return ScriptOutputs(outputs, disowned, sorted(evaluator.files.missed))

    def _in_file(self, path: str, scope: Scope, uses_zod: bool = True) -> ScriptOutputs | None:
        return self.store.remember(*self._question(path, scope, uses_zod))

    def _question(self, path: str, scope: Scope, uses_zod: bool) -> tuple[Hashable, Callable[[], ScriptOutputs | None]]:
        return ("outputs", path, scope.value, uses_zod), partial(self._search, path, scope, uses_zod)

    @property
    def _scripts(self) -> dict[str, ScriptOutputs]:
        def search() -> dict[str, ScriptOutputs]:
            uses_zod = bool(self.store.files_with(SCRIPT_SUFFIXES, "zod", _IMPORTS_ZOD))
            paths = self.store.listing(SCRIPT_SUFFIXES)
            questions = dict(self._question(path, Scope.OUTPUTS, uses_zod) for path in paths)
            self.store.remember_each(questions, max(_LEAST_SHARE, len(paths) // _MOST_SHARES))
            return {path: found for path in paths if (found := self._in_file(path, Scope.OUTPUTS, uses_zod))}

        return self.store.memo("script outputs", search)

    @property
    def _traced(self) -> _Catalog:
        return self.store.memo("script catalog", lambda: _catalog(_settled(list(self._scripts.values()))))

    def _untraced(self, path: str) -> _Catalog:
        """What counts only when its file is named: other schemas, and the calls of a test."""
        found = self._in_file(path, Scope.EVERYTHING) or ScriptOutputs()
        taken = {each.extent: name for name, each in self._traced.declarations.items()}
        own = [
            each
            for each in _settled([found])
            if each.declaration and each.declaration.extent.path == path and each.declaration.extent not in taken
        ]
        return _catalog(own, self._traced.declarations)

    def read(self, files: Mapping[str, Scope]) -> Discovery:
        named = [path for path, scope in files.items() if scope is Scope.EVERYTHING]
        found = Discovery(errors=list(self._failures(files, named)))
        evaluator = self.new_evaluator()
        completed = partial(self._completed, evaluator, found.errors)
        for catalog in (self._traced, *map(self._untraced, named)):
            found.calls += [
                ModelCall(call_id, catalog.places[call_id], _payloads(catalog.of_call[call_id], completed))
                for path in sorted(catalog.calls_in.keys() & files.keys())
                for call_id in catalog.calls_in[path]
            ]
            near = (catalog.schemas_near[path] for path in catalog.schemas_near.keys() & files.keys())
            for schema_id in sorted(set[str]().union(*near)):
                declaration = catalog.declarations[schema_id]
                name, schema = schema_id.rpartition("::")[2], declaration.schema
                outputs, is_asked = catalog.of_schema[schema_id], not declaration.paths.isdisjoint(files)
                # A broken file behind a schema is an error of the files that send it too.
                is_needed = is_asked or (declaration.unread and self.store.compares)
                unknowns = tuple(map(completed, declaration.unread)) if is_needed else ()
                if not is_asked:
                    continue
                if isinstance(schema, Failure):
                    found.errors.append(replace(schema, message=f"{name}: {schema.message}"))
                    continue
                sends = (send for output, call in outputs for send in output.sends(call))
                found.schemas.append(replace(schema, name=name, sends=tuple(dict.fromkeys(sends)), unknowns=unknowns))
        found.errors += evaluator.files.missed
        found.unresolved = [call.unresolved for call in found.calls if call.unresolved]
        return found

    def _completed(self, evaluator: Evaluator, errors: list[Failure], code: UnreadCode) -> Unknown:
        """A fingerprint reads much of the project, so it is taken only for what a comparison asks about."""
        if not self.store.compares:
            return code.unknown
        from schemalint.languages.typescript.fingerprints import fingerprinted

        try:
            return fingerprinted(code, evaluator)
        except RecursionError:
            errors.append(Failure(code.sites[0][0].path, TOO_DEEP))
            return code.unknown

    def _failures(self, files: Mapping[str, Scope], named: Sequence[str]) -> Iterator[Failure]:
        """The broken files on which something in these files depends, and those of them on which anything does."""
        for path in named:
            yield from (self._in_file(path, Scope.EVERYTHING) or ScriptOutputs()).failures
        broken = self.store.memo("broken scripts", lambda: [one for one in self._scripts.items() if one[1].failures])
        for path, script in broken:
            concerned = {path, *(output.payload.location.path for output in script.outputs)}
            concerned.update(*(output.declaration.paths for output in script.outputs if output.declaration))
            yield from (each for each in script.failures if each.path in files or not concerned.isdisjoint(files))

    def requests(self, call_id: str) -> Requests:
        """The SDK requests behind a call. Ask further questions of their `evaluator`."""
        path = call_id.partition("::")[0]
        catalog = self._untraced(path) if is_test_path(path) else self._traced
        trails = _trails(output for output, _ in catalog.of_call.get(call_id, ()))
        return Requests(trails, self.new_evaluator(searches_tests=is_test_path(path)))

    def origin(self, schema: Schema, call_id: str | None = None) -> Origin | None:
        """Where this tree declares a schema, and sends it in one call or in all."""
        is_sent = schema.id in self._traced.declarations or not self.store.is_file(schema.path)
        catalog = self._traced if is_sent else self._untraced(schema.path)
        if schema.id not in catalog.declarations:
            return None
        outputs = [output for output, call in catalog.of_schema[schema.id] if call_id in (None, call)]
        declaring = tuple(each.payload.location.path for each in outputs if not each.trail)
        return Origin(catalog.declarations[schema.id].extent, _trails(outputs), declaring)

    def traced(self, schema: Schema) -> TracedSchema | None:
        origin = self.origin(schema)
        return self.retraced(origin, searches_tests=True) if origin else None

    def retraced(self, origin: Origin, *, searches_tests: bool) -> TracedSchema | None:
        evaluator = self.new_evaluator(searches_tests=searches_tests)
        home, requests = evaluator.files.at(origin.extent), [trail.request(evaluator) for trail in origin.trails]
        sent = (SentValue(each, given) for each in requests for given in values_sent(each))
        declared = (each for path in origin.declaring for each in _declared_at(path, evaluator))
        values = (each.schema for each in sent if each.home is home)
        value = next(filter(None, values), None) or next((each for each in declared if each.site is home), None)
        return TracedSchema(home, value, evaluator, requests, bool(origin.declaring)) if value else None

    def patch(self, schema: Schema, repair: Repair) -> Patch:
        traced = self._editable[schema] = self._editable.get(schema) or self.traced(schema)
        if traced is None:
            raise Declined("the schema is no longer in its file")
        return traced.patch(repair)


def _declared_at(path: str, evaluator: Evaluator) -> Iterator[SchemaValue]:
    script = evaluator.files.parsed(path)
    assert isinstance(script, Script)
    yield from (each for marker in markers(script) for each in marked_schemas(marker, evaluator))
    yield from declared_in(script, evaluator)


def _trails(outputs: Iterable[ScriptOutput]) -> tuple[Trail, ...]:
    return tuple(dict.fromkeys(output.trail for output in outputs if output.trail))


def _without_spare_examples(outputs: list[ScriptOutput]) -> list[ScriptOutput]:
    """The schema that parses a reply says more than the example that asks for it."""

    def places(output: ScriptOutput) -> list[Extent]:
        request = output.trail.call if output.trail and not output.trail.chain else None
        return list(filter(None, (output.call and output.call[0], request and request.extent)))

    shaped = {place for each in outputs if each.declaration and not each.is_example for place in places(each)}
    return [each for each in outputs if not each.is_example or shaped.isdisjoint(places(each))]


def _settled(scripts: Sequence[ScriptOutputs]) -> list[ScriptOutput]:
    """A guess about a call gives way to a traced schema, and answers for a call that is otherwise unresolved."""
    outputs = _without_spare_examples([output for script in scripts for output in script.outputs])
    disowned = [extent for script in scripts for extent in script.disowned]
    proven = {each.entry for each in outputs if each.declaration and not each.is_guess}
    guessed = {each.entry for each in outputs if each.declaration} - proven
    sent = {each.declaration.extent for each in outputs if each.declaration and each.call and not each.is_guess}
    unresolved = {each.entry for each in outputs if not each.declaration}

    def counts(output: ScriptOutput) -> bool:
        extents = filter(None, (output.entry, output.declaration.extent if output.declaration else None))
        is_disowned = any(marked.contains(extent) for extent in extents for marked in disowned)
        # A schema that is seen to reach a request gains nothing from also looking like a tool, or parsing the reply.
        is_vague = output.is_guess and all(route.mode != "output" for route in output.payload.routes)
        if is_vague and output.declaration and output.declaration.extent in sent and output.entry not in unresolved:
            return False
        return not is_disowned and output.is_guess == (output.entry in guessed)

    return sorted(filter(counts, outputs), key=lambda output: output.call is not None)


def _catalog(outputs: Sequence[ScriptOutput], taken: Iterable[str] = ()) -> _Catalog:
    declared = [each.declaration for each in outputs if each.declaration]
    names = names_for({each.extent: each.naming for each in sorted(declared, key=lambda d: not d.naming.is_secondary)})
    places = {output.call for output in outputs if output.call}
    ids = {
        extent: call_id
        for call_id, extent in call_ids((place, scope, extent) for extent, place, scope in sorted(places))
    }
    catalog = _Catalog(places={ids[extent]: place for extent, place, _ in sorted(places)})
    catalog.of_call = {call_id: [] for call_id in catalog.places}
    for name, place in catalog.places.items():
        catalog.calls_in[place.path].append(name)
    for output in outputs:
        declaration, call_id = output.declaration, output.call and ids[output.call[0]]
        schema_id = f"{declaration.extent.path}::{names[declaration.extent]}" if declaration else None
        if declaration and schema_id:
            if schema_id in taken:
                continue
            catalog.declarations.setdefault(schema_id, declaration)
            catalog.of_schema.setdefault(schema_id, []).append((output, call_id))
            for path in (*catalog.declarations[schema_id].paths, *output.route_paths):
                catalog.schemas_near[path].add(schema_id)
        if call_id:
            catalog.of_call[call_id].append((output, schema_id))
    return catalog


def _payloads(
    outputs: Iterable[tuple[ScriptOutput, str | None]], completed: Callable[[UnreadCode], Unknown]
) -> tuple[Payload, ...]:
    """Those that differ only in their routes are one."""
    routes: dict[Payload, list[Route]] = defaultdict(list)
    for output, schema_id in outputs:
        unread = completed(output.unread) if output.unread else None
        routes[replace(output.payload, schema=schema_id, routes=(), unread=unread)] += output.payload.routes
    return tuple(replace(payload, routes=tuple(dict.fromkeys(own))) for payload, own in routes.items())
