"""The schemas in one tree, and the code that reads their outputs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from schemalint.cache import Cache
from schemalint.config import Config
from schemalint.errors import Failure, SchemalintError, unknown_name
from schemalint.forking import in_child
from schemalint.schema import Schema
from schemalint.schema.repair import Repair
from schemalint.sources.base import Discovery, Patch, Scope, Source
from schemalint.tree import Tree
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES
from schemalint.tree.ignore import globs
from schemalint.usage.model import Usage

if TYPE_CHECKING:
    from schemalint.sources.python import PythonSource
    from schemalint.sources.zod import ZodSource
    from schemalint.usage.analysis import UsageAnalysis

# With fewer Python files than this, a second process costs more than it saves.
MIN_FILES_TO_FORK = 200


class Project:
    """Each source is loaded on first use, so that a project pays only for the languages it has."""

    def __init__(
        self, tree: Tree, config: Config | None = None, cache: Cache | None = None, config_path: str = ""
    ) -> None:
        self.tree = tree
        self.config = config or Config.model_construct()
        self.cache = cache or Cache()
        self.config_path = config_path
        self._usage_from_child: dict[Schema, Usage] = {}

    def over(self, tree: Tree) -> "Project":
        """The same settings on another version of the files."""
        return Project(tree, self.config, self.cache, self.config_path)

    @cached_property
    def documents(self) -> Source:
        from schemalint.sources.documents import DocumentSource

        return DocumentSource(self.tree, self.config)

    @cached_property
    def python(self) -> "PythonSource":
        from schemalint.sources.python import PythonSource

        return PythonSource(self.tree, self.config, self.cache)

    @cached_property
    def zod(self) -> "ZodSource":
        from schemalint.sources.zod import ZodSource

        return ZodSource(self.tree, self.config, self.cache)

    def _source_for(self, path: str) -> Source:
        if path.lower().endswith(PYTHON_SUFFIXES):
            return self.python
        return self.zod if path.lower().endswith(SCRIPT_SUFFIXES) else self.documents

    def is_excluded(self, path: str) -> bool:
        in_contracts = path.startswith(self.config.contracts.strip("/") + "/")
        return in_contracts or path == self.config.baseline or globs(self.config.exclude).match(path)

    def discover(self, paths: Sequence[str] = ("",), scope: Scope | None = None, processes: int = 1) -> Discovery:
        """The schemas under some files and folders, sorted by id. More than one process may fork."""
        files = self.scopes(paths, scope)
        found = self._read_side_by_side(files) if processes > 1 else self.read(files)
        missing = (Failure(path, "no such file or folder") for path in paths if not (path in files or self.has(path)))
        found.errors = sorted({*missing, *found.errors})
        return found

    def has(self, path: str) -> bool:
        return self.tree.is_file(path) or self.tree.is_folder(path)

    def scopes(self, paths: Sequence[str], scope: Scope | None) -> dict[str, Scope]:
        """The files under some paths, each with which of its schemas count.

        With no `scope`, a file named here counts for everything in it, and a folder for its model outputs.
        """
        files: dict[str, Scope] = {}
        for path in paths:
            if self.tree.is_file(path):
                if scope is not Scope.OUTPUTS or not self.is_excluded(path):
                    files[path] = scope or Scope.EVERYTHING
            elif self.tree.is_folder(path):
                for file in self.tree.files(path):
                    if not self.is_excluded(file):
                        files.setdefault(file, scope or Scope.OUTPUTS)
        return files

    def read(self, files: Mapping[str, Scope]) -> Discovery:
        by_source: dict[Source, dict[str, Scope]] = {}
        for path, scope in files.items():
            by_source.setdefault(self._source_for(path), {})[path] = scope
        return _merged([source.read(own) for source, own in by_source.items()])

    def _read_side_by_side(self, files: Mapping[str, Scope]) -> Discovery:
        """Tracing Python is the longest job, so a child takes the scripts and the search for broken Python."""
        python, scripts = (_ending(files, suffixes) for suffixes in (PYTHON_SUFFIXES, SCRIPT_SUFFIXES))
        if len(python) < MIN_FILES_TO_FORK:
            return self.read(files)
        documents = {path: scope for path, scope in files.items() if path not in python and path not in scripts}
        source = self.python
        with in_child(lambda: (source.unreadable(python), *self._read_with_usage(scripts))) as answer:
            own = [source.schemas(python), self.read(documents)]
            unreadable, in_scripts, self._usage_from_child = answer()
        return _merged([*own, in_scripts, Discovery(errors=unreadable)])

    def _read_with_usage(self, files: Mapping[str, Scope]) -> tuple[Discovery, dict[Schema, Usage]]:
        """Usage needs the syntax trees, which end with the child that parsed them."""
        found, usage = self.read(files), {}
        for schema in found.schemas:
            # Whoever needs this answer asks again, and reports the failure.
            with suppress(Exception):
                usage[schema] = self.usage(schema)
        return found, usage

    def find(self, schema_id: str) -> Schema:
        """The one schema that `path::Name`, a path or a bare name stands for."""
        path, _, name = schema_id.partition("::")
        if not name and not self.tree.is_file(path) and path.rpartition("/")[2].isidentifier():
            path, name = "", path.rpartition("/")[2]
        found = self.discover([path])
        declared = [schema for schema in found.schemas if schema.path == path or self.tree.is_folder(path)]
        matches = [schema for schema in declared if not name or schema.short_name == name] or [
            schema for schema in declared if schema.short_name.endswith(f".{name}")
        ]
        if len(matches) == 1:
            return matches[0]
        if matches:
            ids = ", ".join(self.tree.display(schema.id) for schema in matches)
            raise SchemalintError(f"this names {len(matches)} schemas; choose one of {ids}", path)
        if error := next((error for error in found.errors if error.path == path), None):
            raise SchemalintError(error.message, error.path, error.line)
        known = [schema.short_name for schema in declared]
        raise SchemalintError(unknown_name("schema", name, known) if name else "the file holds no schema", path)

    def with_sends(self, loaded: Schema) -> Schema:
        """A schema that came from running code, with the routes to a model that the source shows for it."""
        if loaded.sends or not self.tree.is_file(loaded.path):
            return loaded
        traced = self.read({loaded.path: Scope.OUTPUTS}).schemas
        return next((replace(loaded, sends=schema.sends) for schema in traced if schema.id == loaded.id), loaded)

    def patch(self, schema: Schema, repair: Repair) -> Patch:
        return self._source_for(schema.path).patch(schema, repair)

    @cached_property
    def _usage(self) -> "UsageAnalysis":
        from schemalint.usage.analysis import UsageAnalysis

        return UsageAnalysis(self.tree, self.config, python=lambda: self.python, zod=lambda: self.zod)

    def usage(self, schema: Schema, shape: Schema | None = None) -> Usage:
        """What this tree's code does with the outputs of `schema`.

        The answer is keyed by the pointers of `shape`, if given: pass an older version to find reads of its fields.
        """
        known = None if shape else self._usage_from_child.get(schema)
        return known or self._usage.of(schema, shape or schema)

    def unread_fields(self, schema: Schema) -> set[str]:
        """The pointers of the fields whose state in `usage` is unread, found without listing every read."""
        known = self._usage_from_child.get(schema)
        return known.unread if known else self._usage.unread(schema)


def _ending(files: Mapping[str, Scope], suffixes: tuple[str, ...]) -> dict[str, Scope]:
    return {path: scope for path, scope in files.items() if path.lower().endswith(suffixes)}


def _merged(readings: Sequence[Discovery]) -> Discovery:
    return Discovery(
        sorted((schema for reading in readings for schema in reading.schemas), key=lambda schema: schema.id),
        sorted({call for reading in readings for call in reading.unresolved}),
        sorted({error for reading in readings for error in reading.errors}),
    )
