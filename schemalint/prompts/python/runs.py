"""Follow an agent, a chain or a bound model forwards, to the calls that run it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from schemalint.languages.python.arguments import class_of_self, parameter_for
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import (
    Function,
    FunctionOrLambda,
    assigned_to,
    bound_name,
    chain,
    is_property,
    last_name,
    text_of,
)
from schemalint.languages.python.scopes import class_of, enclosing, is_decorator, module_of, parent_of, scope_around
from schemalint.languages.python.values import Frame, Invocation
from schemalint.languages.python.variables import uses
from schemalint.prompts.spellings import is_one_of

_MAX_PLACES = 120
_MAX_HOLDERS = 16
_MAX_FRAMES = 6
_MAY_BE_A_PROMPT = ast.JoinedStr | ast.BinOp | ast.Call | ast.List
_MAY_HOLD_TEXT = _MAY_BE_A_PROMPT | ast.FormattedValue | ast.keyword | ast.Dict | ast.Tuple | ast.Lambda | ast.IfExp


class Place(NamedTuple):
    node: ast.AST
    frame: Frame | None


class Run(NamedTuple):
    """`call` runs the model on its arguments after `skipped`. It is None for a chain whose run was not found."""

    call: ast.Call | None
    frame: Frame | None
    skipped: int = 0
    # What stands before the model in a chain, nearest first.
    before: tuple[Place, ...] = ()


def invoked(call: ast.Call) -> Invocation:
    """An agent's `run_sync` is its own, and not the one that runs a function in a thread."""
    return Invocation(call) if is_one_of("runs", last_name(call.func)) else Invocation.of(call)


def given_to_own_object(callers: Callers, method: Function, given: list[ast.AST], frame: Frame | None) -> list[ast.AST]:
    """Of a method's arguments, those for the object that a frame makes. Another object may have another schema."""
    cls, classes = class_of(method), callers.evaluator.classes
    while frame and not (bound_name(frame.function) == "__init__" and class_of(frame.function)):
        frame = frame.caller
    made = frame and class_of(frame.function)
    if not (frame and made and cls and (cls in classes.lineage(made) or made in classes.lineage(cls))):
        return given
    while frame.caller and last_name(getattr(frame.invocation.callee, "value", frame.function)) == "super":
        frame = frame.caller
    holders = Runs(callers, frame.invocation.call, frame.caller).holders
    calls = {one: enclosing(one, ast.Call) for one in given}
    own = [one for one, call in calls.items() if call and getattr(invoked(call).callee, "value", None) in holders]
    makers = (one for one in callers.references(made) if any(callers.invocations(one.node)))
    return own or (given if len([*makers]) < 2 and not classes.descendants(made) else [])


class Runs:
    def __init__(self, callers: Callers, start: ast.AST, frame: Frame | None) -> None:
        self._callers = callers
        self.found: list[Run] = []
        # The functions that a decorator adds to an agent's instructions.
        self.instructions: list[Function] = []
        # The calls by which a parser gives the words that ask for its schema.
        self._descriptions: list[Place] = []
        self._reached: list[tuple[Place, tuple[Place, ...]]] = [(Place(start, frame), ())]
        for place, before in self._reached:
            fresh = [one for one in self._step(place, before) if one not in self._reached]
            self._reached += fresh[: _MAX_PLACES - len(self._reached)]
        run = {one.before for one in self.found}
        chains = dict.fromkeys(before for _, before in self._reached if before and before not in run)
        self.found += [Run(None, None, 0, before) for before in chains]

    @property
    def holders(self) -> set[ast.AST]:
        """The expressions that stand for what was made at the start."""
        return {place.node for place, _ in self._reached}

    def describing(self) -> Iterator[Place]:
        """The texts and templates that a parser's instructions go into, and what is made of those in turn."""
        reached = list(self._descriptions)
        for node, frame in reached:
            parent = parent_of(node)
            if isinstance(parent, ast.Call) and is_one_of("runs", last_name(parent.func)):
                continue
            if isinstance(parent, _MAY_HOLD_TEXT):
                onward: list[ast.AST] = [parent]
                yield from [Place(parent, frame)] if isinstance(parent, _MAY_BE_A_PROMPT) else ()
            else:
                target = assigned_to(parent) if getattr(parent, "value", None) is node else None
                onward = [*self._readers(target)] if target else []
            fresh = [place for one in onward if (place := Place(one, frame)) not in reached]
            reached += fresh[: _MAX_HOLDERS - len(reached)]

    def _step(self, place: Place, before: tuple[Place, ...]) -> Iterator[tuple[Place, tuple[Place, ...]]]:
        node, frame = place
        parent = parent_of(node)
        if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.BitOr):
            earlier = [*chain(parent.left, ast.BitOr)][::-1] if parent.right is node else []
            yield Place(parent, frame), (*before, *(Place(one, frame) for one in earlier))
        else:
            yield from ((one, before) for one in self._onward(node, frame, before))

    def _onward(self, node: ast.AST, frame: Frame | None, before: tuple[Place, ...]) -> Iterator[Place]:
        parent = parent_of(node)
        outer = parent_of(parent)
        match parent:
            case ast.Await() | ast.IfExp() | ast.BoolOp():
                yield Place(parent, frame)
            case ast.Attribute(_, name) if is_one_of("instructs", name):
                decorator = outer if isinstance(outer, ast.Call) else parent
                if is_decorator(decorator) and isinstance(function := parent_of(decorator), Function):
                    self.instructions.append(function)
            case ast.Attribute(_, name) if isinstance(outer, ast.Call) and invoked(outer).callee is parent:
                if is_one_of("runs", name):
                    self.found.append(Run(outer, frame, invoked(outer).skipped, before))
                elif is_one_of("keeps", name):
                    yield Place(outer, frame)
                elif is_one_of("describes", name):
                    self._descriptions.append(Place(outer, frame))
            case ast.Dict(keys, values) if node in values and (holder := assigned_to(outer)):
                key = text_of(keys[values.index(node)])
                taken = (parent_of(one) for one in self._readers(holder))
                yield from (Place(one, frame) for one in taken if key and text_of(getattr(one, "slice", None)) == key)
            case ast.Call(callee) if callee is node:
                self.found.append(Run(parent, frame, 0, before))
            case ast.Call() | ast.keyword() if isinstance(node, ast.expr):
                call = parent if isinstance(parent, ast.Call) else outer
                yield from self._passed(node, call, frame, before) if isinstance(call, ast.Call) else ()
            case ast.Return() if isinstance(function := scope_around(parent).node, Function):
                yield from self._returned(function, frame)
            case _ if getattr(parent, "value", None) is node and (target := assigned_to(parent)):
                yield from (Place(one, frame) for one in self._readers(target))

    def _passed(
        self, node: ast.expr, call: ast.Call, frame: Frame | None, before: tuple[Place, ...]
    ) -> Iterator[Place]:
        callees = [one.node for one in self._callers.callees(call.func, frame) or ()]
        if not callees and is_one_of("runs", last_name(call.func)):
            self.found.append(Run(call, frame, 1, before))
        for function in callees if not frame or frame.depth < _MAX_FRAMES else ():
            if isinstance(function, FunctionOrLambda) and (held := parameter_for(Invocation(call), function, node)):
                yield from (Place(use, Frame(Invocation(call), function, frame)) for use in uses(held))

    def _returned(self, function: Function, frame: Frame | None) -> Iterator[Place]:
        if running := frame and frame.of(function):
            yield Place(running.invocation.call, running.caller)
            return
        for node in (reference.node for reference in self._callers.references(function) if reference.certain):
            calls = [node] if is_property(function) else [one.call for one in self._callers.invocations(node) if one]
            # Within its class, it is still the same object's.
            is_own = (
                frame is not None and class_of(function) is not None and class_of(function) is class_of(frame.function)
            )
            yield from (Place(call, frame if is_own else None) for call in calls)

    def _readers(self, target: ast.expr) -> Iterator[ast.AST]:
        if isinstance(target, ast.Name):
            yield from uses(target)
            if isinstance(scope_around(target).node, ast.Module):
                yield from self._callers.uses_elsewhere(target)
        elif isinstance(target, ast.Attribute) and (cls := class_of_self(target.value)):
            for one in module_of(target).mentions(target.attr):
                if isinstance(one, ast.Attribute) and isinstance(one.ctx, ast.Load) and class_of_self(one.value) is cls:
                    yield one
