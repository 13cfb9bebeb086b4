"""The questions that analysis may put to a tree. Asking them again tells what has changed since."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

from schemalint.cache import digest
from schemalint.errors import SchemalintError
from schemalint.store.moving import laid_out_again
from schemalint.store.words import WordIndex
from schemalint.tree import Tree
from schemalint.tree.paths import is_surely_test
from schemalint.tree.recording import Question

Suffixes = tuple[str, ...]
# The files with some endings that are tests, or those that are not. Most searches need only the second.
Group = tuple[Suffixes, bool]
# The digest of a file's text, by its path and its stamp.
Digests = dict[tuple[str, Hashable], str]
# Facts that follow from the listing and the contents of files, and are mended when those change.
DERIVED = ("search", "named", "layout")


class Facts:
    """A file whose stamp is among the `earlier` digests is not read. Those that are used go into `digests`."""

    def __init__(self, tree: Tree, compares: bool, earlier: Digests, digests: Digests) -> None:
        self._tree = tree
        self._compares = compares
        self._earlier, self.digests = earlier, digests
        self._indexes: dict[Group, WordIndex] = {}
        self._named: dict[Suffixes, dict[str, set[str]]] = {}

    def answer(self, question: Question) -> Any:
        return getattr(self, question[0])(*question[1:])

    def answer_again(self, earlier: Mapping[Question, Any]) -> dict[Question, Any]:
        """A search is mended from the files that changed, and not run over all of them."""
        now = {question: self.answer(question) for question in earlier if question[0] not in DERIVED}
        edited = {question[1] for question in now if question[0] == "content" and now[question] != earlier[question]}
        relisted = {question[1] for question in now if question[0] == "listing" and now[question] != earlier[question]}
        changes: dict[Group, tuple[set[str], WordIndex]] = {}
        for question in [question for question in now if question[0] == "members"]:
            before, after = set(earlier[question]), set(now[question])
            changed = (before ^ after) | (edited & after)
            changes[question[1]] = changed, WordIndex(sorted(changed & after), self.rough_text)
            now |= {("content", path): self.content(path) for path in after - before}
        for question, found in earlier.items():
            if question[0] == "search":
                changed, index = changes[question[1]]
                fresh = index.holding(*question[2:]) if changed else []
                is_same = not changed or (not fresh and changed.isdisjoint(found))
                now[question] = found if is_same else sorted([*set(found) - changed, *fresh])
            elif question[0] == "named":
                now[question] = self.answer(question) if question[1] in relisted else found
            elif question[0] == "layout":
                path = question[1]
                if found.content != (content := now["content", path]):
                    found = laid_out_again(found, self._tree.text_or_nothing(path), content)
                now |= {question: found} if found else {}
        return now

    def rough_text(self, path: str) -> str:
        return self._tree.text_or_nothing(path) or self._tree.rough_text(path)

    def compares(self) -> bool:
        return self._compares

    def content(self, path: str) -> str:
        key = path, self._tree.stamp(path)
        try:
            found = self.digests.get(key) or self._earlier.get(key) or self._tree.digest_of(path)
        except SchemalintError as error:
            return digest(str(error), self._tree.rough_text(path))
        if key[1]:
            self.digests[key] = found
        return found

    def is_file(self, path: str) -> bool:
        return self._tree.is_file(path) and self._tree.holds(path)

    def listing(self, suffixes: Suffixes) -> list[str]:
        return self._tree.files("", suffixes)

    def members(self, group: Group) -> list[str]:
        return [path for path in self.listing(group[0]) if is_surely_test(path) == group[1]]

    def named(self, suffixes: Suffixes, name: str) -> list[str]:
        if suffixes not in self._named:
            found = self._named[suffixes] = defaultdict(set)
            for path in self.listing(suffixes):
                while path and path not in (same := found[path.rpartition("/")[2]]):
                    same.add(path)
                    path = path.rpartition("/")[0]
        return sorted(self._named[suffixes].get(name, ()))

    def search(self, group: Group, word: str, pattern: str) -> list[str]:
        if group not in self._indexes:
            self._indexes[group] = WordIndex(self.members(group), self.rough_text)
        return self._indexes[group].holding(word, pattern)
