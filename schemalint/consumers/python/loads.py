"""Where values are put into a schema's class, or a class that holds it, and whether they come from storage."""

import ast
from collections.abc import Collection, Iterator

from schemalint.consumers.model import Converter, Load, Source
from schemalint.consumers.vocabulary import NAMES, is_spelt
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.nodes import (
    Definition,
    Function,
    dotted,
    is_validator,
    last_name,
    name_words,
    parameters,
    text_of,
)
from schemalint.languages.python.scopes import (
    ancestors,
    class_of,
    enclosing,
    locate,
    module_of,
    parent_of,
    scope_around,
)
from schemalint.languages.python.values import Fragment
from schemalint.languages.python.variables import definitions, holder_uses
from schemalint.schema import Location
from schemalint.tree.base import PYTHON_SUFFIXES

_MAX_CLASSES = 50
_MAX_STEPS = 300


class PythonLoads:
    """`requests` holds the path and line of each model call, whose result is no old output."""

    def __init__(self, callers: Callers, place: Location, requests: Collection[tuple[str, int]]) -> None:
        self._callers = callers
        self._classes, self._program = callers.evaluator.classes, callers.evaluator.program
        self._requests = requests
        nodes = ast.walk(self._program.module(place.path).syntax)
        around = [one for one in nodes if isinstance(one, Definition) and _spans(one, place.line)]
        self._home = around[-1] if around else None
        self._owner = self._home if isinstance(self._home, ast.ClassDef) else None

    def declares(self, name: str) -> bool:
        """Whether code still has a name that the schema lacks: as a property, say, or an injected parameter."""
        if isinstance(self._home, Function):
            return any(one.arg == name for one in parameters(self._home))
        return bool(self._owner and self._classes.declared(self._owner, name))

    def loads(self, names: Collection[str]) -> Iterator[Load]:
        """`names` are those of the field that changed, and none if the whole class did."""
        if self._owner is None:
            return
        # Each class, to the fields through which the change reaches it.
        reached = dict.fromkeys(self._family(self._owner, names), frozenset(names))
        pending = list(reached)
        for cls in pending:
            for node in self._mentions(cls):
                if (field := _field_typed_by(node)) and len(pending) < _MAX_CLASSES:
                    holder, name = field
                    for one in self._family(holder, [name]):
                        pending += [] if one in reached else [one]
                        reached[one] = reached.get(one, frozenset()) | {name}
                for call, values in _fillings(node, reached[cls]):
                    yield Load(locate(call), cls.name, self._source(values, reached))

    def constructions(self) -> Iterator[tuple[Location, set[str]]]:
        """The calls of the class that list all their fields, in tests too, each with those fields."""
        for cls in self._family(self._owner, ()) if self._owner else ():
            for path in self._program.store.files_with(PYTHON_SUFFIXES, cls.name, rf"{cls.name}\("):
                for node, _ in self._callers.references_in(path, cls):
                    call = parent_of(node)
                    if isinstance(call, ast.Call) and call.func is node and not call.args and not _must_fail(call):
                        given = {keyword.arg or "" for keyword in call.keywords}
                        yield from () if "" in given else [(locate(node), given)]

    def converters(self, names: Collection[str]) -> Iterator[Converter]:
        """The validators that see a field's value before its type is checked, and its aliases."""
        if self._owner is None:
            return
        for method in self._classes.methods(self._owner):
            for decorator in getattr(method, "decorator_list", ()) if is_validator(method) else ():
                fields = {text_of(one) for one in getattr(decorator, "args", ())}
                if _runs_first(decorator) and (not fields or not fields.isdisjoint({"*", *names})):
                    yield _converter(method, is_whole=not fields)
        for target in (one for name in names for one in self._classes.declared(self._owner, name)):
            for call in self._calls_in(parent_of(target)):
                if last_name(call) == "AliasChoices":
                    yield _converter(call, is_whole=True)
                elif last_name(call) in ("BeforeValidator", "WrapValidator", "PlainValidator") and call.args:
                    found = self._callers.callees(call.args[0], None) or ()
                    yield from (_converter(one.node, is_whole=False) for one in found)

    def _calls_in(self, declaration: ast.AST) -> Iterator[ast.Call]:
        """Also those in the aliases that it names."""
        for node in ast.walk(declaration):
            meanings = self._callers.evaluator.names.meanings(node) if isinstance(node, ast.Name) else ()
            aliases = (part for one in meanings if isinstance(one, ast.Name) for part in ast.walk(parent_of(one)))
            yield from (one for one in (node, *aliases) if isinstance(one, ast.Call))

    def _family(self, cls: ast.ClassDef, names: Collection[str]) -> list[ast.ClassDef]:
        def inherits(child: ast.ClassDef) -> bool:
            return all(self._classes.declared(child, name) == self._classes.declared(cls, name) for name in names)

        return [cls, *filter(inherits, self._classes.descendants(cls))]

    def _mentions(self, cls: ast.ClassDef) -> Iterator[ast.AST]:
        yield from (reference.node for reference in self._callers.references(cls))
        own = (one for method in self._classes.methods(cls) if not is_validator(method) for one in ast.walk(method))
        yield from (one for one in own if isinstance(one, ast.Name) and one.id == "cls")
        quoted = (one for one in module_of(cls).mentions(cls.name) if text_of(one))
        yield from filter(_field_typed_by, quoted)

    def _source(self, values: list[ast.AST], classes: Collection[ast.ClassDef]) -> Source:
        pending, found = list(values), set[Source]()
        for node in pending:
            for lead in self._behind(node, {cls.name for cls in classes}) if len(pending) < _MAX_STEPS else ():
                if isinstance(lead, str):
                    found.add(lead)
                elif lead not in pending:
                    pending.append(lead)
        order: tuple[Source, ...] = ("storage", "model", "unknown")
        return next((one for one in order if one in found), "code")

    def _behind(self, node: ast.AST, classes: set[str]) -> Iterator[ast.AST | Source]:
        """One step back towards where a value was made."""
        match node:
            case ast.Call():
                yield from self._result(node, classes)
            case ast.Name(ctx=ast.Load()):
                yield from definitions(node)
            case ast.Name() | ast.Attribute(ctx=ast.Store()):
                giver = next(one for one in ancestors(node) if not isinstance(one, ast.Tuple | ast.List))
                given = (getattr(giver, part, None) for part in ("value", "iter", "context_expr"))
                yield from filter(None, given)
            case ast.arg():
                yield from self._given(node)
            case ast.Attribute(ast.Name("self"), name) if cls := enclosing(node, ast.ClassDef):
                yield "storage" if self._is_table(cls) else "unknown"
                yield from self._classes.bindings(cls, name)
            case ast.Attribute(attr="choices" | "output_text" | "candidates" | "tool_calls" | "output_parsed"):
                yield "model"
            case ast.Attribute(attr="id" | "pk"):
                # The database made a row's key, and no model did.
                yield "code"
            case ast.Attribute(value) | ast.Subscript(value) | ast.Await(value) | ast.Starred(value):
                yield "storage" if is_spelt("loading", f"{dotted(value)}.[]") else value
            case ast.IfExp(body=body, orelse=other):
                yield from (body, other)
            case ast.ListComp(element) | ast.GeneratorExp(element) | ast.DictComp(value=element):
                yield element
            case ast.Dict() | ast.List() | ast.Tuple() | ast.BoolOp() | ast.NamedExpr():
                yield from ast.iter_child_nodes(node)

    def _result(self, call: ast.Call, classes: set[str]) -> Iterator[ast.AST | Source]:
        path, given = module_of(call).path, [*call.args, *(keyword.value for keyword in call.keywords)]
        is_request = any((path, line) in self._requests for line in range(call.lineno, (call.end_lineno or 0) + 1))
        if is_request or any(last_name(one) in classes and not isinstance(one, ast.Call) for one in given):
            yield "model"
        elif is_spelt("loading", dotted(call.func)):
            yield "storage"
        elif last_name(call) in NAMES["parsing"] | NAMES["same_value_functions"] | {"dict", "enumerate", "zip", "load"}:
            yield from call.args
        elif functions := [one.node for one in self._callers.callees(call.func, None) or ()]:
            ends = (one for function in functions if isinstance(function, Function) for one in ast.walk(function))
            yield from (one.value for one in ends if isinstance(one, ast.Return | ast.Yield) and one.value)
        else:
            yield call.func.value if isinstance(call.func, ast.Attribute) else "unknown"

    def _given(self, parameter: ast.arg) -> Iterator[ast.AST | Source]:
        function = scope_around(parameter).node
        typed = (one for one in ast.walk(parameter) if isinstance(one, ast.Name | ast.Attribute))
        values = (value for one in typed for value in self._callers.evaluator.sources(one))
        if any(isinstance(one, Fragment) and self._is_table(one.node) for one in values):
            yield "storage"
        elif not isinstance(function, Function):
            yield "unknown"
        elif any(is_spelt("consuming", dotted(one)) for one in function.decorator_list):
            yield "storage"
        elif parameter.arg == "self":
            yield "storage" if self._is_table(class_of(function)) else "unknown"
        elif given := self._callers.arguments_for(function, parameter):
            yield from given
        else:
            yield "unknown" if name_words(parameter.arg).isdisjoint(NAMES["stored_words"]) else "storage"

    def _is_table(self, node: ast.AST | None) -> bool:
        if not isinstance(node, ast.ClassDef):
            return False
        has_base = any(dotted(base).endswith(("models.Model", "db.Model")) for base in node.bases)
        is_declared = any(keyword.arg == "table" for keyword in node.keywords)
        return has_base or is_declared or bool(self._classes.declared(node, "__tablename__"))


def _spans(node: Definition, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _field_typed_by(node: ast.AST) -> tuple[ast.ClassDef, str] | None:
    """The class and the field in whose annotation a name stands. A dataclass checks nothing."""
    line = enclosing(node, ast.AnnAssign)
    if line is None or line.annotation not in (node, *ancestors(node)):
        return None
    holder = parent_of(line)
    return (holder, last_name(line.target)) if isinstance(holder, ast.ClassDef) and holder.bases else None


def _fillings(node: ast.AST, fields: Collection[str]) -> Iterator[tuple[ast.AST, list[ast.AST]]]:
    """The calls that validate something against a mention of a class, each with the values that matter."""
    parent = parent_of(node)
    if isinstance(parent, ast.Call) and parent.func is node:
        spread: list[ast.AST] = [one.value for one in parent.keywords if one.arg is None]
        named: list[ast.AST] = [one.value for one in parent.keywords if one.arg in fields]
        yield from [(node, named or spread)] if named or spread else ()
        return
    outer = next((one for one in ancestors(node) if not isinstance(one, ast.Subscript | ast.BinOp | ast.Tuple)), None)
    if isinstance(outer, ast.Call) and last_name(outer) in ("parse_obj_as", "parse_raw_as"):
        yield outer, [*outer.args[1:]]
    is_adapter = isinstance(outer, ast.Call) and last_name(outer) == "TypeAdapter"
    for validator in (outer, *holder_uses(outer)) if outer and is_adapter else (node,):
        method = parent_of(validator)
        if isinstance(method, ast.Attribute) and isinstance(call := parent_of(method), ast.Call):
            if method.attr in NAMES["parsing"] | {"from_orm"}:
                yield method, [*call.args[:1]]
            elif method.attr == "parse_file":
                yield method, [call]


def _must_fail(call: ast.Call) -> bool:
    items = (item for one in ancestors(call) if isinstance(one, ast.With) for item in one.items)
    return any("raises" in last_name(item.context_expr).lower() for item in items)


def _runs_first(decorator: ast.AST) -> bool:
    settings = {one.arg: getattr(one.value, "value", None) for one in getattr(decorator, "keywords", ())}
    return settings.get("mode") in ("before", "wrap", "plain") or settings.get("pre") is True


def _converter(node: ast.AST, *, is_whole: bool) -> Converter:
    start, end = module_of(node).span(node)
    return Converter(locate(node), getattr(node, "end_lineno", 0), module_of(node).text[start:end], is_whole)
