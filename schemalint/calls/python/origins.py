"""Follow a value that is sent to a model back to the classes, literals and parameters that it comes from."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from schemalint.calls.python.vendors import strictness
from schemalint.calls.spellings import Facts, catalog
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import (
    FunctionOrLambda,
    bound_name,
    chain,
    dotted,
    is_mapping,
    is_sequence,
    keyword_of,
    last_name,
    name_words,
    subscripts,
    text_of,
    type_variables,
)
from schemalint.languages.python.values import Code, External, Frame, Instance, Member, Opaque, Parameter, Value
from schemalint.tree.base import JSON_SUFFIXES, YAML_SUFFIXES

# Facts that are not fields of `Send`. The schema travels as JSON, not as a class that an SDK converts:
AS_JSON = "as_json"
# The project's own code changes it on the way, if it is JSON by then:
EDITED = "edited"
# The project's own code makes it into something else:
CONVERTED = "converted"


@dataclass(frozen=True)
class Declared:
    """A schema in the project's code. `name` is the one that a request gives it."""

    node: ast.ClassDef | ast.expr
    name: str | None = None


@dataclass(frozen=True)
class Loaded:
    path: str


@dataclass(frozen=True)
class Untraced:
    reason: str


Origin = Declared | Loaded | Untraced | Parameter | Member
Found = Iterator[tuple[Origin, Facts]]

_SCHEMA_KEYS = frozenset({"properties", "anyOf", "oneOf", "allOf", "$ref", "$defs", "items"})
_TYPES_OF_CONTEXT = ("Context", "ContextWrapper", "Runtime", "Injected", "Callable")
_INSPECTING = frozenset({"dumps", "print", "pprint", "isinstance", "issubclass", "validate", "len", "debug", "info"})
_PLAIN_TYPES = frozenset({"str", "int", "float", "bool", "bytes", "path", "list"})
_GENERIC_METADATA = ("__orig_bases__", "__orig_class__", "__pydantic_generic_metadata__")
_NAMES_A_TYPE = re.compile(r"\b(?:[Tt]ype|BaseModel)\b")
_MAX_STEPS = 2_000
_MAX_DEPTH = 30


class Origins:
    """Answers for one expression."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._open: set[Value] = set()
        self._steps = 0

    def of(self, node: ast.AST, frame: Frame | None = None, facts: Facts | None = None) -> Found:
        facts = facts or {}
        if isinstance(node, ast.Attribute) and node.attr in catalog().wrappers:
            return self.of(node.value, frame, {**facts, **catalog().wrappers[node.attr]})
        values = self._evaluator.sources(node, frame)
        if isinstance(node, ast.Name) and (cls := self._evaluator.classes.of_self(node)) and values == (Code(cls),):
            # `cls` is whichever class the method is called on.
            bindings = self._evaluator.variables.definitions(node)
            return iter([(Parameter(one), facts) for one in bindings if isinstance(one, ast.arg)])
        return self._of_all(values, facts)

    def _of_all(self, values: Iterable[Value], facts: Facts) -> Found:
        for value in values:
            self._steps += 1
            if self._steps > _MAX_STEPS or len(self._open) > _MAX_DEPTH:
                yield Untraced("the schema takes too many steps to trace"), facts
                return
            if value not in self._open:
                self._open.add(value)
                found = list(self._of_value(value, facts))
                self._open.remove(value)
                yield from found

    def _of_value(self, value: Value, facts: Facts) -> Found:
        match value:
            case Parameter(parameter):
                if value.key or self._may_take_schema(parameter):
                    yield value, {**facts, EDITED: True} if self._is_edited(parameter) and not value.key else facts
            case Member():
                yield value, facts
            case Code(node, frame):
                yield from self._of_code(node, frame, facts)
            case External(name) if not name.startswith(("builtins.", "typing", "pydantic.")) and _names_a_class(name):
                yield Untraced(f"`{name}` is defined outside the project"), facts
            case Opaque(ast.Attribute(attr="__name__")):
                pass
            case Opaque(node) if argument := self._type_argument(node):
                yield argument, facts
            case Opaque(node):
                yield Untraced(f"the schema depends on `{_short(node)}`, which is known only at run time"), facts

    def _type_argument(self, node: ast.AST) -> Member | None:
        """`get_args(self.__orig_bases__[0])[1]` and the like: a parameter of the generic class around it."""
        cls, function = self._program.enclosing(node, ast.ClassDef), self._program.scope_around(node).home.node
        if not cls or not isinstance(function, FunctionOrLambda):
            return None
        if not any(last_name(part) in _GENERIC_METADATA for part in ast.walk(function)):
            return None
        index = node.slice.value if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) else -1
        variables = type_variables(cls)
        return (
            Member(cls, variables[index]) if isinstance(index, int) and index < len(variables) and variables else None
        )

    def _may_take_schema(self, parameter: ast.arg) -> bool:
        if parameter.annotation is None:
            return True
        written = ast.unparse(parameter.annotation)
        if _NAMES_A_TYPE.search(written):
            return True
        words = name_words(written) - {"optional", "union", "none", "typing"}
        is_object = any(isinstance(value, Instance) for value in self._evaluator.instances(parameter.annotation))
        is_named = _suggests_schema(parameter.arg) or words == {"any"} or "schema" in words
        return is_named and not is_object and not words <= _PLAIN_TYPES

    def _of_code(self, node: ast.AST, frame: Frame | None, facts: Facts) -> Found:
        match node:
            case ast.ClassDef(name) if name not in catalog().words["signals"]:
                yield Declared(node), facts
            case _ if is_mapping(node):
                yield from self._of_mapping(Code(node, frame), facts)
            case _ if is_sequence(node):
                items = self._evaluator.containers.items(Code(node, frame))
                yield from self._of_alternatives([item.node for item in items], frame, facts)
            case ast.BinOp(op=ast.BitOr() | ast.Add() as operator):
                yield from self._of_alternatives(list(chain(node, type(operator))), frame, facts)
            case ast.Starred(inner):
                yield from self.of(inner, frame, facts)
            case ast.Subscript():
                yield from self._of_generic(node, frame, facts)
            case ast.Call():
                yield from self._of_call(node, frame, facts)

    def _of_alternatives(self, nodes: list[ast.AST] | list[ast.expr], frame: Frame | None, facts: Facts) -> Found:
        for node in nodes:
            yield from self.of(node, frame, {**facts, "has_alternative": True} if len(nodes) > 1 else facts)

    def _of_generic(self, node: ast.Subscript, frame: Frame | None, facts: Facts) -> Found:
        name, arguments = last_name(node.value), subscripts(node)
        if name == "Literal" or name.endswith(_TYPES_OF_CONTEXT):
            return
        if name not in catalog().wrappers and self._evaluator.classes.named_by(node):
            is_concrete = all(isinstance(origin, Declared) for one in arguments for origin, _ in self.of(one, frame))
            yield from [(Declared(node), facts)] if is_concrete else self.of(node.value, frame, facts)
            if is_concrete:
                return
        if name == "Union":
            yield from self._of_alternatives(arguments, frame, facts)
        elif name != "Annotated" or not any(last_name(one).startswith(_TYPES_OF_CONTEXT) for one in arguments[1:]):
            for argument in arguments[:1] if name == "Annotated" else arguments:
                yield from self.of(argument, frame, {**facts, **catalog().wrappers.get(name, {})})

    def _of_mapping(self, mapping: Code, facts: Facts) -> Found:
        entries = self._evaluator.containers.entries(mapping)
        held = {key: value for key, value in entries if key}
        facts = {**facts, AS_JSON: True}
        if isinstance(mapping.node, ast.expr) and not _SCHEMA_KEYS.isdisjoint(held):
            if not self._is_placeholder(mapping.node):
                yield Declared(mapping.node, facts.get("name")), {**facts, EDITED: self._is_edited(mapping.node)}
            return
        if "strict" in held:
            facts["strict"] = strictness(self._evaluator, held["strict"])
        elif "name" in held:
            facts.setdefault("strict", False)
        if "name" in held:
            facts["name"] = self._text(held["name"])
        if "type" in held and text_of(held["type"].node) == "json_object":
            facts["mode"] = "json-mode"
        for key, (node, frame) in entries:
            if key in catalog().words["envelope-keys"]:
                yield from self.of(node, frame, facts)

    def _is_placeholder(self, literal: ast.expr) -> bool:
        """Whether a literal is the empty schema that stands in for a missing one: `given or {"properties": {}}`."""
        parent = self._program.parents[literal]
        is_fallback = isinstance(parent, ast.BoolOp | ast.IfExp | ast.Lambda) or last_name(parent) == "get"
        return is_fallback and "'properties': {}" in ast.unparse(literal)

    def _text(self, code: Code) -> str | None:
        """A string that is written in place, or is the one value of a variable."""
        values = self._evaluator.constants(code.node) if isinstance(code.node, ast.Name) else None
        return values[0] if values and len(values) == 1 and isinstance(values[0], str) else text_of(code.node)

    def _of_call(self, call: ast.Call, frame: Frame | None, facts: Facts) -> Found:
        name = last_name(call.func)
        if name == "create_model":
            yield Declared(call), facts
        elif isinstance(call.func, ast.Attribute) and name in catalog().words["schema-methods"]:
            is_changed = self._is_edited(call) or keyword_of(call, "schema_generator") is not None
            yield from self.of(
                call.func.value, frame, {**facts, AS_JSON: True, CONVERTED: is_changed or facts.get(CONVERTED)}
            )
        elif name in catalog().wrappers and (call.args or call.keywords):
            facts = {**facts, **catalog().wrappers[name]}
            if strict := keyword_of(call, "strict") or keyword_of(call, "strict_json_schema"):
                facts["strict"] = strictness(self._evaluator, Code(strict, frame))
            yield from self.of(call.args[0] if call.args else call.keywords[0].value, frame, facts)
        elif isinstance(call.func, ast.Attribute) and name == "values":
            yield from self._of_all(self._evaluator.containers.elements(call, frame), facts)
        elif name in ("load", "loads", "safe_load") and (path := self._file_name(call, frame, 0)):
            yield Loaded(path), {**facts, AS_JSON: True}
        else:
            yield from self._of_other_call(call, frame, facts)

    def _of_other_call(self, call: ast.Call, frame: Frame | None, facts: Facts) -> Found:
        """A helper of the project that picks or wraps the schema, or else something that converts its argument."""
        passed = list(self._of_arguments(call, frame, facts))
        results = self._evaluator.results(call, frame) if self._is_helper(call, frame) else ()
        returned = [found for found in self._of_all(results, facts) if not passed or not isinstance(found[0], Member)]
        given = {origin for origin, _ in passed}
        if passed and (not returned or any(origin not in given for origin, _ in returned)):
            yield from passed
        elif any(not isinstance(origin, Untraced | Member) for origin, _ in returned):
            yield from returned
        elif not last_name(call.func)[:1].isupper():
            yield from ((origin, known) for origin, known in returned if isinstance(origin, Member))
            yield Untraced(f"the schema comes from `{dotted(call.func)}()`"), facts

    def _is_helper(self, call: ast.Call, frame: Frame | None) -> bool:
        callees = self._evaluator.sources(call.func, frame)
        return any(isinstance(callee, Code) and isinstance(callee.node, FunctionOrLambda) for callee in callees)

    def _of_arguments(self, call: ast.Call, frame: Frame | None, facts: Facts) -> Found:
        """The schemas among the arguments of a call that is not understood."""
        keys = catalog().words["envelope-keys"] | catalog().words["attributes"]
        for argument in (*call.args, *(keyword.value for keyword in call.keywords if keyword.arg in keys)):
            if is_mapping(argument) or last_name(argument)[:1].isupper() or _suggests_schema(last_name(argument)):
                found = self.of(argument, frame, {**facts, CONVERTED: True})
                yield from ((origin, known) for origin, known in found if not isinstance(origin, Untraced))

    def _file_name(self, node: ast.AST, frame: Frame | None, depth: int) -> str | None:
        for part in ast.walk(node):
            if (text := text_of(part)) and text.lower().endswith(JSON_SUFFIXES + YAML_SUFFIXES):
                return text
            if isinstance(part, ast.Name) and depth < 3:
                for source in self._evaluator.sources(part, frame):
                    match source:
                        case Code(ast.expr() as held, inner) if found := self._file_name(held, inner, depth + 1):
                            return found
        return None

    def _is_edited(self, node: ast.AST) -> bool:
        """Whether a value, or the variable that holds it, is changed or handed to a function that might change it."""
        parents = self._program.parents
        for use in (node, *self._evaluator.containers.holder_uses(node)):
            parent = parents[use]
            if isinstance(parent, ast.Call) and use in parent.args and last_name(parent) not in _INSPECTING:
                return True
            while isinstance(parent, ast.Subscript):
                if not isinstance(parent.ctx, ast.Load):
                    return True
                parent = parents[parent]
            if isinstance(parent, ast.Attribute) and parent.attr in ("pop", "update", "setdefault", "items", "values"):
                return True
        return False


def _short(node: ast.AST) -> str:
    return (dotted(node) or bound_name(node) or "a value") + ("()" if isinstance(node, ast.Call) else "")


def _suggests_schema(name: str) -> bool:
    return not name_words(name).isdisjoint(catalog().words["schema"])


def _names_a_class(name: str) -> bool:
    last = name.rpartition(".")[2]
    return last[:1].isupper() and not last.isupper() and last.isidentifier() and last not in catalog().words["signals"]
