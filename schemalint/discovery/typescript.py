"""The Zod schemas of a tree's TypeScript and JavaScript."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from schemalint.cache import Cache
from schemalint.calls.typescript.declared import declared_schemas
from schemalint.calls.typescript.naming import names_for
from schemalint.calls.typescript.outputs import TOO_DEEP, Outputs, OutputSearch
from schemalint.calls.typescript.tracing import Route
from schemalint.config import Config
from schemalint.discovery.model import Discovery, Scope
from schemalint.discovery.zod_readings import Reading
from schemalint.errors import Failure, SchemalintError
from schemalint.languages.editing.patch import Declined, Patch
from schemalint.languages.paths import is_test_path
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.files import Files
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import Syntax
from schemalint.notations.zod import editing
from schemalint.notations.zod.builders import zod_module
from schemalint.schema import Schema
from schemalint.schema.repair import Repair
from schemalint.tree import Tree

_IMPORTS_ZOD = re.compile(r"""zod[\w@^./-]*["']""")
# A file that says none of this holds no schema, even one made from another file's.
_MAY_HOLD_SCHEMA = re.compile(r"""zod[\w@^./-]*["']|\bz\s*\.|\.(?:extend|merge|pick|omit|partial|shape)\b|[sS]chema""")


class ZodSource:
    """Outputs are traced over the whole project at once, so the answer does not depend on the files asked about."""

    def __init__(self, tree: Tree, config: Config, cache: Cache) -> None:
        self._config = config
        self.files = Files(tree, cache)
        self.evaluator = Evaluator(self.files, zod_module)
        self.references = References(self.evaluator)
        self._declared: dict[str, list[Reading]] = {}

    @cached_property
    def _uses_zod(self) -> bool:
        return any("zod" in text and _IMPORTS_ZOD.search(text) for text in self.files.texts.values())

    def _search(self) -> OutputSearch:
        return OutputSearch(self.evaluator, self.references, self._config.discovery)

    @cached_property
    def _outputs(self) -> Outputs:
        return self._search().run(self.files.texts) if self._uses_zod else Outputs()

    def _readings(self, routes: dict[Syntax, list[Route]]) -> dict[str, Reading]:
        return {
            f"{home.script.path}::{name}": Reading(name, home, routes[home][0].schema, self.evaluator, routes[home])
            for home, name in names_for(routes).items()
        }

    @cached_property
    def _traced(self) -> dict[str, Reading]:
        return self._readings(self._outputs.routes)

    def _untraced(self, path: str) -> list[Reading]:
        """The schemas that count only when their file is named."""
        if path not in self._declared:
            uses_zod = _IMPORTS_ZOD.search(self.files.text(path) or "") or self._uses_zod
            script = self.files.script(path) if uses_zod else None
            declared = declared_schemas(script, self.evaluator) if script else ()
            routes = {schema.site: [Route(schema, schema.site, ())] for schema in declared}
            if script and is_test_path(path):
                routes |= self._search().run([path], in_tests=True).routes
            own = {
                home: each
                for home, each in routes.items()
                if home.script is script and home not in self._outputs.routes
            }
            self._declared[path] = [each for key, each in self._readings(own).items() if key not in self._traced]
        return self._declared[path]

    def read(self, files: Mapping[str, Scope]) -> Discovery:
        found = Discovery(unresolved=[call for call in self._outputs.unresolved if call.location.path in files])
        readings = list(self._traced.values())
        for path in (path for path, scope in files.items() if scope is Scope.EVERYTHING):
            try:
                readings += self._untraced(path)
            except RecursionError:
                found.errors.append(Failure(path, TOO_DEEP))
        for reading in readings:
            try:
                if not reading.paths.isdisjoint(files):
                    found.schemas.append(reading.schema)
            except (SchemalintError, RecursionError) as error:
                home = reading.home.location
                if home.path in files:
                    cause = error.failure.message if isinstance(error, SchemalintError) else TOO_DEEP
                    found.errors.append(Failure(home.path, f"{reading.name}: {cause}", home.line))
        found.errors += self._failures(files)
        return found

    def _failures(self, files: Mapping[str, Scope]) -> Iterator[Failure]:
        """Broken files that might have held a schema or a model call."""
        for path, scope in files.items():
            text = self.files.texts.get(path, "")
            if "zod" in text and _IMPORTS_ZOD.search(text) and not is_test_path(path):
                self.files.check_syntax(path)
            failure = self.files.failures.get(path)
            if failure and self._matters(path, scope):
                yield failure

    def _matters(self, path: str, scope: Scope) -> bool:
        if scope is Scope.EVERYTHING:
            return True
        sign = _MAY_HOLD_SCHEMA if self._uses_zod else _IMPORTS_ZOD
        return not is_test_path(path) and bool(
            sign.search(self.files.texts.get(path) or self.files.tree.rough_text(path))
        )

    def reading(self, schema: Schema) -> Reading | None:
        """How this tree declares a schema, if it does."""
        if schema.id in self._traced or not self.files.tree.is_file(schema.path):
            return self._traced.get(schema.id)
        return next((each for each in self._untraced(schema.path) if each.name == schema.name), None)

    def patch(self, schema: Schema, repair: Repair) -> Patch:
        reading = self.reading(schema)
        if reading is None:
            raise Declined("the schema is no longer in its file")
        return editing.patch(reading.rendering, repair)
