"""Turn an annotation into a real type, made of known types and of stand-ins for the project's classes."""

import ast
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Protocol, Union, get_args, get_origin

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate, keywords, sequence
from schemalint.languages.python.indexing import unquote
from schemalint.languages.python.nodes import Function, text_of
from schemalint.languages.python.values import External
from schemalint.languages.python.variables import value_of
from schemalint.notations.pydantic import known
from schemalint.notations.pydantic.blueprint import Choices
from schemalint.notations.pydantic.defaults import constraints, no_op, read_discriminator, read_field_call
from schemalint.notations.pydantic.generics import is_type_variable, type_variables
from schemalint.notations.pydantic.tags import Tag, annotate, unknown_type
from schemalint.notations.python.gaps import Gap, gap

_MAX_DEPTH = 40
# Types in one annotation, which aliases of aliases can multiply.
_MAX_TYPES = 10_000
_TUPLES = ("builtins.tuple", "typing.Tuple")
# These wrap a type without changing its schema.
QUALIFIERS = frozenset(
    {"dataclasses.InitVar", "typing.Final", "typing.NotRequired", "typing.ReadOnly", "typing.Required"}
)


class Classes(Protocol):
    def reference(self, definition: ast.AST, arguments: Sequence[Any]) -> Any | None:
        """The type for a class of the project, or for a variable that holds one. None for any other variable."""

    def created(self, call: Code) -> Any | None:
        """The type for a call that makes a class. None for any other call."""

    def root_model(self, code: Code, root: Any) -> Any:
        """The type for `RootModel[root]`."""


class _Order:
    """Marks a union as distinct, since `typing` caches by equality and would hand back members in another order."""


def unquoted(code: Code) -> Code:
    expression = unquote(code.node) if isinstance(code.node, ast.Constant) and text_of(code.node) else None
    return code.at(expression) if expression else code


def union(members: Sequence[Any]) -> Any:
    flat: list[Any] = []
    for member in members:
        parts = get_args(member) if get_origin(member) is Annotated else ()
        flat.append(parts[0] if len(parts) == 2 and isinstance(parts[1], _Order) else member)
    flat = [part for member in flat for part in (get_args(member) if is_union(member) else [member])]
    return annotate(Union[*flat], _Order())


def is_union(annotation: Any) -> bool:
    return get_origin(annotation) in (Union, UnionType)


class Annotations:
    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._open: list[ast.AST] = []
        self._depth = 0
        self._types = 0

    def read(self, code: Code) -> Any:
        """Each part that cannot be told becomes `Any`, tagged with the reason."""
        code = unquoted(code)
        self._types = self._types + 1 if self._depth else 0
        self._depth += 1
        try:
            code.lookup.spend()
            if self._depth > _MAX_DEPTH:
                raise Unreadable("the type is nested too deeply")
            annotation = self._read(code) if self._types <= _MAX_TYPES else None
            if self._types > _MAX_TYPES:
                raise Unreadable("the type is too large")
            return annotation
        except Unreadable as error:
            return unknown_type(gap(code, error))
        except (IndexError, TypeError, ValueError):
            return unknown_type(gap(code, f"`{code.text}` is not a valid type"))
        finally:
            self._depth -= 1

    def _read(self, code: Code) -> Any:
        match node := code.node:
            case ast.Constant(value=None):
                return NoneType
            case ast.Name() if node.id in code.given:
                return self.read(given) if isinstance(given := code.given[node.id], Code) else given
            case ast.Name() | ast.Attribute():
                return self._named(code, [])
            case ast.Subscript():
                return self._subscripted(code)
            case ast.BinOp(op=ast.BitOr()):
                return union([self.read(member) for member in _alternatives(code)])
            case ast.Call():
                return self._called(code)
        raise Unreadable(f"the type `{code.text}` is computed")

    def _named(self, code: Code, arguments: Sequence[Any]) -> Any:
        symbol, name = code.symbol, code.library_name
        if isinstance(symbol, ast.AST):
            found = self._classes.reference(symbol, arguments)
            return self._alias(code, symbol, arguments) if found is None else found
        if name in known.TYPES and not arguments:
            return known.TYPES[name]
        if name in known.TYPES:
            return known.TYPES[name][arguments[0] if len(arguments) == 1 else tuple(arguments)]
        if isinstance(symbol, External):
            raise Unreadable(f"the type `{symbol.name.removeprefix('builtins.')}` is defined outside the project")
        raise Unreadable(f"the definition of `{code.text}` was not found")

    def _alias(self, code: Code, variable: ast.AST, arguments: Sequence[Any]) -> Any:
        if variable in self._open:
            raise Unreadable(f"`{code.text}` is defined by itself")
        value = unquoted(code.assigned(variable))
        if arguments:
            value = value.giving(dict(zip(type_variables([value]), arguments, strict=True)))
        self._open.append(variable)
        try:
            return self.read(value)
        finally:
            self._open.pop()

    def _subscripted(self, code: Code) -> Any:
        head, inside = code.at(code.node.value), code.at(code.node.slice)
        name = head.library_name
        if name == "typing.Literal":
            return self._literal(code)
        if not inside.elements and name in _TUPLES:
            return tuple[()]
        first, *rest = inside.elements
        if name == "pydantic.RootModel":
            return self._classes.root_model(code, self.read(first))
        if name == "typing.Annotated":
            return annotate(self.read(first), *(item for entry in rest for item in self._metadata(entry)))
        if name in QUALIFIERS:
            return self.read(first)
        if name in ("typing.Optional", "typing.Union"):
            members = inside.followed().elements if _is_tuple_constant(inside) else inside.elements
            return union([*map(self.read, members), *([NoneType] if name == "typing.Optional" else [])])
        if name and name not in known.TYPES:
            raise Unreadable(f"the type `{code.text}` has no schema that can be told from source")
        is_open = name in _TUPLES and getattr(inside.elements[-1].node, "value", None) is ...
        return self._named(head, [self.read(first), ...] if is_open else [*map(self.read, inside.elements)])

    def _literal(self, code: Code) -> Any:
        members = self._members(code)
        return annotate(Literal[*(value for value, _ in members)], Tag(Choices(code, members)))

    def _members(self, literal: Code) -> list[tuple[Any, Any]]:
        members = []
        for element in literal.at(literal.node.slice).elements:
            literal.lookup.spend()
            source = element.followed() if isinstance(element.node, ast.Name) else element
            if isinstance(source.node, ast.Subscript) and source.at(source.node.value).library_name == "typing.Literal":
                members += self._members(source)
                continue
            values = sequence([element])
            values = list(values[0]) if len(values) == 1 and isinstance(values[0], tuple) else values
            members += [(value, element.location) for value in values]
        return members

    def _called(self, call: Code) -> Any:
        arguments = [call.at(argument) for argument in call.node.args]
        if constrain := known.CONSTRAINED_TYPES.get(call.callee):
            named = call.named()
            item = [self.read(code) for code in (*arguments, named.pop("item_type", None)) if code]
            return constrain(*item, **constraints({name: evaluate(value) for name, value in named.items()}))
        if call.callee == "typing.NewType":
            return self.read(arguments[1])
        if call.callee == "typing.ForwardRef":
            return self.read(arguments[0])
        if is_type_variable(call):
            named = call.named()
            return self.unfilled(named.get("default") or named.get("bound"), arguments[1:])
        if (created := self._classes.created(call)) is not None:
            return created
        raise Unreadable(f"the type `{call.text}` is computed")

    def unfilled(self, fallback: Code | None, alternatives: Sequence[Code] = ()) -> Any:
        """What Pydantic takes a type variable for when nothing is given for it."""
        if fallback and fallback.library_name == "pydantic.BaseModel":
            raise Unreadable("a type variable stands for any model")
        members = fallback.elements if fallback else alternatives
        return union([self.read(member) for member in members]) if members else Any

    def _metadata(self, code: Code) -> list[object]:
        gaps: list[Gap] = []
        try:
            items = self._known_metadata(code.followed(), gaps)
        except (Unreadable, TypeError, ValueError) as error:
            items, gaps = [], [gap(code, error)]
        return [*items, *map(Tag, gaps)]

    def _known_metadata(self, code: Code, gaps: list[Gap]) -> list[object]:
        name = code.callee or code.library_name
        is_function = isinstance(code.node, ast.Lambda) or isinstance(code.symbol, Function)
        if is_function or name in known.INERT_METADATA or isinstance(code.node, ast.Constant | ast.JoinedStr):
            return []
        if not code.callee and (bare := known.METADATA.get(name) or known.TYPES.get(name)):
            return [bare]
        if code.callee == "pydantic.Field":
            return [read_field_call(code, gaps)]
        if name == "pydantic.Discriminator":
            return [read_discriminator(code)]
        if code.callee in known.VALIDATORS:
            given = code.named().get("json_schema_input_type")
            return [known.VALIDATORS[name](no_op, **({"json_schema_input_type": self.read(given)} if given else {}))]
        if name == "msgspec.Meta":
            return [read_field_call(code, gaps, renamed={"extra_json_schema": "json_schema_extra", "tz": None})]
        if name in known.METADATA:
            return [known.METADATA[name](*sequence(map(code.at, code.node.args)), **constraints(keywords(code)))]
        raise Unreadable(f"the effect of `{code.text}` is not known")


def _alternatives(code: Code) -> list[Code]:
    """The members of `a | b | c`, however long the chain."""
    members = []
    while isinstance(code.node, ast.BinOp) and isinstance(code.node.op, ast.BitOr):
        members.append(code.at(code.node.right))
        code = code.at(code.node.left)
    return [code, *reversed(members)]


def _is_tuple_constant(code: Code) -> bool:
    return isinstance(variable := code.symbol, ast.Name) and isinstance(value_of(variable), ast.Tuple)
