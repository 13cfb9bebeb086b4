"""One file's syntax, with the parent of each node and the names of each scope."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from schemalint.schema import Location
from schemalint.sources.python.flow.code.skeleton import Excerpt, Function, parse_skeleton
from schemalint.sources.python.syntax import parse_expression

Callable = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_NO_CHILDREN = frozenset({"ctx", "op", "ops", "id", "attr", "arg", "name", "type_comment", "kind", "level", "module"})
_CHILD_FIELDS: dict[type, tuple[str, ...]] = {ast.Constant: (), ast.MatchSingleton: ()}
_SCOPES = frozenset({*Callable.__args__, *Comprehension.__args__, ast.ClassDef})
# Evaluated where the function or class is defined, not inside it.
_OUTER_FIELDS = frozenset({"decorator_list", "bases", "keywords", "returns", "defaults", "kw_defaults", "annotation"})
_LONGEST_KEY = 200


class Scope:
    __slots__ = ("bindings", "children", "exits", "loads", "module", "node", "parent", "shared")

    def __init__(self, module: "Module", node: ast.AST, parent: "Scope | None") -> None:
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


class Syntax:
    """Links between nodes, shared by all modules so that a bare node is enough to find its way."""

    def __init__(self) -> None:
        self.parents: dict[ast.AST, ast.AST] = {}
        self.around: dict[ast.AST, Scope] = {}
        self.inside: dict[ast.AST, Scope] = {}


class Module:
    def __init__(self, path: str, text: str, syntax: Syntax) -> None:
        self.path = path
        self.text = text
        self._syntax = syntax
        tree, self._excerpts = parse_skeleton(text)
        self.tree = tree or ast.Module([], [])
        # The source that could not be parsed: a name in it may be used in any way.
        self.unreadable = "" if tree else text
        self.scope = syntax.inside[self.tree] = syntax.around[self.tree] = Scope(self, self.tree, None)
        self.star_imports: list[ast.ImportFrom] = []
        self._mentions: dict[str, list[ast.AST]] = defaultdict(list)
        self._stubs: dict[Function, Excerpt] = {}
        self._searched: set[str] = set()
        self._quoted: dict[ast.Constant, ast.expr | None] = {}
        self._index([(statement, self.tree, self.scope) for statement in reversed(self.tree.body)])
        self._excerpts = {}
        self.open_matching(r"global (?<=[ \t]global )")

    def open(self, function: ast.AST) -> None:
        """Fill in a function, if it is still a stub."""
        if not isinstance(function, Function) or not (excerpt := self._stubs.pop(function, None)):
            return
        if parsed := excerpt.parse():
            function.args, function.body, function.returns = parsed.args, parsed.body, parsed.returns
            function.end_lineno, function.end_col_offset = parsed.end_lineno, parsed.end_col_offset
            self._index(self._parts(function, self._syntax.inside[function], ("args", "returns", "body")))
        else:
            self.unreadable += excerpt.text

    def open_matching(self, pattern: str) -> None:
        if pattern not in self._searched:
            self._searched.add(pattern)
            search = re.compile(pattern).search
            for function in [function for function, excerpt in self._stubs.items() if search(excerpt.text)]:
                self.open(function)

    def mentions(self, word: str, followed_by: str = "") -> list[ast.AST]:
        """The names, attributes, keywords, imports and strings that are this word, in the order of the text.

        `followed_by` is a pattern that spares the parsing of functions. Other mentions may be returned as well.
        """
        self.open_matching(word_pattern(word, followed_by))
        return sorted(self._mentions.get(word, ()), key=position)

    def strings(self, part: str) -> list[ast.Constant]:
        """The short string constants that hold some text."""
        self.open_matching(re.escape(part))
        found = [node for text, nodes in self._mentions.items() if part in text for node in nodes]
        return sorted((node for node in found if isinstance(node, ast.Constant)), key=position)

    def unquote(self, annotation: ast.Constant) -> ast.expr | None:
        """The expression that a forward reference spells."""
        if annotation not in self._quoted:
            found = self._quoted[annotation] = parse_expression(str(annotation.value), annotation)
            if found:
                self._index([(found, annotation, self._syntax.around[annotation])], searchable=False)
        return self._quoted[annotation]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def locate(self, node: ast.AST) -> Location:
        line, start = position(node)
        last_line, end = end_position(node)
        text = self.lines[line - 1].encode()
        before, spanned = text[:start], text[start : end if last_line == line else None]
        return Location(self.path, line, len(before.decode(errors="ignore")) + 1, len(spanned.decode(errors="ignore")))

    def _parts(self, node: ast.AST, inner: Scope, fields: tuple[str, ...]) -> list[tuple[ast.AST, ast.AST, Scope]]:
        outer = inner.parent or inner
        return [
            (child, node, outer if field in _OUTER_FIELDS else inner)
            for field in reversed(fields)
            for child in reversed(_listed(getattr(node, field)))
            if isinstance(child, ast.AST)
        ]

    def _index(self, pending: list[tuple[ast.AST, ast.AST, Scope]], searchable: bool = True) -> None:
        parents, around = self._syntax.parents, self._syntax.around
        mentions = self._mentions if searchable else defaultdict(list)
        while pending:
            node, parent, scope = pending.pop()
            parents[node], around[node] = parent, scope
            kind = type(node)
            if kind is ast.Name:
                assert isinstance(node, ast.Name)
                mentions[node.id].append(node)
                if type(node.ctx) is ast.Load:
                    scope.loads.setdefault(node.id, []).append(node)
                elif type(node.ctx) is ast.Store:
                    _bind(scope.home if type(parent) is ast.NamedExpr else scope, node.id, node)
                continue
            if kind in _NOTED:
                self._note(node, parent, scope, mentions)
            if (fields := _CHILD_FIELDS.get(kind)) is None:
                fields = _CHILD_FIELDS[kind] = tuple(name for name in node._fields if name not in _NO_CHILDREN)
            if kind in _SCOPES:
                pending += self._enter(node, scope, fields)
            elif kind is ast.arguments or kind is ast.arg:
                pending += self._parts(node, scope, fields)
            elif isinstance(node, ast.comprehension):
                is_first = getattr(parent, "generators")[0] is node  # noqa: B009 (four classes have the field)
                pending += [(part, node, scope) for part in (*node.ifs, node.target)]
                pending.append((node.iter, node, (scope.parent or scope) if is_first else scope))
            else:
                for field in reversed(fields):
                    held = getattr(node, field)
                    if type(held) is list:
                        pending += [(child, node, scope) for child in reversed(held) if isinstance(child, ast.AST)]
                    elif isinstance(held, ast.AST):
                        pending.append((held, node, scope))

    def _enter(self, node: ast.AST, scope: Scope, fields: tuple[str, ...]) -> list[tuple[ast.AST, ast.AST, Scope]]:
        inner = self._syntax.inside[node] = Scope(self, node, scope)
        scope.children.append(inner)
        if isinstance(node, Function) and (excerpt := self._excerpts.get(node.lineno)):
            self._stubs[node] = excerpt
            fields = ("decorator_list",)
        return self._parts(node, inner, fields)

    def _note(self, node: ast.AST, parent: ast.AST, scope: Scope, mentions: dict[str, list[ast.AST]]) -> None:
        if isinstance(node, ast.Attribute):
            mentions[node.attr].append(node)
        elif isinstance(node, ast.Constant):
            if isinstance(node.value, str) and len(node.value) < _LONGEST_KEY:
                mentions[node.value].append(node)
        elif isinstance(node, ast.keyword):
            mentions[node.arg or "**"].append(node)
        elif isinstance(node, ast.Return | ast.Yield | ast.YieldFrom):
            scope.home.exits.append(node)
        elif isinstance(node, ast.Global):
            scope.shared.update(dict.fromkeys(node.names, self.scope))
        elif isinstance(node, ast.Nonlocal):
            scope.shared.update({name: scope.parent.owner(name) or scope for name in node.names if scope.parent})
        elif isinstance(node, ast.alias) and node.name == "*" and isinstance(parent, ast.ImportFrom):
            self.star_imports.append(parent)
        elif name := bound_name(node):
            _bind(scope, name, node)
            if isinstance(node, ast.alias):
                mentions[node.name].append(node)


_NOTED = frozenset(
    {ast.Attribute, ast.Constant, ast.keyword, ast.Return, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal}
    | {ast.alias, ast.arg, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.MatchAs, ast.ExceptHandler}
)


def _listed(held: object) -> list[object]:
    return held if isinstance(held, list) else [held]


def _bind(scope: Scope, name: str, node: ast.AST) -> None:
    scope.shared.get(name, scope).bindings.setdefault(name, []).append(node)


def bound_name(node: ast.AST) -> str:
    """The name that a binding gives."""
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return getattr(node, "id", None) or getattr(node, "arg", None) or getattr(node, "name", None) or ""


def word_pattern(word: str, followed_by: str = "") -> str:
    # The literal comes first so that the search runs at the speed of a plain one.
    literal = re.escape(word)
    return rf"{literal}(?<!\w{literal})(?!\w){followed_by}"


def position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 1), getattr(node, "col_offset", 0)


def end_position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 1), getattr(node, "end_col_offset", 0)


def scopes_within(scope: Scope) -> Iterator[Scope]:
    pending = [scope]
    while pending:
        yield (current := pending.pop())
        pending += current.children
