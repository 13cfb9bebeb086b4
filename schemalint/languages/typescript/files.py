"""The scripts of a project, searched as text and parsed only on demand."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from schemalint.cache import Cache, digest
from schemalint.errors import Failure, SchemalintError
from schemalint.languages.typescript.damage import syntax_error
from schemalint.languages.typescript.syntax import Script
from schemalint.tree import Tree
from schemalint.tree.base import SCRIPT_SUFFIXES

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_MINIFIED_LINE = 500
_MINIFIED_SIZE = 10_000
# Searching every file for a word is quicker than indexing them all, up to about this many words.
_SEARCHES_BEFORE_INDEX = 20
_WORD = re.compile(r"[\w$]+")
_ONLY_WORDS = {code: chr(code) if _WORD.match(chr(code)) else " " for code in range(128)}


def _words_of(text: str) -> set[str]:
    """Splitting is several times quicker than the pattern, which only lines beyond ASCII need."""
    if text.isascii():
        return set(text.translate(_ONLY_WORDS).split())
    lines = text.split("\n")
    plain = " ".join(line for line in lines if line.isascii())
    return _words_of(plain).union(*(_WORD.findall(line) for line in lines if not line.isascii()))


def _is_minified(path: str, text: str) -> bool:
    # A bundle is JavaScript. Elsewhere a long line is a prompt or a table, and a marker shows a person's hand.
    if not path.lower().endswith("js") or "schemalint:" in text:
        return False
    return ".min." in path or len(text) > max(_MINIFIED_SIZE, _MINIFIED_LINE * text.count("\n"))


class Files:
    def __init__(self, tree: Tree, cache: Cache) -> None:
        self.tree = tree
        self._cache = cache
        self._searches: dict[str, list[str]] = {}
        self._scripts: dict[str, Script | None] = {}
        self.failures: dict[str, Failure] = {}

    def text(self, path: str) -> str | None:
        try:
            return self.tree.read_text(path)
        except SchemalintError as error:
            self.failures[path] = error.failure
            return None

    @cached_property
    def texts(self) -> dict[str, str]:
        """The code that people wrote: no bundles and no declaration files."""
        paths = self.tree.files("", SCRIPT_SUFFIXES)
        texts = {path: self.text(path) for path in paths if not path.lower().endswith(_DECLARATIONS)}
        return {path: text for path, text in texts.items() if text and not _is_minified(path, text)}

    def script(self, path: str) -> Script | None:
        """The parsed file. None when it is unreadable or has a syntax error, which `failures` then holds."""
        if path not in self._scripts:
            text = self.text(path)
            script = None if text is None else Script(path, text)
            if script and (fault := syntax_error(script)):
                found = fault.text.strip().partition("\n")[0][:40]
                cause = f"at `{found}`" if found else f"where `{fault.kind}` is missing"
                self.failures[path] = Failure(path, f"syntax error {cause}", fault.location.line)
                script = None
            self._scripts[path] = script
        return self._scripts[path]

    def check_syntax(self, path: str) -> None:
        """Put a file in `failures` if it is broken, without parsing again one that was sound on an earlier run."""
        key = digest(path.rpartition(".")[2], self.texts[path])
        if path not in self._scripts and not self._cache.get("sound-script", key) and self.script(path):
            self._cache.put("sound-script", key, True)

    def _paths_with_word(self, word: str) -> list[str]:
        if word not in self._searches:
            if len(self._searches) >= _SEARCHES_BEFORE_INDEX:
                return self._paths_by_word.get(word, [])
            holding = ((path, text) for path, text in self.texts.items() if word in text)
            whole = re.compile(rf"{re.escape(word)}(?![\w$])(?<![\w$]{re.escape(word)})")
            self._searches[word] = [path for path, text in holding if whole.search(text)]
        return self._searches[word]

    @cached_property
    def _paths_by_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path, text in self.texts.items():
            for word in _words_of(text):
                index[word].append(path)
        return index

    def paths_with(self, phrase: str) -> list[str]:
        """The files that hold every word of a name or of a file's stem."""
        found = [self._paths_with_word(word) for word in _WORD.findall(phrase)]
        return sorted(set(found[0]).intersection(*found[1:])) if found else []

    def scripts_with(self, phrase: str) -> Iterator[Script]:
        return filter(None, map(self.script, self.paths_with(phrase)))
