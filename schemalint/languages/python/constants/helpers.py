"""Functions that only build a value from their arguments, so that a call can be read as the expression it returns."""

import ast

from schemalint.languages.python.arguments import argument_at, passed_by_position, position_of, receiver
from schemalint.languages.python.nodes import decorators, default_of, parameters
from schemalint.languages.python.scopes import scope_around, scope_inside
from schemalint.languages.python.values import Invocation
from schemalint.languages.python.variables import is_changed_by, rivals, uses

_HARMLESS = frozenset({"staticmethod", "classmethod", "cache", "lru_cache"})


def only_result(function: object) -> ast.expr | None:
    """What a function returns, if it does nothing before that but set variables."""
    if not isinstance(function, ast.FunctionDef) or not decorators(function) <= _HARMLESS:
        return None
    *before, last = function.body
    is_plain = all(
        isinstance(one, ast.Assign | ast.AnnAssign) or isinstance(getattr(one, "value", None), ast.Constant)
        for one in before
    )
    given = filter(None, [*parameters(function), function.args.vararg, function.args.kwarg])
    if not is_plain or any(rivals(one) or any(map(is_changed_by, uses(one))) for one in given):
        return None
    return last.value if isinstance(last, ast.Return) and scope_inside(function).exits == [last] else None


def bound_arguments(call: ast.Call, function: ast.FunctionDef) -> dict[str, ast.expr] | None:
    """Each parameter's argument or default. None where a spread hides which is which."""
    if any(isinstance(one, ast.Starred) for one in call.args) or not all(one.arg for one in call.keywords):
        return None
    if len(call.args) > len(passed_by_position(function)) and not function.args.vararg:
        return None
    bound = {}
    for parameter in (one for one in parameters(function) if one is not receiver(function)):
        argument = argument_at(Invocation(call), parameter.arg, position_of(function, parameter))
        if (given := argument or default_of(function, parameter)) is None:
            return None
        bound[parameter.arg] = given
    if rest := function.args.kwarg:
        others = [one for one in call.keywords if one.arg not in bound]
        keys: list[ast.expr | None] = [placed(ast.Constant(one.arg), one) for one in others]
        bound[rest.arg] = placed(ast.Dict(keys, [one.value for one in others]), call)
    if rest := function.args.vararg:
        bound[rest.arg] = placed(ast.Tuple(call.args[len(passed_by_position(function)) :], ast.Load()), call)
    return bound


def placed(node: ast.expr, at: ast.expr | ast.keyword) -> ast.expr:
    """An expression that the source implies, and does not spell, at the place of the code that implies it."""
    vars(node).update(parent=at, around=scope_around(at), is_implied=True)
    return ast.copy_location(node, at)
