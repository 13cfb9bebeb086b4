"""Choose the tracer for a schema's language, and join the answers of schemas that share a field."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from schemalint.config import Config
from schemalint.consumers.documents import DocumentReaders
from schemalint.consumers.matching import match
from schemalint.consumers.model import State, Usage
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import Trace
from schemalint.discovery.model import Scope
from schemalint.schema import Location, Schema
from schemalint.tree import Tree

if TYPE_CHECKING:
    from schemalint.discovery.python import PythonSource
    from schemalint.discovery.typescript import TypeScriptSource

# The place at which a field is declared, to each schema that has it and its pointer there.
Declarations = dict[Location, list[tuple[Schema, str]]]


class UsageAnalysis:
    def __init__(
        self, tree: Tree, config: Config, python: Callable[[], "PythonSource"], zod: Callable[[], "TypeScriptSource"]
    ) -> None:
        self._tree = tree
        self._config = config
        self._python = python
        self._zod = zod
        self._own: dict[str, Usage] = {}
        self._sharing: dict[str, Declarations] = {}

    def of(self, schema: Schema, shape: Schema) -> Usage:
        """What code does with the outputs of `schema`, keyed by the pointers of `shape`."""
        usage = self._matched(schema, shape, thorough=True)
        return self._with_sharers(schema, usage) if shape is schema else usage

    def unread(self, schema: Schema) -> set[str]:
        """The pointers of the fields that nothing reads, which is far less work than finding every read."""
        # A lone field is either read, or else nothing is known of it.
        return self._with_sharers(schema, self._alone(schema)).unread if len(schema.outline.fields) > 1 else set()

    def _with_sharers(self, schema: Schema, usage: Usage) -> Usage:
        fields = dict(usage.fields)
        for pointer, one in fields.items():
            if one.state is State.UNREAD:
                fields[pointer] = replace(one, state=self._state_elsewhere(schema, schema.locate(pointer)))
        return Usage(fields)

    def _alone(self, schema: Schema) -> Usage:
        if schema.id not in self._own:
            self._own[schema.id] = self._matched(schema, schema, thorough=False)
        return self._own[schema.id]

    def _matched(self, schema: Schema, version: Schema, thorough: bool) -> Usage:
        shape = Shape(version)
        trace = self._trace(schema, shape, thorough)
        return match(trace, shape) if trace else Usage()

    @cached_property
    def _documents(self) -> DocumentReaders:
        return DocumentReaders(self._tree, self._config.discovery.readers, self._python)

    def _trace(self, schema: Schema, shape: Shape, thorough: bool) -> Trace | None:
        if schema.language == "python":
            from schemalint.consumers.python import trace_class

            return trace_class(self._python(), schema, shape, thorough)
        if schema.language == "zod":
            from schemalint.consumers.typescript import trace

            return trace(self._zod(), schema)
        return self._documents.trace(schema, shape)

    def _state_elsewhere(self, schema: Schema, declaration: Location) -> State:
        """A field of a class that several outputs nest or extend is unread only if it is so under all of them."""
        if schema.language not in ("python", "zod"):
            return State.UNREAD if declaration.path == schema.path else State.UNKNOWN
        others = self._declared_fields(schema.language, declaration.path).get(declaration, ())
        states = {self._alone(other).of(pointer).state for other, pointer in others if other.id != schema.id}
        return next((state for state in (State.READ, State.UNKNOWN) if state in states), State.UNREAD)

    def _declared_fields(self, language: str, path: str) -> Declarations:
        """The fields of every output that may have a part in a file. Python's are all read at once."""
        key = language if language == "python" else path
        if key not in self._sharing:
            found = self._sharing[key] = defaultdict(list)
            for schema in self._outputs(language, path):
                for field in schema.outline.fields:
                    found[schema.locate(field.pointer)].append((schema, field.pointer))
        return self._sharing[key]

    def _outputs(self, language: str, path: str) -> list[Schema]:
        if language == "zod":
            return self._zod().read({path: Scope.OUTPUTS}).schemas
        python = self._python()
        return python.read({output.anchor.path: Scope.OUTPUTS for output in python.traced.outputs.values()}).schemas
