"""Where values are put into a schema's class, or a class that holds it."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from schemalint.consumers.model import Construction, Converter, Handler, Load, Loads
from schemalint.consumers.python.handlers import handlers
from schemalint.consumers.python.provenance import Provenance
from schemalint.consumers.python.validators import validations
from schemalint.consumers.vocabulary import NAMES, is_spelt
from schemalint.languages.data_files import may_name
from schemalint.languages.python.arguments import argument_at, parameter_for, position_of
from schemalint.languages.python.nodes import (
    Definition,
    Function,
    assigned_to,
    dotted,
    is_validator,
    last_name,
    parameters,
    text_of,
)
from schemalint.languages.python.scopes import ancestors, enclosing, locate, module_of, parent_of, scope_around
from schemalint.languages.python.values import Invocation
from schemalint.languages.python.variables import definitions, holder_uses, uses, value_of
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.tree.base import PYTHON_SUFFIXES
from schemalint.tree.paths import is_test_path

_MAX_CLASSES = 50
_MAX_MENTIONS = 500
_PARSERS = NAMES["parsing"] | {"from_orm"}
_GENERIC = ast.Subscript | ast.BinOp | ast.Tuple
Arguments = Mapping[ast.arg, ast.expr]


class DocumentLoads(Loads):
    """For a JSON Schema. `place` is where its literal starts or, with `readers`, any place in its file."""

    def __init__(self, provenance: Provenance, place: Location, name: str, readers: Collection[str] = ()) -> None:
        self._provenance, self._place, self._name, self._readers = provenance, place, name, readers

    def loads(self, names: Collection[str]) -> Iterator[Load]:
        module, path = self._provenance.callers.evaluator.program.module, self._place.path
        words = (word for reader in self._readers for word in module(reader).words.items())
        seeds = [node for text, nodes in words if may_name(text, path) for node in nodes if text_of(node)]
        if path.endswith(PYTHON_SUFFIXES):
            literals = (one for one in ast.walk(module(path).syntax) if isinstance(one, ast.Dict))
            seeds += [one for one in literals if _spans(one, self._place.line)][-1:]
        return validations(self._provenance, seeds, self._name)


class ClassLoads(Loads):
    """`place` is that of the field that changed."""

    def __init__(self, provenance: Provenance, place: Location) -> None:
        self._provenance, self._callers = provenance, provenance.callers
        self._classes, self._program = self._callers.evaluator.classes, self._callers.evaluator.program
        nodes = ast.walk(self._program.module(place.path).syntax)
        around = [one for one in nodes if isinstance(one, Definition) and _spans(one, place.line)]
        self._home = around[-1] if around else None
        self._owner = self._home if isinstance(self._home, ast.ClassDef) else None
        self._mentioned: dict[ast.ClassDef, list[ast.expr]] = {}

    def declares(self, name: str) -> bool:
        if isinstance(self._home, Function):
            return any(one.arg == name for one in parameters(self._home))
        return bool(self._owner and self._classes.declared(self._owner, name))

    def loads(self, names: Collection[str]) -> Iterator[Load]:
        reached = self._reached(names)
        provenance = replace(self._provenance, classes={cls.name for cls in reached})
        for cls, fields in reached.items():
            for mention in self._mentions(cls):
                if last_name(parent_of(mention)) in ("model_json_schema", "schema"):
                    yield from validations(provenance, [mention], cls.name)
                if self._is_fetched(mention, cls):
                    yield Load(locate(mention), cls.name, "storage")
                for node, arguments in [(mention, {}), *self._in_helpers(mention)]:
                    for call, values in _fillings(node, fields):
                        source = replace(provenance, arguments=arguments).of(values)
                        yield Load(locate(mention if arguments else call), cls.name, source, _supplies(call, names))

    def served(self, names: Collection[str]) -> Iterator[Location]:
        for mention in (one for cls in self._reached(names) for one in self._mentions(cls)):
            whole = _type_around(mention)
            parent, route = parent_of(whole), next((one for one in ancestors(whole) if isinstance(one, Function)), None)
            is_declared = getattr(parent, "arg", "") == "response_model" or whole is getattr(route, "returns", None)
            if route and is_declared and mention.lineno < route.body[0].lineno and _is_route(route):
                yield locate(mention)

    def constructions(self, names: Collection[str]) -> Iterator[Construction]:
        for cls in self._family(self._owner, ()) if self._owner else ():
            for path in self._program.store.files_with(PYTHON_SUFFIXES, cls.name, rf"{cls.name}[(.]", tests=True):
                for node, _ in self._callers.references_in(path, cls):
                    if (given := _listed_fields(node)) is not None and not _must_fail(node):
                        yield Construction(locate(node), {name: text_of(value) for name, value in given.items()})

    def handlers(self) -> Iterable[Handler]:
        return handlers(self._callers, self._mentions(self._owner)) if self._owner else ()

    def converters(self, names: Collection[str]) -> Iterator[Converter]:
        if self._owner is None:
            return
        for method in self._classes.methods(self._owner):
            for decorator in getattr(method, "decorator_list", ()) if is_validator(method) else ():
                fields = {text_of(one) for one in getattr(decorator, "args", ())}
                if not fields or not fields.isdisjoint({"*", *names}):
                    yield _converter(method, is_whole=not fields, runs_first=_runs_first(decorator))
        for target in (one for name in names for one in self._classes.declared(self._owner, name)):
            for call in self._calls_in(parent_of(target)):
                if last_name(call) == "AliasChoices":
                    yield _converter(call, is_whole=True)
                elif re.fullmatch("(Before|Wrap|Plain|After)Validator", last_name(call)) and call.args:
                    found, is_early = self._callers.callees(call.args[0], None), last_name(call) != "AfterValidator"
                    yield from (_converter(one.node, is_whole=False, runs_first=is_early) for one in found or ())

    def _is_fetched(self, mention: ast.expr, cls: ast.ClassDef) -> bool:
        """By a method that the class has from an object mapper, such as Beanie or Redis OM."""
        method = parent_of(mention)
        if not (isinstance(method, ast.Attribute) and method.attr in NAMES["fetching_methods"]):
            return False
        return not self._classes.bindings(cls, method.attr) and not is_test_path(module_of(mention).path)

    def _reached(self, names: Collection[str]) -> dict[ast.ClassDef, frozenset[str]]:
        """Each class that holds the field, to its own fields through which it does."""
        reached = dict.fromkeys(self._family(self._owner, names) if self._owner else (), frozenset(names))
        pending = list(reached)
        for cls in pending:
            for holder, name in filter(None, map(_field_typed_by, self._mentions(cls))):
                for one in self._family(holder, [name]) if len(pending) < _MAX_CLASSES else ():
                    pending += [] if one in reached else [one]
                    reached[one] = reached.get(one, frozenset()) | {name}
        return reached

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

    def _mentions(self, cls: ast.ClassDef) -> list[ast.expr]:
        """Also through aliases such as `Steps = list[Step]`, and in quoted annotations."""
        if cls in self._mentioned:
            return self._mentioned[cls]
        found = self._mentioned[cls] = [reference.node for reference in self._callers.references(cls)]
        for node in found:
            alias = assigned_to(parent_of(_type_around(node)))
            if isinstance(alias, ast.Name) and not scope_around(alias).parent and len(found) < _MAX_MENTIONS:
                found += [one for one in (*uses(alias), *self._callers.uses_elsewhere(alias)) if one not in found]
        own = (one for method in self._classes.methods(cls) if not is_validator(method) for one in ast.walk(method))
        found += (one for one in own if isinstance(one, ast.Name) and one.id == "cls")
        for module in dict.fromkeys(map(self._program.module, self._callers.files_naming(cls))):
            quoted = (one for one in ast.walk(module.syntax) if isinstance(one, ast.Constant) and text_of(one))
            named = (one for one in quoted if cls.name in re.findall(r"\w+", text_of(one) or ""))
            found += (one for one in named if _field_typed_by(one) and not enclosing(one, ast.Call))
        return found

    def _in_helpers(self, mention: ast.expr) -> Iterator[tuple[ast.AST, Arguments]]:
        """The uses of a class in a function such as `read(path, Digest)`, each with that call's arguments."""
        call = parent_of(parent) if isinstance(parent := parent_of(mention), ast.keyword) else parent
        if not isinstance(call, ast.Call) or call.func is mention:
            return
        invocation = Invocation.of(call)
        for helper, _ in self._callers.callees(invocation.callee, None) or ():
            if isinstance(helper, Function) and (taker := parameter_for(invocation, helper, mention)):
                given = {one: argument_at(invocation, one.arg, position_of(helper, one)) for one in parameters(helper)}
                yield from ((use, {one: value for one, value in given.items() if value}) for use in uses(taker))


def _spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _type_around(node: ast.AST) -> ast.AST:
    """`list[Step] | None`, for the `Step` in it."""
    return next(one for one in (node, *ancestors(node)) if not isinstance(parent_of(one), _GENERIC))


def _is_route(function: Function) -> bool:
    return any(is_spelt("serving", dotted(one)) for one in function.decorator_list)


def _field_typed_by(node: ast.AST) -> tuple[ast.ClassDef, str] | None:
    """The class and the field in whose annotation a name stands. A dataclass checks nothing."""
    whole = _type_around(node)
    if isinstance(holder := parent_of(whole), ast.ClassDef) and last_name(whole) == "RootModel":
        return holder, "root"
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
    outer = parent_of(_type_around(node))
    if isinstance(outer, ast.Call) and last_name(outer) in ("parse_obj_as", "parse_raw_as"):
        yield outer, [*outer.args[1:]]
    is_adapter = isinstance(outer, ast.Call) and last_name(outer) == "TypeAdapter"
    for validator in (outer, *holder_uses(outer)) if is_adapter else (node,):
        method = parent_of(validator)
        if isinstance(method, ast.Attribute) and isinstance(call := parent_of(method), ast.Call):
            if method.attr in _PARSERS:
                # With `map`, the method is itself the first argument.
                yield method, [*call.args[:1]] if call.func is method else [*call.args[1:]]
            elif method.attr == "parse_file":
                yield method, [call]


def _supplies(call: ast.AST, names: Collection[str]) -> bool:
    """Whether the function that loads a value also writes the field into it."""
    home = scope_around(call).home.node
    for node in ast.walk(home if isinstance(home, Function) else parent_of(call)):
        match node:
            case ast.Dict(keys) if any(text_of(key) in names for key in keys):
                return True
            case ast.Subscript(slice=key, ctx=ast.Store()) | ast.Call(ast.Attribute(attr="setdefault"), [key, *_]):
                if text_of(key) in names:
                    return True
            case ast.keyword(name) if name in names and parent_of(node) is parent_of(call):
                return True
    return False


def _listed_fields(mention: ast.AST) -> dict[str, ast.expr] | None:
    """The fields of `Digest(a=1)`, `Digest(**{"a": 1})` or `Digest.model_validate({"a": 1})`, if all are spelt out."""
    match parent_of(mention), parent_of(parent_of(mention)):
        case (ast.Call(callee, [], [ast.keyword(None, data)]), _) if callee is mention:
            return _entries(data)
        case (ast.Call(callee, [], keywords), _) if callee is mention:
            return None if any(one.arg is None for one in keywords) else {one.arg or "": one.value for one in keywords}
        case ast.Attribute(attr="model_validate" | "parse_obj"), ast.Call(args=[data]):
            return _entries(data)
    return None


def _entries(data: ast.expr) -> dict[str, ast.expr] | None:
    """Of a literal, or of a variable that holds one and is used for nothing else."""
    if isinstance(data, ast.Name) and len(found := definitions(data)) == 1 and uses(found[0]) == [data]:
        data = value_of(found[0]) or data
    if not isinstance(data, ast.Dict) or not all(map(text_of, data.keys)):
        return None
    return {text_of(key) or "": value for key, value in zip(data.keys, data.values, strict=True)}


def _must_fail(call: ast.AST) -> bool:
    items = (item for one in ancestors(call) if isinstance(one, ast.With) for item in one.items)
    return any("raises" in last_name(item.context_expr).lower() for item in items)


def _runs_first(decorator: ast.AST) -> bool:
    settings = {one.arg: getattr(one.value, "value", None) for one in getattr(decorator, "keywords", ())}
    return settings.get("mode") in ("before", "wrap", "plain") or settings.get("pre") is True


def _converter(node: ast.AST, *, is_whole: bool, runs_first: bool = True) -> Converter:
    start, end = module_of(node).span(node)
    text = module_of(node).text[start:end]
    return Converter(locate(node), getattr(node, "end_lineno", 0), text, is_whole, runs_first=runs_first)
