"""The model outputs of a project's Python."""

import re
from collections import defaultdict
from functools import cached_property

from schemalint.cache import Cache
from schemalint.calls.model import UnresolvedCall
from schemalint.calls.python.linking import Linker
from schemalint.calls.python.model import Link, Output, Site
from schemalint.calls.python.routes import Routes
from schemalint.calls.python.sends import asks_for_answer, describe
from schemalint.calls.spellings import Facts, catalog
from schemalint.config import Config
from schemalint.languages.paths import is_test_path
from schemalint.languages.python.callers import Calls
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.memory import Memory
from schemalint.languages.python.program import Locate, Program
from schemalint.tree import Tree
from schemalint.tree.base import PYTHON_SUFFIXES


class Flow:
    """It always covers the whole project, so that the answer for a file does not depend on which files are named."""

    def __init__(self, tree: Tree, config: Config, locate: Locate, cache: Cache | None = None) -> None:
        self._settings = config.discovery
        self._cache = cache or Cache()
        paths = [path for path in tree.files("", PYTHON_SUFFIXES) if not _is_test(tree, path)]
        self.program = Program(tree, paths, locate, catalog().words["libraries"])
        self.evaluator = Evaluator(self.program)
        self.calls = Calls(self.evaluator)

    @cached_property
    def _routes(self) -> Routes:
        memory = Memory(self.program, self._cache, repr(self._settings))
        routes = Routes(self.program, Linker(self.evaluator, self.calls, self._settings, memory))
        memory.save()
        return routes

    @cached_property
    def _named(self) -> dict[tuple[str, int], dict[int, list[tuple[Output, Link, Facts]]]]:
        """By path and line, and then by column: each mention of a schema."""
        found: dict[tuple[str, int], dict[int, list[tuple[Output, Link, Facts]]]] = defaultdict(dict)
        for link in self._routes.links:
            for output, facts in link.outputs:
                found[output.path, output.line].setdefault(output.column, []).append((output, link, facts))
        return found

    @cached_property
    def outputs(self) -> list[Output]:
        found = []
        for mentions in (mentions for columns in self._named.values() for mentions in columns.values()):
            sends = {describe(link, facts, self._routes.ends(link)) for _, link, facts in mentions}
            in_order = sorted(sends, key=lambda send: (send.location, repr(send)))
            found.append(mentions[0][0]._replace(sends=tuple(in_order)))
        return sorted(found, key=lambda output: (output.path, output.line, output.column))

    @cached_property
    def unresolved(self) -> list[UnresolvedCall]:
        found = {
            link.call: UnresolvedCall(link.location, link.untraced)
            for link in self._routes.links
            if link.untraced and link.call and asks_for_answer(self._routes.ends(link))
        }
        return sorted(found.values())

    def sites(self, path: str, line: int, column: int | None) -> list[Site]:
        """Where the outputs of the schema at a place come back. A class is named by its line alone."""
        columns = self._named.get((path, line), {})
        links = {link.key: link for at in columns if column in (None, at) for _, link, _ in columns[at]}
        return [site for link in links.values() for site in self._routes.sites(link)]

    def sites_of_file(self, path: str) -> list[Site]:
        """The same for a schema that code loads from a JSON or YAML file."""
        links = (link for link in self._routes.links if any(may_name(name, path) for name in link.files))
        return [site for link in links for site in self._routes.sites(link)]


def _is_test(tree: Tree, path: str) -> bool:
    """A module such as `test_run.py` that stands outside the tests and holds none is the product's code."""
    folder, _, name = path.rpartition("/")
    if not is_test_path(path) or is_test_path(f"{folder}/") or name == "conftest.py":
        return is_test_path(path)
    return re.search(r"\bdef test|pytest|unittest", tree.text_or_nothing(path)) is not None


def may_name(text: str, path: str) -> bool:
    """Whether a string in code can be the path of a file, or the end of it."""
    steps = [step for step in text.replace("\\", "/").split("/") if step not in ("", ".", "..")]
    return bool(steps) and all(a == b for a, b in zip(reversed(steps), reversed(path.split("/")), strict=False))
