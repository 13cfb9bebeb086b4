"""The schemas in a tree's Python files."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

from schemalint.cache import Cache
from schemalint.calls.model import UnresolvedCall
from schemalint.calls.python import Flow, Output
from schemalint.config import Config
from schemalint.discovery.model import Discovery, Scope
from schemalint.errors import Failure, SchemalintError
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.languages.paths import is_test_path
from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.kinds import could_be_schema
from schemalint.notations.pydantic.origins import Inline, Origin, definitions, origins_in, place
from schemalint.notations.pydantic.result import Reading
from schemalint.notations.pydantic.store import ReadingStore
from schemalint.schema import Location, Schema, Send
from schemalint.schema.repair import Repair
from schemalint.tree import Tree

# Without one of these, a file can hold neither a schema nor a model call, and it does no harm if it cannot be parsed.
_RELEVANT_WORDS = (
    *("BaseModel", "RootModel", "TypedDict", "dataclass", "create_model", '"properties"', "'properties'"),
    *("response_model", "response_format", "response_schema", "output_type", "output_format", "output_schema"),
    *("text_format", "structured_output", "schemalint:"),
)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Syntax trees are many objects that live to the end, and scanning them again and again costs more than parsing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class PythonSource:
    def __init__(self, tree: Tree, config: Config, cache: Cache | None = None) -> None:
        self._tree = tree
        self._config = config
        self._cache = cache or Cache()
        self.index = ModuleIndex(tree, self._cache)
        self._store = ReadingStore(self.index, self._cache)
        self._origins_by_path: dict[str, list[Origin]] = {}
        self._editable: dict[Origin, Reading] = {}

    @cached_property
    def flow(self) -> Flow:
        return Flow(self._tree, self._config, self.index.locate, self._cache)

    def read(self, files: Mapping[str, Scope]) -> Discovery:
        found = self.schemas(files)
        found.errors += self.unreadable(files)
        return found

    def schemas(self, files: Mapping[str, Scope]) -> Discovery:
        """All of `read` but `unreadable`, which costs a parse of many files."""
        with _without_collection():
            found = Discovery(unresolved=[call for call in self.flow.unresolved if call.location.path in files])
            wanted = dict(self._traced)
            for path, scope in files.items():
                try:
                    for origin in self._origins(path) if scope is Scope.EVERYTHING else ():
                        wanted.setdefault(origin, ())
                except SchemalintError as error:
                    found.errors.append(error.failure)
            for origin, sends in wanted.items():
                self._collect(origin, sends, files, found)
            self._store.save()
        return found

    def unreadable(self, files: Mapping[str, Scope]) -> list[Failure]:
        """The broken files that might have held a schema or a model call."""
        failures = []
        for path, scope in files.items():
            module = self.index.module(path)
            try:
                if scope is Scope.EVERYTHING or (not is_test_path(path) and _is_relevant(module.text)):
                    module.require_valid()
            except SchemalintError as error:
                failures.append(error.failure)
        return failures

    def _collect(self, origin: Origin, sends: tuple[Send, ...], files: Mapping[str, Scope], found: Discovery) -> None:
        try:
            reading = self._store.reading(origin)
        except SchemalintError as error:
            if origin.path in files:
                found.errors.append(error.failure)
            return
        if not isinstance(reading, str):
            if origin.path in files or not reading.paths.isdisjoint(files):
                found.schemas.append(reading.schema(origin.path, origin.name, sends))
            return
        places = [send.location for send in sends if send.location] or [Location(origin.path, origin.line)]
        reason = f"`{origin.name}` cannot be read: {reading}"
        found.unresolved += [UnresolvedCall(at, reason) for at in places if at.path in files]

    @cached_property
    def _traced(self) -> dict[Origin, tuple[Send, ...]]:
        """Every output in the project, since any of them may have a part in the files that are asked for."""
        outputs = ((self._origin_of(output), tuple(output.sends)) for output in self.flow.outputs)
        known = {origin: sends for origin, sends in outputs if origin}
        return dict(zip(_named_apart(list(known)), known.values(), strict=True))

    def _origin_of(self, output: Output) -> Origin | None:
        if output.kind != "class":
            return Inline(output.path, output.name, output.line, output.column)
        module = self.index.module(output.path)
        definition = next((known for known in definitions(module) if known.line == output.line), None)
        return definition if definition and could_be_schema(self.index, definition) else None

    def _origins(self, path: str) -> list[Origin]:
        """The traced ones come first, so that they are called the same whichever way the file is read."""
        if path not in self._origins_by_path:
            traced = [origin for origin in self._traced if origin.path == path]
            taken = set(map(place, traced))
            others = [origin for origin in origins_in(self.index, path) if place(origin) not in taken]
            self._origins_by_path[path] = _named_apart([*traced, *sorted(others, key=place)])
        return self._origins_by_path[path]

    def origin(self, schema: Schema) -> Origin | None:
        """Where this tree defines the schema of that path and name."""
        if traced := self._traced_by_id.get((schema.path, schema.name)):
            return traced
        others = self._origins(schema.path) if self.index.module(schema.path).key else []
        return next((origin for origin in others if origin.name == schema.name), None)

    @cached_property
    def _traced_by_id(self) -> dict[tuple[str, str | None], Origin]:
        return {(origin.path, origin.name): origin for origin in self._traced}

    def patch(self, schema: Schema, repair: Repair) -> Patch:
        from schemalint.notations.pydantic.editing import patch

        if (origin := self.origin(schema)) is None:
            raise Declined("the schema is not written out in the source")
        return patch(self.index, origin, repair, self._editable)


def _is_relevant(text: str) -> bool:
    return any(word in text for word in _RELEVANT_WORDS)


def _named_apart(origins: list[Origin]) -> list[Origin]:
    """Number the expressions that would share an id, since they have no names of their own to tell them apart."""
    taken = {(origin.path, origin.name) for origin in origins if not isinstance(origin, Inline)}
    named = []
    for origin in origins:
        if isinstance(origin, Inline):
            name, number = origin.name, 1
            while (origin.path, name) in taken:
                number += 1
                name = f"{origin.name}#{number}"
            taken.add((origin.path, name))
            origin = Inline(origin.path, name, origin.line, origin.column)
        named.append(origin)
    return named
