"""Work out the text, lists and objects that the expressions of a script give."""

import re
from collections.abc import Callable
from functools import partial

from schemalint.calls.typescript.requests import Chain
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript import values as known
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import Lookup
from schemalint.languages.typescript.syntax import CALLS, CLASSES, FUNCTIONS, NAMES, Call, Syntax, entries_of
from schemalint.prompts import values
from schemalint.prompts.model import Branch
from schemalint.prompts.text import Text, joined, written
from schemalint.prompts.typescript.bindings import Bindings, undefined
from schemalint.prompts.typescript.context import Closure, Frame, unknown
from schemalint.prompts.typescript.library import DEDENTS, dedented, function_result, method_result
from schemalint.prompts.typescript.literals import literal_runs, substitutions
from schemalint.prompts.typescript.variables import Variables, is_constructor
from schemalint.prompts.values import Item, Items, Record, Scalar, Value, as_text, derived, each, either, given
from schemalint.records import replace

_MAX_STEPS = 20_000
_MAX_DEPTH = 70
_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
# A regular expression that only spells out a string, such as `/\{\{name\}\}/g`.
_PLAIN_PATTERN = re.compile(r"(?:\\\W|[\w {}<>%@#:-])+")


class Evaluation:
    """The work for one model call."""

    def __init__(self, evaluator: Evaluator, chain: Chain) -> None:
        self._evaluator, self._store = evaluator, evaluator.files.store
        self._variables = Variables(self.value)
        self._bindings = Bindings(evaluator, self.value, self._variables, chain)
        self._known: dict[tuple[Syntax, Frame | None], Value | None] = {}
        self._running: list[Syntax] = []
        self._depth = 0

    @property
    def steps(self) -> int:
        return len(self._known)

    def value(self, node: Syntax, frame: Frame | None) -> Value:
        key = node, _ = node.inner, frame
        if key not in self._known:
            if self._depth > _MAX_DEPTH or len(self._known) > _MAX_STEPS:
                return unknown(node)
            # What a circle finds.
            self._known[key] = None
            self._depth += 1
            self._known[key] = values.passing(self._value(node, frame) or unknown(node), node.location)
            self._depth -= 1
        return self._known[key] or unknown(node)

    def arguments(self, call: Call, frame: Frame | None) -> list[Callable[[], Value]]:
        return [partial(self.value, one, frame) for one in call.arguments]

    def _value(self, node: Syntax, frame: Frame | None) -> Value | None:
        kind, at = node.kind, node.location
        if kind in NAMES:
            return self._bindings.variable(node, frame)
        if kind in CALLS and (call := Call.at(node)):
            return self._call(call, frame)
        if kind in FUNCTIONS | CLASSES:
            return Closure({}, unknown(node), True, syntax=node, frame=frame)
        if kind in _KEYWORDS:
            return Scalar(_KEYWORDS[kind], kind, at)
        match kind:
            case "this" if home := node.enclosing(CLASSES):
                while frame and not frame.this and not is_constructor(frame.function):
                    frame = frame.parent
                if frame and frame.this:
                    return replace(frame.this, frame=frame) if is_constructor(frame.function) else frame.this
                return Closure({}, unknown(home), True, syntax=home, frame=frame)
            case "number" | "unary_expression" if node.text.removeprefix("-").isdecimal():
                return Scalar(int(node.text[:18]), node.text, at)
            case "string" | "template_string":
                return self._template(node, frame)
            case "regex" if _PLAIN_PATTERN.fullmatch(pattern := node.field_text("pattern")):
                return written(re.sub(r"\\(.)", r"\1", pattern), at)
            case "array":
                return Items((), unknown(node)).plus(self._variables.items(node.children, frame))
            case "object":
                return self._object(node, frame)
        return self._operation(node, frame) if len(node.children) > 1 else None

    def _operation(self, node: Syntax, frame: Frame | None) -> Value | None:
        at, first = node.location, node.children[0]
        left, right = partial(self.value, first, frame), partial(self.value, node.children[-1], frame)
        match node.field_text("operator") or node.kind:
            case "member_expression":
                found = self._bindings.member(left(), node.field_text("property"), node, frame)
                is_getter = isinstance(found, Closure) and found.syntax.has_token("get")
                return self._invoke(found, [], node) if is_getter else found
            case "subscript_expression":
                return each(left(), lambda one: values.look_up(one, right(), at))
            case "ternary_expression":
                holds = self._variables.holds(first, frame)
                consequence = self.value(node.children[1], frame) if holds is not False else None
                return either(first.location, [consequence, None if holds else right()])
            case "+":
                operands = [node]
                while operands[-1].kind == "binary_expression" and operands[-1].field_text("operator") == "+":
                    operands[-1:] = operands[-1].children[::-1]
                total = self.value(operands.pop(), frame)
                for operand in reversed(operands):
                    total = values.added(total, self.value(operand, frame))
                return total
            case "||" | "??":
                return values.first_true([left, right], at)
            case "&&":
                holds = self._variables.holds(first, frame)
                return either(first.location, [None if holds is False else right(), None if holds else undefined(node)])
        return None

    def _template(self, literal: Syntax, frame: Frame | None, *, is_raw: bool = False) -> Text:
        fields = [as_text(self.value(one.children[0], frame)) for one in substitutions(literal)]
        pairs = zip(literal_runs(literal, is_raw=is_raw), [*fields, Text()], strict=True)
        return joined(part for pair in pairs for part in pair)

    def _object(self, node: Syntax, frame: Frame | None) -> Record:
        found = Record({}, unknown(node))
        for child, key, spelt in entries_of(node):
            if child.kind == "spread_element":
                found = found.plus(self.value(child.tokens[-1], frame))
                continue
            name = (values.constant(self.value(key.children[0], frame)) if spelt is None else spelt) or key.key
            found = found.plus(Record({name: partial(self.value, child.field("value") or child, frame)}, found.unknown))
        return found

    def _call(self, call: Call, frame: Frame | None) -> Value | None:
        node, at, name = call.syntax, call.syntax.location, call.name
        if (tagged := node.field("arguments")) and tagged.kind == "template_string":
            if call.callee.text == "String.raw":
                return self._template(tagged, frame, is_raw=True)
            return dedented(self._template(tagged, frame)) if name in DEDENTS else None
        if name in ("require", "import") and call.arguments and call.arguments[0].kind == "string":
            return self._bindings.looked_up(Lookup(call.arguments[0]))
        arguments = self.arguments(call, frame)

        def evaluated() -> list[Value]:
            return [argument() for argument in arguments]

        subject = self.value(call.receiver, frame) if call.receiver else None
        if subject and name in ("map", "filter") and arguments and not isinstance(subject, Record):
            return self._mapped(subject, arguments[0](), call) if name == "map" else _filtered(subject, call)
        if isinstance(subject, Text) and not values.is_unknown(subject) and _collapses_space(call):
            return subject.substitute(r"\s{2,}|[^\S ]", lambda _, old: written(" ", old.pieces[0].location))
        if subject and not isinstance(subject, Closure) and (not values.is_unknown(subject) or "trim" in name):
            method = "replaceAll" if name == "replace" and _is_global(call) else name
            if found := values.each_known(subject, partial(method_result, self._store, method, evaluated(), at), at):
                return found
        if found := each(self._callee(call, frame), lambda one: self._invoke(one, arguments, node)):
            return values.unless_wordless(found, lambda: derived(evaluated(), at))
        is_data = subject is not None and not self._is_library(call)
        result = None if is_data else function_result(self._store, call.callee.text.split("."), evaluated(), at)
        return result or derived([subject] if subject and is_data else evaluated(), at)

    def _is_library(self, call: Call) -> bool:
        root = call.callee
        while inner := root.field("object"):
            root = inner
        is_global = root.kind == "identifier" and scopes.declaration(root) is None
        return is_global or isinstance(self._evaluator.value(root), known.External)

    def _callee(self, call: Call, frame: Frame | None) -> Value:
        if not values.is_unknown(callee := self.value(call.callee, frame)):
            return callee
        functions = [one for one in self._evaluator.value(call.callee).options if isinstance(one, known.Function)]
        return self.value(functions[0].syntax, None) if len(functions) == 1 else callee

    def called(self, value: Value, node: Syntax) -> Value:
        """What an option gives, if it is a function that a framework calls."""
        is_function = isinstance(value, Closure) and value.syntax.kind in FUNCTIONS
        return (self._invoke(value, None, node) if is_function else None) or value

    def _invoke(self, callee: Value, arguments: list[Callable[[], Value]] | None, node: Syntax) -> Value | None:
        if not isinstance(callee, Closure) or callee.syntax in self._running:
            return None
        function = callee.syntax
        if function.kind in CLASSES:
            made = (Frame(one, arguments or [], None) for one in function.children[-1].children if is_constructor(one))
            return replace(callee, unknown=unknown(node), frame=next(made, None))
        frame = callee.frame if arguments is None else Frame(function, arguments, callee.frame, callee.this)
        self._running.append(function)
        options = [self.value(one, frame) for one in self._variables.outcomes(scopes.returns(function), frame)]
        self._running.pop()
        return values.returned(options, function.location) or unknown(node)

    def _mapped(self, source: Value, function: Value, call: Call) -> Value:
        at = call.name_node.location
        whole = derived([source], call.syntax.location)

        def mapped(index: int, item: Item) -> Item:
            is_counted = isinstance(source, Items) and source.exact is not None
            place = Scalar(index, str(index), at) if is_counted else unknown(call.name_node)
            element = unknown(call.name_node) if item.is_spread else item.value
            result = self._invoke(function, [given(element), given(place)], call.syntax) or whole
            if item.is_spread and not isinstance(result, Text):
                return item
            return Item(result, (*item.branches, Branch(at, repeats=True)) if item.is_spread else item.branches)

        return Items((), whole).plus(mapped(*pair) for pair in enumerate(values.spread(source)))


def _is_global(call: Call) -> bool:
    return bool(call.arguments) and "g" in call.arguments[0].field_text("flags")


def _collapses_space(call: Call) -> bool:
    given = [one.text.replace("'", '"') for one in call.arguments]
    return call.name in ("replace", "replaceAll") and given == [r"/\s+/g", '" "']


def _filtered(source: Value, call: Call) -> Value:
    """Only `filter(Boolean)` is worked out. Any other test may drop any item."""
    if not isinstance(source, Items):
        return source
    at, kept = call.name_node.location, []
    for index, item in enumerate(source.items):
        maybe = Branch(at._replace(length=index + 1))
        if call.arguments[0].text != "Boolean":
            kept += [] if values.is_null(item.value) else values.under([item], maybe)
        elif isinstance(item.value, values.Choice):
            options = (Item(one, (*item.branches, branch)) for branch, one in item.value.options)
            kept += [option for option in options if values.truth(option.value) is not False]
        elif values.truth(item.value) is not False:
            pieces = as_text(item.value).pieces
            shared = [one for one in pieces[0].branches if all(one in piece.branches for piece in pieces)]
            kept += values.under([item], *shared)
    return replace(source, items=tuple(kept))
