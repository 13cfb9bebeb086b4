"""Work out the text, lists and mappings that Python expressions give."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from schemalint.calls.python.links import Askers
from schemalint.languages.python.arguments import argument_at, class_of_self, position_of, receiver
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import (
    Function,
    FunctionOrLambda,
    bound_name,
    chain,
    default_of,
    dotted,
    is_property,
    keyword_of,
    last_name,
    parameters,
)
from schemalint.languages.python.scopes import (
    class_of,
    kept_on_node,
    locate,
    module_of,
    parent_of,
    qualified_name,
    scope_around,
    scope_inside,
)
from schemalint.languages.python.values import External, Fragment, Frame, Instance, Invocation, Package
from schemalint.languages.python.variables import definitions
from schemalint.prompts import values
from schemalint.prompts.files import path_of
from schemalint.prompts.model import Branch
from schemalint.prompts.placeholders import format_percent
from schemalint.prompts.python.context import Context, Object
from schemalint.prompts.python.library import function_result, method_result
from schemalint.prompts.python.literals import literal_runs
from schemalint.prompts.python.runs import given_to_own_object
from schemalint.prompts.python.variables import Variables, outcomes
from schemalint.prompts.spellings import names_instructions
from schemalint.prompts.text import Text, hole, joined, written
from schemalint.prompts.values import Item, Items, Record, Scalar, Value, as_text, derived, each, either, passing
from schemalint.records import replace

_MAX_STEPS = 20_000
_MAX_DEPTH = 70
_MAX_FRAMES = 10
_MAX_CALLERS = 8


@kept_on_node
def unknown(node: ast.AST) -> Text:
    name = "" if isinstance(node, ast.Call) else last_name(node) or bound_name(node)
    return hole(name, locate(node))


class Evaluation:
    """The work for one model call. `owner` is the subclass for which a base class makes the call.

    The parameters of a `wrapper` stay holes, since it is read once for all its callers.
    """

    def __init__(self, callers: Callers, askers: Askers, owner: ast.ClassDef | None, wrapper: ast.AST | None) -> None:
        self._wrapper = wrapper
        self._evaluator, self._callers, self._askers, self._owner = callers.evaluator, callers, askers, owner
        self._classes, self._store = self._evaluator.classes, self._evaluator.program.store
        self._variables = Variables(self.value)
        self._known: dict[tuple[ast.AST, Context], Value] = {}
        self._depth = 0

    @property
    def steps(self) -> int:
        return len(self._known)

    def close(self) -> None:
        """Its values refer back to it, so they would otherwise wait for the collector."""
        self._known.clear()

    def value(self, node: ast.AST, context: Context) -> Value:
        key = node, context
        if known := self._known.get(key):
            return known
        if self._depth > _MAX_DEPTH or len(self._known) > _MAX_STEPS:
            return unknown(node)
        # What a circle finds.
        self._known[key] = blank = unknown(node)
        self._depth += 1
        found = self._value(node, context) or blank
        found = self._known[key] = passing(found, locate(node)) if isinstance(node, ast.expr) else found
        self._depth -= 1
        return found

    def _value(self, node: ast.AST, context: Context) -> Value | None:
        of, at = partial(self.value, context=context), locate(node)
        match node:
            case ast.Name(ctx=ast.Load()):
                return self._name(node, context)
            case ast.Constant(str()):
                return literal_runs(node)[0]
            case ast.Constant(None | int() | float()):
                return Scalar(node.value, str(node.value), at)
            case ast.JoinedStr():
                fields = [self._field(one, context) for one in node.values if isinstance(one, ast.FormattedValue)]
                return joined(part for pair in zip(literal_runs(node), [*fields, Text()], strict=True) for part in pair)
            case ast.Name() | ast.Attribute(ctx=ast.Store()) | ast.Tuple(ctx=ast.Store()):
                return self._assigned(node, context)
            case ast.arg():
                return self._parameter(node, context)
            case ast.alias():
                return self._symbols(self._evaluator.names.imported(node), node)
            case ast.ClassDef():
                return Object({"__doc__": partial(self._docstring, node)}, unknown(node), True, node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return Record({"__doc__": partial(self._docstring, node)}, unknown(node), True)
            case ast.Attribute():
                return self._attribute(node, context)
            case ast.Subscript(holder, ast.Slice()):
                return of(holder) if values.is_unknown(of(holder)) else derived([of(holder)], at)
            case ast.Subscript(holder, key):
                return each(of(holder), lambda one: values.look_up(one, of(key), at))
            case ast.Await(inner) | ast.NamedExpr(_, inner):
                return of(inner)
            case ast.IfExp(test, body, orelse):
                holds = self._variables.holds(test, context)
                return either(locate(test), [of(body) if holds is not False else None, None if holds else of(orelse)])
            case ast.BoolOp(ast.Or(), operands):
                return values.first_true([partial(of, one) for one in operands], at)
            case ast.BinOp():
                return self._operation(node, context)
            case ast.List(elements) | ast.Tuple(elements):
                return Items((), unknown(node), isinstance(node, ast.Tuple)).plus(self._items(elements, context))
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node, context)
            case ast.Dict():
                return self._mapping(node, context)
            case ast.Call():
                return self._call(node, context)
        return None

    def _docstring(self, node: ast.ClassDef | Function) -> Value:
        match node.body[0]:
            case ast.Expr(ast.Constant(str()) as text):
                return self.value(text, Context())
        return unknown(node)

    def _field(self, field: ast.FormattedValue, context: Context) -> Text:
        text = as_text(self.value(field.value, context))
        is_plain = field.conversion in (-1, ord("s")) and not field.format_spec
        return text if is_plain or text.lone_hole else unknown(field.value)

    def _operation(self, node: ast.BinOp, context: Context) -> Value | None:
        at = locate(node)
        if isinstance(node.op, ast.Add):
            first, *rest = (self.value(one, context) for one in chain(node, ast.Add))
            for operand in rest:
                first = values.added(first, operand)
            return first
        left, right = self.value(node.left, context), self.value(node.right, context)
        match node.op, left, right:
            case ast.Div(), Text(), Text() if not right.lone_hole or not left.lone_hole:
                return path_of([left, right], at)
            case ast.Mod(), Text(), _ if not left.lone_hole:
                given = right.exact if isinstance(right, Items) and right.is_tuple else [right]
                return format_percent(left, Record({}, unknown(node)).plus(right), given or [])
            case ast.Mult(), Text(), Scalar(int(times)) if left.constant and times <= 200:
                return joined([left] * times)
            case ast.BitOr(), Record(), Record():
                return left.plus(right)
        return derived([left, right], at)

    def _items(self, elements: Sequence[ast.expr], context: Context) -> list[Item]:
        found: list[Item] = []
        for one in elements:
            is_starred = isinstance(one, ast.Starred)
            value = self.value(one.value if isinstance(one, ast.Starred) else one, context)
            found += values.spread(value) if is_starred else [Item(value)]
        return found

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp, context: Context) -> Value:
        loop, at = node.generators[0], locate(node)
        whole = derived([self.value(loop.iter, context)], at)
        rounds = self._variables.rounds(loop.target, loop.iter, context) if len(node.generators) == 1 else None
        if rounds is not None:
            kept = ((run, {self._variables.holds(test, run) for test in loop.ifs}) for run in rounds)
            items = (
                Item(self.value(node.elt, run), (Branch(at._replace(length=index + 1)),) * (None in tests))
                for index, (run, tests) in enumerate(kept)
                if False not in tests
            )
            return Items((), whole).plus(items)
        source = self.value(loop.iter, context)
        if isinstance(source, Items) and len(node.generators) == 1 and not loop.ifs:
            runs = ((one, context.binding(loop.target, one.value)) for one in source.items)
            mapped = (one if one.is_spread else replace(one, value=self.value(node.elt, run)) for one, run in runs)
            return Items((), whole).plus(mapped)
        return Items((Item(self.value(node.elt, context), (Branch(at, repeats=True),)),), whole)

    def _mapping(self, node: ast.Dict, context: Context) -> Record:
        found = Record({}, unknown(node))
        for key, value in zip(node.keys, node.values, strict=True):
            name = values.constant(self.value(key, context)) if key else None
            if key is None:
                found = found.plus(self.value(value, context))
            else:
                entry = {name or ast.unparse(key): partial(self.value, value, context)}
                found = found.plus(Record(entry, found.unknown))
        return found

    def _name(self, use: ast.Name, context: Context) -> Value | None:
        if not (bindings := definitions(use)):
            return self._symbols(self._evaluator.names.imported(use), use)
        is_local = scope_around(bindings[0]).home is scope_around(use).home
        if isinstance(scope_around(bindings[0]).home.node, ast.Module) and not is_local:
            context = Context()
        return self._variables.built(bindings, use if is_local else None, context)

    def _symbols(self, symbols: Sequence[object], asker: ast.AST) -> Value | None:
        bindings = [symbol for symbol in symbols if isinstance(symbol, ast.AST)]
        if not bindings:
            return None
        if len({module_of(one) for one in bindings}) == 1:
            return self._variables.built(bindings, None, Context())
        return either(locate(asker), [self._variables.built([one], None, Context()) for one in bindings])

    def _assigned(self, target: ast.expr, context: Context) -> Value | None:
        if bound := [one.value for one in context.bound if one.target is target]:
            return bound[-1]
        match parent := parent_of(target):
            case ast.Assign(value=source) | ast.AnnAssign(value=source) | ast.NamedExpr(value=source) if source:
                value = self.value(source, context)
                is_alias = isinstance(source, ast.Name | ast.Attribute)
                return value if is_alias else passing(value, locate(source), last_name(target), renames=True)
            case ast.withitem():
                return self.value(parent.context_expr, context)
            case ast.Tuple(elements) if not any(isinstance(one, ast.Starred) for one in elements):
                index, whole = elements.index(target), self.value(parent, context)
                return each(whole, lambda one: values.nth(one, index) or unknown(target))
        return None

    def _parameter(self, parameter: ast.arg, context: Context) -> Value | None:
        function = scope_around(parameter).node
        assert isinstance(function, FunctionOrLambda)
        running = context.frame and context.frame.of(function)
        if parameter is receiver(function):
            return self._self(function, running, context)
        if not running:
            return self._from_callers(function, parameter, context.frame) if names_instructions(parameter.arg) else None
        outer = context.within(running.caller)
        if parameter is function.args.kwarg:
            keywords, named = self.keywords(running.invocation.call, outer), {one.arg for one in parameters(function)}
            return keywords.without(named)
        if argument := argument_at(running.invocation, parameter.arg, position_of(function, parameter)):
            return passing(self.value(argument, outer), locate(argument), parameter.arg)
        keywords = self.keywords(running.invocation.call, outer)
        is_open = keywords.is_open or any(isinstance(one, ast.Starred) for one in running.invocation.call.args)
        default = None if is_open else default_of(function, parameter)
        return keywords.get(parameter.arg) or (self.value(default, Context()) if default else None)

    def _from_callers(self, function: FunctionOrLambda, parameter: ast.arg, frame: Frame | None) -> Value | None:
        """Instructions that are passed to the function that chooses the schema."""
        if isinstance(function, ast.Lambda) or function is self._wrapper:
            return None
        given = given_to_own_object(self._callers, function, self._callers.arguments_for(function, parameter), frame)
        if default := default_of(function, parameter):
            given += [default] if values.truth(self.value(default, Context())) else []
        options = [self.value(one, Context()) for one in given] if len(given) <= _MAX_CALLERS else []
        return values.passed_in(options, unknown(parameter))

    def _self(self, function: FunctionOrLambda, running: Frame | None, context: Context) -> Value | None:
        cls = class_of(function)
        assert cls is not None
        if running:
            callee, outer = running.invocation.callee, context.within(running.caller)
            found: Value | None = None
            if isinstance(callee, ast.Attribute) and last_name(callee.value) == "super":
                caller = scope_around(callee).home.node
                own = receiver(caller) if isinstance(caller, Function) else None
                found = self.value(own, outer) if own else None
            elif getattr(function, "name", "") == "__init__":
                found = self.value(running.invocation.call, outer)
            elif isinstance(callee, ast.Attribute):
                found = self._typed(callee.value, outer)
            if isinstance(found, Object) and found.cls and cls in self._classes.lineage(found.cls):
                return found if found.cls is not cls or found.made or not self._inherits(cls) else self._any(cls)
        return self._any(cls)

    def _inherits(self, cls: ast.ClassDef) -> bool:
        return self._owner is not None and cls in self._classes.lineage(self._owner)

    def _any(self, cls: ast.ClassDef) -> Value:
        return self.value(self._owner if self._owner and self._inherits(cls) else cls, Context())

    def _typed(self, node: ast.expr, context: Context) -> Value:
        """The value or, failing that, some instance of the class that it is declared to have."""
        value = self.value(node, context)
        if not values.is_unknown(value):
            return value
        classes = {one.cls for one in self._evaluator.values(node, context.frame) if isinstance(one, Instance)}
        return Object({}, as_text(value), True, classes.pop()) if len(classes) == 1 else value

    def _attribute(self, node: ast.Attribute, context: Context) -> Value | None:
        at, owner = locate(node), self._typed(node.value, context)
        if values.is_unknown(owner):
            packages = [one for one in self._evaluator.sources(node.value) if isinstance(one, Package)]
            symbols = [one for package in packages for one in self._evaluator.names.exported(package, node.attr)]
            if found := self._symbols(symbols, node):
                return found

        def read(one: Value) -> Value | None:
            if node.attr == "value" and values.constant(one) is not None:
                return one
            found = self._member(one, node, context) if isinstance(one, Object) else None
            return None if values.is_null(one) else found or values.member(one, node.attr, at)

        return each(owner, read)

    def _member(self, owner: Object, node: ast.Attribute, context: Context) -> Value | None:
        name = node.attr
        if owner.cls is None or name in owner.entries:
            return None
        if name in ("__class__", "__name__"):
            return owner if name == "__class__" else written(owner.cls.name, locate(owner.cls))
        bindings = self._classes.bindings(owner.cls, name)
        if bindings and isinstance(getter := bindings[0], Function):
            call = ast.Call(node, [], [])
            return self.returned(getter, Invocation(call), context) if is_property(getter) else None
        stores = [one for one in bindings if isinstance(one, ast.Attribute)]
        declared = [one for one in bindings if isinstance(one, ast.Name) and getattr(parent_of(one), "value", None)]
        is_field = any(isinstance(parent_of(one), ast.AnnAssign) for one in declared) and not name.isupper()
        if is_field and not stores and not owner.made and not names_instructions(name):
            return None
        # A subclass's own assignment replaces those of its bases.
        nearest = [one for one in stores if class_of_self(one.value) is class_of_self(stores[0].value)]
        mentions = (one for store in nearest[:1] for one in module_of(store).mentions(name))
        loads = [one for one in mentions if isinstance(one, ast.Attribute) and class_of_self(one.value)]
        loads = [one for one in loads if class_of_self(one.value) is class_of_self(nearest[0].value)]
        found = self._variables.stored([*declared, *nearest], loads, node, context, owner.made or Context())
        is_blank = found is None or (values.truth(found) is False and not owner.made)
        return None if is_blank else found

    def keywords(self, call: ast.Call, context: Context) -> Record:
        found = Record({}, unknown(call))
        for is_named, run in groupby(call.keywords, lambda one: bool(one.arg)):
            if is_named:
                entries = {one.arg or "": partial(self.value, one.value, context) for one in run}
                found = found.plus(Record(entries, found.unknown))
            else:
                for one in run:
                    found = found.plus(self.value(one.value, context))
        return found

    def returned(self, function: FunctionOrLambda, invocation: Invocation | None, context: Context) -> Value | None:
        if context.frame and (context.frame.depth > _MAX_FRAMES or context.frame.of(function)):
            return None
        inner = context.within(Frame(invocation, function, context.frame)) if invocation else context
        if isinstance(function, ast.Lambda):
            return self.value(function.body, inner)
        exits = scope_inside(function).exits
        if not exits or not all(isinstance(one, ast.Return) for one in exits):
            return None
        results = [getattr(one, "value", None) for one in outcomes(exits, self._variables, inner)]
        return values.returned([self.value(one, inner) for one in results if one], locate(function))

    def _call(self, call: ast.Call, context: Context) -> Value | None:
        at, invocation = locate(call), Invocation.of(call)
        callee = invocation.callee if last_name(call.func) != "partial" else call.func
        if last_name(callee) in ("Field", "field") and isinstance(parent_of(call), ast.AnnAssign):
            default = keyword_of(call, "default") or next(iter(call.args), None)
            return self.value(default, context) if default else None

        def positional() -> list[Value]:
            return [item.value for item in self._items(call.args, context)]

        subject = self._typed(callee.value, context) if isinstance(callee, ast.Attribute) else None
        if targets := self._targets(callee, subject, context):
            found = either(at, [self._invoke(one, invocation, context) or unknown(call) for one in targets])
            return values.unless_wordless(found, lambda: derived(positional(), at))
        keywords = self.keywords(call, context)
        if subject and not values.is_unknown(subject):
            method = partial(method_result, self._store, last_name(callee), positional(), keywords, at)
            if result := values.each_known(subject, method, at):
                return result
        sources = self._evaluator.sources(callee, context.frame)
        name = next((one.name for one in sources if isinstance(one, External) and not one.calls), "")
        if name and (result := function_result(self._store, name.split("."), positional(), keywords, at)):
            return result
        if (
            not name
            and subject
            and (result := method_result(self._store, last_name(callee), positional(), keywords, at, subject))
        ):
            return result
        if name and call.keywords and any(step[:1].isupper() for step in dotted(callee).split(".")[-2:]):
            return replace(keywords, is_open=True)
        return derived([subject] if subject and not name else positional(), at)

    def _targets(self, callee: ast.expr, subject: Value | None, context: Context) -> list[ast.AST]:
        """The project's own functions and classes that a call runs."""
        if isinstance(subject, Object) and subject.cls:
            declared = self._classes.declared(subject.cls, last_name(callee))
            if methods := [one for one in declared if isinstance(one, Function)]:
                return [methods[-1]]
        elif subject and not values.is_unknown(subject) and not isinstance(subject, Record | values.Choice):
            return []
        found = (one.node for one in self._evaluator.values(callee, context.frame) if isinstance(one, Fragment))
        targets = [node for node in dict.fromkeys(found) if isinstance(node, FunctionOrLambda | ast.ClassDef)]
        return [*(targets or self._registered(callee))]

    def _registered(self, callee: ast.expr) -> list[Function]:
        """A library of prompts that is put together at run time mirrors its modules: `prompts.triage.first`."""
        steps, program = dotted(callee).split("."), self._evaluator.program
        if len(steps) < 3 or "prompt" not in steps[-3].lower():
            return []
        paths = [path for path in program.files_with(steps[-1]) if path.endswith(f"/{steps[-2]}.py")]
        statements = program.module(paths[0]).syntax.body if len(paths) == 1 else []
        return [one for one in statements if isinstance(one, Function) and one.name == steps[-1]]

    def _invoke(self, target: ast.AST, invocation: Invocation, context: Context) -> Value | None:
        if isinstance(target, FunctionOrLambda):
            # An earlier answer is data, however many providers stand behind it.
            is_answer = (module_of(target).path, qualified_name(target)) in self._askers
            return None if is_answer else self.returned(target, invocation, context)
        assert isinstance(target, ast.ClassDef)
        call = invocation.call
        for constructor in self._classes.declared(target, "__init__"):
            if isinstance(constructor, Function):
                made = context.within(Frame(invocation, constructor, context.frame))
                return Object({}, unknown(call), True, target, made)
        fields: dict[str, Callable[[], Value]] = {
            name: partial(self.value, argument, context)
            for name, argument in zip(self._classes.fields(target), call.args, strict=False)
        }
        keywords = self.keywords(call, context)
        return Object(
            {**fields, **keywords.entries}, unknown(call), True, target, None if keywords.is_open else context
        )
