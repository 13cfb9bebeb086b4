"""Build a module's symbol table. Only statements are visited, which keeps it far cheaper than parsing."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import TypeGuard

from schemalint.notations.pydantic.symbols import Binding, ClassHead, SymbolTable, dotted_name, head_name, qualify

Scoped = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef

_SCOPED = frozenset({ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef})
_BLOCKS = frozenset(
    {ast.If, ast.For, ast.AsyncFor, ast.While, ast.With, ast.AsyncWith, ast.Try, ast.TryStar, ast.Match}
)
_MUTATORS = frozenset(
    {"add", "append", "clear", "extend", "insert", "pop", "remove", "reverse", "setdefault", "sort", "update"}
)


def is_for_checkers(node: ast.stmt) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and dotted_name(node.test).endswith("TYPE_CHECKING")


def statements(body: list[ast.stmt], is_fallback: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """The statements of one scope, those in its blocks included, each with whether it is a fallback."""
    for node in body:
        yield node, is_fallback
        if type(node) not in _BLOCKS:
            continue
        for_checkers = is_for_checkers(node)
        yield from statements(getattr(node, "body", []), is_fallback)
        for case in getattr(node, "cases", ()):
            yield from statements(case.body, is_fallback)
        for handler in getattr(node, "handlers", ()):
            yield from statements(handler.body, True)
        if otherwise := getattr(node, "orelse", None):
            yield from statements(otherwise, is_fallback or for_checkers)
        if last := getattr(node, "finalbody", None):
            yield from statements(last, is_fallback)


def parameters(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.arg]:
    given = function.args
    return [*given.posonlyargs, *given.args, *given.kwonlyargs, *filter(None, (given.vararg, given.kwarg))]


class Binder:
    """`table` is the result; `nodes` holds the statement behind each qualified name and line."""

    def __init__(self, module: ast.Module) -> None:
        self.table = SymbolTable()
        self.nodes: dict[tuple[str, int], ast.stmt] = {}
        self._bind_scope("", module.body)
        if "__getattr__" in self.table.scopes[""]:
            self._bind_lazy_exports(module)

    def _bind_scope(self, scope: str, body: list[ast.stmt]) -> None:
        self.table.scopes.setdefault(scope, {})
        inner: list[tuple[Scoped, bool]] = []
        for node, is_fallback in statements(body):
            if type(node) in _SCOPED:
                inner.append((node, is_fallback))  # type: ignore[arg-type]
            else:
                self._bind_statement(scope, node, is_fallback)
        if inner:
            self._bind_definitions(scope, inner)

    def _bind_definitions(self, scope: str, inner: list[tuple[Scoped, bool]]) -> None:
        winners = {node.name: node for node, _ in sorted(inner, key=lambda entry: not entry[1])}
        replaced: Counter[str] = Counter()
        for node, is_fallback in inner:
            name = qualify(scope, node.name)
            if winners[node.name] is not node:
                replaced[name] += 1
                name = f"{name}#{replaced[name]}"
            self.nodes[name, node.lineno] = node
            end = node.end_lineno or node.lineno
            if isinstance(node, ast.ClassDef):
                binding = Binding("class", node.lineno, end, name, is_fallback)
                self.table.classes[name] = ClassHead(
                    [*map(head_name, node.bases)], [*map(head_name, node.decorator_list)]
                )
            else:
                binding = Binding("function", node.lineno, end, name, is_fallback)
                given = Binding("parameter", node.lineno, 0)
                self.table.scopes[name] = {parameter.arg: [given] for parameter in parameters(node)}
            bindings = self.table.scopes[scope].setdefault(node.name, [])
            bindings.append(binding)
            bindings.sort(key=lambda known: known.line)
            self._bind_scope(name, node.body)

    def _bind_statement(self, scope: str, node: ast.stmt, is_fallback: bool) -> None:
        match node:
            case ast.Assign():
                for target in node.targets:
                    self._bind_target(scope, target, node, is_fallback, node.value)
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)) if method.attr in _MUTATORS:
                self._note_change(scope, method.value)
            case ast.Expr() | ast.Return() | ast.If():
                pass
            case ast.AnnAssign() if node.value:
                self._bind_target(scope, node.target, node, is_fallback, node.value)
            case ast.Import() | ast.ImportFrom():
                self._bind_import(scope, node, is_fallback)
            case ast.For() | ast.AsyncFor():
                self._bind_target(scope, node.target, node, is_fallback)
            case ast.With() | ast.AsyncWith():
                for bound in filter(None, (item.optional_vars for item in node.items)):
                    self._bind_target(scope, bound, node, is_fallback)
            case ast.AugAssign():
                self._note_change(scope, node.target)
            case ast.Delete():
                for target in node.targets:
                    self._note_change(scope, target)
            case ast.Global() | ast.Nonlocal():
                for name in node.names:
                    self._note_change("", ast.Name(name))

    def _bind_import(self, scope: str, node: ast.Import | ast.ImportFrom, is_fallback: bool) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                target = alias.name if alias.asname else alias.name.partition(".")[0]
            else:
                target = "." * node.level + qualify(node.module or "", alias.name)
            if alias.name == "*":
                self.table.stars.append(target.removesuffix("*"))
            else:
                name = alias.asname or alias.name.partition(".")[0]
                binding = Binding("import", node.lineno, node.lineno - 1, target, is_fallback)
                self.table.scopes[scope].setdefault(name, []).append(binding)

    def _bind_target(
        self, scope: str, target: ast.expr, node: ast.stmt, is_fallback: bool, value: ast.expr | None = None
    ) -> None:
        if isinstance(target, ast.Name):
            end = (node.end_lineno or node.lineno) if value else node.lineno
            binding = Binding("variable", node.lineno, end, dotted_name(value), is_fallback)
            self.table.scopes[scope].setdefault(target.id, []).append(binding)
            self.nodes[qualify(scope, target.id), node.lineno] = node
            if target.id == "__all__" and not scope:
                self.table.exports = _strings(value)
        elif isinstance(target, ast.Tuple | ast.List):
            for element in target.elts:
                self._bind_target(
                    scope, element.value if isinstance(element, ast.Starred) else element, node, is_fallback
                )
        else:
            self._note_change(scope, target)

    def _note_change(self, scope: str, target: ast.expr) -> None:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name) and target.id != "self":
            if scope not in (scopes := self.table.changed.setdefault(target.id, [])):
                scopes.append(scope)
            if target.id == "__all__":
                self.table.exports = None

    def _bind_lazy_exports(self, module: ast.Module) -> None:
        """A module's `__getattr__` serves the names that it imports, or that a table maps to their modules."""
        names = self.table.scopes[""]
        for name, bindings in self.table.scopes.get("__getattr__", {}).items():
            if bindings[0].kind == "import":
                names.setdefault(name, bindings[:1])
        for node in module.body:
            if isinstance(table := getattr(node, "value", None), ast.Dict):
                for key, value in zip(table.keys, table.values, strict=True):
                    if (keys := _strings(key)) and (place := _strings(value)):
                        home, _, attribute = place[0].partition(":")
                        target = f"{home.removesuffix('.')}.{attribute or (place[1:] or keys)[0]}"
                        names.setdefault(keys[0], [Binding("import", node.lineno, node.lineno, target, True)])


def _strings(node: ast.expr | None) -> list[str] | None:
    """The text of a string, or of each string in a list or tuple that holds nothing else."""
    elements = node.elts if isinstance(node, ast.List | ast.Tuple) else [node]
    texts = [element.value for element in elements if isinstance(element, ast.Constant)]
    strings = [text for text in texts if isinstance(text, str)]
    return strings if len(strings) == len(elements) else None
