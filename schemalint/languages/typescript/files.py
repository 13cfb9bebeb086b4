"""The scripts of a project, searched as text and parsed only on demand."""

import re
from collections.abc import Iterator

from schemalint.errors import Failure, SchemalintError
from schemalint.languages.typescript.damage import syntax_error
from schemalint.languages.typescript.syntax import Extent, Script, Syntax
from schemalint.store import Store
from schemalint.tree.base import JSON_SUFFIXES, SCRIPT_SUFFIXES

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_MINIFIED_LINE = 500
_MINIFIED_SIZE = 10_000
_WORD = re.compile(r"[\w$]+")


class Files:
    def __init__(self, store: Store, *, searches_tests: bool = False) -> None:
        self.store = store
        self.searches_tests = searches_tests
        # The broken files that an answer has needed.
        self.missed: set[Failure] = set()

    def is_written(self, path: str) -> bool:
        """Whether a file is code that people wrote: no bundle and no declaration file."""
        # A bundle is JavaScript. Elsewhere a long line is a prompt or a table, and a marker shows a person's hand.
        if not path.lower().endswith("js") or "schemalint:" in (text := self.store.rough_text(path)):
            return not path.lower().endswith(_DECLARATIONS)
        return ".min." not in path and len(text) <= max(_MINIFIED_SIZE, _MINIFIED_LINE * text.count("\n"))

    def parsed(self, path: str) -> Script | Failure:
        return self.store.hold(("script", path), lambda: self._parse(path))

    def _parse(self, path: str) -> Script | Failure:
        try:
            text = self.store.text(path)
            # A JSON file is a module too.
            script = Script(path, f"module.exports = {text}" if path.lower().endswith(JSON_SUFFIXES) else text)
        except SchemalintError as error:
            return error.failure
        return syntax_error(script) or script

    def at(self, extent: Extent) -> Syntax:
        """The node that an earlier result noted."""
        script = self.parsed(extent.path)
        assert isinstance(script, Script)
        return script.root.at(extent)

    def paths_with(self, phrase: str, pattern: str = "") -> list[str]:
        """The files that hold every word of a name or of a file's stem."""
        words, tests = _WORD.findall(phrase), self.searches_tests
        found = [set(self.store.files_with(SCRIPT_SUFFIXES, word, pattern, tests=tests)) for word in words]
        return list(filter(self.is_written, sorted(set.intersection(*found)))) if found else []

    def scripts_with(self, phrase: str, pattern: str = "") -> Iterator[Script]:
        return (each for each in map(self.parsed, self.paths_with(phrase, pattern)) if isinstance(each, Script))

    def broken_with(self, phrase: str, pattern: str = "") -> list[Failure]:
        return [each for each in map(self.parsed, self.paths_with(phrase, pattern)) if isinstance(each, Failure)]
