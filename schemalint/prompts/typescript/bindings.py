"""What the names, imports and class members of a script are bound to."""

from collections.abc import Iterator
from functools import partial

from schemalint.calls.typescript.requests import Chain
from schemalint.languages.data_files import TEXT_SUFFIXES
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.declarations import place_in
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import Lookup, exports, import_lookup, is_specifier
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, PARAMETERS, Call, Script, Syntax, taken_key
from schemalint.prompts import values
from schemalint.prompts.files import loaded, parsed
from schemalint.prompts.spellings import names_instructions
from schemalint.prompts.text import written
from schemalint.prompts.typescript.context import Closure, Evaluate, Frame, unknown
from schemalint.prompts.typescript.holders import on_own_object
from schemalint.prompts.typescript.variables import Variables, is_constructor
from schemalint.prompts.values import Record, Scalar, Value, each, either, passing
from schemalint.tree.base import SCRIPT_SUFFIXES
from schemalint.tree.paths import is_test_path

_MAX_CALLERS = 8
_MAX_REEXPORTS = 4


class Bindings:
    def __init__(self, evaluator: Evaluator, evaluate: Evaluate, variables: Variables, chain: Chain) -> None:
        self._evaluator, self._evaluate, self._variables = evaluator, evaluate, variables
        self._references, self._chain = References(evaluator), chain

    def variable(self, use: Syntax, frame: Frame | None) -> Value | None:
        if (declared := scopes.declaration(use)) is None:
            return None
        if lookup := import_lookup(declared):
            return passing(self.looked_up(lookup) or unknown(use), use.location, use.text)
        while frame and (not frame.function.contains(declared) or frame.function.field("name") is declared):
            frame = frame.parent
        start = self._bound(declared, frame)
        start = start and passing(start, declared.location, declared.text, renames=_is_computed(declared))
        found = self._variables.built(start, declared, scopes.uses(declared), use, frame)
        return found or unknown(declared)

    def looked_up(self, lookup: Lookup, depth: int = 0, wanted: str | None = None) -> Value | None:
        """`wanted` is the only member that will be taken from the answer."""
        node = lookup.node
        if lookup.keys:
            wanted = None if lookup.keys == ("default",) else lookup.keys[0]
        whole = self._module(node, depth, wanted) if is_specifier(node) else self._evaluate(node, None)
        if not lookup.keys or not isinstance(whole, Record):
            return whole
        return whole.get(lookup.keys[0]) or (whole if lookup.keys == ("default",) else None)

    def _module(self, specifier: Syntax, depth: int, wanted: str | None) -> Value | None:
        files, modules, name = self._evaluator.files, self._evaluator.modules, specifier.key.partition("?")[0]
        if name.endswith((*TEXT_SUFFIXES, ".json")):
            read = parsed if name.endswith(".json") else loaded
            return read(files.store, written(name.lstrip("@~#"), specifier.location), specifier.location)
        path = modules.packages.resolve(name, specifier.script.path)
        script = files.parsed(path) if path and path.lower().endswith(SCRIPT_SUFFIXES) else None
        if not isinstance(script, Script) or depth > _MAX_REEXPORTS:
            return None
        table, found = exports(script.root), Record({}, unknown(specifier))
        for star in modules.lenders(script, wanted):
            found = found.plus(self.looked_up(star, depth + 1, wanted) or found)

        def exported(lookups: list[Lookup]) -> Value:
            return either(lookups[0].node.location, [self.looked_up(one, depth + 1) for one in lookups])

        return found.plus(Record({key: partial(exported, own) for key, own in table.items()}, found.unknown))

    def _bound(self, pattern: Syntax, frame: Frame | None) -> Value | None:
        """The value that a name, or a pattern around it, is first given. None for a variable that is only declared."""
        holder = pattern.parent or pattern
        if holder.kind == "variable_declarator":
            return self._evaluate(given, frame) if (given := holder.field("value")) else None
        if holder.kind in PARAMETERS or holder.field("parameter") is pattern:
            parameter = holder if holder.kind in PARAMETERS else pattern
            return self._or_default(self._argument(parameter, frame), parameter.field("value"), frame)
        if holder.kind in ("assignment_pattern", "object_assignment_pattern"):
            return self._or_default(self._bound(holder, frame), holder.field("right"), frame)
        if holder.kind in FUNCTIONS | CLASSES:
            return self._evaluate(holder, frame)
        entry, whole = (holder, holder.parent) if holder.kind in ("pair_pattern", "rest_pattern") else (pattern, holder)
        is_destructured = whole and whole.kind in ("object_pattern", "array_pattern")
        source = self._bound(whole, frame) if whole and is_destructured else None
        if not whole or not source:
            return unknown(pattern)
        if whole.kind == "array_pattern":
            return values.nth(source, place_in(entry)) or unknown(pattern)
        if entry.kind != "rest_pattern":
            return self.member(source, taken_key(entry), pattern)
        taken = {taken_key(child) for child in whole.children}
        return source.without(taken) if isinstance(source, Record) else source

    def _or_default(self, value: Value | None, default: Syntax | None, frame: Frame | None) -> Value | None:
        return self._evaluate(default, frame) if default and values.is_null(value) else value

    def _argument(self, parameter: Syntax, frame: Frame | None) -> Value:
        function, name = parameter.enclosing(FUNCTIONS), parameter.field("pattern") or parameter
        while frame and frame.function is not function:
            frame = frame.parent
        if not function or parameter not in scopes.parameters(function) or name.kind == "rest_pattern":
            return unknown(name)
        index = scopes.parameters(function).index(parameter)
        if frame:
            return frame.arguments[index]() if index < len(frame.arguments) else undefined(name)
        if not names_instructions(name.text) or name.kind != "identifier":
            return unknown(name)
        # Instructions that are passed to the function that chooses the schema.
        callers = (one for one in self._references.callers(function).certain if not is_test_path(one.script.path))
        calls = on_own_object(self._references, function, [*filter(None, map(Call.at, callers))], self._chain)
        given = (
            [call.arguments[index] for call in calls if call.arguments[index:]] if len(calls) <= _MAX_CALLERS else []
        )
        return values.passed_in([self._evaluate(one, None) for one in given], unknown(name))

    def member(self, owner: Value, name: str, node: Syntax, use_frame: Frame | None = None) -> Value:
        def read(one: Value) -> Value | None:
            if isinstance(one, Closure) and one.syntax.kind in CLASSES:
                return self._class_member(one, name, node, use_frame) or values.member(one, name, node.location)
            is_absent = isinstance(one, Record) and name not in one.entries and not one.is_open
            return undefined(node) if is_absent or values.is_null(one) else values.member(one, name, node.location)

        return each(owner, read) or unknown(node)

    def _class_member(self, owner: Closure, name: str, use: Syntax, use_frame: Frame | None) -> Value | None:
        if name == "constructor":
            title = owner.syntax.field("name")
            return values.record(unknown(use), name=written(title.text, title.location)) if title else None
        for home in self._lineage(owner.syntax):
            named = [one for one in home.occurrences(name) if one.enclosing(CLASSES) is home]
            holders = [one.parent for one in named if one.parent]
            declared = [one for one in holders if one.under("class_body") and one.field_text("name") == name]
            if method := next((one for one in declared if one.kind == "method_definition"), None):
                return Closure({}, unknown(use), syntax=method, frame=owner.frame, this=owner)
            start = next((self._evaluate(given, None) for one in declared if (given := one.field("value"))), None)
            for one in named:
                if (parameter := one.parent) and parameter.kind in PARAMETERS and _declares_member(parameter):
                    start = self._bound(one, owner.frame)
            mentions = [one for one in holders if one.field_text("object") == "this"]
            mentions.sort(key=lambda one: not is_constructor(one.enclosing(FUNCTIONS)))
            found = self._variables.built(start, home, mentions, use, use_frame or owner.frame)
            if found:
                return None if values.truth(found) is False and not owner.frame else found
        return None

    def _lineage(self, cls: Syntax) -> Iterator[Syntax]:
        found = [cls]
        for home in found:
            yield home
            clauses = (clause for child in home.children if child.kind == "class_heritage" for clause in child.children)
            bases = (self._evaluate(base, None) for clause in clauses if (base := clause.field("value")))
            found += [base.syntax for base in bases if isinstance(base, Closure) and base.syntax not in found]


def undefined(node: Syntax) -> Scalar:
    return Scalar(None, "undefined", node.location)


def _declares_member(parameter: Syntax) -> bool:
    return parameter.has_token("accessibility_modifier") or parameter.has_token("readonly")


def _is_computed(declared: Syntax) -> bool:
    """A variable names what is worked out for it, but not a value that already has a name."""
    declarator = declared.under("variable_declarator")
    given = declarator and declarator.field("value")
    return given is not None and given.inner.kind not in ("identifier", "member_expression")
