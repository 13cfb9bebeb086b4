"""Readings, kept in the cache for as long as everything that they were read from stays the same."""

from collections.abc import Iterable
from typing import Any

from pydantic import VERSION

from schemalint.cache import Cache, digest
from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.origins import Origin
from schemalint.notations.pydantic.result import Reading

_KIND = "python-readings-3"


class ReadingStore:
    """One entry of the cache holds the schemas of one file, each with the files and the names that it depends on."""

    def __init__(self, index: ModuleIndex, cache: Cache) -> None:
        self._index = index
        self._cache = cache
        self._files: dict[str, dict[str, Any]] = {}
        self._unsaved: set[str] = set()
        self._answers: dict[tuple[Any, ...], str] = {}

    def reading(self, origin: Origin) -> Reading | str:
        """The schema, or else why there is none. Raises `SchemalintError` for a file that does not parse."""
        if origin.path not in self._files:
            self._files[origin.path] = self._cache.get(_KIND, self._key(origin.path)) or {}
        entries, key = self._files[origin.path], repr(origin)
        if key in entries:
            paths, questions, state, outcome = entries[key]
            if state == self._state(paths, questions):
                return outcome if isinstance(outcome, str) else Reading.from_json(outcome)
        outcome, paths, questions = self._read(origin)
        stored = outcome if isinstance(outcome, str) else outcome.to_json()
        entries[key] = paths, questions, self._state(paths, questions), stored
        self._unsaved.add(origin.path)
        return outcome

    def save(self) -> None:
        for path in sorted(self._unsaved):
            self._cache.put(_KIND, self._key(path), self._files[path])
        self._unsaved.clear()

    def _read(self, origin: Origin) -> tuple[Reading | str, list[str], list[Any]]:
        # A warm run never needs the reader, nor the parts of Pydantic that it loads.
        from schemalint.notations.pydantic.code import Unreadable
        from schemalint.notations.pydantic.reader import Reader

        reader = Reader(self._index)
        try:
            outcome: Reading | str = reader.read(origin)
        except Unreadable as error:
            outcome = str(error)
        return outcome, sorted(reader.lookup.paths), list(reader.lookup.answers)

    def _key(self, path: str) -> str:
        return digest(VERSION, path, self._index.module(path).key)

    def _state(self, paths: Iterable[str], questions: Iterable[Any]) -> str:
        contents = (self._index.module(path).key for path in paths)
        return digest("\n".join([*contents, *(self._answer(tuple(question)) for question in questions)]))

    def _answer(self, question: tuple[Any, ...]) -> str:
        if question not in self._answers:
            self._answers[question] = repr(self._index.resolve(*question))
        return self._answers[question]
