"""Type variables, and the names that Pydantic gives to parametrised classes."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from schemalint.languages.python.constants.code import Code, Unreadable


def is_type_variable(call: Code) -> bool:
    return call.callee == "typing.TypeVar"


def type_variables(codes: Iterable[Code]) -> list[str]:
    """The type variables that some code names, in order of first use."""
    return list(dict.fromkeys(name for code in codes for name in _variables(code)))


def _variables(code: Code) -> Iterator[str]:
    if not isinstance(code.node, ast.Name):
        for child in ast.iter_child_nodes(code.node):
            yield from _variables(code.at(child))
    elif isinstance(symbol := code.symbol, ast.Name):
        try:
            if is_type_variable(code.assigned(symbol)):
                yield code.node.id
        except Unreadable:
            return


def class_parameters(cls: Code) -> list[str]:
    """`Generic[...]` fixes their order where it is among the bases."""
    inside = [(cls.at(base.value), cls.at(base.slice)) for base in cls.node.bases if isinstance(base, ast.Subscript)]
    ordered = sorted(inside, key=lambda base: base[0].library_name != "typing.Generic")
    return type_variables(arguments for _, arguments in ordered)


def label(arguments: Sequence[Any]) -> str:
    return f"[{', '.join(map(_display, arguments))}]" if arguments else ""


def _display(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _display(arguments[0])
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, arguments))}]"
    name = "Union" if origin in (Union, UnionType) else getattr(annotation, "__name__", "...")
    return name + label(arguments) if annotation is not NoneType else "NoneType"


def identity(annotation: Any) -> Any:
    """Tells apart type arguments that look alike, such as two classes of one name."""
    arguments = get_args(annotation)
    if get_origin(annotation) is Annotated:
        return identity(arguments[0]), *(repr(item) for item in arguments[1:] if hasattr(item, "metadata"))
    return (get_origin(annotation), *map(identity, arguments)) if arguments else annotation
