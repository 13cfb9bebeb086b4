"""Within one file: which bindings of a name reach which of its uses, and what changes a value in place."""

import ast
import sys
from collections.abc import Sequence

from schemalint.languages.python.nodes import (
    Definition,
    FunctionOrLambda,
    assigned_to,
    bound_name,
    end_position,
    position,
)
from schemalint.languages.python.scopes import (
    Scope,
    ancestors,
    block_of,
    enclosing,
    kept_on_node,
    parent_of,
    scope_around,
)

MUTATORS = ("add", "append", "clear", "extend", "insert", "pop", "remove", "reverse", "setdefault", "sort", "update")
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_BLOCKS_THAT_BIND = (ast.For, ast.AsyncFor, ast.With, ast.AsyncWith)
Position = tuple[int, int]


def final_definitions(scope: Scope, name: str) -> list[ast.AST]:
    """The same, once a module or the body of a class has run."""
    found: list[ast.AST] = []
    for binding in reversed(list(filter(_gives_value, scope.bindings.get(name, ())))):
        is_settled = any(_surely_precedes(one, (sys.maxsize, 0)) and scope_around(one) is scope for one in found)
        if not is_settled or scope_around(binding).home is not scope:
            found.insert(0, binding)
    return found


@kept_on_node
def uses(binding: ast.AST) -> Sequence[ast.Name]:
    """The places in its own module where the value of a binding may be taken."""
    name, owner = bound_name(binding), owner_of(binding)
    mentions = owner.module.mentions(name) if owner and not owner.parent else []
    if owner and owner.parent:
        mentions = sorted((load for scope in owner.with_inner() for load in scope.loads.get(name, ())), key=position)
    loads = (one for one in mentions if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load))
    return [load for load in loads if binding in definitions(load)]


def holder_uses(node: ast.AST) -> Sequence[ast.Name]:
    """The uses of the variable or parameter that holds a value."""
    holder = node if isinstance(node, ast.arg) else assigned_to(parent_of(node))
    return uses(holder) if isinstance(holder, ast.Name | ast.arg) else []


def owner_of(binding: ast.AST) -> Scope | None:
    return scope_around(binding).owner(bound_name(binding))


def rivals(binding: ast.AST) -> list[ast.AST]:
    """The other bindings that give the same variable a value."""
    same = owner.bindings[bound_name(binding)] if (owner := owner_of(binding)) else []
    return [one for one in same if one is not binding and _gives_value(one)]


def value_of(binding: ast.AST) -> ast.expr | None:
    """The expression that a plain assignment gives to a name or an attribute."""
    statement = parent_of(binding)
    return statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None


def is_changed_by(use: ast.AST) -> bool:
    """Whether code sets an item or attribute of a value, or calls a method such as `append` on it or on a part."""
    while isinstance(parent := parent_of(use), ast.Subscript | ast.Attribute) and parent.value is use:
        is_mutator = getattr(parent, "attr", "") in MUTATORS and isinstance(parent_of(parent), ast.Call)
        if is_mutator or not isinstance(parent.ctx, ast.Load):
            return True
        use = parent
    return False


@kept_on_node
def definitions(use: ast.Name) -> list[ast.AST]:
    """The bindings whose value a name may have: all of them, less those that are surely overwritten."""
    owner = scope_around(use).owner(use.id)
    if owner and isinstance(owner.node, ast.ClassDef):
        # In `date: date = None`, a class's own name is not yet there for its annotation.
        own = [one for one in owner.bindings[use.id] if _gives_value(one) and _takes_effect(one) <= position(use)]
        if own := own or [one for one in owner.bindings[use.id] if isinstance(one, ast.ClassDef)]:
            return _reaching(use, own, owner)
        owner = owner.outer_owner(use.id)
    bindings = owner.bindings[use.id] if owner else []
    return _reaching(use, bindings, owner) if owner and owner.home is owner and len(bindings) > 1 else bindings


def _reaching(use: ast.Name, bindings: list[ast.AST], owner: Scope) -> list[ast.AST]:
    here, around = position(use), list(ancestors(use))
    inner = around[: around.index(owner.node)] if owner.node in around else around
    runs_later = any(isinstance(one, FunctionOrLambda) and _is_in_body(use, one) for one in inner)
    is_deferred = (
        runs_later or "annotations" in owner.module.scope.bindings or any(type(one) is ast.Constant for one in inner)
    )
    loops = [loop for loop in inner if isinstance(loop, _LOOPS)]
    # What another function assigns, through `global` or `nonlocal`, may arrive at any time.
    found = [binding for binding in bindings if scope_around(binding).home is not owner]
    later = []
    for binding in reversed([binding for binding in bindings if binding not in found]):
        if _takes_effect(binding) > here and not (is_deferred and binding in inner and _is_in_body(use, binding)):
            later.append(binding)
            continue
        found.append(binding)
        if _surely_precedes(binding, here):
            loops = [loop for loop in loops if position(loop) > position(binding)]
            break
    found += [one for one in later if runs_later or (loops and position(one) < end_position(loops[-1]))]
    return sorted(found or later, key=position)


def _is_in_body(use: ast.Name, definition: ast.AST) -> bool:
    return not isinstance(definition, Definition) or position(use) >= position(definition.body[0])


def _gives_value(binding: ast.AST) -> bool:
    return not isinstance(statement := parent_of(binding), ast.AnnAssign) or statement.value is not None


def _takes_effect(binding: ast.AST) -> Position:
    statement = enclosing(binding, ast.stmt)
    if isinstance(binding, ast.Name) and isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return end_position(parent_of(binding) if isinstance(parent_of(binding), ast.NamedExpr) else statement)
    if isinstance(binding, ast.Name) and isinstance(statement, ast.For | ast.AsyncFor):
        return end_position(statement.iter)
    return end_position(binding) if isinstance(binding, Definition) else position(binding)


def _surely_precedes(binding: ast.AST, place: Position) -> bool:
    statement = binding if isinstance(binding, Definition) else enclosing(binding, ast.stmt)
    if not isinstance(binding, ast.Name | ast.alias | Definition) or isinstance(parent_of(binding), ast.NamedExpr):
        return False
    if isinstance(statement, _BLOCKS_THAT_BIND):
        return place < end_position(statement.body[-1])
    if statement is None or isinstance(statement, ast.AugAssign) or not _gives_value(binding):
        return False
    is_outermost = isinstance(parent_of(statement), ast.Module | ast.ClassDef)
    return is_outermost or place < end_position(block_of(statement)[-1])
