"""`.gitignore` files and globs in config, which share one syntax."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from schemalint.tree.paths import nearest_with

if TYPE_CHECKING:
    from pathspec import Pattern


class Globs:
    """Patterns in `.gitignore` syntax. The last one that matches a path decides."""

    def __init__(self, last_first: Sequence[tuple[str, str]]) -> None:
        """Each pattern comes after its needed word."""
        self._last_first = last_first

    def within(self, text: str) -> "Globs":
        """Only those that can match a path whose names all stand in this text."""
        return Globs([entry for entry in self._last_first if entry[0] in text])

    def verdict(self, path: str) -> bool | None:
        """True if matched, False if matched by a `!` pattern, None if no pattern speaks of the path."""
        for word, line in self._last_first:
            if word in path and (pattern := _compile(line)) and pattern.match_file(path):
                return pattern.include
        return None

    def match(self, path: str) -> bool:
        return bool(self.verdict(path))


def _needed_word(line: str) -> str:
    """A word that every matching path holds. Looking for it first spares most paths most patterns."""
    return max(re.findall(r"\w+", line.partition("[")[0]), key=len, default="")


@cache
def _compile(line: str) -> "Pattern | None":
    from pathspec import GitIgnoreSpec

    try:
        patterns = GitIgnoreSpec.from_lines([line]).patterns
    except (ValueError, re.error):  # git skips a malformed line too.
        return None
    return next((pattern for pattern in patterns if pattern.include is not None), None)


@cache
def globs(patterns: tuple[str, ...]) -> Globs:
    return Globs([(_needed_word(line), line) for line in reversed(patterns) if line and line[0] != "#"])


class IgnoreRules(Struct, frozen=True):
    """The ignore files in force at one folder, innermost first, each with the length of its folder's prefix."""

    layers: tuple[tuple[int, Globs], ...] = ()

    @staticmethod
    def above(start: Path) -> "IgnoreRules":
        """The rules that `start` inherits within its repository. None if they ignore it: it was asked for by name."""
        rules = IgnoreRules()
        top = nearest_with(start, ".git")
        if top is None:
            return rules
        rules = rules.with_file(top, ".git/info/exclude")
        for folder in reversed(start.parents):
            if folder.is_relative_to(top):
                rules = rules.with_file(folder, ".gitignore")
        return IgnoreRules() if rules.ignores(f"{start}/") else rules

    def with_file(self, folder: Path, name: str) -> "IgnoreRules":
        file = folder / name
        try:
            lines = file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else []
        except OSError:
            return self
        return IgnoreRules(((len(str(folder)) + 1, globs(tuple(lines))), *self.layers))

    def bearing_on(self, folder: str, names: Iterable[str]) -> "IgnoreRules":
        """Rules that say the same of these entries of a folder, and are far fewer."""
        text = "/".join((folder, *names))
        return IgnoreRules(tuple((start, patterns.within(text[start:])) for start, patterns in self.layers))

    def ignores(self, absolute_path: str) -> bool:
        for prefix_length, patterns in self.layers:
            verdict = patterns.verdict(absolute_path[prefix_length:].replace(os.sep, "/"))
            if verdict is not None:
                return verdict
        return False
