"""The source for JSON and YAML files."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from schemalint.calls.envelopes import enclosed_schemas
from schemalint.calls.model import ModelCall, Payload, call_ids
from schemalint.config import Config
from schemalint.discovery.model import Discovery, Scope
from schemalint.discovery.other_documents import is_for_something_else
from schemalint.errors import SchemalintError
from schemalint.languages.documents.document import Document, DocumentMap
from schemalint.languages.documents.json_text import parse_json, read_json
from schemalint.languages.editing.patch import Patch
from schemalint.notations.documents import recognition
from schemalint.notations.documents.bundling import bundle
from schemalint.records import replace
from schemalint.schema import Part, Schema, Send
from schemalint.schema.keywords import DEFINITIONS, SNAPSHOT_KEY
from schemalint.schema.pointer import Json, join
from schemalint.schema.repair import Repair
from schemalint.store import Store
from schemalint.tree import Tree
from schemalint.tree.base import JSON_SUFFIXES, YAML_SUFFIXES
from schemalint.tree.ignore import globs
from schemalint.tree.paths import is_test_path


class _Candidate(Struct, frozen=True):
    home: Document
    pointer: str
    name: str | None
    value: Json
    send: Send | None = None


class DocumentSource:
    def __init__(self, tree: Tree, config: Config, store: Callable[[], Store]) -> None:
        self._store = store
        self._tree = tree
        self._config = config
        self._parsed: dict[str, list[Document]] = {}

    def read(self, files: Mapping[str, Scope]) -> Discovery:
        found = Discovery()
        declared_outputs = globs(self._config.discovery.modules)
        for path, scope in files.items():
            try:
                wanted = scope is Scope.EVERYTHING or declared_outputs.match(path)
                documents = self._documents(path) if wanted or self._is_ours(path) else []
                candidates = [candidate for document in documents for candidate in _candidates(document, wanted)]
                candidates = [each for each in candidates if wanted or each.send or not self._is_foreign(each)]
                schemas = [self._schema(candidate) for candidate in _named_apart(candidates)]
                found.schemas += [schema for schema in schemas if not schema.sends]
                for call, sent in _calls(schemas) if any(schema.sends for schema in schemas) else ():
                    found.calls.append(call)
                    found.schemas += [replace(each, sends=(replace(each.sends[0], call=call.id),)) for each in sent]
            except SchemalintError as error:
                found.errors.append(error.failure)
        return found

    def _is_foreign(self, candidate: _Candidate) -> bool:
        return is_for_something_else(candidate.value, candidate.home.path, self._store)

    def patch(self, schema: Schema, repair: Repair) -> Patch:
        from schemalint.notations.documents import editing

        return editing.patch(schema, repair)

    def _documents(self, path: str) -> list[Document]:
        if path not in self._parsed:
            text = self._tree.read_text(path)
            if path.lower().endswith(YAML_SUFFIXES):
                from schemalint.languages.documents.yaml_text import read_yaml

                self._parsed[path] = read_yaml(text, path)
            elif path.lower().endswith(JSON_SUFFIXES) or text.lstrip().startswith("{"):
                self._parsed[path] = [read_json(text, path)]
            else:
                raise SchemalintError("not a JSON, YAML, Python, TypeScript or JavaScript file", path)
        return self._parsed[path]

    def _is_ours(self, path: str) -> bool:
        """Data, templates and other tools' files are passed over, even when they are broken."""

        def work_out() -> bool:
            store = self._store()
            try:
                is_likely = recognition.might_hold_schema(store.text(path)) or recognition.is_named_as_schema(path)
                if is_likely and any(_candidates(document, False) for document in self._documents(path)):
                    return True
            except SchemalintError:
                return recognition.was_meant_as_schema(store.rough_text(path), path)
            self._parsed.pop(path, None)
            return False

        if is_test_path(path) or not path.lower().endswith(JSON_SUFFIXES + YAML_SUFFIXES):
            return False
        return self._store().remember(("holds schemas", path), work_out)

    def _referenced(self, path: str) -> Document:
        documents = self._documents(path)
        if len(documents) != 1:
            raise SchemalintError("a file that a `$ref` names must hold exactly one document", path)
        return documents[0]

    def _schema(self, candidate: _Candidate) -> Schema:
        home, value = candidate.home, candidate.value
        bundled = bundle(
            parse_json(value, home.path) if isinstance(value, str) else value, home, self._tree, self._referenced
        )
        source_map = DocumentMap((*bundled.mounts, ("", home, candidate.pointer)))
        sends: tuple[Send, ...] = ()
        if candidate.send:
            sends = (replace(candidate.send, location=source_map.locate(""), request=f"{home.path}@{home.root.start}"),)
        return Schema(
            home.path,
            candidate.name,
            bundled.document,
            home.language,
            source_map,
            sends=sends,
            parts=tuple(_parts(bundled.document, source_map)),
            unknowns=tuple(bundled.unknowns),
            is_literal=True,
        )


def _calls(schemas: list[Schema]) -> Iterator[tuple[ModelCall, list[Schema]]]:
    """Each request of a file, with the schemas in it."""
    requests: dict[str | None, list[Schema]] = {}
    for schema in (schema for schema in schemas if schema.sends):
        requests.setdefault(schema.sends[0].request, []).append(schema)
    for call_id, key in call_ids((sent[0].locate(""), "", key) for key, sent in requests.items()):
        payloads = tuple(Payload(each.id, each.locate(""), (each.sends[0].route,)) for each in requests[key])
        yield ModelCall(call_id, payloads[0].location, payloads), requests[key]


def _candidates(document: Document, wanted: bool) -> list[_Candidate]:
    root = document.value
    # A recorded version is history, in whichever folder a subproject keeps it.
    if not wanted and isinstance(root, dict) and SNAPSHOT_KEY in root:
        return []
    if recognition.looks_like_schema(root):
        return [_Candidate(document, "", None, root)]
    if enclosed := list(enclosed_schemas(root, recognition.looks_like_schema)):
        return [_Candidate(document, entry.pointer, entry.name, entry.document, entry.send) for entry in enclosed]
    if not wanted:
        return []
    if recognition.could_be_schema(root):
        return [_Candidate(document, "", None, root)]
    # A list of schemas, or a table of them by name.
    members = root.items() if isinstance(root, dict) else enumerate(root) if isinstance(root, list) else ()
    return [
        _Candidate(document, join("", key), key if isinstance(key, str) else None, value)
        for key, value in members
        if recognition.looks_like_schema(value)
    ]


def _named_apart(candidates: list[_Candidate]) -> Iterator[_Candidate]:
    """Where a file holds several schemas, each needs a name of its own."""
    if len(candidates) == 1:
        yield candidates[0]
        return
    uses: Counter[str] = Counter()
    for candidate in candidates:
        title = candidate.value.get("title") if isinstance(candidate.value, dict) else None
        name = candidate.name or (title if isinstance(title, str) else "") or ("output" if candidate.send else "schema")
        uses[name] += 1
        yield replace(candidate, name=name if uses[name] == 1 else f"{name}-{uses[name]}")


def _parts(document: Json, source_map: DocumentMap) -> Iterator[Part]:
    for keyword, definitions in document.items() if isinstance(document, dict) else ():
        if keyword in DEFINITIONS and isinstance(definitions, dict):
            for name in definitions:
                pointer = join("", keyword, name)
                yield Part(pointer, source_map.find(pointer)[0].path, name)
