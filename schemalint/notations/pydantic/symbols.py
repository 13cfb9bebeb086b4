"""What a name can stand for, and the table of the names that one module binds."""

import ast
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from schemalint.languages.python.roots import Package

Kind = Literal["class", "function", "variable", "parameter"]


@dataclass(frozen=True, order=True, slots=True)
class Definition:
    """Something that the project defines. `name` is qualified; one that a later definition replaces ends in `#n`."""

    path: str
    name: str
    kind: Kind
    line: int

    @property
    def scope(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2].partition("#")[0]


@dataclass(frozen=True, order=True, slots=True)
class External:
    """A name from outside the project, such as `pydantic.BaseModel` or `builtins.list`."""

    dotted: str


Symbol = Definition | Package | External


class Binding(NamedTuple):
    """One statement that binds a name.

    `target` is the qualified name of a class or function, the dotted name that an import brings in (leading dots and
    all), or the dotted name that a variable is set to. A fallback stands in `except`, or in the `else` of
    `if TYPE_CHECKING`, and yields to any other binding.
    """

    kind: Kind | Literal["import"]
    line: int
    end: int
    target: str = ""
    is_fallback: bool = False


class ClassHead(NamedTuple):
    """The dotted names of a class's bases (empty where computed) and of its decorators."""

    bases: list[str]
    decorators: list[str]


@dataclass
class SymbolTable:
    # The qualified name of each class and function (empty for the module), to the names that it binds.
    scopes: dict[str, dict[str, list[Binding]]] = field(default_factory=dict)
    classes: dict[str, ClassHead] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    # `__all__`, where it is a plain list.
    exports: list[str] | None = None
    # Each name whose value is changed in place, to the scopes that do it.
    changed: dict[str, list[str]] = field(default_factory=dict)

    def to_json(self) -> list[Any]:
        return [self.scopes, self.classes, self.stars, self.exports, self.changed]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "SymbolTable":
        scopes, classes, *rest = stored
        for names in scopes.values():
            for name, bindings in names.items():
                names[name] = list(map(Binding._make, bindings))
        return cls(scopes, {name: ClassHead._make(head) for name, head in classes.items()}, *rest)


def qualify(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def dotted_name(node: ast.AST | None) -> str:
    """`a.b.c` for a name or a chain of attributes; empty for any other expression."""
    suffix = ""
    while isinstance(node, ast.Attribute):
        suffix = f".{node.attr}{suffix}"
        node = node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def assigned_name(node: ast.AST | None) -> str:
    """The dotted name that a statement gives a value to; empty for any other node."""
    if isinstance(node, ast.Assign):
        return dotted_name(node.targets[0])
    return dotted_name(node.target) if isinstance(node, ast.AnnAssign) and node.value else ""


def head_name(node: ast.AST | None) -> str:
    """The dotted name that an expression calls or subscripts, or is."""
    if isinstance(node, ast.Call):
        return dotted_name(node.func)
    return dotted_name(node.value if isinstance(node, ast.Subscript) else node)
