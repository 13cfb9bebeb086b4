"""Which assignments of a variable reach which of its uses."""

import ast

from schemalint.languages.python.nodes import bound_name, end_position, position
from schemalint.languages.python.program import Program
from schemalint.languages.python.scopes import Scope
from schemalint.languages.python.search import word_pattern

_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_CERTAIN = (ast.Assign, ast.AnnAssign, ast.For, ast.AsyncFor, ast.With, ast.AsyncWith)


class Variables:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._definitions: dict[ast.Name, list[ast.AST]] = {}

    def definitions(self, use: ast.Name) -> list[ast.AST]:
        """The bindings whose value a name may have: all of them, less those that are surely overwritten."""
        if use not in self._definitions:
            scope = self._program.scope_around(use)
            owner = scope.owner(use.id)
            bindings = owner.bindings[use.id] if owner else []
            in_order = len(bindings) > 1 and owner is scope.home and not isinstance(scope.home.node, ast.ClassDef)
            self._definitions[use] = self._reaching(use, bindings) if in_order else bindings
        return self._definitions[use]

    def uses(self, binding: ast.AST) -> list[ast.Name]:
        """The places in its own module where the value of a binding may be taken."""
        name = bound_name(binding)
        owner = self.owner(binding)
        if owner is None:
            return []
        if owner.parent is None:
            owner.module.open_matching(word_pattern(name))
        loads = [load for scope in owner.with_inner() for load in scope.loads.get(name, ())]
        return sorted((load for load in loads if binding in self.definitions(load)), key=position)

    def owner(self, binding: ast.AST) -> Scope | None:
        return self._program.scope_around(binding).owner(bound_name(binding))

    def _reaching(self, use: ast.Name, bindings: list[ast.AST]) -> list[ast.AST]:
        here, home = position(use), self._program.scope_around(use).home
        loops = [loop for loop in self._program.ancestors(use) if isinstance(loop, _LOOPS)]
        # What another function assigns, through `global` or `nonlocal`, may arrive at any time.
        found = [binding for binding in bindings if self._program.scope_around(binding).home is not home]
        later = []
        for binding in reversed([binding for binding in bindings if binding not in found]):
            if self._takes_effect(binding) > here:
                later.append(binding)
                continue
            found.append(binding)
            if self._surely_precedes(binding, use):
                loops = [loop for loop in loops if position(loop) > position(binding)]
                break
        found += [binding for binding in later if loops and position(binding) < end_position(loops[-1])]
        return sorted(found, key=position)

    def _takes_effect(self, binding: ast.AST) -> tuple[int, int]:
        statement = self._program.enclosing(binding, ast.stmt)
        if isinstance(binding, ast.Name) and isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            is_walrus = isinstance(self._program.parents[binding], ast.NamedExpr)
            return end_position(self._program.parents[binding] if is_walrus else statement)
        if isinstance(statement, ast.For | ast.AsyncFor) and isinstance(binding, ast.Name):
            return end_position(statement.iter)
        return position(binding)

    def _surely_precedes(self, binding: ast.AST, use: ast.Name) -> bool:
        if isinstance(binding, ast.ClassDef):
            return self._is_on_the_way(binding, use)
        statement = self._program.enclosing(binding, ast.stmt)
        if not isinstance(binding, ast.Name) or not isinstance(statement, _CERTAIN):
            return False
        if isinstance(self._program.parents[binding], ast.NamedExpr) or getattr(statement, "value", True) is None:
            return False
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            return position(use) < end_position(statement.body[-1])
        return self._is_on_the_way(statement, use)

    def _is_on_the_way(self, statement: ast.stmt, use: ast.Name) -> bool:
        is_global = isinstance(self._program.parents[statement], ast.Module)
        return is_global or position(use) < end_position(self._program.block_of(statement)[-1])
