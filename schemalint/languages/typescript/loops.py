"""What loops build from a list that is known, and what a callback is handed from one."""

from collections.abc import Callable

from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.literals import MAX_TURNS
from schemalint.languages.typescript.mutations import mutation_at, own_mutations
from schemalint.languages.typescript.syntax import Call, Syntax, kept_with_script
from schemalint.languages.typescript.values import Array, Choice, Frame, Lazy, Opaque, Record, Value, as_text

_EACH = ("map", "flatMap", "forEach")
# These leave a list with the same items, or some of them.
_SELECTIONS = ("filter", "slice", "sort", "toSorted", "values")
_JUMPS = ("break", "continue", "return")


class Loops:
    def __init__(self, later: Callable[[Syntax, Frame | None], Lazy]) -> None:
        self._later = later

    def grows(self, declared: Syntax) -> bool:
        """Whether a loop makes a variable's next value from its last."""
        changes = (use.under("assignment_expression", "left") for use in scopes.uses(declared))
        return any(
            _loop_around(change) and change.children[-1].occurrences(declared.text) for change in filter(None, changes)
        )

    def built(self, declared: Syntax, start: Value, frame: Frame | None) -> Value | None:
        """A variable whose only change is `x = f(x, item)` or `x[key] = value`, once for each item of a list."""
        changes = [each.expression for each in own_mutations(declared)]
        loop = _loop_around(changes[0]) if len(changes) == 1 else None
        if loop is None or loop.contains(declared) or changes[0].kind != "assignment_expression":
            return None
        (target, given), item, source = changes[0].children, loop.field("left"), loop.field("right")
        if any(loop.contains(use) and not changes[0].contains(use) for use in scopes.uses(declared)):
            return None
        items = self._later(source, frame).value if source else None
        # Nobody loops over a list that stays empty, so it is filled out of sight.
        if item is None or not isinstance(items, Array) or not 0 < len(items.items) <= MAX_TURNS:
            return None
        value = start
        for each in items.items:
            turn = Frame(loop, [each], frame, {declared: Lazy.of(declared, value)})
            if target.kind == "identifier" and any(given.occurrences(declared.text)):
                value = self._later(given, turn).value
                continue
            index = target.field("index") if target.field_text("object") == declared.text else None
            key = as_text(self._later(index, turn).value) if index else None
            if key is None or not isinstance(value, Record):
                return None
            value = value.overlaid(Record({key: self._later(given, turn)}))
        return value

    def handed_to(self, parameter: Syntax, function: Syntax, frame: Frame | None) -> Value | None:
        """Any item of the list over which a callback runs."""
        call = Call.taking(function)
        if call and call.receiver and call.name in _EACH and scopes.parameters(function)[0] is parameter:
            return self.any_item(call.receiver, frame)
        return None

    def any_item(self, listed: Syntax, frame: Frame | None) -> Value | None:
        source = _unselected(listed)
        value = self._later(source, frame).value
        if isinstance(value, Array):
            return Choice.of(listed, (item.value for item in value.items))
        declared = scopes.declaration(source) if source.kind == "identifier" else None
        changes = (
            filter(None, (mutation_at(use, of_instance=True) for use in scopes.uses(declared))) if declared else ()
        )
        calls = filter(None, (Call.at(change.expression) for change in changes))
        added = [
            self._later(call.arguments[-1], frame).value for call in calls if call.name == "set" and call.arguments
        ]
        if added:
            # A map may hold more than its own file puts in.
            return Choice.of(listed, [*added, Opaque(listed)])
        # A list that is a parameter is followed to the callers, and one that is merely computed from one is not.
        is_given = isinstance(value, Opaque) and value.parameter_of and not Call.at(value.site)
        return Opaque(listed, value.parameter_of) if is_given and isinstance(value, Opaque) else None


@kept_with_script
def _loop_around(change: Syntax) -> Syntax | None:
    """The `for ... of` that runs a statement on every turn."""
    statement = change.under("expression_statement")
    loop = statement and (statement.under("statement_block") or statement).under("for_in_statement", "body")
    if not loop or not loop.has_token("of") or any(leaf.kind in _JUMPS for leaf in loop.leaves()):
        return None
    return loop


def _unselected(listed: Syntax) -> Syntax:
    while True:
        listed = listed.inner
        call = Call.at(listed)
        if listed.kind == "array" and [each.kind for each in listed.children] == ["spread_element"]:
            listed = listed.children[0].tokens[-1]
        elif call and call.callee.text == "Array.from" and call.arguments:
            listed = call.arguments[0]
        elif call and call.receiver and call.name in _SELECTIONS and call.receiver.text != "Object":
            listed = call.receiver
        else:
            return listed
