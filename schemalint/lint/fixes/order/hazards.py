"""Follow a schema, and the values that it describes, to any code that takes their fields in order."""

import ast
import re
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from schemalint.errors import SchemalintError
from schemalint.languages.python.syntax import parse
from schemalint.languages.typescript.syntax import Script
from schemalint.lint.fixes.order.flows import Flows, Move, Shared, Sight
from schemalint.lint.fixes.order.nesting import UNWRAP, Nesting, after, under
from schemalint.lint.fixes.order.python_flows import PythonFlows
from schemalint.lint.fixes.order.python_hooks import Hooks, Located
from schemalint.lint.fixes.order.script_flows import ScriptFlows, callback_sight
from schemalint.schema import Schema
from schemalint.schema.repair import MoveField
from schemalint.tree import Tree
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES

_Flows = TypeVar("_Flows", bound=Flows)

_WORD = re.compile(r"\w+")
_RELATIVE = "from ."
_DEFINED = re.compile(r"(?:^(?=\w+ *[:=])|\b(?:class|const|def|function|let|type|var) +)(\w+)", re.MULTILINE)
# Past this many places, the answer is "could not tell".
_MAX_STATES = 20_000


class _State(NamedTuple):
    place: Hashable
    file: Flows | None
    nesting: Nesting
    # How many functions it has been passed into, counted as far as two.
    depth: int


class OrderHazards:
    """A file is parsed only once the search reaches a name that it has."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._readers_of: dict[tuple[Shared, Flows | None], list[Flows]] = {}
        self._files: dict[str, Flows | None] = {}

    def of(self, schema: Schema, repair: MoveField) -> str:
        """Why code could tell that the field has moved; empty if none can."""
        move = _move(schema, repair)
        # Arguments and predictions are taken by name.
        if not move.passed or (schema.library in ("function", "dspy") and repair.pointer.count("/") == 2):
            return ""
        sight = next(self._sights(schema, repair, move), None)
        return f"{sight.what}, at {self._tree.place(sight.path, sight.line)}" if sight else ""

    def _sights(self, schema: Schema, repair: MoveField, move: Move) -> Iterator[Sight]:
        at = move.location
        file = self._file(at.path) if schema.language in ("python", "zod") else None
        seeds: list[Hashable] = []
        if isinstance(file, PythonFlows):
            column = len(self._tree.read_text(at.path).split("\n", at.line)[at.line - 1][: at.column - 1].encode())
            seeds += filter(None, [file.owners.get((at.line, column))])
        elif isinstance(file, ScriptFlows) and (entry := file.entry_at(at)):
            seeds.append(entry.parent)
            yield from filter(None, [callback_sight(move, file, entry, lambda word: self._having(word, ScriptFlows))])
        states = [_State(seed, file, (), depth=0) for seed in seeds]
        if schema.language in ("json", "yaml"):
            for path, nesting in {at.path: (), schema.path: _nesting(schema, repair)}.items():
                states.append(_State(Shared("document", path.rpartition("/")[2]), None, nesting, depth=0))
        reached = self._reached(states)
        if isinstance(file, PythonFlows):
            family: list[Located] = [(file, seed) for seed in seeds if isinstance(seed, ast.Dict | ast.Call)]
            family += [place for place in reached if isinstance(place, tuple) and isinstance(place[0], PythonFlows)]
            yield from filter(None, [Hooks(lambda word: self._having(word, PythonFlows)).sight(move, family)])
        yield from (place for place in reached if isinstance(place, Sight))
        if not 0 < len(states) <= _MAX_STATES:
            yield Sight(at.path, at.line, "the uses of this field could not all be followed")

    def _reached(self, states: list[_State]) -> list[Hashable]:
        """The places that hold the object itself, up to the nearest that sees its order. Extends `states`."""
        seen = set(states)
        for place, home, nesting, depth in states:
            if len(states) > _MAX_STATES or isinstance(place, Sight):
                break
            for file in self._readers(place, home) if isinstance(place, Shared) else filter(None, [home]):
                for target, steps, crossing in file.edges.get(place, ()):
                    if (now := after(nesting, steps)) is None or (depth and crossing == "out"):
                        continue
                    # Large containers are handed all round a program, and are not where a row is made.
                    if depth and crossing == "in" and len(now) > 1:
                        continue
                    if isinstance(target, Sight) and (now or (depth > 1 and target.is_doubtful)):
                        continue
                    if (state := _State(target, file, now, min(2, depth + (crossing == "in")))) not in seen:
                        seen.add(state)
                        states.append(state)
        return list(dict.fromkeys(state.place for state in states if not state.nesting))

    def _readers(self, place: Shared, home: Flows | None) -> list[Flows]:
        """Unrelated code has members and functions of the same names, so one file must import from the other."""
        if (place, home) not in self._readers_of:
            by_word, by_definition = self._index
            is_member = place.kind == "member"
            paths = set.intersection(*(by_word.get(word, set()) for word in _WORD.findall(place.name) or [""]))
            if home and place.kind != "export":
                # A member is read by code that imports its class; a parameter belongs to a function that was imported.
                names, files = (home.exports, by_word) if is_member else (set(home.imports.values()), by_definition)
                near = [files.get(name, ()) for name in names]
                paths &= {home.path}.union(*near)
            elif place.slot:
                # The files beside a module may import it as `.`.
                paths &= by_word.get(str(place.slot).rpartition(".")[2], set()) | by_word.get(_RELATIVE, set())
            self._readers_of[place, home] = [
                file
                for file in map(self._file, sorted(paths))
                if file
                and (not home or place.kind == "export" or (file.knows(home) if is_member else home.knows(file)))
            ]
        return self._readers_of[place, home]

    @cached_property
    def _index(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """The files that have each word, and those that define it or are named by it."""
        by_word: dict[str, set[str]] = {}
        by_definition: dict[str, set[str]] = {}
        for path in (path for path in self._tree.files() if path.lower().endswith(PYTHON_SUFFIXES + SCRIPT_SUFFIXES)):
            text = self._tree.text_or_nothing(path)
            for word in {*_WORD.findall(text), *([_RELATIVE] if ". import " in text else ())}:
                by_word.setdefault(word, set()).add(path)
            for name in {*_DEFINED.findall(text), *_WORD.findall(path)[-3:]}:
                by_definition.setdefault(name, set()).add(path)
        return by_word, by_definition

    def _having(self, name: str, kind: type[_Flows]) -> list[_Flows]:
        """The files that may define a name."""
        return [file for file in map(self._file, sorted(self._index[1].get(name, ()))) if isinstance(file, kind)]

    def _file(self, path: str) -> Flows | None:
        if path not in self._files:
            self._files[path] = _read(self._tree, path)
        return self._files[path]


def _read(tree: Tree, path: str) -> Flows | None:
    try:
        text = tree.read_text(path)
        if path.lower().endswith(PYTHON_SUFFIXES):
            return PythonFlows(path, parse(text, path))
        return ScriptFlows(Script(path, text))
    except (SchemalintError, RecursionError):
        return None


def _move(schema: Schema, repair: MoveField) -> Move:
    siblings = schema.outline.at(repair.pointer.rsplit("/", 2)[0])
    fields = siblings.fields if siblings else []
    pointers = [field.pointer for field in fields]
    *passed, moved = (
        schema.attributes.get(field.pointer, field.name)
        for field in fields[
            min(map(pointers.index, (repair.before, repair.pointer))) : pointers.index(repair.pointer) + 1
        ]
    )
    return Move(schema.locate(repair.pointer), moved, tuple(passed))


def _nesting(schema: Schema, repair: MoveField) -> Nesting:
    """Where in an output the object lies."""
    field = schema.outline.field_at(repair.pointer)
    route = schema.outline.routes.get(field.owner, "") if field else ""
    steps = [UNWRAP if step in ("[]", "*") else step for step in re.findall(r"\[\]|[^.\[]+", route)]
    return after((), tuple(map(under, reversed(steps)))) or ()
