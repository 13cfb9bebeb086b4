"""Answers about a program, kept between runs for as long as the files behind them stay the same."""

from collections.abc import Callable, Iterable
from typing import Any

from schemalint.cache import Cache, digest
from schemalint.languages.python.program import Program
from schemalint.languages.python.search import Query

_KIND = "python-flow-4"


class Memory:
    """An answer rests on the files that it starts from, on what those were seen to import, and on its searches.

    `settings` is whatever else the answers depend on. The list of files counts too, since it decides imports.
    """

    def __init__(self, program: Program, cache: Cache, settings: str) -> None:
        self._program = program
        self._cache = cache
        self._key = digest(str(program.tree.root), settings, "\n".join(program.paths))
        self._digests: dict[str, str] = {}
        self._earlier: dict[str, Any] = {}
        self._current: dict[str, Any] = {}
        self._stale_files: set[str] = set()
        self._stale_queries: set[Query] = set()
        self._is_saved = False
        if stored := cache.get(_KIND, self._key):
            self._restore(stored)
        else:
            program.search.expect_many()

    def _digest(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = digest(self._program.text(path))
        return self._digests[path]

    def _restore(self, stored: dict[str, Any]) -> None:
        changed = {path for path, known in stored["files"].items() if self._digest(path) != known}
        queries = (((word, pattern), paths) for word, pattern, paths in stored["queries"])
        self._stale_queries = self._program.search.recall(queries, changed)
        self._earlier, self._is_saved = stored["answers"], not changed
        importers: dict[str, list[str]] = {}
        for path, imported in stored["imports"].items():
            if path not in changed:
                self._program.imports[path].update(imported)
            for other in imported:
                importers.setdefault(other, []).append(path)
        self._stale_files, pending = set(changed), list(changed)
        while pending:
            fresh = set(importers.get(pending.pop(), ())) - self._stale_files
            self._stale_files |= fresh
            pending += fresh

    def answer(self, question: str, starts: Iterable[str], compute: Callable[[], Any]) -> Any:
        """`compute` gives a JSON value."""
        known = self._earlier.get(question)
        if known is None or not self._holds(known[1], starts):
            search = self._program.search
            search.asked = set()
            known, self._is_saved = [compute(), sorted(search.asked)], False
        self._current[question] = known
        return known[0]

    def _holds(self, asked: list[list[str]], starts: Iterable[str]) -> bool:
        queries = [(word, pattern) for word, pattern in asked]
        found = (path for query in queries for path in self._program.search.answers[query])
        return self._stale_queries.isdisjoint(queries) and self._stale_files.isdisjoint([*starts, *found])

    def save(self) -> None:
        if self._is_saved or self._cache.folder is None:
            return
        imports = {path: sorted(imported) for path, imported in self._program.imports.items()}
        paths = {*self._program.paths, *(path for imported in imports.values() for path in imported)}
        stored = {
            "files": {path: self._digest(path) for path in sorted(paths)},
            "imports": imports,
            "queries": [[*query, found] for query, found in self._program.search.answers.items()],
            "answers": self._current,
        }
        self._cache.put(_KIND, self._key, stored)
