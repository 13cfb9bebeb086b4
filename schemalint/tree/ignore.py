"""`.gitignore` files and globs in config, which share one syntax."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from schemalint.tree.paths import nearest_with

# How pathspec starts a pattern that applies in every folder.
_AT_ANY_DEPTH = "^(?:.+/)?"


class Globs:
    """Patterns in `.gitignore` syntax. The last one that matches a path decides."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._rules = [rule for pattern in patterns if (rule := _compile(pattern))]
        # Most paths match nothing, and one search says so.
        self._any = _any_of([source for source, _ in self._rules])

    def verdict(self, path: str) -> bool | None:
        """True if matched, False if matched by a `!` pattern, None if no pattern speaks of the path."""
        if not self._any.match(path):
            return None
        return next(included for source, included in reversed(self._rules) if re.search(source, path))

    def match(self, path: str) -> bool:
        return bool(self.verdict(path))


def _any_of(sources: list[str]) -> re.Pattern[str]:
    """The start that most patterns share is written once, so that a path is not scanned again for each."""
    floating = [source.removeprefix(_AT_ANY_DEPTH) for source in sources if source.startswith(_AT_ANY_DEPTH)]
    others = [source for source in sources if not source.startswith(_AT_ANY_DEPTH)]
    shared = [f"{_AT_ANY_DEPTH}(?:{'|'.join(floating)})"] if floating else []
    anchored = [source if source.startswith("^") else f"(?s:.*?)(?:{source})" for source in (*shared, *others)]
    return re.compile("|".join(anchored) or "(?!)")


def _compile(pattern: str) -> tuple[str, bool] | None:
    from pathspec import GitIgnoreSpec

    # git skips a malformed line too.
    with suppress(ValueError, re.error):
        for parsed in GitIgnoreSpec.from_lines([pattern]).patterns:
            if parsed.include is not None and (regex := getattr(parsed, "regex", None)):
                return re.sub(r"\(\?P<\w+>", "(?:", regex.pattern), parsed.include
    return None


@cache
def globs(patterns: tuple[str, ...]) -> Globs:
    return Globs(patterns)


@dataclass(frozen=True)
class IgnoreRules:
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

    def ignores(self, absolute_path: str) -> bool:
        for prefix_length, patterns in self.layers:
            verdict = patterns.verdict(absolute_path[prefix_length:].replace(os.sep, "/"))
            if verdict is not None:
                return verdict
        return False
