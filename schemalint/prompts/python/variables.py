"""What a variable holds by the time that it is used: its assignments, and what was added to it in place."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from schemalint.languages.python.nodes import FunctionOrLambda, end_position, last_name, position
from schemalint.languages.python.scopes import ancestors, blocks_around, kept_on_node, locate, parent_of, statement_of
from schemalint.languages.python.variables import MUTATORS, Position, uses
from schemalint.prompts.flow import Change, Guard, replay
from schemalint.prompts.python.context import Context, Evaluate
from schemalint.prompts.spellings import names_instructions
from schemalint.prompts.text import Text, hole
from schemalint.prompts.values import (
    Item,
    Items,
    Record,
    Value,
    added,
    are_equal,
    as_text,
    constant,
    each,
    spread,
    truth,
)
from schemalint.records import replace

_MAX_UNROLLED = 40
_KINDS = {"str": Text, "list": Items}


class Variables:
    def __init__(self, evaluate: Evaluate) -> None:
        self._evaluate = evaluate
        self._rounds: dict[tuple[ast.expr, Context], list[Context]] = {}

    def built(self, bindings: Sequence[ast.AST], use: ast.AST | None, context: Context) -> Value | None:
        if len(bindings) == 1 and _is_plain(bindings[0]):
            return self._evaluate(bindings[0], context)
        edits = (edit for binding in bindings for edit in _edits(binding) if _precedes(edit, use))
        changes, home = [], _home(min(bindings, key=_nesting))
        for event in sorted({*bindings, *edits}, key=_turn):
            for run, unrolled in self._runs(event, use, context):
                if (guards := self.guards(event, use, run, unrolled)) is not None:
                    # Another function may change a variable, or may not have run.
                    is_sure = isinstance(event, ast.arg) or _home(event) is home
                    maybe = () if is_sure else (Guard(locate(event), 0),)
                    changes.append(Change(maybe + guards, partial(self._apply, event, event in bindings, run)))
        return replay(changes)

    def stored(
        self, bindings: Sequence[ast.AST], mentions: Sequence[ast.AST], use: ast.AST, here: Context, made: Context
    ) -> Value | None:
        """An object's attribute. Methods other than its constructor and the one that uses it may not have run."""
        events = [*bindings, *(one for one in mentions if _is_edit(one))]
        changes = []
        for event in sorted(
            events,
            key=lambda one: (not _is_start(one), _home(one) is _home(use), _home(one) is not None, position(one)),
        ):
            is_here = _home(event) is _home(use)
            if is_here and not _precedes(event, use):
                continue
            for run, unrolled in self._runs(event, use if is_here else None, here if is_here else made):
                if (guards := self.guards(event, use if is_here else None, run, unrolled)) is not None:
                    is_sure = is_here or _is_start(event) or unrolled
                    maybe = () if is_sure else (Guard(locate(event), 0),)
                    changes.append(Change(maybe + guards, partial(self._apply, event, event in bindings, run)))
        return replay(changes)

    def _runs(self, event: ast.AST, use: ast.AST | None, context: Context) -> list[tuple[Context, ast.AST | None]]:
        """Once for each round of a loop over known values, or else once."""
        loop = _loop_around(event)
        if loop and not (use and loop in ancestors(use)):
            rounds = self.rounds(loop.target, loop.iter, context)
            if rounds is not None and not _is_cut_short(loop):
                return [(run, loop) for run in rounds]
        return [(context, None)]

    def rounds(self, target: ast.expr, iterable: ast.expr, context: Context) -> list[Context] | None:
        if (target, context) not in self._rounds:
            values = self._evaluate(iterable, context)
            exact = (values.exact if isinstance(values, Items) else None) or []
            few = exact if len(exact) <= _MAX_UNROLLED else []
            self._rounds[target, context] = [context.binding(target, value) for value in few]
        return self._rounds[target, context] or None

    def guards(
        self, node: ast.AST, use: ast.AST | None, context: Context, unrolled: ast.AST | None = None
    ) -> tuple[Guard, ...] | None:
        """The conditions on a statement that do not hold of the use anyway. None if it cannot have run."""
        found: list[Guard] = []
        for block, guard in _guards_around(node).items():
            if block is unrolled:
                continue
            if use and (taken := _guards_around(use).get(block)):
                if taken.arm != guard.arm and not isinstance(block, ast.Try):
                    return None
            elif isinstance(block, ast.If) and (holds := self.holds(block.test, context)) is not None:
                if holds != (guard.arm == 0):
                    return None
            else:
                found.insert(0, guard)
        return tuple(found)

    def holds(self, test: ast.expr, context: Context) -> bool | None:
        match test:
            case ast.Attribute(_, name) | ast.Compare(ast.Attribute(_, name)) if not names_instructions(name):
                # An object's state costs much to trace, and may be set from anywhere.
                return None
            case ast.UnaryOp(ast.Not(), operand):
                return None if (inner := self.holds(operand, context)) is None else not inner
            case ast.BoolOp(operator, operands):
                answers, decisive = {self.holds(one, context) for one in operands}, isinstance(operator, ast.Or)
                if decisive in answers:
                    return decisive
                return None if None in answers else not decisive
            case ast.Compare(left, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() as operator], [right]):
                same = are_equal(self._evaluate(left, context), self._evaluate(right, context))
                return None if same is None else same == isinstance(operator, ast.Is | ast.Eq)
            case ast.Call(ast.Name("isinstance"), [subject, ast.Name(kind)]) if kind in _KINDS:
                value = self._evaluate(subject, context)
                return isinstance(value, _KINDS[kind]) if truth(value) else None
            case ast.Name() | ast.Attribute() | ast.Constant():
                return truth(self._evaluate(test, context))
        return None

    def _apply(self, event: ast.AST, is_binding: bool, context: Context, old: Value | None) -> Value | None:
        statement = parent_of(event)
        if isinstance(statement, ast.AugAssign) and statement.target is event:
            if old is None or not isinstance(statement.op, ast.Add):
                return hole(last_name(event), locate(event))
            return added(old, self._evaluate(statement.value, context))
        if is_binding:
            return self._evaluate(event, context)
        return old and (each(old, partial(self._edited, event, context)) or old)

    def _edited(self, mention: ast.AST, context: Context, old: Value) -> Value:
        step = parent_of(mention)
        action = parent_of(step)
        if isinstance(step, ast.Subscript) and isinstance(old, Record):
            key = constant(self._evaluate(step.slice, context))
            if key is None or not isinstance(action, ast.Assign):
                return replace(old, is_open=True)
            return old.plus(Record({key: partial(self._evaluate, action.value, context)}, old.unknown))
        if not isinstance(action, ast.Call) or not isinstance(step, ast.Attribute):
            return old
        if isinstance(old, Record) and step.attr not in ("update", "pop", "clear"):
            return replace(old, is_open=True)
        if isinstance(old, Record):
            for argument in action.args if step.attr == "update" else ():
                old = old.plus(self._evaluate(argument, context))
            named = {one.arg: partial(self._evaluate, one.value, context) for one in action.keywords if one.arg}
            return old.plus(Record(named, old.unknown))
        unknown = old.unknown if isinstance(old, Items) else as_text(old)
        items = spread(old)
        match step.attr, action.args:
            case "append", [item]:
                items.append(Item(self._evaluate(item, context)))
            case "extend", [more]:
                items += spread(self._evaluate(more, context))
            case "insert", [ast.Constant(int(index)), item]:
                items.insert(index, Item(self._evaluate(item, context)))
            case _:
                return unknown
        return Items((), unknown).plus(items)


@kept_on_node
def _is_plain(binding: ast.AST) -> bool:
    """Whether it is made once, under no condition, and never changed, as most are."""
    is_added = isinstance(parent_of(binding), ast.AugAssign)
    return not (is_added or _edits(binding) or _guards_around(binding) or _loop_around(binding))


@kept_on_node
def _edits(binding: ast.AST) -> list[ast.Name]:
    return list(filter(_is_edit, uses(binding))) if isinstance(binding, ast.Name | ast.arg) else []


@kept_on_node
def _is_edit(mention: ast.AST) -> bool:
    match parent_of(mention), parent_of(parent_of(mention)):
        case ast.Subscript(value, _, ast.Store()), _:
            return value is mention
        case ast.Attribute(_, method) as callee, ast.Call(called):
            return method in MUTATORS and called is callee
    return False


@kept_on_node
def _turn(event: ast.AST) -> tuple[int, Position, Position]:
    """Sorts events by when they take effect, which for most is when their statement ends."""
    statement = statement_of(event)
    is_simple = isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr)
    return _nesting(event), end_position(statement if is_simple else event), position(event)


@kept_on_node
def _home(node: ast.AST) -> ast.AST | None:
    return next((one for one in ancestors(node) if isinstance(one, FunctionOrLambda)), None)


@kept_on_node
def _nesting(node: ast.AST) -> int:
    return sum(isinstance(one, FunctionOrLambda) for one in ancestors(node))


@kept_on_node
def _loop_around(event: ast.AST) -> ast.For | None:
    """None for a loop's own variable."""
    loop = next((block for block, _ in blocks_around(event) if isinstance(block, ast.For)), None)
    return loop if loop and event not in ast.walk(loop.target) else None


@kept_on_node
def _is_cut_short(loop: ast.For) -> bool:
    return any(isinstance(one, ast.Break | ast.Continue) for one in ast.walk(loop))


def _is_start(event: ast.AST) -> bool:
    """What a module, a class or a constructor does comes before what other functions do."""
    return getattr(_home(event), "name", "__init__") in ("__init__", "__post_init__")


def _precedes(mention: ast.AST, use: ast.AST | None) -> bool:
    """An edit in the same function that comes later is not part of the first request, even in a loop."""
    return use is None or _home(mention) is not _home(use) or end_position(statement_of(mention)) <= position(use)


@kept_on_node
def _guards_around(node: ast.AST) -> dict[ast.AST, Guard]:
    return {block: guard for block, child in blocks_around(node) if (guard := _guard(block, child))}


def _guard(block: ast.AST, child: ast.AST) -> Guard | None:
    match block:
        case ast.If() if child is not block.test:
            return Guard(locate(block.test), int(child in block.orelse))
        case ast.For() | ast.AsyncFor() | ast.While() if child in block.body:
            return Guard(locate(block), 0, repeats=True)
        case ast.Match() if isinstance(child, ast.match_case):
            return Guard(locate(block), block.cases.index(child), len(block.cases) + 1)
        case ast.Try() if isinstance(child, ast.ExceptHandler):
            return Guard(locate(child), 1)
    return None


def outcomes(exits: Iterable[ast.AST], variables: Variables, context: Context) -> Iterator[ast.AST]:
    """The returns that can be reached, up to the first that surely is."""
    for leaving in sorted(exits, key=position):
        if (guards := variables.guards(leaving, None, context)) is not None:
            yield leaving
            if not guards and not any(isinstance(block, ast.Try) for block, _ in blocks_around(leaving)):
                return
