"""Find handovers, trace their values and write them down as links, or recall what an earlier run wrote."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple
from functools import partial
from typing import Any

from schemalint.calls.python.declarations import Declarations
from schemalint.calls.python.model import Handover, Link, Output, Slot
from schemalint.calls.python.origins import Declared, Loaded, Origins, Untraced
from schemalint.calls.python.sinks import Sinks
from schemalint.calls.python.wrapper_callers import Feeders
from schemalint.calls.spellings import Spelling
from schemalint.config.discovery import DiscoverySettings
from schemalint.languages.python.callers import Calls
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.memory import Memory
from schemalint.languages.python.nodes import Function, assigned_to, last_name, position, text_of
from schemalint.languages.python.values import Member, Parameter


class Linker:
    def __init__(self, evaluator: Evaluator, calls: Calls, settings: DiscoverySettings, memory: Memory) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._calls = calls
        self._memory = memory
        self._sinks = Sinks(evaluator, [Spelling.configured(call) for call in settings.calls])
        self._declarations = Declarations(evaluator, settings)
        self._feeders = Feeders(evaluator, calls)
        self._written: dict[tuple[ast.AST, Parameter | None], list[Any]] = {}
        self._read: dict[str, Link] = {}

    def first_links(self) -> Iterator[Link]:
        """Those that end at a library, or that are declared to be outputs."""
        for path, spellings in self._sinks.candidates().items():
            yield from self._links(f"calls {path}", [path], partial(self._sinks.handovers, path, spellings))
        for path in sorted(self._declarations.candidates()):
            yield from self._links(f"declarations {path}", [path], partial(self._declarations.handovers, path))

    def feeding(self, slot: Slot) -> Iterator[Link]:
        """A wrapper's callers are remembered file by file, so that an edit to one leaves the others."""
        home, question = slot.anchor.path, f"{slot.anchor} {slot.name}"
        for path in self._calls.files_naming(slot.callee[0], home, *slot.callee[1:]) if slot.callee else [None]:
            yield from self._links(f"{question} {path}", [home, path or home], partial(self._feeds, slot, path))

    def _feeds(self, slot: Slot, path: str | None) -> Iterator[Handover]:
        node = self._program.node_at(slot.anchor)
        if isinstance(node, ast.ClassDef):
            return self._feeders.of_member(Member(node, slot.name or ""))
        assert isinstance(node, ast.arg)
        return self._feeders.of_parameter(Parameter(node, slot.name), path)

    def _links(self, question: str, starts: list[str], find: Callable[[], Iterable[Handover]]) -> Iterator[Link]:
        for stored in self._memory.answer(question, starts, lambda: [self._write(found) for found in find()]):
            if stored[0] not in self._read:
                self._read[stored[0]] = Link.from_json(stored)
            yield self._read[stored[0]]

    def _write(self, found: Handover) -> list[Any]:
        """A link as JSON. A library's own spelling is met first, and stands for the same argument ever after."""
        program, node = self._program, found.node
        owner = None if found.call else program.enclosing(node, ast.ClassDef)
        key = f"{program.anchor(node)} {found.forwarded.key if found.forwarded else ''}"
        if (node, found.forwarded) not in self._written:
            self._written[node, found.forwarded] = self._trace(found)
        return [
            key,
            astuple(program.locate(node)),
            found.call and program.anchor(found.call),
            found.reason,
            found.facts,
            found.returns,
            found.is_guess,
            found.skipped,
            owner and program.anchor(owner),
            *self._written[node, found.forwarded],
        ]

    def _trace(self, found: Handover) -> list[Any]:
        outputs, slots, files, reasons = [], [], [], []
        for origin, facts in [(found.forwarded, {})] if found.forwarded else Origins(self._evaluator).of(found.node):
            match origin:
                case Declared(node, name) if not self._declarations.is_disowned(node):
                    outputs.append((self._output(node, name), facts))
                case Parameter() | Member():
                    slots.append((self._slot(origin), facts))
                case Loaded(path):
                    files.append(path)
                case Untraced(reason):
                    reasons.append(reason)
        return [outputs, slots, files, next(iter(reasons), None)]

    def _slot(self, value: Parameter | Member) -> Slot:
        program = self._program
        if isinstance(value, Member):
            return Slot(program.anchor(value.cls), value.name, None, None)
        function = program.scope_around(value.node).node
        callee = None
        if isinstance(function, Function) and function.name != "__init__":
            callee = function.name, self._feeders.pattern(value, function), program.class_of(function) is not None
        return Slot(program.anchor(value.node), value.key, program.anchor(function), callee)

    def _output(self, node: ast.AST, given: str | None) -> Output:
        path, name = self._program.module_of(node).path, self._name(node, given)
        if isinstance(node, ast.ClassDef):
            return Output(path, name, *position(node), "class")
        return Output(path, name, *position(node), "literal" if isinstance(node, ast.Dict) else "created")

    def _name(self, node: ast.AST, given: str | None) -> str:
        """Never made from a line number, so that it outlasts edits."""
        scope = self._program.qualified_name(node)
        if isinstance(node, ast.ClassDef):
            return scope
        if variable := last_name(assigned_to(self._program.parents[node])):
            return f"{scope}.{variable}".lstrip(".")
        if isinstance(node, ast.Subscript):
            return ast.unparse(node)
        created = text_of(node.args[0]) if isinstance(node, ast.Call) and node.args else None
        statement = self._program.enclosing(node, ast.stmt)
        return created or given or scope or last_name(assigned_to(statement)) or "schema"
