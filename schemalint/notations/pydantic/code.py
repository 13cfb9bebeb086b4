"""A syntax node together with the place from which its names are looked up."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from schemalint.notations.pydantic.index import ModuleIndex
from schemalint.notations.pydantic.kinds import library_name
from schemalint.notations.pydantic.module import Module
from schemalint.notations.pydantic.symbols import Definition, Symbol, dotted_name
from schemalint.schema import Location

Question = tuple[str, str, str, int]

# Expressions evaluated for one schema, and variables followed for one name.
MAX_STEPS = 200_000
_MAX_VARIABLES = 50


class Unreadable(Exception):
    """Only running the code would tell. The message says what stands in the way."""


class Lookup:
    """The index as one schema's reading sees it. What it was asked tells when that reading goes stale."""

    def __init__(
        self, index: ModuleIndex, evaluate: Callable[["Code"], Any], enum: Callable[[Definition], Any]
    ) -> None:
        self.index = index
        self.evaluate = evaluate
        # Rebuilds one of the project's Enum classes, whose members may stand in values.
        self.enum = enum
        self.paths: set[str] = set()
        self.answers: dict[Question, Symbol | None] = {}
        self._steps = 0

    def resolve(self, *question: *Question) -> Symbol | None:
        if question not in self.answers:
            self.answers[question] = self.index.resolve(*question)
        return self.answers[question]

    def code(self, path: str, scope: str, node: ast.AST) -> "Code":
        self.paths.add(path)
        return Code(self, self.index.module(path), scope, node)

    def statement(self, definition: Definition) -> "Code":
        return self.code(definition.path, definition.scope, self.index.module(definition.path).node(definition))

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise Unreadable("it takes too long to work out")


@dataclass(frozen=True, eq=False)
class Code:
    lookup: Lookup
    module: Module
    scope: str
    node: Any
    # What type variables and the variables of comprehensions stand for here.
    given: Mapping[str, Any] = field(default_factory=dict)
    is_quoted: bool = False

    def at(self, node: ast.AST) -> "Code":
        return Code(self.lookup, self.module, self.scope, node, self.given, self.is_quoted)

    def giving(self, given: Mapping[str, Any]) -> "Code":
        return replace(self, given={**self.given, **given})

    @property
    def text(self) -> str:
        """A short form for messages."""
        text = ast.unparse(self.node).partition("\n")[0]
        return text if len(text) <= 60 else f"{text[:57]}..."

    @property
    def location(self) -> Location:
        return self.module.location(self.node)

    @property
    def symbol(self) -> Symbol | None:
        """What a name or a chain of attributes stands for."""
        name = dotted_name(self.node)
        if not name or name.partition(".")[0] in self.given:
            return None
        return self.lookup.resolve(self.module.path, name, self.scope, self.node.lineno)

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

    def assigned(self, variable: Definition) -> "Code":
        """The expression that a constant is set to."""
        name = variable.short_name
        if variable.kind == "parameter":
            raise Unreadable(f"`{name}` is a parameter")
        statement = self.lookup.statement(variable)
        targets = getattr(statement.node, "targets", None) or [getattr(statement.node, "target", None)]
        is_plain = isinstance(statement.node, ast.Assign | ast.AnnAssign) and name in map(dotted_name, targets)
        if not is_plain or not self.lookup.index.is_constant(variable):
            raise Unreadable(f"`{name}` is set at run time")
        return statement.at(statement.node.value)

    def followed(self) -> "Code":
        """The expression behind a constant's name; any other expression as it is."""
        code = self
        for _ in range(_MAX_VARIABLES):
            symbol = code.symbol
            if not isinstance(symbol, Definition) or symbol.kind in ("class", "function"):
                return code
            code = code.assigned(symbol)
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
