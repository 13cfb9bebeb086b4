"""Whether, and by which code, a schema is changed in place on its way to a model."""

import ast

from schemalint.languages.python.arguments import parameter_for
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import Function, last_name
from schemalint.languages.python.program import Anchor, anchor
from schemalint.languages.python.scopes import ancestors, conditions, parent_of, statement_of
from schemalint.languages.python.values import Fragment, Invocation
from schemalint.languages.python.variables import MUTATORS, holder_uses, is_changed_by

_INSPECTING = frozenset({"dumps", "print", "pprint", "isinstance", "issubclass", "validate", "len", "debug", "info"})
_INSPECTING |= {"with_structured_output"}
_MAX_HELPERS = 4


def is_exposed(evaluator: Evaluator, node: ast.AST, depth: int = 0) -> bool:
    """Whether a value, or the variable that holds it, is changed here or in a function that it is handed to."""
    for use in (node, *holder_uses(node)):
        call = parent_of(use)
        if is_changed_by(use) or getattr(call, "attr", "") in ("items", "values"):
            return True
        if isinstance(call, ast.Call) and use in call.args and last_name(call) not in _INSPECTING:
            functions = [one.node for one in evaluator.sources(call.func) if isinstance(one, Fragment)]
            taking = [parameter_for(Invocation(call), one, use) for one in functions if isinstance(one, Function)]
            is_for_effect = not taking and isinstance(parent_of(call), ast.Expr) and last_name(call) not in MUTATORS
            if is_for_effect or any(
                depth > _MAX_HELPERS or is_exposed(evaluator, one, depth + 1) for one in taking if one
            ):
                return True
    return False


def edits_of(node: ast.AST) -> tuple[Anchor, ...]:
    """The statements that change a value in place, and the functions that are called on it for their effect."""
    found: list[ast.AST] = []
    for use in holder_uses(node):
        statement = statement_of(use)
        if is_changed_by(use) or (isinstance(statement, ast.For) and statement.iter in ancestors(use)):
            found += [statement, *conditions(statement)]
        elif (
            isinstance(call := parent_of(use), ast.Call)
            and parent_of(call) is statement
            and isinstance(statement, ast.Expr)
        ):
            found += [] if last_name(call) in _INSPECTING else [call.func]
    return tuple(map(anchor, found))
