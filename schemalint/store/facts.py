"""The questions that analysis may put to a tree. Asking them again tells what has changed since."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from schemalint.cache import digest
from schemalint.errors import SchemalintError
from schemalint.store.words import WordIndex
from schemalint.tree import Tree

Suffixes = tuple[str, ...]
# The name of a method of `Facts`, and its arguments.
Question = tuple[Any, ...]


class Facts:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._indexes: dict[Suffixes, WordIndex] = {}
        self._named: dict[Suffixes, dict[str, set[str]]] = {}

    def answer(self, question: Question) -> Any:
        return getattr(self, question[0])(*question[1:])

    def answer_again(self, earlier: Mapping[Question, Any]) -> dict[Question, Any]:
        """A search is mended from the files that changed, and not run over all of them."""
        now = {question: self.answer(question) for question in earlier if question[0] != "search"}
        edited = {question[1] for question in now if question[0] == "content" and now[question] != earlier[question]}
        changes: dict[Suffixes, tuple[set[str], WordIndex]] = {}
        for question in [question for question in now if question[0] == "listing"]:
            before, after = set(earlier[question]), set(now[question])
            changed = (before ^ after) | (edited & after)
            changes[question[1]] = changed, WordIndex(sorted(changed & after), self.rough_text)
            now |= {("content", path): self.content(path) for path in after - before}
        for question, found in earlier.items():
            if question[0] == "search":
                changed, index = changes[question[1]]
                now[question] = sorted([*set(found) - changed, *index.holding(*question[2:])]) if changed else found
        return now

    def rough_text(self, path: str) -> str:
        return self._tree.text_or_nothing(path) or self._tree.rough_text(path)

    def content(self, path: str) -> str:
        try:
            return self._tree.digest_of(path)
        except SchemalintError as error:
            return digest(str(error), self._tree.rough_text(path))

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(path) and self._tree.holds(path)

    def listing(self, suffixes: Suffixes) -> list[str]:
        return self._tree.files("", suffixes)

    def named(self, suffixes: Suffixes, name: str) -> list[str]:
        if suffixes not in self._named:
            found = self._named[suffixes] = defaultdict(set)
            for path in self.listing(suffixes):
                while path and path not in (same := found[path.rpartition("/")[2]]):
                    same.add(path)
                    path = path.rpartition("/")[0]
        return sorted(self._named[suffixes].get(name, ()))

    def search(self, suffixes: Suffixes, word: str, pattern: str) -> list[str]:
        if suffixes not in self._indexes:
            self._indexes[suffixes] = WordIndex(self.listing(suffixes), self.rough_text)
        return self._indexes[suffixes].holding(word, pattern)
