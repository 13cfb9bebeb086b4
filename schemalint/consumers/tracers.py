"""Choose the tracer for a language. Each is loaded on first use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from schemalint.calls.model import ModelCall, Wrapper
from schemalint.consumers.documents import readers_of, search
from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Goal, Trace
from schemalint.schema import Schema
from schemalint.store import Store
from schemalint.tree.base import PYTHON_SUFFIXES

if TYPE_CHECKING:
    from schemalint.discovery.python import PythonSource
    from schemalint.discovery.typescript import TypeScriptSource


@dataclass(frozen=True)
class Tracers:
    store: Store
    readers: Mapping[str, Sequence[str]]
    python: Callable[[], "PythonSource"]
    typescript: Callable[[], "TypeScriptSource"]
    # The outputs that have a part in a file.
    outputs_in: Callable[[str], list[Schema]]

    def of_schema(self, schema: Schema, version: Schema, goal: Goal) -> tuple[Trace, KeyMap]:
        keymap = KeyMap(version)
        if schema.language == "zod":
            from schemalint.consumers.typescript.seeds import trace_script

            return trace_script(self.typescript(), KeyMap(schema)), keymap
        if schema.language == "python":
            from schemalint.consumers.python.seeds import trace_class

            return trace_class(self.python(), schema, keymap, goal), keymap
        trace, readers = Trace(), readers_of(self.store, schema.path, self.readers)
        if in_python := {path: is_named for path, is_named in readers.items() if _is_python(path)}:
            from schemalint.consumers.python.seeds import trace_document

            trace = trace_document(self.python(), schema.path, keymap, in_python)
        others = readers.keys() - in_python
        return search(self.store, others, keymap, trace) if others else trace, keymap

    def of_call(self, call: ModelCall, keymap: KeyMap, containers: tuple[Wrapper, ...]) -> Trace:
        if _is_python(call.location.path):
            from schemalint.consumers.python.seeds import trace_call

            return trace_call(self.python(), call.id, keymap, containers)
        from schemalint.consumers.typescript.seeds import trace_script

        return trace_script(self.typescript(), keymap, call.id)


def _is_python(path: str) -> bool:
    return path.lower().endswith(PYTHON_SUFFIXES)
