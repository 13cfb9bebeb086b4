"""Find handovers and trace their values, file by file, so that an edit to one leaves the links of the others."""

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from schemalint.calls.python.declarations import Declarations, is_disowned
from schemalint.calls.python.json_modes import JsonModes
from schemalint.calls.python.links import CallPlace, Handling, Handover, Link, Output, Slot
from schemalint.calls.python.origins import Declared, Loaded, Origin, Origins, Untraced
from schemalint.calls.python.parsed_replies import ParsedReplies
from schemalint.calls.python.recognition import is_telling
from schemalint.calls.python.sdk_calls import SdkCalls
from schemalint.calls.python.upstream import Upstream
from schemalint.calls.python.wrapper_callers import WrapperCallers, may_fill
from schemalint.calls.spellings import Spelling, catalog
from schemalint.config.discovery import DiscoverySettings
from schemalint.errors import Failure
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import (
    Function,
    assigned_to,
    default_of,
    last_name,
    name_words,
    parameters,
    qualify,
    text_of,
)
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import (
    enclosing,
    locate,
    parent_of,
    qualified_name,
    scope_around,
    statement_of,
    unique_name,
)
from schemalint.languages.python.values import Member, Parameter

_CHOOSERS = frozenset({"client", "llm", "model", "provider"})
# With fewer files than these, a process costs more than it saves.
_LEAST_FILES = 30


class _Search(NamedTuple):
    question: Hashable
    path: str
    find: Callable[[], Iterable[Handover]]
    # From the text of a file that cannot be parsed, whether that hides a model call.
    matters: Callable[[str], bool]

    @property
    def key(self) -> Hashable:
        return "python links", self.question, self.path


class Linker:
    def __init__(self, evaluator: Evaluator, callers: Callers, settings: DiscoverySettings) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self.sdk_calls = SdkCalls(evaluator, callers, [Spelling.configured(call) for call in settings.calls])
        self._declarations = Declarations(evaluator, settings)
        self._replies = ParsedReplies(evaluator, Upstream(evaluator, callers))
        self._json_modes = JsonModes(evaluator, Upstream(evaluator, callers))
        self._wrappers = WrapperCallers(evaluator, callers)
        # The files that cannot be parsed, and that seem to hold a model call.
        self.broken: set[Failure] = set()

    def first_links(self) -> Iterator[Link]:
        """Those that end at a library, or that are declared to be outputs."""
        searches = [
            _Search(
                ("calls", *spellings),
                path,
                partial(self._at_libraries, path, spellings),
                partial(self.sdk_calls.seems_held, spellings),
            )
            for path, spellings in self.sdk_calls.candidates().items()
        ]
        for path in sorted(self._declarations.candidates()):
            searches.append(_Search("declarations", path, partial(self._declarations.handovers, path), is_telling))
        for path in sorted(self._replies.files()):
            searches.append(_Search("replies", path, partial(self._replies.handovers, path), lambda _: False))
        self._program.store.remember_each({one.key: partial(self._work_out, one) for one in searches}, _LEAST_FILES)
        return (link for search in searches for link in self._links(search))

    def _at_libraries(self, path: str, spellings: list[int]) -> Iterator[Handover]:
        return (one for found in self.sdk_calls.handovers(path, spellings) for one in self._json_modes.shaped(found))

    def feeding(self, slot: Slot) -> Iterator[Link]:
        """The links that put something into a slot."""
        value = partial(self._value_of, slot)
        for path in self._program.store.remember(("python callers", slot), lambda: self._wrappers.files(value())):
            find = partial(lambda path: self._wrappers.handovers(value(), path), path)
            yield from self._links(_Search(slot, path, find, lambda text: may_fill(value(), text)))

    def _value_of(self, slot: Slot) -> Parameter | Member:
        node = self._program.node_at(slot.anchor)
        assert isinstance(node, ast.ClassDef | ast.arg)
        return Member(node, slot.name or "") if isinstance(node, ast.ClassDef) else Parameter(node, slot.name)

    def _links(self, search: _Search) -> list[Link]:
        links, failure = self._program.store.remember(search.key, partial(self._work_out, search))
        self.broken.update(filter(None, [failure]))
        return links

    def _work_out(self, search: _Search) -> tuple[list[Link], Failure | None]:
        module = self._program.module(search.path)
        failure = module.failure if module.failure and search.matters(module.text) else None
        return [*map(self._link, search.find())], failure

    def _link(self, found: Handover) -> Link:
        node, call = found.node, found.call
        origins: list[tuple[Origin, Handling]]
        origins = [(found.forwarded, Handling())] if found.forwarded else list(Origins(self._evaluator).of(node))
        origins = [(Declared(node), Handling())] if found.is_schema else origins
        if wrapper := call and found.spelling is not None and catalog().containers.get(last_name(call)):
            origins = [(origin, Handling((wrapper,)).around(handling)) for origin, handling in origins]
        declared = [(one, how) for one, how in origins if isinstance(one, Declared) and not is_disowned(one.node)]
        holder, owner = call or statement_of(node), None if call else enclosing(node, ast.ClassDef)
        function = scope_around(node).home.node
        given = (
            name_words(" ".join(one.arg for one in parameters(function))) if isinstance(function, Function) else set()
        )
        return Link(
            key=(anchor(node), found.forwarded.key if found.forwarded else _use(found)),
            location=locate(node),
            place=CallPlace(locate(holder), qualified_name(holder), anchor(holder)) if found.is_call else None,
            call=anchor(call) if call else None,
            reason=found.reason,
            routes=found.routes,
            returns=found.returns,
            spelling=found.spelling,
            is_guess=found.is_guess,
            skipped=found.skipped,
            owner=anchor(owner) if owner else None,
            is_open=bool(given & _CHOOSERS) and any(not (one.target and one.model) for one in found.routes),
            outputs=tuple((_output(one, how), how) for one, how in declared),
            slots=tuple((_slot(one), how) for one, how in origins if isinstance(one, Parameter | Member)),
            files=tuple((one.path, how) for one, how in origins if isinstance(one, Loaded)),
            untraced=next((one.reason for one, _ in origins if isinstance(one, Untraced)), found.untraced),
            unsent=found.unsent,
            request=anchor(found.request) if found.request else None,
        )


def _use(found: Handover) -> str | None:
    """Tells apart the calls that share a prompt or a parser."""
    return str(anchor(found.call)) if found.request and found.call else None


def _slot(value: Parameter | Member) -> Slot:
    if isinstance(value, Member):
        return Slot(anchor(value.cls), value.name, None)
    function = scope_around(value.node).node
    is_required = isinstance(function, Function) and not value.key and not default_of(function, value.node)
    return Slot(anchor(value.node), value.key, anchor(function), is_required)


def _output(declared: Declared, how: Handling) -> Output:
    output = Output(anchor(declared.node), _name(declared.node, how.name))
    if declared.literal is None:
        return output
    written = anchor(declared.literal), _name(declared.literal, how.envelope)
    return output if written == (output.anchor, output.name) else output._replace(written=written)


def _name(node: ast.AST, given: str | None) -> str:
    """Never made from a line number, so that it outlasts edits."""
    if isinstance(node, ast.ClassDef):
        return unique_name(node)
    if isinstance(node, Function):
        return given or node.name
    scope = qualified_name(node)
    if variable := last_name(assigned_to(parent_of(node))):
        return qualify(scope, variable)
    if isinstance(node, ast.Subscript):
        return ast.unparse(node)
    if isinstance(node, ast.Constant | ast.JoinedStr) and (holder := last_name(assigned_to(statement_of(node)))):
        return qualify(scope, holder)
    is_created = isinstance(node, ast.Call) and last_name(node) == "create_model"
    created = text_of(node.args[0]) if isinstance(node, ast.Call) and node.args and is_created else None
    return created or (not is_created and given) or scope or last_name(assigned_to(statement_of(node))) or "schema"
