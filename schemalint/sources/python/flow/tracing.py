"""The model outputs of a project's Python."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from schemalint.config import Config
from schemalint.schema import Send
from schemalint.sources.base import UnresolvedCall
from schemalint.sources.paths import is_test_path
from schemalint.sources.python.flow.code.calls import Calls
from schemalint.sources.python.flow.code.containers import assigned_to
from schemalint.sources.python.flow.code.evaluator import Evaluator
from schemalint.sources.python.flow.code.module import position
from schemalint.sources.python.flow.code.program import Locate, Program
from schemalint.sources.python.flow.code.shapes import last_name, text_of
from schemalint.sources.python.flow.declarations import Declarations
from schemalint.sources.python.flow.model import Declared, Link, Loaded, Output, Site, Untraced
from schemalint.sources.python.flow.routes import Routes
from schemalint.sources.python.flow.sends import describe
from schemalint.sources.python.flow.sinks import Sinks
from schemalint.sources.python.flow.spellings import Facts, Spelling
from schemalint.tree import Tree
from schemalint.tree.base import PYTHON_SUFFIXES


class Flow:
    def __init__(self, tree: Tree, config: Config, locate: Locate, paths: Sequence[str] | None = None) -> None:
        if paths is None:
            paths = [path for path in tree.files() if path.lower().endswith(PYTHON_SUFFIXES) and not is_test_path(path)]
        self._config = config
        self.program = Program(tree, paths, locate)
        self.evaluator = Evaluator(self.program)
        self.calls = Calls(self.evaluator)
        self._declarations = Declarations(self.evaluator, config.discovery)

    @cached_property
    def _routes(self) -> Routes:
        return Routes(self.evaluator, self.calls, self._sinks())

    def _sinks(self) -> Iterator[Link]:
        sinks = Sinks(self.evaluator, [Spelling.configured(call) for call in self._config.discovery.calls])
        for path, spellings in sinks.candidates().items():
            yield from sinks.links(self.program.module(path), spellings)
        for path in sorted(self._declarations.candidates()):
            yield from self._declarations.links(self.program.module(path))

    @cached_property
    def _declared(self) -> dict[ast.AST, list[tuple[Link, Declared, Facts]]]:
        found = defaultdict(list)
        for link in self._routes.links:
            for origin, facts in link.origins:
                if isinstance(origin, Declared):
                    found[origin.node].append((link, origin, facts))
        return {node: links for node, links in found.items() if not self._declarations.is_disowned(node)}

    @cached_property
    def _outputs(self) -> dict[ast.AST, Output]:
        found: dict[ast.AST, Output] = {}
        for node in sorted(self._declared, key=lambda node: (self.program.module_of(node).path, position(node))):
            path, links = self.program.module_of(node).path, self._declared[node]
            name = self._name(node, links[0][1].name)
            sends = sorted(
                {self._send(link, facts) for link, _, facts in links}, key=lambda one: (one.location, repr(one))
            )
            kind = "class" if isinstance(node, ast.ClassDef) else "literal" if isinstance(node, ast.Dict) else "created"
            found[node] = Output(path, name, *position(node), kind, tuple(sends))
        return found

    @property
    def outputs(self) -> list[Output]:
        return list(self._outputs.values())

    @cached_property
    def unresolved(self) -> list[UnresolvedCall]:
        found = {}
        for link in self._routes.links:
            reasons = [origin.reason for origin, _ in link.origins if isinstance(origin, Untraced)]
            if reasons and link.call and any(_is_answer(end) for end, _ in self._routes.ends(link)):
                found[link.call] = UnresolvedCall(self.program.locate(link.node), reasons[0])
        return sorted(found.values())

    def sites(self, path: str, line: int, column: int | None) -> list[Site]:
        """Where the outputs of the schema at a place come back. A class is named by its line alone."""
        nodes = self._places.get((path, line), ())
        links = [link for node in nodes if column in (None, position(node)[1]) for link, _, _ in self._declared[node]]
        return [site for link in dict.fromkeys(links) for site in self._routes.sites(link)]

    @cached_property
    def _places(self) -> dict[tuple[str, int], list[ast.AST]]:
        found = defaultdict(list)
        for node, output in self._outputs.items():
            found[output.path, output.line].append(node)
        return found

    def sites_of_file(self, path: str) -> list[Site]:
        """The same for a schema that code loads from a JSON or YAML file."""
        return [site for link, name in self._loaded if may_name(name, path) for site in self._routes.sites(link)]

    @cached_property
    def _loaded(self) -> list[tuple[Link, str]]:
        origins = ((link, origin) for link in self._routes.links for origin, _ in link.origins)
        return [(link, origin.path) for link, origin in origins if isinstance(origin, Loaded)]

    def _send(self, link: Link, facts: Facts) -> Send:
        place = self.program.locate(link.call) if link.call else None
        request = f"{place.path}:{place.line}:{place.column}" if place else None
        ends = self._routes.ends(link)
        is_tool = not any(_is_answer(end) for end, _ in ends)
        return describe(link, facts, ends, self.program.locate(link.node), request if is_tool else None)

    def _name(self, node: ast.AST, given: str | None) -> str:
        """Never made from a line number, so that it outlasts edits."""
        scope = self.program.qualified_name(node)
        if isinstance(node, ast.ClassDef):
            return scope
        if variable := last_name(assigned_to(self.program.parents[node])):
            return f"{scope}.{variable}".lstrip(".")
        if isinstance(node, ast.Subscript):
            return ast.unparse(node)
        created = text_of(node.args[0]) if isinstance(node, ast.Call) and node.args else None
        statement = self.program.enclosing(node, ast.stmt)
        return created or given or scope or last_name(assigned_to(statement)) or "schema"


def may_name(text: str, path: str) -> bool:
    """Whether a string in code can be the path of a file, or the end of it."""
    steps = [step for step in text.replace("\\", "/").split("/") if step not in ("", ".", "..")]
    return bool(steps) and all(a == b for a, b in zip(reversed(steps), reversed(path.split("/")), strict=False))


def _is_answer(end: Link) -> bool:
    """Whether a call asks for an output, and does not merely offer a tool."""
    facts = end.facts or {}
    return facts.get("mode") != "tool" or bool(facts.get("is_output"))
