"""What a variable holds by the time that it is used: its assignments, and what was added to it in place."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from schemalint.languages.typescript.syntax import FUNCTIONS, Call, Syntax
from schemalint.prompts.flow import Change, Guard, replay
from schemalint.prompts.typescript.context import Evaluate, Frame, unknown
from schemalint.prompts.values import Item, Items, Record, Value, added, are_equal, each, spread, truth

_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_REORDERS = ("splice", "pop", "shift", "sort", "reverse")


class Variables:
    def __init__(self, evaluate: Evaluate) -> None:
        self._evaluate = evaluate

    def built(
        self, start: Value | None, declared: Syntax, mentions: Iterable[Syntax], use: Syntax, frame: Frame | None
    ) -> Value | None:
        changes = []
        for mention in mentions:
            if not (apply := self._change(mention, frame)):
                continue
            home = mention.enclosing(FUNCTIONS)
            statement = next((one for one in mention.ancestors() if one.kind.endswith("statement")), mention)
            if home is use.enclosing(FUNCTIONS) and statement.end > use.start and use is not declared:
                continue
            if (guards := self.guards(mention, use, frame)) is not None:
                # Another function may not have run.
                is_sure = home in (declared.enclosing(FUNCTIONS), use.enclosing(FUNCTIONS)) or is_constructor(home)
                changes.append(Change(guards if is_sure else (Guard(mention.location, 0), *guards), apply))
        return replay(changes, start)

    def _change(self, mention: Syntax, frame: Frame | None) -> Callable[[Value | None], Value | None] | None:
        def right(assignment: Syntax) -> Value:
            return self._evaluate(assignment.children[-1], frame)

        if plain := mention.under("assignment_expression", "left"):
            return lambda _: right(plain)
        if augmented := mention.under("augmented_assignment_expression", "left"):
            return lambda old: added(old, right(augmented)) if old and augmented.has_token("+=") else unknown(mention)
        if not (member := mention.under("member_expression", "object")):
            return unknown_after(mention) if mention.under("update_expression") else None
        if stored := member.under("assignment_expression", "left"):
            entry = Record({member.field_text("property"): partial(right, stored)}, unknown(mention))
            return lambda old: old and each(old, lambda one: one.plus(entry) if isinstance(one, Record) else one)
        if (call := Call.of(member)) and call.name in ("push", "unshift"):
            return partial(self._pushed, call, mention, frame)
        return unknown_after(mention) if call and call.name in _REORDERS else None

    def _pushed(self, call: Call, mention: Syntax, frame: Frame | None, old: Value | None) -> Value:
        earlier, new = spread(old or unknown(mention)), self.items(call.arguments, frame)
        return Items((), unknown(mention)).plus([*earlier, *new] if call.name == "push" else [*new, *earlier])

    def items(self, elements: Iterable[Syntax], frame: Frame | None) -> list[Item]:
        found: list[Item] = []
        for one in elements:
            is_spread = one.kind == "spread_element"
            value = self._evaluate(one.tokens[-1] if is_spread else one, frame)
            found += spread(value) if is_spread else [Item(value)]
        return found

    def guards(self, node: Syntax, use: Syntax | None, frame: Frame | None) -> tuple[Guard, ...] | None:
        """The conditions on a statement that do not hold of the use anyway. None if it cannot have run."""
        found: list[Guard] = []
        shared = dict(_guards_around(use)) if use else {}
        for block, guard in _guards_around(node):
            if block in shared:
                if shared[block].arm != guard.arm:
                    return None
            elif block.kind == "if_statement" and (holds := self.holds(block.children[0], frame)) is not None:
                if holds != (guard.arm == 0):
                    return None
            else:
                found.insert(0, guard)
        return tuple(found)

    def holds(self, test: Syntax, frame: Frame | None) -> bool | None:
        test = test.inner
        operator = test.field_text("operator")
        if operator == "!":
            return None if (inner := self.holds(test.children[0], frame)) is None else not inner
        if operator in ("&&", "||"):
            answers, decisive = {self.holds(one, frame) for one in test.children}, operator == "||"
            if decisive in answers:
                return decisive
            return None if None in answers else not decisive
        if operator in ("===", "!=="):
            same = are_equal(*(self._evaluate(one, frame) for one in test.children))
            return None if same is None else same == (operator == "===")
        return None if operator else truth(self._evaluate(test, frame))

    def outcomes(self, results: Iterable[Syntax], frame: Frame | None) -> Iterator[Syntax]:
        """The results that can be reached, up to the first that surely is."""
        for result in results:
            if (guards := self.guards(result, None, frame)) is not None:
                yield result
                if not guards and not result.enclosing(frozenset({"try_statement"})):
                    return


def unknown_after(mention: Syntax) -> Callable[[Value | None], Value]:
    return lambda _: unknown(mention)


def is_constructor(function: Syntax | None) -> bool:
    return function is not None and function.field_text("name") == "constructor"


def _guards_around(node: Syntax) -> Iterator[tuple[Syntax, Guard]]:
    for block in node.ancestors():
        if block.kind in FUNCTIONS:
            return
        if block.kind == "if_statement" and node is not block.children[0]:
            yield block, Guard(block.children[0].location, int(node.kind == "else_clause"))
        elif block.kind in _LOOPS and node is block.field("body"):
            yield block, Guard(block.location, 0, repeats=True)
        elif block.kind == "switch_body":
            yield block, Guard(block.location, block.children.index(node), len(block.children) + 1)
        elif block.kind == "catch_clause":
            yield block, Guard(block.location, 1)
        node = block
