"""The flows of a Python file."""

import ast
import re
from collections.abc import Hashable, Iterator

from schemalint.lint.fixes.order.flows import Flows, Shared, Sight, Source, as_declared, document_named, then
from schemalint.lint.fixes.order.nesting import PARSE, QUOTE, UNWRAP, WRAP, under

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp

# Methods and functions that take the fields of their subject in order.
_ORDERED_METHODS = frozenset({"items", "keys", "popitem", "to_csv", "values"})
_ORDERED_FUNCTIONS = frozenset(
    {"DictWriter", "astuple", "enumerate", "iter", "join", "list", "map", "reversed", "tuple", "writerow", "zip"}
    | {"blake2b", "crc32", "hash", "md5", "sha1", "sha256", "sha512", "uuid5"}
)
# Functions whose answer is the same for any order of what they are given.
_ORDERLESS = frozenset({"all", "any", "dict", "frozenset", "max", "min", "set", "sorted", "sum", "update"})
_FORGETFUL = frozenset({"bool", "float", "hasattr", "int", "isinstance", "issubclass", "len", "print"})
_COLLECTING = frozenset({"add", "append", "appendleft", "extend", "gather", "insert", "put", "setdefault"})
_UNWRAPPING = frozenset({"get", "getattr", "next", "pop", "popleft"})
_PARSING = frozenset({"literal_eval", "loads", "safe_load"})
_SCHEMA_KEYWORD = re.compile(r"^$|output|pydantic|response|result_type|schema")
_CONTAINERS = frozenset(
    {"asynciterable", "asynciterator", "defaultdict", "deque", "dict", "generator", "iterable", "iterator", "list"}
    | {"asyncgenerator", "collection", "frozenset", "mapping", "sequence", "set", "tuple"}
)
# A loop over any other attribute is over a list that the value holds, such as `response.choices`.
_REPLIES = frozenset({"final_output", "output", "output_parsed", "parsed"})
_TABLES = frozenset(
    {"__annotations__", "__dataclass_fields__", "__dict__", "__fields__", "asdict", "dict", "fields", "get_type_hints"}
    | {"model_dump", "model_dump_json", "model_fields", "parameters", "vars"}
)


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c`, `c(...)` and `c[...]`."""
    if isinstance(node, ast.Call | ast.Subscript):
        return last_name(node.func if isinstance(node, ast.Call) else node.value)
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _is_table(node: ast.expr) -> bool:
    """Whether an expression is evidently the fields of something."""
    return last_name(node) in _TABLES or getattr(getattr(node, "slice", None), "value", "") == "properties"


def _is_holder(callee: str, slot: int | str) -> bool:
    """An instance holds what it was given by keyword. An agent or a parser that was given a schema returns it."""
    return callee[:1].isupper() and isinstance(slot, str) and not _SCHEMA_KEYWORD.search(slot)


def _text(annotation: ast.expr | None) -> str:
    return ast.unparse(annotation) if annotation else ""


def _is_set(node: ast.AST, keyword: str) -> bool:
    return any(one.arg == keyword and getattr(one.value, "value", True) for one in getattr(node, "keywords", ()))


class PythonFlows(Flows):
    """A class, a dict or a call that declares fields is a place of its own, and `owners` finds it from a field."""

    def __init__(self, path: str, module: ast.Module) -> None:
        super().__init__(path)
        self._parts = path.removesuffix(".py").split("/")
        module_parts = self._parts[: -1 if self._parts[-1] == "__init__" else None]
        self._module_names = {".".join(module_parts[-count:]) for count in (1, 2)}
        self.exports.update(module_parts[-1:])
        self._starred: list[str] = []
        self.owners: dict[tuple[int, int], ast.AST] = {}
        self.definitions: dict[str, list[ast.AST]] = {}
        self._scopes: list[tuple[ast.AST, set[str]]] = []
        self._module = module
        self._run(module.body)

    def _variable(self, name: str) -> Hashable:
        return next((scope for scope, names in reversed(self._scopes) if name in names), self._module), name

    def _bind(self, name: str, sources: list[Source], definition: ast.AST | None = None) -> None:
        self.add(sources, self._variable(name))
        for module in () if self._scopes else sorted(self._module_names):
            self.add([Source(self._variable(name))], Shared("export", name, module))
        if definition:
            self.exports.add(name)
            self.definitions.setdefault(name, []).append(definition)

    def _sight(self, sources: list[Source], node: ast.expr | ast.stmt, what: str, is_doubtful: bool = False) -> None:
        self.add(sources, Sight(self.path, node.lineno, what, is_doubtful))

    def _run(self, nodes: list[ast.stmt] | Iterator[ast.AST]) -> None:
        for node in nodes:
            self._statement(node)

    def _statement(self, node: ast.AST) -> None:
        match node:
            case ast.ClassDef():
                self._class(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._bind(node.name, [], node)
                self._function(node, self._variable(node.name))
            case ast.Import(names):
                self.imports |= {(one.asname or one.name).partition(".")[0]: one.name.split(".")[-1] for one in names}
            case ast.ImportFrom(module, names, level):
                home = ".".join([*self._parts[:-level], *(module.split(".") if module else ())][-2:])
                self._starred += [home for one in names if one.name == "*"]
                for one in names:
                    self.imports[one.asname or one.name] = home if one.name == "*" else one.name
                    self._bind(one.asname or one.name, [Source(Shared("export", one.name, home))])
            case ast.Assign(targets, value):
                sources = self._value(value)
                for target in targets:
                    self._assign(target, sources, value)
            case ast.AnnAssign(target, annotation, value):
                self._assign(target, self._type(annotation) + self._value(value), value)
            case ast.AugAssign(target, _, value) | ast.withitem(value, ast.expr() as target):
                self._assign(target, self._value(value))
            case ast.For() | ast.AsyncFor():
                self._assign(node.target, self._elements(node.iter, in_pairs=isinstance(node.target, ast.Tuple)))
                self._run([*node.body, *node.orelse])
            case ast.Match(subject, cases):
                sources = self._value(subject)
                for part in (part for case in cases for part in ast.walk(case.pattern)):
                    if isinstance(part, ast.MatchAs) and part.name:
                        self._bind(part.name, then(sources, UNWRAP))
                self._run([statement for case in cases for statement in case.body])
            case ast.Return(value):
                self._give_back(self._value(value))
            case ast.expr():
                self._value(node)
            case _:
                self._run(ast.iter_child_nodes(node))

    def _give_back(self, sources: list[Source]) -> None:
        if self._scopes:
            self.add(sources, (self._scopes[-1][0], "return"), "out")

    def _class(self, node: ast.ClassDef) -> None:
        self._bind(node.name, [Source(node), *(source for base in node.bases for source in self._value(base))], node)
        instance = Shared("instance", node.name)
        self.add([Source(self._variable(node.name))], instance, "in")
        self.add([Source(instance)], (self, node))
        self._inherit(instance, node.bases)
        if any(_is_set(decorator, "order") for decorator in node.decorator_list):
            self._sight([Source(instance)], node, "`order=True` compares the fields in order")
        if _is_set(node, "table"):
            self._sight([Source(instance)], node, "`table=True` lays out columns in the fields' order")
        for statement in node.body:
            if isinstance(statement, Function):
                self.definitions.setdefault(statement.name, []).append(statement)
                self._function(statement, Shared("member", statement.name), node.name)
            elif isinstance(statement, ast.AnnAssign):
                self.owners[statement.lineno, statement.col_offset] = node
                self._bind(node.name, then(self._type(statement.annotation), under(last_name(statement.target))))
                self._value(statement.value)
            else:
                self._statement(statement)

    def _inherit(self, heir: Hashable, bases: list[ast.expr]) -> None:
        for name in (last_name(part) for base in bases for part in getattr(base, "elts", [base])):
            self.add([Source(heir)], Shared("instance", self.imports.get(name, name)), "in")

    def _function(self, node: Function, result: Hashable, owner: str = "") -> None:
        given = node.args
        positional = [*given.posonlyargs, *given.args]
        everyone = [*positional, *given.kwonlyargs, *filter(None, (given.vararg, given.kwarg))]
        stored = {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
        outer = {name for one in ast.walk(node) if isinstance(one, ast.Global | ast.Nonlocal) for name in one.names}
        self._scopes.append((node, (stored - outer) | {one.arg for one in everyone}))
        decorators = {last_name(decorator) for decorator in node.decorator_list}
        if owner and "staticmethod" not in decorators:
            takes_fields = not decorators.isdisjoint(("model_serializer", "model_validator", "root_validator"))
            for one in positional[: 1 + takes_fields]:
                self._bind(one.arg, [Source(Shared("instance", owner))])
            del positional[:1]
        name = owner if node.name == "__init__" else node.name
        slots: list[tuple[int | str, ast.arg]] = [*enumerate(positional), *((one.arg, one) for one in everyone)]
        for slot, one in slots:
            passed = as_declared([Source(Shared("parameter", name, slot))], _text(one.annotation))
            self._bind(one.arg, passed + self._type(one.annotation))
        defaults = (
            *zip(positional[::-1], given.defaults[::-1], strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        )
        for one, default in defaults:
            self._bind(one.arg, self._value(default))
        self._give_back(self._type(node.returns))
        self._run(node.body)
        self._scopes.pop()
        self.add(as_declared([Source((node, "return"))], _text(node.returns)), result)

    def _assign(self, target: ast.expr, sources: list[Source], value: ast.expr | None = None) -> None:
        match target:
            case ast.Name(name):
                self._bind(name, sources, None if self._scopes else value)
            case ast.Attribute(ast.Name(holder), name) if holder not in ("self", "cls"):
                self._bind(holder, then(sources, under(name)))
            case ast.Attribute(_, name):
                self.add(sources, Shared("member", name))
            case ast.Subscript(holder, ast.Constant(str(key))):
                self._assign(holder, then(sources, under(key)))
            case ast.Subscript(holder) | ast.Starred(holder):
                self._assign(holder, then(sources, WRAP))
            case ast.Tuple(parts) | ast.List(parts):
                is_flat = not any(isinstance(part, ast.Tuple | ast.List) for part in parts)
                if value and (not is_flat or _is_table(value) or not self._may_be_tuple(value)):
                    self._sight(sources, target, "the value is unpacked by position", is_flat and not _is_table(value))
                for part in parts:
                    self._assign(part, then(sources, UNWRAP))

    def _may_be_tuple(self, value: ast.expr) -> bool:
        """`result, usage = ask(...)` takes apart a library's tuple, and so does a function that tests for one."""
        tested = (one for scope, _ in self._scopes[-1:] for one in ast.walk(scope) if last_name(one) == "isinstance")
        return isinstance(value, ast.Call | ast.Await) or any("tuple" in ast.unparse(one) for one in tested)

    def _type(self, node: ast.expr | None) -> list[Source]:
        match node:
            case None:
                return []
            case ast.Constant(str(text)):
                words = "".join(letter if f"a{letter}".isidentifier() else " " for letter in text).split()
                sources = [source for word in words for source in self._name(word)]
                return then(sources, WRAP) if any(word.lower() in _CONTAINERS for word in words) else sources
            case ast.Subscript(head, inside) if last_name(head) != "Literal":
                sources = self._value(head) + self._type(inside)
                return then(sources, WRAP) if last_name(head).lower() in _CONTAINERS else sources
            case ast.Tuple(parts):
                return [source for part in parts for source in self._type(part)]
        return self._type(node.left) + self._type(node.right) if isinstance(node, ast.BinOp) else self._value(node)

    def _name(self, name: str) -> list[Source]:
        return [Source(self._variable(name)), *(Source(Shared("export", name, home)) for home in self._starred)]

    def _elements(self, node: ast.expr, is_orderless: bool = False, in_pairs: bool = False) -> list[Source]:
        sources = self._value(node, is_orderless)
        is_held_list = isinstance(node, ast.Attribute) and node.attr not in _REPLIES and not _is_table(node)
        if not is_orderless and not is_held_list:
            self._sight(sources, node, "the fields are taken in order", not in_pairs and not _is_table(node))
        return then(sources, UNWRAP)

    def _value(self, node: ast.AST | None, is_orderless: bool = False) -> list[Source]:
        """What an expression may hold. With `is_orderless`, whoever takes it ignores its order."""
        match node:
            case None:
                return []
            case ast.Name(name):
                return self._name(name)
            case ast.Constant(value):
                return document_named(value) if isinstance(value, str) else []
            case ast.Attribute(holder, name):
                return then(self._value(holder), name) + self._member(node)
            case ast.Subscript(holder, ast.Constant(str(key))):
                return then(self._value(holder), key)
            case ast.Subscript(holder, index):
                if last_name(holder).lower() in _CONTAINERS:
                    return self._type(node)
                self._value(index)
                return self._value(holder) if isinstance(index, ast.Slice) else then(self._value(holder), UNWRAP)
            case ast.Call():
                return self._call(node, is_orderless)
            case ast.Starred(value):
                return self._elements(value, is_orderless)
            case ast.NamedExpr(target, value):
                self._assign(target, self._value(value))
                return self._name(target.id)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node, is_orderless or isinstance(node, ast.SetComp))
        return self._dict(node) if isinstance(node, ast.Dict) else self._compound(node)

    def _dict(self, node: ast.Dict) -> list[Source]:
        sources = [Source(node)]
        for key, value in zip(node.keys, node.values, strict=True):
            held = self._value(value)
            if key:
                self.owners[key.lineno, key.col_offset] = node
                held = then(held, under(str(key.value)) if isinstance(key, ast.Constant) else WRAP)
            sources += held
        return sources

    def _compound(self, node: ast.AST) -> list[Source]:
        is_orderless = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn)
        sources = [source for part in ast.iter_child_nodes(node) for source in self._value(part, is_orderless)]
        if isinstance(node, ast.Yield | ast.YieldFrom):
            self._give_back(then(sources, WRAP))
        if isinstance(node, ast.Compare):
            return []
        if isinstance(node, ast.JoinedStr):
            return then(sources, QUOTE)
        return then(sources, WRAP) if isinstance(node, ast.List | ast.Tuple | ast.Set) else sources

    def _member(self, node: ast.Attribute) -> list[Source]:
        holder = last_name(node.value)
        places = Shared("member", node.attr), Shared("export", node.attr, self.imports.get(holder, holder))
        return list(map(Source, places))

    def _comprehension(self, node: _Comprehension, is_orderless: bool) -> list[Source]:
        is_dict, looped = isinstance(node, ast.DictComp), []
        for loop in node.generators:
            looped += (
                elements := self._elements(loop.iter, is_orderless or is_dict, isinstance(loop.target, ast.Tuple))
            )
            self._assign(loop.target, elements)
            self._run(iter(loop.ifs))
        # A dict that is built from the fields has them in the same order.
        if isinstance(node, ast.DictComp):
            return self._value(node.value) + looped
        return then(self._value(node.elt), WRAP)

    def _call(self, node: ast.Call, is_orderless: bool) -> list[Source]:
        callee, name = node.func, last_name(node.func)
        is_method = isinstance(callee, ast.Attribute)
        subject = self._value(callee.value if isinstance(callee, ast.Attribute) else callee)
        # With a `key`, the order breaks ties. What is paired by position depends on it, whatever becomes of the pairs.
        ignores_order = (name in _ORDERLESS and not _is_set(node, "key")) or name in _FORGETFUL - {"print"}
        is_orderless &= name in ("items", "iter", "keys", "list", "map", "tuple", "values")
        given: list[Source] = []
        named = [(one.arg or "", one.value) for one in node.keywords]
        slots: list[tuple[int | str, ast.expr]] = [*enumerate(node.args), *named]
        for slot, argument in slots:
            if name in _ORDERED_FUNCTIONS and (isinstance(slot, int) or slot == "fieldnames"):
                sources = then(self._elements(argument, is_orderless), WRAP)
            else:
                sources = self._value(argument, ignores_order)
            self.add(sources, Shared("parameter", self.imports.get(name, name), slot), "in")
            given += then(sources, under(str(slot))) if _is_holder(name, slot) else sources
        self._feed_callbacks(node, subject + given)
        if isinstance(callee, ast.Attribute) and name in _COLLECTING:
            self._assign(callee.value, then(given, WRAP))
        if is_method and name in _ORDERED_METHODS and not is_orderless:
            self._sight(subject, node, f"`.{name}()` takes the fields in order")
        if name in _FORGETFUL or _is_set(node, "sort_keys"):
            return []
        self.owners |= {(one.lineno, one.col_offset): node for one in node.keywords}
        if name == "create_model":
            self._inherit(node, [one.value for one in node.keywords if one.arg == "__base__"])
            self.add(given, (self, node))
        if name == "get" and node.args and isinstance(key := getattr(node.args[0], "value", None), str):
            return then(subject, key) + given
        result = subject + given + (self._member(callee) if isinstance(callee, ast.Attribute) else [])
        result += [Source(node)] if node.keywords else []
        if name == "gather":
            return then(result, WRAP)
        if name in _UNWRAPPING or name in _PARSING:
            return then(result, PARSE if name in _PARSING else UNWRAP)
        return then(then(result, UNWRAP), WRAP) if name in ("sorted", "set", *_ORDERED_METHODS) else result

    def _feed_callbacks(self, call: ast.Call, sources: list[Source]) -> None:
        for argument in (*call.args, *(one.value for one in call.keywords)):
            if isinstance(argument, ast.Lambda):
                for one in argument.args.args:
                    self.add(sources + then(sources, UNWRAP), self._variable(one.arg))
        if last_name(call) in ("map", "submit", "partial", "to_thread") and call.args:
            self.add(then(sources, UNWRAP), Shared("parameter", last_name(call.args[0]), 0), "in")
