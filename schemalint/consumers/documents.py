"""The readers of a schema in a JSON or YAML file: the code that loads it, and the files that config names."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from schemalint.consumers.model import Read
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import Trace
from schemalint.languages.paths import is_test_path
from schemalint.schema import Location, Schema
from schemalint.tree import Tree
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES
from schemalint.tree.ignore import globs

if TYPE_CHECKING:
    from schemalint.discovery.python import PythonSource

_SUFFIX = re.compile(r"""\.(?i:jsonc?|ya?ml)(?=["'`])""")
_LONGEST_NAME = 255


class DocumentReaders:
    def __init__(self, tree: Tree, readers: Mapping[str, Sequence[str]], python: Callable[[], "PythonSource"]) -> None:
        self._tree = tree
        self._readers = readers
        self._python = python

    def trace(self, schema: Schema, shape: Shape) -> Trace | None:
        patterns = [one for key, listed in self._readers.items() if globs((key,)).match(schema.path) for one in listed]
        configured = list(filter(globs(tuple(patterns)).match, self._tree.files())) if patterns else []
        loaders = self._loaders.get(schema.path.rpartition("/")[2], [])
        if not configured and not loaders:
            return None
        trace = Trace()
        if any(map(_is_python, (*loaders, *configured))):
            from schemalint.consumers.python import trace_document

            in_python = list(filter(_is_python, loaders)), list(filter(_is_python, configured))
            trace = trace_document(self._python().calls, schema.path, shape, *in_python)
        for path in sorted({*configured, *loaders}):
            if not _is_python(path):
                self._search(path, shape, trace)
        return trace

    @cached_property
    def _loaders(self) -> dict[str, list[str]]:
        """The name of each data file that code spells out, to the files that do."""
        found: dict[str, list[str]] = {}
        for path in self._tree.files("", PYTHON_SUFFIXES + SCRIPT_SUFFIXES):
            if not is_test_path(path):
                text = self._tree.text_or_nothing(path)
                for name in _data_files(text):
                    found.setdefault(name, []).append(path)
        return found

    def _search(self, path: str, shape: Shape, trace: Trace) -> None:
        """Find reads by name in code that is not traced, which proves nothing about the other fields."""
        trace.escapes.add(())
        routes = {
            field.name: shape.routes[field.node] for field in shape.schema.outline.fields if field.node in shape.routes
        }
        for number, line in enumerate(self._tree.text_or_nothing(path).split("\n"), 1):
            for found in re.finditer(r"""\.(\w+)|\[["']([^"']+)["']\]""", line):
                if route := routes.get(name := found[1] or found[2]):
                    trace.reads.append(
                        (route, Read(Location(path, number, found.start(found.lastindex or 0) + 1, len(name))))
                    )


def _data_files(text: str) -> set[str]:
    ends = (suffix.end() for suffix in _SUFFIX.finditer(text))
    return {re.split(r"""["'`/\\]""", text[max(end - _LONGEST_NAME, 0) : end])[-1] for end in ends}


def _is_python(path: str) -> bool:
    return path.lower().endswith(PYTHON_SUFFIXES)
