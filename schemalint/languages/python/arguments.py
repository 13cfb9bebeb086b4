"""Match the arguments of a call with the parameters of a function."""

import ast

from schemalint.languages.python.nodes import FunctionOrLambda, decorators, keyword_of, parameters, positional
from schemalint.languages.python.scopes import class_of, kept_on_node, scope_around
from schemalint.languages.python.values import Invocation
from schemalint.languages.python.variables import definitions


@kept_on_node
def receiver(function: FunctionOrLambda) -> ast.arg | None:
    """The `self` or `cls` of a method."""
    is_bound = class_of(function) and "staticmethod" not in decorators(function)
    return next(iter(positional(function)), None) if is_bound else None


@kept_on_node
def class_of_self(node: ast.AST) -> ast.ClassDef | None:
    """The class, if the expression is a method's `self` or `cls`."""
    for binding in definitions(node) if isinstance(node, ast.Name) else ():
        function = scope_around(binding).node
        if isinstance(function, FunctionOrLambda) and receiver(function) is binding:
            return class_of(function)
    return None


def passed_by_position(function: FunctionOrLambda) -> list[ast.arg]:
    skipped = 1 if receiver(function) else 0
    return positional(function)[skipped:]


def position_of(function: FunctionOrLambda, parameter: ast.arg) -> int | None:
    ordered = passed_by_position(function)
    return ordered.index(parameter) if parameter in ordered else None


def _own_arguments(invocation: Invocation) -> list[ast.expr]:
    call, skipped = invocation
    match call:
        case ast.Call(ast.Attribute(ast.Name(base)), [ast.Name("self"), *rest]) if base[:1].isupper():
            return rest  # `Base.method(self, ...)`
    return call.args[skipped:]


def argument_at(invocation: Invocation, keyword: str | None, position: int | None) -> ast.expr | None:
    if keyword and (named := keyword_of(invocation.call, keyword)):
        return named
    given = _own_arguments(invocation)
    if position is None or position >= len(given):
        return None
    return None if any(isinstance(argument, ast.Starred) for argument in given[: position + 1]) else given[position]


def parameter_for(invocation: Invocation, function: FunctionOrLambda, argument: ast.expr) -> ast.arg | None:
    """None when the argument lands in `*args` or `**kwargs`, or nowhere."""
    for parameter in parameters(function):
        if argument_at(invocation, parameter.arg, position_of(function, parameter)) is argument:
            return parameter
    return None
