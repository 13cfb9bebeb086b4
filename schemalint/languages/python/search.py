"""Which files hold a word: the filter that comes before any parsing."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property

# A word, and a pattern that the file must match as well, if any.
Query = tuple[str, str]

_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))
# Indexing every word costs about as much as this many scans.
_SCANS_PER_INDEX = 20


@cache
def word_pattern(word: str, followed_by: str = "") -> str:
    # The literal comes first so that the search runs at the speed of a plain one.
    literal = re.escape(word)
    return rf"{literal}(?<!\w{literal})(?!\w){followed_by}"


def _words_of(text: str) -> set[bytes]:
    return set(text.encode(errors="ignore").translate(_WORD_BYTES).split())


class Search:
    def __init__(self, paths: Sequence[str], text: Callable[[str], str]) -> None:
        self._paths = paths
        self._text = text
        self._scans = 0
        self._sets: dict[Query, frozenset[str]] = {}
        self.answers: dict[Query, list[str]] = {}
        # Each query is added here, for whoever needs to know what an answer rested on.
        self.asked: set[Query] = set()

    def files_with(self, word: str, pattern: str = "") -> list[str]:
        self.asked.add(query := (word, pattern))
        if query not in self.answers:
            self.answers[query] = self._matching(self._holding(word), pattern)
        return self.answers[query]

    def holds(self, path: str, word: str, pattern: str = "") -> bool:
        if (word, pattern) not in self._sets:
            self._sets[word, pattern] = frozenset(self.files_with(word, pattern))
        self.asked.add((word, pattern))
        return path in self._sets[word, pattern]

    def recall(self, earlier: Iterable[tuple[Query, list[str]]], changed: Collection[str]) -> set[Query]:
        """Take over the answers of an earlier run, mended for the files that changed. Returns those that differ."""
        words = {path: _words_of(self._text(path)) for path in set(changed).intersection(self._paths)}
        differing = set()
        for (word, pattern), paths in earlier:
            holding = [path for path, held in words.items() if word.encode(errors="ignore") in held]
            now = sorted([path for path in paths if path not in words] + self._matching(holding, pattern))
            self.answers[word, pattern] = now
            if now != paths:
                differing.add((word, pattern))
        return differing

    def _matching(self, paths: list[str], pattern: str) -> list[str]:
        if not (paths and pattern):
            return paths
        search = re.compile(pattern).search
        return [path for path in paths if search(self._text(path))]

    def _holding(self, word: str) -> list[str]:
        self._scans += 1
        if self._scans > _SCANS_PER_INDEX:
            return self._index.get(word.encode(errors="ignore"), [])
        return self._matching([path for path in self._paths if word in self._text(path)], word_pattern(word))

    def expect_many(self) -> None:
        self._scans = _SCANS_PER_INDEX

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path in self._paths:
            for word in _words_of(self._text(path)):
                index[word].append(path)
        return index
