"""Search the whole tree for what a change took away, where readers cannot be followed."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator

from msgspec import Struct

from schemalint.diff.harm.texts import PROSE, TEMPLATES, Texts
from schemalint.diff.harm.tools import reads_argument
from schemalint.diff.model import LeftBehind
from schemalint.schema import Location
from schemalint.tree.base import PYTHON_SUFFIXES, language_of
from schemalint.tree.paths import is_test_path
from schemalint.wording import shown

# Here a field of a struct is filled from the JSON key of its name.
_DECODED_BY_NAME = (".rs", ".kt", ".swift")
_RECEIVER = r"(?P<of>[\w$]+|[)\]])[?!]?"


class Sought(Struct, frozen=True):
    """A field, with what tells its readers from those of a namesake. `home` is the schema's file."""

    name: str
    home: str
    siblings: frozenset[str]
    # The names of the schema, of the class and field that hold this one, and of the functions that make the call.
    owners: frozenset[str]
    successor: str = ""
    # The names of the tools of which it is an argument.
    tools: frozenset[str] = frozenset()
    # The files that offer such a tool, and no other with an argument of this name.
    senders: frozenset[str] = frozenset()


class _Hit(Struct, frozen=True):
    location: Location
    line: str
    receiver: str


def is_distinctive(name: str) -> bool:
    """A name of several words is not met by chance."""
    return len(_words(name)) > 1


def as_word(name: str) -> str:
    """A pattern for a name in prose. A tag or a hole names an input."""
    return rf"(?<![\w<{{/.-]){re.escape(name)}(?![\w>}}-])"


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _read_patterns(name: str, path: str) -> list[str]:
    word = rf"(?P<name>{re.escape(name)})"
    patterns = [
        rf"{_RECEIVER}\.{word}(?![\w$]|\s*\(|\s*=[^=])",
        rf"""{_RECEIVER}(?:\.?\[|\.(?:get|pop|fetch|dig|get[A-Z]\w+)\()\s*["':]{word}["'\]](?!\]?\s*=[^=])""",
    ]
    if language_of(path) == PYTHON_SUFFIXES:
        return [*patterns, rf"""getattr\((?P<of>[\w.]+),\s*["']{word}["']"""]
    patterns.append(rf"\{{[^{{}}=]*?(?<![\w$]){word}(?![\w$])[^{{}}]*\}}\s*=\s*(?:await\s+)?(?P<of>[\w$]+)")
    if path.endswith(TEMPLATES + PROSE):
        return [*patterns, rf"(?P<of>)(?:\{{\{{?[-#]?|\{{%-? (?:if|for \w+ in))\s*{word}\s*[}}|%.]"]
    tag = rf"""(?P<of>)(?:json:|SerializedName\(|JsonProperty\w*\(|rename = |->>?\s*|case \w+ = )["']{word}["',]"""
    if path.endswith(_DECODED_BY_NAME):
        patterns.append(rf"(?P<of>)(?:^\s*|\b(?:pub|val|var|let) ){word}:\s*\[?[A-Za-z]\w*[^\"=]*$")
    if path.endswith(".sh"):
        patterns.append(rf"\bjq\b.*(?P<of>)\.{word}\b")
    return patterns if language_of(path) else [*patterns, tag]


class Search:
    def __init__(self, texts: Texts) -> None:
        self.texts = texts

    def _reads(self, name: str) -> Iterator[_Hit]:
        for path, number, line in self.texts.lines(name):
            found = next(filter(None, (re.search(pattern, line) for pattern in _read_patterns(name, path))), None)
            if (
                found
                and found["of"] not in ("self", "this", "cls")
                and not line.lstrip().startswith(("import ", "from "))
            ):
                yield _Hit(Location(path, number, found.start("name") + 1, len(name)), line, found["of"])

    def is_read_in(self, path: str, name: str) -> bool:
        return any(hit.location.path == path for hit in self._reads(name))

    def has_function(self, name: str) -> bool:
        return any(re.search(rf"\b(def|function) {re.escape(name)}\(", line) for _, _, line in self.texts.lines(name))

    def namesakes(self, sought: Sought, outside: Container[tuple[str, int]] = ()) -> list[str]:
        """The code around each place where the schema's own language still declares or writes the name.

        A function's siblings may stand anywhere in its file, as the actions of an agent do. `outside` holds the
        paths and numbers of lines that are no code.
        """
        word = re.escape(sought.name)
        writes = re.compile(
            rf"""(?:^|[{{,(])\s*["']?{word}["']?\??\s*(?::|=[^=])"""
            rf"""|[.'"]{word}(?:["']\])?\s*=[^=]|\b(?:def|get) {word}\("""
        )
        own = language_of(sought.home)
        return [
            self.texts.by_path[path] if f"def {sought.name}(" in line else self.texts.around(path, number)
            for path, number, line in self.texts.lines(sought.name)
            if language_of(path) and own in (None, language_of(path)) and not is_test_path(path) and writes.search(line)
            if (path, number) not in outside
            if not any(re.search(pattern, line) for pattern in _read_patterns(sought.name, path))
        ]

    def readers(
        self, sought: Sought, *, is_gone: bool = True, is_foreign: bool = False
    ) -> Iterator[tuple[Location, str]]:
        """The reads of a field that the evidence ties to this schema, each with its line.

        `is_foreign` leaves out those in the schema's own language, which a trace reaches.
        """
        namesakes = self.namesakes(sought) if is_gone else []
        beside: dict[tuple[str, str], set[str]] = defaultdict(set)
        own = language_of(sought.home) if is_foreign else ()
        hits = []
        for hit in self._reads(sought.name):
            if is_gone and self.texts.expects_absence(hit.location.path, hit.location.line):
                continue
            if reads_argument(self.texts, hit.location, hit.line, sought.tools, sought.senders):
                yield hit.location, hit.line
            elif language_of(hit.location.path) != own:
                hits.append(hit)
        for sibling in sought.siblings if hits else ():
            for hit in self._reads(sibling):
                beside[hit.location.path, hit.receiver].add(sibling)
        for hit in hits:
            # Code that tries both names is ready for either.
            if sought.successor and re.search(rf"""[.'"]{re.escape(sought.successor)}\b""", hit.line):
                continue
            if self._is_tied(hit, sought, beside[hit.location.path, hit.receiver], namesakes):
                yield hit.location, hit.line

    def _is_tied(self, hit: _Hit, sought: Sought, siblings: set[str], namesakes: list[str]) -> bool:
        is_named = bool(hit.receiver) and any(_words(hit.receiver) == _words(one) for one in sought.owners)
        if namesakes:
            is_sure = len(siblings) + is_named + any(map(is_distinctive, siblings)) > 1
            return is_sure and not any(all(one in code for one in siblings) for code in namesakes)
        if is_named or (siblings and hit.receiver not in (")", "]")):
            return True
        related = {*sought.owners, *filter(is_distinctive, sought.siblings)}
        is_foreign = language_of(hit.location.path) != language_of(sought.home)
        text = self.texts.by_path[hit.location.path]
        return is_distinctive(sought.name) and (is_foreign or any(word in text for word in related))

    def items_as_text(self, sought: Sought) -> Iterator[LeftBehind]:
        """The lines that join the items of a list and, in a template, the loops that print each whole."""
        word = re.escape(sought.name)
        joined = rf"\b{word}\b\W{{0,4}}join\b|\bjoin\([\w.\[\]\"']*\b{word}\W*\)"
        for place, line in self.readers(sought, is_gone=False):
            loop = re.search(rf"(?:for |v-for=.)(\w+) in [\w.]*\b{word}\b", line)
            body = self.texts.around(place.path, place.line, before=1)
            if re.search(joined, line) or (
                loop and re.search(rf"\{{\{{-?\s*{loop[1]}\s*(\}}|\|\s*(?!tojson)\w)", body)
            ):
                yield LeftBehind(place, f"still treats the items of `{sought.name}` as text")

    def unguarded(self, sought: Sought) -> Iterator[LeftBehind]:
        """Calls of a value's method in another language, with no mention of it just before that could be a test."""
        word = re.escape(sought.name)
        for place, line in self.readers(sought, is_gone=False, is_foreign=True):
            is_alone = len(re.findall(rf"\b{word}\b", self.texts.around(place.path, place.line, after=0))) == 1
            if is_alone and language_of(place.path) and re.search(rf"""\b{word}(?:["']\])?\.\w+\(""", line):
                yield LeftBehind(place, f"uses `{sought.name}` with no test for null")

    def imports(self, gone: str) -> Iterator[LeftBehind]:
        """The imports of a file that was deleted, unless another now answers to the same folder and name."""
        steps = re.sub(r"(/__init__|/index)?\.\w+$", "", gone).split("/")[-2:]
        if len(steps) < 2 or any(
            f"/{'/'.join(steps)}{end}" in f"/{path}" for path in self.texts.by_path for end in "./"
        ):
            return
        spelt = rf"""\bfrom ["']?[\w@~./-]*\b({"[./]".join(map(re.escape, steps))})(?:\.js)?(?:["']| import\b)"""
        for path, number, line in self.texts.lines(steps[-1]):
            if language_of(path) == language_of(gone) and (found := re.search(spelt, line)):
                place = Location(path, number, found.start(1) + 1, len(found[1]))
                yield LeftBehind(place, f"still imports `{gone}`")

    def comparisons(self, sought: Sought, member: object) -> Iterator[LeftBehind]:
        """Tests of a field against a member that nothing in the schema's language lists any more."""
        quoted = rf"""["']{re.escape(str(member))}["']"""
        test = re.compile(rf"(?:[=!]==?|\bcase|\bwhen|\.to(?:Be|Equal)\()\s*({quoted})")
        lines = [one for one in self.texts.lines(str(member)) if re.search(quoted, one[2])]
        own = (
            line for path, _, line in lines if language_of(path) == language_of(sought.home) and not is_test_path(path)
        )
        if not all(map(test.search, own)):
            return
        for path, number, line in lines:
            code = self.texts.around(path, number, after=0) if re.match(r"\s*(case|when)\b", line) else line
            found = None if self.texts.expects_absence(path, number) else test.search(line)
            if found and re.search(rf"\b{re.escape(sought.name)}\b", code):
                place = Location(path, number, found.start(1) + 1, len(found[1]))
                yield LeftBehind(place, f"still compares `{sought.name}` with {shown(member)}")

    def uses(self, name: str, home: str, beside: Collection[str] = ()) -> Iterator[LeftBehind]:
        """Mentions, in files that hold the words `beside`, of a name that its language no longer declares."""
        word = re.escape(name)
        lines = [one for one in self.texts.lines(name) if language_of(one[0]) == language_of(home)]
        declares = re.compile(rf"\b(?:class|def|function|const|let|type|interface|enum|as) {word}\b|^\s*{word}\s*[:=]")
        for path, number, line in () if any(declares.search(line) for _, _, line in lines) else lines:
            found = re.search(rf"""(?<![\w$"'`]){word}(?![\w$]| [a-z])""", line)
            if found and all(one in self.texts.by_path[path] for one in beside):
                yield LeftBehind(Location(path, number, found.start() + 1, len(name)), f"still uses `{name}`")
