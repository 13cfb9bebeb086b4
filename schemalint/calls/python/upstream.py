"""Walk back from an expression to all the code whose text may flow into it."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from schemalint.languages.python.arguments import argument_at, position_of
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import Function
from schemalint.languages.python.scopes import parent_of, scope_around, scope_inside
from schemalint.languages.python.values import External, Fragment, Frame, Invocation, Parameter
from schemalint.languages.python.variables import definitions

_MAX_STEPS = 1_500
_MAX_FRAMES = 3
_MAX_CALLERS = 2


class Source(NamedTuple):
    node: ast.AST
    frame: Frame | None = None
    # The calls through whose arguments it came, innermost first.
    callers: tuple[ast.Call, ...] = ()


class Upstream:
    def __init__(self, evaluator: Evaluator, callers: Callers) -> None:
        self._evaluator = evaluator
        self._callers = callers

    def of(self, starts: Iterable[ast.AST], parts: Callable[[Source], Iterable[ast.AST] | None]) -> Iterator[Source]:
        """Nearest first. `parts` picks what flows on from an expression that is no name, or None for nothing at all."""
        reached = [*map(Source, starts)]
        seen = set(reached)
        for source in reached:
            yield source
            for earlier in self._before(source, parts) if len(reached) < _MAX_STEPS else ():
                if earlier not in seen:
                    seen.add(earlier)
                    reached.append(earlier)

    def _before(self, source: Source, parts: Callable[[Source], Iterable[ast.AST] | None]) -> Iterator[Source]:
        node, frame, callers = source
        if isinstance(node, ast.Name):
            for binding in definitions(node):
                yield from self._given(binding, source) if isinstance(binding, ast.Name) else self._held(source)
            return
        if (inner := parts(source)) is None:
            return
        if isinstance(node, ast.Attribute):
            yield from self._held(source)
        helpers = self._helpers(node, frame) if isinstance(node, ast.Call) else []
        for running in helpers:
            results = (leaving.value for leaving in scope_inside(running.function).exits)
            yield from (Source(result, running, callers) for result in results if result)
        yield from () if helpers else (Source(part, frame, callers) for part in inner)

    def _helpers(self, call: ast.Call, frame: Frame | None) -> list[Frame]:
        callees = self._evaluator.sources(call.func, frame) if not frame or frame.depth < _MAX_FRAMES else ()
        functions = (one.node for one in callees if isinstance(one, Fragment))
        return [Frame(Invocation(call), one, frame) for one in functions if isinstance(one, Function)]

    def _given(self, variable: ast.Name, use: Source) -> Iterator[Source]:
        holder = parent_of(variable)
        holder = parent_of(holder) if isinstance(holder, ast.Tuple) else holder
        if value := getattr(holder, "value", None) or getattr(holder, "iter", None):
            added = (one for _, one in self._evaluator.containers.additions(value))
            yield from (use._replace(node=one) for one in (value, *added))

    def _held(self, use: Source) -> Iterator[Source]:
        for value in self._evaluator.sources(use.node, use.frame):
            match value:
                case Fragment(ast.expr() as node, frame):
                    yield Source(node, frame, use.callers)
                case External(_, calls):
                    yield from (Source(*call, use.callers) for call in calls[-1:])
                case Parameter(parameter, None) if len(use.callers) < _MAX_CALLERS:
                    yield from self._passed(parameter, use)
        # The evaluator gives up on an attribute of a reply, so the argument is taken as it is written.
        for binding in definitions(use.node) if isinstance(use.node, ast.Name) else ():
            if isinstance(binding, ast.arg) and use.frame and (running := use.frame.of(scope_around(binding).node)):
                index = position_of(running.function, binding)
                if argument := argument_at(running.invocation, binding.arg, index):
                    yield Source(argument, running.caller, use.callers)

    def _passed(self, parameter: ast.arg, use: Source) -> Iterator[Source]:
        function = scope_around(parameter).node
        if not isinstance(function, Function):
            return
        for reference in (one.node for one in self._callers.references(function) if one.certain):
            for invocation in filter(None, self._callers.invocations(reference)):
                if argument := argument_at(invocation, parameter.arg, position_of(function, parameter)):
                    yield Source(argument, None, (*use.callers, invocation.call))
