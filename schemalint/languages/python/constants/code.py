"""A syntax node, with all that is needed to tell the one thing that it stands for."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct, field

from schemalint.errors import Failure
from schemalint.languages.python.constants.helpers import bound_arguments, only_result
from schemalint.languages.python.fingerprints import Fingerprints
from schemalint.languages.python.libraries import library_name
from schemalint.languages.python.names import Names, Symbol
from schemalint.languages.python.nodes import bound_name, dotted_name, head
from schemalint.languages.python.scopes import Module, is_fallback, locate, module_of, scope_around
from schemalint.languages.python.values import External
from schemalint.languages.python.variables import rivals, value_of
from schemalint.records import replace
from schemalint.schema import Location

# Expressions evaluated for one schema, and variables followed for one name.
MAX_STEPS = 200_000
_MAX_VARIABLES = 50


class Unreadable(Exception):
    """Only running the code would tell. The message says what stands in the way."""


class Lookup(Struct):
    """What the reading of one schema shares, and what it has met."""

    names: Names
    fingerprints: Fingerprints
    evaluate: Callable[["Code"], Any]
    # Rebuilds a class if it is an Enum, whose members may stand in values. None for any other.
    enum: Callable[[ast.ClassDef], Any]
    # Each use of a name that has several definitions, to the one that was read.
    variants: dict[ast.AST, ast.AST] = field(default_factory=dict)
    broken: set[Failure] = field(default_factory=set)
    _steps: int = 0

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise Unreadable("it takes too long to work out")


class Code(Struct, frozen=True, eq=False):
    lookup: Lookup
    node: Any
    # What type variables and the variables of comprehensions stand for here, and the code of a helper's arguments.
    given: Mapping[str, Any] = field(default_factory=dict)

    def at(self, node: ast.AST) -> "Code":
        return Code(self.lookup, node, self.given)

    def giving(self, given: Mapping[str, Any]) -> "Code":
        return replace(self, given={**self.given, **given})

    @property
    def text(self) -> str:
        """A short form for messages."""
        text = ast.unparse(self.node).partition("\n")[0]
        return text if len(text) <= 60 else f"{text[:57]}..."

    @property
    def location(self) -> Location:
        return locate(self.node)

    @property
    def module(self) -> Module:
        return module_of(self.node)

    @property
    def symbol(self) -> Symbol | None:
        """What a name or a chain of attributes stands for."""
        name = dotted_name(self.node)
        if not name or name.partition(".")[0] in self.given:
            return None
        meanings = self.lookup.names.meanings(self.node)
        first = next(iter(meanings), None)
        # One library's name, imported from here or else from there, has one meaning.
        is_renamed = isinstance(first, External) and library_name(first).split(".")[-1] != name.split(".")[-1]
        if len(meanings) > 1 and (is_renamed or isinstance(first, ast.AST)):
            self.lookup.variants[self.node] = first if isinstance(first, ast.AST) else self.node
        return None if isinstance(first, Failure) else first

    @property
    def library_name(self) -> str:
        return library_name(self.symbol)

    @property
    def callee(self) -> str:
        """The library name of what a call calls; empty for any other expression."""
        return self.at(self.node.func).library_name if isinstance(self.node, ast.Call) else ""

    @property
    def elements(self) -> list["Code"]:
        """The parts of a tuple or list, or else this expression alone."""
        is_sequence = isinstance(self.node, ast.Tuple | ast.List)
        return [self.at(element) for element in self.node.elts] if is_sequence else [self]

    @property
    def head(self) -> "Code":
        return self.at(head(self.node))

    def defined(self, node: ast.AST) -> "Code":
        """Code elsewhere, to which nothing is given."""
        return Code(self.lookup, node)

    def assigned(self, variable: ast.AST) -> "Code":
        """The expression that a constant is set to."""
        name = bound_name(variable)
        if isinstance(variable, ast.arg):
            raise Unreadable(f"`{name}` is a parameter")
        value = value_of(variable)
        if value is None or not all(map(is_fallback, rivals(variable))) or self.lookup.names.changes(variable):
            raise Unreadable(f"`{name}` is set at run time")
        is_local = scope_around(variable).parent and scope_around(variable) is scope_around(self.node).home
        return self.at(value) if is_local else self.defined(value)

    def stands_for(self) -> "Code | None":
        """The argument for a helper's parameter, or the expression that the call of a helper returns."""
        if isinstance(self.node, ast.Name) and isinstance(given := self.given.get(self.node.id), Code):
            return given
        function = self.head.symbol if isinstance(self.node, ast.Call) else None
        if not isinstance(function, ast.FunctionDef) or (result := only_result(function)) is None:
            return None
        if (bound := bound_arguments(self.node, function)) is None:
            return None
        self.lookup.spend()
        defaults = [*function.args.defaults, *function.args.kw_defaults]
        arguments = {name: self.defined(one) if one in defaults else self.at(one) for name, one in bound.items()}
        return Code(self.lookup, result, arguments)

    def followed(self) -> "Code":
        """The expression behind a constant's name or a helper's call; any other expression as it is."""
        code = self
        for _ in range(_MAX_VARIABLES):
            if isinstance(symbol := code.symbol, ast.Name | ast.arg):
                code = code.assigned(symbol)
            elif inner := code.stands_for():
                code = inner
            else:
                return code
        raise Unreadable(f"`{self.text}` is defined by itself")

    def entries(self) -> dict[Any, tuple["Code", "Code"]]:
        """The keys of a dict, or the keywords of a call, each with its own place and its value, spreads included."""
        self.lookup.spend()
        if isinstance(self.node, ast.Dict):
            pairs = zip(self.node.keys, self.node.values, strict=True)
            written = [(key, key and self.lookup.evaluate(self.at(key)), value) for key, value in pairs]
        else:
            written = [(keyword.arg and keyword, keyword.arg, keyword.value) for keyword in self.node.keywords]
        entries: dict[Any, tuple[Code, Code]] = {}
        for place, key, value in written:
            if not place:
                entries |= self.at(value).mapping().entries()
            elif isinstance(key, str | int):
                entries[key] = self.at(place), self.at(value)
            else:
                raise Unreadable(f"`{self.at(place).text}` is not a plain key")
        return entries

    def named(self) -> dict[Any, "Code"]:
        """The values of `entries` alone."""
        return {key: value for key, (_, value) in self.entries().items()}

    @property
    def is_mapping(self) -> bool:
        is_call = self.callee in ("builtins.dict", "pydantic.ConfigDict", "pydantic_settings.SettingsConfigDict")
        return isinstance(self.node, ast.Dict) or (is_call and not self.node.args)

    def mapping(self) -> "Code":
        """The dict display or `dict(...)` call behind this expression."""
        code = self.followed()
        if not code.is_mapping:
            raise Unreadable(f"`{self.text}` is computed")
        return code
