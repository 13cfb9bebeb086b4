"""One walk over syntax that notes each node's parent and scope, each scope's names, and where each word stands."""

import ast
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from schemalint.languages.python.nodes import FunctionOrLambda

if TYPE_CHECKING:
    from schemalint.languages.python.module import LazyModule

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_LONGEST_KEY = 200
_WITHOUT_NODES = frozenset({"ctx", "op", "ops", "type_comment", "level", "module", "conversion", "simple", "is_async"})
_CHILD_FIELDS: dict[type, tuple[str, ...]] = {}


class Scope:
    __slots__ = ("bindings", "children", "exits", "loads", "module", "node", "parent", "shared")

    def __init__(self, module: "LazyModule", node: ast.AST, parent: "Scope | None") -> None:
        self.module = module
        self.node = node
        self.parent = parent
        self.children: list[Scope] = []
        self.bindings: dict[str, list[ast.AST]] = {}
        self.loads: dict[str, list[ast.Name]] = {}
        # Names declared `global` or `nonlocal`, each with the scope that holds it.
        self.shared: dict[str, Scope] = {}
        self.exits: list[ast.Return | ast.Yield | ast.YieldFrom] = []

    def owner(self, name: str) -> "Scope | None":
        """The scope whose variable a name stands for here."""
        scope: Scope | None = self
        while scope:
            if name in scope.bindings and (scope is self or not isinstance(scope.node, ast.ClassDef)):
                return scope
            scope = scope.parent
        return None

    @property
    def home(self) -> "Scope":
        """The function, class or module whose statements hold this scope."""
        return self.parent.home if self.parent and isinstance(self.node, Comprehension) else self

    def with_inner(self) -> list["Scope"]:
        found = [self]
        for scope in found:
            found += scope.children
        return found

    def bind(self, name: str, node: ast.AST) -> None:
        self.shared.get(name, self).bindings.setdefault(name, []).append(node)


class Syntax:
    """Links between nodes, shared by all modules so that a bare node is enough to find its way."""

    def __init__(self) -> None:
        self.parents: dict[ast.AST, ast.AST] = {}
        self.around: dict[ast.AST, Scope] = {}
        self.inside: dict[ast.AST, Scope] = {}


class Indexer:
    def __init__(self, syntax: Syntax) -> None:
        self._parents, self._around, self._inside = syntax.parents, syntax.around, syntax.inside
        self.mentions: dict[str, list[ast.AST]] = defaultdict(list)
        self.star_imports: list[ast.ImportFrom] = []
        self.functions: list[FunctionOrLambda] = []

    def visit(self, node: Any, parent: ast.AST, scope: Scope) -> None:
        """This runs for every node, so the commonest kinds come first and nothing is called for them."""
        self._parents[node] = parent
        self._around[node] = scope
        kind = type(node)
        if kind is ast.Name:
            self.mentions[node.id].append(node)
            if type(node.ctx) is ast.Load:
                scope.loads.setdefault(node.id, []).append(node)
            elif type(node.ctx) is ast.Store:
                (scope.home if type(parent) is ast.NamedExpr else scope).bind(node.id, node)
        elif kind is ast.Constant:
            if type(node.value) is str and len(node.value) < _LONGEST_KEY:
                self.mentions[node.value].append(node)
        elif kind is ast.Attribute or kind is ast.keyword:
            self.mentions[node.attr if kind is ast.Attribute else node.arg].append(node)
            self.visit(node.value, node, scope)
        elif special := _SPECIAL.get(kind):
            special(self, node, scope)
        else:
            self._children(node, scope)

    def _children(self, node: ast.AST, scope: Scope) -> None:
        if (fields := _CHILD_FIELDS.get(type(node))) is None:
            fields = _CHILD_FIELDS[type(node)] = tuple(name for name in node._fields if name not in _WITHOUT_NODES)
        for field in fields:
            held = getattr(node, field)
            if type(held) is list:
                for child in held:
                    if isinstance(child, ast.AST):
                        self.visit(child, node, scope)
            elif isinstance(held, ast.AST):
                self.visit(held, node, scope)

    def visit_all(self, nodes: list[Any], parent: ast.AST, scope: Scope) -> None:
        for node in nodes:
            if node is not None:
                self.visit(node, parent, scope)

    def _enter(self, node: ast.AST, outer: Scope) -> Scope:
        inner = self._inside[node] = Scope(outer.module, node, outer)
        outer.children.append(inner)
        return inner

    def _function(self, node: FunctionOrLambda, scope: Scope) -> None:
        self.functions.append(node)
        if not isinstance(node, ast.Lambda):
            scope.bind(node.name, node)
            self.visit_all(node.decorator_list, node, scope)
        self._enter(node, scope)
        self.function_body(node)

    def function_body(self, node: FunctionOrLambda) -> None:
        inner, outer, signature = self._inside[node], self._around[node], node.args
        self._parents[signature], self._around[signature] = node, inner
        self.visit_all([*signature.defaults, *signature.kw_defaults], signature, outer)
        for arg in (*signature.posonlyargs, *signature.args, signature.vararg, *signature.kwonlyargs, signature.kwarg):
            if arg:
                self._parents[arg], self._around[arg] = signature, inner
                inner.bind(arg.arg, arg)
                if arg.annotation:
                    self.visit(arg.annotation, arg, outer)
        if isinstance(node, ast.Lambda):
            self.visit(node.body, node, inner)
        else:
            self.visit_all([node.returns], node, outer)
            self.visit_all(node.body, node, inner)

    def _class(self, node: ast.ClassDef, scope: Scope) -> None:
        scope.bind(node.name, node)
        self.visit_all([*node.decorator_list, *node.bases, *node.keywords], node, scope)
        self.visit_all(node.body, node, self._enter(node, scope))

    def _comprehension(self, node: Comprehension, scope: Scope) -> None:
        self._children(node, self._enter(node, scope))

    def _loop_clause(self, node: ast.comprehension, scope: Scope) -> None:
        is_first = isinstance(scope.node, Comprehension) and scope.node.generators[0] is node
        self.visit(node.iter, node, scope.parent if is_first and scope.parent else scope)
        self.visit_all([node.target, *node.ifs], node, scope)

    def _exit(self, node: ast.Return | ast.Yield | ast.YieldFrom, scope: Scope) -> None:
        scope.home.exits.append(node)
        self._children(node, scope)

    def _alias(self, node: ast.alias, scope: Scope) -> None:
        if node.name == "*" and isinstance(statement := self._parents[node], ast.ImportFrom):
            self.star_imports.append(statement)
        else:
            scope.bind(node.asname or node.name.partition(".")[0], node)
            self.mentions[node.name].append(node)

    def _capture(self, node: ast.MatchAs | ast.ExceptHandler, scope: Scope) -> None:
        if node.name:
            scope.bind(node.name, node)
        self._children(node, scope)

    def _sharing(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        outer = scope.module.scope if isinstance(node, ast.Global) else None
        for name in node.names:
            scope.shared[name] = outer or (scope.parent and scope.parent.owner(name)) or scope


_SPECIAL: dict[type, Any] = {
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), Indexer._function),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), Indexer._comprehension),
    **dict.fromkeys((ast.Return, ast.Yield, ast.YieldFrom), Indexer._exit),
    **dict.fromkeys((ast.MatchAs, ast.ExceptHandler), Indexer._capture),
    **dict.fromkeys((ast.Global, ast.Nonlocal), Indexer._sharing),
    ast.ClassDef: Indexer._class,
    ast.comprehension: Indexer._loop_clause,
    ast.alias: Indexer._alias,
}
