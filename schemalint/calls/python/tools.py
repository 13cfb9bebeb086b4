"""The decorators and calls that make a tool of a function."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from schemalint.calls.python.recognition import imports
from schemalint.calls.python.routing import Routing, strictness
from schemalint.calls.spellings import Spelling, ToolMaker, catalog
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import Function, dotted, head, is_class_name, keyword_of, last_name, name_words
from schemalint.languages.python.scopes import Module, is_decorator, module_of, parent_of
from schemalint.languages.python.values import External, Fragment, Frame, Invocation
from schemalint.schema import Route

_FUNCTION_KEYWORDS = ("func", "fn", "function", "coroutine", "async_fn", "name_or_fn")
_NAME_KEYWORDS = ("name", "name_override", "tool_name")
_STRICT_KEYWORDS = ("strict", "strict_mode")


class Tool(Struct, frozen=True):
    """`parameters` is the function, or else the schema that is given in place of its signature."""

    parameters: ast.AST
    name: str | None
    route: Route
    # What it settles for any agent that holds it.
    settings: tuple[tuple[str, Any], ...] = ()
    # The call that made the agent whose own decorator this is.
    agent: Fragment | None = None


class Tools:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def files(self) -> set[str]:
        search, found = self._evaluator.program.files_with, set[str]()
        for maker in catalog().tools:
            known = {path for package in maker.packages for path in search(package.rpartition(".")[2])}
            for word in maker.words:
                found.update(known.intersection(search(word)), search(word, rf"@(?:\w+\.)*{word}\b"))
        return found

    def made_in(self, module: Module) -> Iterator[tuple[ast.AST, Tool]]:
        """Each decorated function, and each call that is given one."""
        for word in sorted({word for maker in catalog().tools for word in maker.words}):
            for use in (one for one in module.mentions(word) if isinstance(one, ast.Name | ast.Attribute)):
                node: ast.AST = use
                while isinstance(call := parent_of(node), ast.Call) and call.func is node:
                    node = call
                node = parent_of(node) if is_decorator(node) else node
                if tool := self.of(node):
                    yield node, tool

    def of(self, node: ast.AST, frame: Frame | None = None) -> Tool | None:
        if isinstance(node, Function):
            return next(filter(None, (self._made(one, node, frame) for one in node.decorator_list)), None)
        if not isinstance(node, ast.Call):
            return None
        named = (keyword_of(node, keyword) for keyword in _FUNCTION_KEYWORDS)
        function = next(filter(None, (*named, *(one for one in node.args if not isinstance(one, ast.Constant)))), None)
        # `tool(name="x")(function)` is a decorator that is applied by hand.
        return self._made(node.func if isinstance(node.func, ast.Call) else node, function, frame) if function else None

    def routes(self, tool: Tool) -> tuple[Route, ...]:
        if not tool.agent or not isinstance(tool.agent.node, ast.Call):
            return (tool.route,)
        return Routing(self._evaluator).routes(tool.agent.node, Spelling(route=tool.route), tool.agent.frame)

    def _made(self, use: ast.expr, function: ast.AST, frame: Frame | None) -> Tool | None:
        makers = [one for one in catalog().tools if last_name(use) in one.words]
        callees = self._evaluator.values(head(use), frame) if makers else []
        libraries = [one for one in callees if isinstance(one, External)]
        maker = next((one for one in makers if _fits(one, use, libraries)), None)
        if maker is None:
            return None
        made = (call for one in libraries for call in one.calls)
        agent = next((call for call in made if last_name(call.node) == "Agent"), None)
        function = wrapped_by(function) or function
        own_name = function.name if isinstance(function, Function) else None
        if not isinstance(use, ast.Call):
            return Tool(function, own_name, maker.route, (), agent)
        strict, at = _keyword(use, _STRICT_KEYWORDS), maker.schema_position
        settings = (("strict", strictness(self._evaluator, Fragment(strict, frame))),) if strict else ()
        schema = _keyword(use, sorted(catalog().words["tool-schemas"])) or (at and next(iter(use.args[at:]), None))
        name = self._text(_keyword(use, _NAME_KEYWORDS) or next(iter(use.args), None), frame)
        return Tool(schema or function, name or own_name, maker.route, settings, agent)

    def name_beside(self, schema: ast.AST, frame: Frame | None) -> str | None:
        """The `name` of a call such as `Tool(name="weigh", inputSchema=...)`."""
        keyword, call = parent_of(schema), parent_of(parent_of(schema))
        if not isinstance(call, ast.Call) or getattr(keyword, "arg", None) not in catalog().words["tool-schemas"]:
            return None
        words = name_words(last_name(call))
        is_format = not words.isdisjoint(("format", "response", "schema")) and words.isdisjoint(("tool", "function"))
        return None if is_format else self._text(_keyword(call, _NAME_KEYWORDS), frame)

    def _text(self, node: ast.expr | None, frame: Frame | None) -> str | None:
        """A sentence is a description, and no name."""
        match self._evaluator.constants(node, frame):
            case [str(text)] if text and " " not in text:
                return text
        return None


def wrapped_by(node: ast.AST) -> ast.expr | None:
    """The function whose name and signature a wrapper takes on, through `functools`."""
    for use in node.decorator_list if isinstance(node, Function) else [node, head(node)]:
        match last_name(use), use:
            case ("wraps", ast.Call(ast.Name() | ast.Attribute(), [wrapped, *_])) | (
                "update_wrapper",
                ast.Call(args=[_, wrapped, *_]),
            ):
                return wrapped
    return None


def decorated_by(evaluator: Evaluator, call: ast.Call, frame: Frame | None) -> ast.expr | None:
    """The lone argument of a library's function, as in `traceable(weigh)` and `lru_cache(maxsize=8)(weigh)`."""
    match call.args:
        case [ast.Name() | ast.Attribute() | ast.Call() as given] if not Invocation.of(call).skipped:
            callees = [] if is_class_name(last_name(call)) else evaluator.values(call.func, frame)
            if any(isinstance(one, External) and not one.name.startswith("builtins.") for one in callees):
                return given
    return None


def _fits(maker: ToolMaker, use: ast.expr, libraries: list[External]) -> bool:
    paths = [library.name.replace("()", "") for library in libraries]
    if not any(f".{path}".endswith(f".{name}") for path in (*paths, dotted(use)) for name in maker.names):
        return False
    if not maker.packages:
        return is_decorator(use)
    if paths:
        return any(path.startswith(tuple(maker.packages)) for path in paths)
    # A server or an agent that is passed in, or is built by code that cannot be followed.
    is_named = not name_words(dotted(use)).isdisjoint(maker.packages) and is_decorator(use)
    return isinstance(head(use), ast.Attribute) and (is_named or imports(module_of(use).text, maker.packages))


def _keyword(call: ast.Call, names: Iterable[str]) -> ast.expr | None:
    return next(filter(None, (keyword_of(call, name) for name in names)), None)
