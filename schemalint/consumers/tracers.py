"""Choose the tracer for a language. Each is loaded on first use."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from schemalint.calls.model import ModelCall, Wrapper
from schemalint.consumers.documents import readers_of, search
from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Assumption, Goal, Loads, Trace
from schemalint.schema import Location, Schema
from schemalint.store import Store
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES

if TYPE_CHECKING:
    from schemalint.discovery.python import PythonSource
    from schemalint.discovery.typescript import TypeScriptSource


class Tracers(Struct, frozen=True):
    store: Store
    readers: Mapping[str, Sequence[str]]
    python: Callable[[], "PythonSource"]
    typescript: Callable[[], "TypeScriptSource"]
    # The outputs that have a part in a file.
    outputs_in: Callable[[str], list[Schema]]

    def is_alone(self, schema: Schema) -> bool:
        """Whether it is a file that no code here loads, as most of a collection of schemas are."""
        return schema.language in ("json", "yaml") and not readers_of(self.store, schema.path, self.readers)

    def of_schema(self, schema: Schema, version: Schema, goal: Goal, *, tests: bool) -> tuple[Trace, KeyMap]:
        """`tests` is whether scripts that are tests are searched too."""
        keymap = KeyMap(version)
        if schema.language == "zod":
            from schemalint.consumers.typescript.seeds import trace_script

            return trace_script(self.typescript(), KeyMap(schema), tests=tests), keymap
        if schema.language == "python":
            from schemalint.consumers.python.seeds import trace_class

            return trace_class(self.python(), schema, keymap, goal, is_thorough=tests), keymap
        trace, readers = Trace(), readers_of(self.store, schema.path, self.readers)
        if in_python := {path: is_named for path, is_named in readers.items() if _is_python(path)}:
            from schemalint.consumers.python.seeds import trace_document

            trace = trace_document(self.python(), schema.path, keymap, in_python)
        others = readers.keys() - in_python
        return search(self.store, others, keymap, trace) if others else trace, keymap

    def of_call(self, call: ModelCall, keymap: KeyMap, containers: tuple[Wrapper, ...], goal: Goal) -> Trace:
        if _is_python(call.location.path):
            from schemalint.consumers.python.seeds import trace_call

            return trace_call(self.python(), call.id, keymap, containers, goal)
        from schemalint.consumers.typescript.seeds import trace_script

        return trace_script(self.typescript(), keymap, call.id, goal)

    def loads(self, schema: Schema, pointer: str, requests: Callable[[], Collection[tuple[str, int]]]) -> list[Loads]:
        """One for each language that may load it. `requests` gives the path and line of each model call."""
        found: list[Loads] = []
        is_file, place = schema.language in ("json", "yaml"), schema.locate(pointer)
        readers = readers_of(self.store, schema.path, self.readers) if is_file else {}
        in_python = [path for path in readers if _is_python(path)]
        if in_python or (schema.language == "python" and _is_python(place.path) and self.python().output(schema)):
            from schemalint.consumers.python.loads import ClassLoads, DocumentLoads
            from schemalint.consumers.python.provenance import Provenance

            provenance = Provenance(self.python().calls.callers, requests())
            if is_file or schema.is_literal:
                found.append(DocumentLoads(provenance, place, schema.short_name, in_python))
            else:
                found.append(ClassLoads(provenance, place))
        if schema.language == "zod" and (reading := self.typescript().traced(schema)):
            from schemalint.consumers.typescript.loads import ScriptLoads

            found.append(ScriptLoads(reading, KeyMap(schema), pointer, requests()))
        if in_scripts := [path for path in readers if path.lower().endswith(SCRIPT_SUFFIXES)]:
            from schemalint.consumers.typescript.validators import ImportedLoads

            found.append(ImportedLoads(self.typescript().new_evaluator(), schema, in_scripts, requests()))
        return found

    def assumptions(self, read: Location, depth: int) -> Iterable[Assumption]:
        if _is_python(read.path):
            from schemalint.consumers.python.assumptions import assumptions

            return assumptions(self.python().calls.callers, read, depth)
        from schemalint.consumers.typescript import assumptions as in_scripts

        is_script = read.path.lower().endswith(SCRIPT_SUFFIXES)
        return in_scripts.assumptions(self.typescript().new_evaluator(), read, depth) if is_script else ()

    def received(self, schema: Schema, pointer: str) -> frozenset[str] | None:
        reading = self.typescript().traced(schema) if schema.language == "zod" else None
        holder = reading and reading.rendering.nodes.get(pointer.rpartition("/properties/")[0])
        field = schema.outline.field_at(pointer)
        if not (reading and holder and field):
            return None
        from schemalint.consumers.typescript.assumptions import received

        declared = (origin.fields[field.name] for origin in holder.origins if field.name in origin.fields)
        return next((received(one, reading.evaluator) for one in declared), None)


def _is_python(path: str) -> bool:
    return path.lower().endswith(PYTHON_SUFFIXES)
