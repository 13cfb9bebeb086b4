"""Follow a value that is sent to a model back to the classes, literals and parameters that it comes from."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from schemalint.calls.model import Wrapper
from schemalint.calls.python.built_dicts import built_by, definitions_by_name, spread_schemas, spreads
from schemalint.calls.python.links import Handling
from schemalint.calls.python.routing import strictness
from schemalint.calls.python.schema_edits import edits_of, is_exposed
from schemalint.calls.python.schema_signs import (
    is_field_table,
    is_placeholder,
    may_take_schema,
    names_a_schema,
    suggests_schema,
)
from schemalint.calls.python.tools import Tool, Tools, decorated_by, wrapped_by
from schemalint.calls.spellings import catalog
from schemalint.languages.data_files import files_named
from schemalint.languages.python.arguments import class_of_self
from schemalint.languages.python.containers import is_list
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.libraries import is_from_google, is_google_schema
from schemalint.languages.python.nodes import (
    Function,
    FunctionOrLambda,
    bound_name,
    chain,
    dotted,
    is_mapping,
    keyword_of,
    last_name,
    name_words,
    subscripts,
    text_of,
    type_variables,
)
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import enclosing, module_of, scope_around
from schemalint.languages.python.values import External, Fragment, Frame, Member, Opaque, Parameter, Value
from schemalint.languages.python.variables import definitions
from schemalint.tree.base import JSON_SUFFIXES, YAML_SUFFIXES

_AS_DECLARED = Handling()


class Declared(Struct, frozen=True):
    """A schema in the project's code."""

    node: ast.AST
    # The dict itself, where `node` may be the call of a helper that builds it.
    literal: ast.AST | None = None


class Loaded(Struct, frozen=True):
    path: str


class Untraced(Struct, frozen=True):
    reason: str


Origin = Declared | Loaded | Untraced | Parameter | Member
Found = Iterator[tuple[Origin, Handling]]

_SCHEMA_KEYS = frozenset({"properties", "anyOf", "oneOf", "allOf", "$ref", "$defs", "items"})
_TYPES_OF_CONTEXT = ("Context", "ContextWrapper", "Runtime", "Injected", "Callable")
_GENERIC_METADATA = ("__orig_bases__", "__orig_class__", "__pydantic_generic_metadata__")
_PLAIN_MEMBERS: dict[str, Wrapper] = {
    "None": "or null",
    "str": "or string",
    "float": "or number",
    "int": "or integer",
    "bool": "or boolean",
}
_MAX_STEPS = 2_000
_MAX_DEPTH = 30


class Origins:
    """Answers for one expression."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._tools = Tools(evaluator)
        self._open: set[Value] = set()
        self._steps = 0

    def of(
        self, node: ast.AST, frame: Frame | None = None, how: Handling = _AS_DECLARED, lists: set[Value] | None = None
    ) -> Found:
        if isinstance(node, ast.Attribute) and node.attr in catalog().wrappers:
            return self.of(node.value, frame, _wrapped(how, node.attr))
        if name := self._tools.name_beside(node, frame):
            how = how.then(name=name)
        values, deciding = self._evaluator.sources(node, frame), self._evaluator.names.conditions(node)
        # What a function chooses is the application's logic, and what a module defines is its design.
        how = (
            how.then(edits=tuple(anchor(test) for test in deciding if not scope_around(test).parent))
            if deciding
            else how
        )
        if isinstance(node, ast.Name) and (cls := class_of_self(node)) and values == (Fragment(cls),):
            # `cls` is whichever class the method is called on.
            bindings = definitions(node)
            return iter([(Parameter(one), how) for one in bindings if isinstance(one, ast.arg)])
        return self._of_all(values, how, lists)

    def _of_all(self, values: Iterable[Value], how: Handling, lists: set[Value] | None = None) -> Found:
        """`lists` are those already taken in: each `if x: tools = tools + [...]` doubles the ways to the others."""
        lists = set() if lists is None else lists
        for value in (one for one in values if one not in lists):
            self._steps += 1
            if self._steps > _MAX_STEPS or len(self._open) > _MAX_DEPTH:
                yield Untraced("the schema takes too many steps to trace"), how
                return
            if value not in self._open:
                self._open.add(value)
                found = list(self._of_value(value, how, lists))
                self._open.remove(value)
                yield from found

    def _of_value(self, value: Value, how: Handling, lists: set[Value]) -> Found:
        match value:
            case Parameter(parameter):
                if value.key or may_take_schema(self._evaluator, parameter):
                    yield (
                        value,
                        how.then(is_exposed=is_exposed(self._evaluator, parameter) or None, edits=edits_of(parameter))
                        if not value.key
                        else how,
                    )
            case Member():
                yield value, how
            case Fragment(node, frame) if is_list(node):
                lists.add(value)
                parts = [part for part, _ in self._evaluator.containers.contents(value)]
                yield from self._of_alternatives(parts, frame, how, lists)
            case Fragment(node, frame):
                yield from self._of_code(node, frame, how)
            case External(name) if not name.startswith(("builtins.", "typing", "pydantic.")) and names_a_schema(name):
                yield Untraced(f"`{name}` is defined outside the project"), how
            case Opaque(ast.Attribute(attr="__name__")):
                pass
            case Opaque(node) if argument := self._type_argument(node):
                yield argument, how
            case Opaque(node):
                yield Untraced(f"the schema depends on `{_short(node)}`, which is known only at run time"), how

    def _type_argument(self, node: ast.AST) -> Member | None:
        """`get_args(self.__orig_bases__[0])[1]` and the like: a parameter of the generic class around it."""
        cls, function = enclosing(node, ast.ClassDef), scope_around(node).home.node
        if not cls or not isinstance(function, FunctionOrLambda):
            return None
        if not any(last_name(part) in _GENERIC_METADATA for part in ast.walk(function)):
            return None
        index = node.slice.value if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) else -1
        variables = type_variables(cls)
        return (
            Member(cls, variables[index]) if isinstance(index, int) and index < len(variables) and variables else None
        )

    def _of_code(self, node: ast.AST, frame: Frame | None, how: Handling) -> Found:
        match node:
            case ast.ClassDef(name) if name not in catalog().words["signals"]:
                yield Declared(node), how
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Call() if tool := self._tools.of(node, frame):
                yield from self._of_tool(tool, node, frame, how)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Call() if wrapped := wrapped_by(node):
                yield from self.of(wrapped, frame, how)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if not how.is_json:
                yield Declared(node), how.then(name=how.name or name)
            case ast.Constant(str(text)) if "->" in text and "{" not in text and "dspy" in module_of(node).text:
                yield Declared(node), how
            case _ if is_mapping(node):
                yield from self._of_mapping(Fragment(node, frame), how)
            case ast.BinOp(op=ast.BitOr()):
                yield from self._of_alternatives(list(chain(node, ast.BitOr)), frame, how)
            case ast.Starred(inner):
                yield from self.of(inner, frame, how)
            case ast.Subscript():
                yield from self._of_generic(node, frame, how)
            case ast.Call():
                yield from self._of_call(node, frame, how)

    def _of_tool(self, tool: Tool, node: ast.AST, frame: Frame | None, how: Handling) -> Found:
        how = how.then(name=how.name or tool.name, settings=tool.settings)
        if tool.parameters is node:
            yield from () if how.is_json else [(Declared(node), how)]
            return
        found = list(self.of(tool.parameters, frame, how))
        # The Claude Agent SDK also takes a table from names to Python types.
        for table in self._evaluator.sources(tool.parameters, frame) if not found else ():
            yield from [(Declared(table.node), how)] if isinstance(table, Fragment) and is_mapping(table.node) else ()
        yield from found

    def _of_alternatives(
        self, nodes: Sequence[ast.AST], frame: Frame | None, how: Handling, lists: set[Value] | None = None
    ) -> Found:
        plain = [wrapper for node in nodes if (wrapper := _PLAIN_MEMBERS.get(last_name(node) or ast.unparse(node)))]
        how = how.then(wrappers=(*sorted(set(plain)), *(["union"] if len(nodes) - len(plain) > 1 else [])))
        for node in nodes:
            yield from self.of(node, frame, how, lists)

    def _of_generic(self, node: ast.Subscript, frame: Frame | None, how: Handling) -> Found:
        name, arguments = last_name(node.value), subscripts(node)
        if name == "Literal" and not all(isinstance(one, ast.Constant) for one in arguments):
            yield Untraced(f"`{ast.unparse(node)}` is built at run time"), how
        if name == "Literal" or name.endswith(_TYPES_OF_CONTEXT):
            return
        if (
            name not in catalog().wrappers
            and name not in catalog().containers
            and self._evaluator.classes.named_by(node)
        ):
            is_concrete = all(isinstance(origin, Declared) for one in arguments for origin, _ in self.of(one, frame))
            yield from [(Declared(node), how)] if is_concrete else self.of(node.value, frame, how)
            if is_concrete:
                return
        if name == "Union":
            yield from self._of_alternatives(arguments, frame, how)
        elif name != "Annotated" or not any(last_name(one).startswith(_TYPES_OF_CONTEXT) for one in arguments[1:]):
            for argument in arguments[:1] if name == "Annotated" else arguments:
                yield from self.of(argument, frame, _wrapped(how, name))

    def _of_mapping(self, mapping: Fragment, how: Handling) -> Found:
        entries = self._evaluator.containers.entries(mapping)
        held = {key: value for key, value in entries if key}
        # To change a dict around a schema leaves the schema alone. A wrapper that is handed it bare speaks for itself.
        untouched = False if how.is_json else None
        how = how.then(is_json=True)
        if "properties" in held and (whole := _whole_schema(held["properties"].node)):
            # An adapter, which copies the fields of the schema that it is given.
            yield from self.of(whole, held["properties"].frame, how.then(is_converted=True))
            return
        if isinstance(mapping.node, ast.expr) and not _SCHEMA_KEYS.isdisjoint(held):
            if not is_placeholder(mapping.node):
                is_changed = is_exposed(self._evaluator, mapping.node) or untouched
                yield Declared(built_by(mapping), mapping.node), how.then(is_exposed=is_changed)
            return
        if is_field_table(mapping.node):
            # No provider takes it as it stands.
            yield Declared(mapping.node), how.then(is_converted=True)
            return
        for base in spreads(mapping.node):
            copied = (one.node for one in self._evaluator.sources(base, mapping.frame) if isinstance(one, Fragment))
            yield from ((Declared(one), how.then(is_converted=True)) for one in copied if is_field_table(one))
        for spread in spread_schemas(mapping.node):
            yield from self.of(spread, mapping.frame, how.then(edits=tuple(anchor(one.node) for one in held.values())))
        if "strict" in held:
            how = how.then(settings=(("strict", strictness(self._evaluator, held["strict"])),))
        elif "name" in held:
            how = Handling(settings=(("strict", False),)).around(how)
        if "name" in held:
            name = self._text(held["name"])
            how = how.then(name=name, envelope=name)
        if "type" in held and text_of(held["type"].node) == "json_object":
            how = how.then(settings=(("mode", "json-mode"),))
        for key, (node, frame) in entries:
            if key in catalog().words["envelope-keys"]:
                yield from self.of(node, frame, how)

    def _text(self, code: Fragment) -> str | None:
        """A string that is written in place, or is the one value of a variable."""
        values = self._evaluator.constants(code.node, code.frame) if isinstance(code.node, ast.Name) else None
        return values[0] if values and len(values) == 1 and isinstance(values[0], str) else text_of(code.node)

    def _of_call(self, call: ast.Call, frame: Frame | None, how: Handling) -> Found:
        name = last_name(call.func)
        if name == "FunctionDeclaration" and any(map(is_from_google, self._evaluator.sources(call.func))):
            return  # Its own keyword hands the schema over, and tells the dialect.
        is_object = name == "Schema" and any(map(is_google_schema, self._evaluator.sources(call.func)))
        if name == "create_model" or is_object:
            yield Declared(call), how
        elif isinstance(call.func, ast.Attribute) and name in catalog().words["schema-methods"] and not call.args:
            is_changed = is_exposed(self._evaluator, call) or keyword_of(call, "schema_generator") is not None
            edits = (*map(anchor, call.keywords), *edits_of(call))
            yield from self.of(call.func.value, frame, how.then(is_json=True, is_converted=is_changed, edits=edits))
        elif name in catalog().wrappers and (call.args or call.keywords):
            how = _wrapped(how, name, is_call=True)
            if strict := keyword_of(call, "strict") or keyword_of(call, "strict_json_schema"):
                how = how.then(settings=(("strict", strictness(self._evaluator, Fragment(strict, frame))),))
            yield from self.of(call.args[0] if call.args else call.keywords[0].value, frame, how)
        elif isinstance(call.func, ast.Attribute) and name == "values":
            yield from self._of_all(self._evaluator.containers.elements(call, frame), how)
        elif name in ("load", "loads", "safe_load") and (path := self._file_name(call, frame, 0)):
            files = files_named(self._program.store, path, module_of(call).path)
            yield from ((Loaded(file), how.then(is_json=True, edits=edits_of(call))) for file in files)
        elif name == "loads" and call.args and (passed := list(self.of(call.args[0], frame, how.then(is_json=True)))):
            yield from passed
        else:
            yield from self._of_other_call(call, frame, how)

    def _of_other_call(self, call: ast.Call, frame: Frame | None, how: Handling) -> Found:
        """A helper of the project that picks or wraps the schema, or else something that converts its argument."""
        passed = list(self._of_arguments(call, frame, how))
        if not passed and (function := decorated_by(self._evaluator, call, frame)):
            yield from (one for one in self.of(function, frame, how) if _is_function(one[0]))
        results = self._evaluator.results(call, frame) if self._is_helper(call, frame) else ()
        results = results or tuple(definitions_by_name(self._evaluator, call, frame))
        returned = [found for found in self._of_all(results, how) if not passed or not isinstance(found[0], Member)]
        given = {origin for origin, _ in passed}
        builds_its_own = (
            any(isinstance(one, Declared) for one, _ in returned)
            and not any(isinstance(one, Declared) for one in given)
            and not (passed and self._is_converter(call, frame))
        )
        if passed and not builds_its_own and (not returned or any(origin not in given for origin, _ in returned)):
            yield from passed
            # `create_model(name, __base__=Reply, action=given)` sends the fields of `Reply` too.
            made = (one.node for one, _ in returned if isinstance(one, Declared) and isinstance(one.node, ast.Call))
            for base in filter(None, (keyword_of(one, "__base__") for one in made)):
                found = self.of(base, None, how.then(is_converted=True, edits=(anchor(call.func),)))
                yield from (one for one in found if isinstance(one[0], Declared) and one[0] not in given)
        elif any(not isinstance(origin, Untraced | Member) for origin, _ in returned):
            yield from returned
        elif not last_name(call.func)[:1].isupper():
            yield from ((origin, known) for origin, known in returned if isinstance(origin, Member))
            yield Untraced(f"the schema comes from `{dotted(call.func)}()`"), how

    def _is_helper(self, call: ast.Call, frame: Frame | None) -> bool:
        resolve = self._evaluator.values if isinstance(call.func, ast.Call) else self._evaluator.sources
        callees = resolve(call.func, frame)
        return any(isinstance(callee, Fragment) and isinstance(callee.node, FunctionOrLambda) for callee in callees)

    def _is_converter(self, call: ast.Call, frame: Frame | None) -> bool:
        """Whether a helper takes a schema apart, so that what it builds is that schema in another form."""
        helpers = (one.node for one in self._evaluator.sources(call.func, frame) if isinstance(one, Fragment))
        return any(_whole_schema(part) for helper in helpers for part in ast.walk(helper))

    def _of_arguments(self, call: ast.Call, frame: Frame | None, how: Handling) -> Found:
        """The schemas among the arguments of a call that is not understood."""
        keys = catalog().words["envelope-keys"] | catalog().words["attributes"]
        for argument in (*call.args, *(keyword.value for keyword in call.keywords if keyword.arg in keys)):
            if is_mapping(argument) or last_name(argument)[:1].isupper() or suggests_schema(last_name(argument)):
                others = [
                    one
                    for one in (call.func, *call.args, *(each.value for each in call.keywords))
                    if one is not argument
                ]
                found = self.of(argument, frame, how.then(is_converted=True, edits=tuple(map(anchor, others))))
                yield from ((origin, known) for origin, known in found if not isinstance(origin, Untraced))

    def _file_name(self, node: ast.AST, frame: Frame | None, depth: int) -> str | None:
        for part in ast.walk(node):
            if (text := text_of(part)) and text.lower().endswith(JSON_SUFFIXES + YAML_SUFFIXES):
                return text
            if isinstance(part, ast.Name) and depth < 3:
                for source in self._evaluator.sources(part, frame):
                    match source:
                        case Fragment(ast.expr() as held, inner) if found := self._file_name(held, inner, depth + 1):
                            return found
        return None


def _is_function(origin: Origin) -> bool:
    if isinstance(origin, Parameter):
        return not name_words(origin.node.arg).isdisjoint(("fn", "func", "function"))
    return isinstance(origin, Declared) and isinstance(origin.node, Function)


def _whole_schema(fields: ast.AST) -> ast.expr | None:
    """`schema`, for `schema["properties"]` and `schema.get("properties")`."""
    match fields:
        case ast.Subscript(whole, ast.Constant("properties")):
            return whole
        case ast.Call(ast.Attribute(whole, "get"), [ast.Constant("properties"), *_]):
            return whole
    return None


def _wrapped(how: Handling, name: str, is_call: bool = False) -> Handling:
    """`list[T]` is a list of the schema, and `list(tools)` only the tools."""
    wrapper = None if is_call and name.islower() else catalog().containers.get(name)
    return how.then(wrappers=(wrapper,) if wrapper else (), settings=tuple(catalog().wrappers.get(name, {}).items()))


def _short(node: ast.AST) -> str:
    return (dotted(node) or bound_name(node) or "a value") + ("()" if isinstance(node, ast.Call) else "")
