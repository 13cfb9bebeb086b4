"""Follow a value into variables, attributes and the containers that code fills."""

import ast

from msgspec import Struct

from schemalint.consumers.python.access import Access
from schemalint.consumers.python.held import ELEMENT, VALUE, Held, entry
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.python import nodes
from schemalint.languages.python.arguments import class_of_self
from schemalint.languages.python.scopes import Scope, enclosing, module_of, parent_of, scope_around
from schemalint.languages.python.variables import owner_of, uses, value_of

_NEW_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.BinOp)


class Storing(Struct):
    _work: Worklist
    _access: Access

    def assign(self, statement: ast.AST, value: ast.AST, held: Held) -> None:
        match statement:
            case ast.Assign(targets):
                for target in targets:
                    self.bind(target, held)
            case ast.AugAssign(target) if target is not value:
                self.put(target, held)
            case ast.AnnAssign(target) | ast.NamedExpr(target) | ast.withitem(optional_vars=ast.expr() as target):
                self.bind(target, held)
            case ast.arguments() if isinstance(function := parent_of(statement), nodes.FunctionOrLambda):
                for parameter in nodes.parameters(function):
                    if nodes.default_of(function, parameter) is value:
                        self.bind_variable(parameter, held)
        if isinstance(statement, ast.NamedExpr):
            self._work.follow(statement, held)

    def bind(self, target: ast.expr, held: Held) -> None:
        match target:
            case ast.Name():
                self.bind_variable(target, held)
            case _ if self._work.is_spent(held) and not held.layers:
                pass
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(targets, held)
            case ast.Starred(inner):
                self.bind(inner, held.inside(ELEMENT))
            case ast.Subscript(container, key):
                self.put(container, held.inside(entry(name) if (name := nodes.text_of(key)) else VALUE))
            case ast.Attribute():
                self._bind_attribute(target, target.attr, held)

    def _unpack(self, targets: list[ast.expr], held: Held) -> None:
        is_plain = not any(isinstance(target, ast.Starred) for target in targets)
        if held.outer and isinstance(held.outer.key, int) and is_plain:
            for target in targets[held.outer.key :][:1]:
                self.bind(target, held.unwrapped())
            return
        for index, target in enumerate(targets):
            if held.outer or held.keys:
                for element in self._access.elements(held):
                    self.bind(target, element)
            elif not index or nodes.name_words(nodes.last_name(target)).isdisjoint(NAMES["beside_output"]):
                self.bind(target, held._replace(form="unsure") if index else held)

    def bind_variable(self, binding: ast.AST, held: Held) -> None:
        owner = owner_of(binding)
        if owner and isinstance(owner.node, ast.ClassDef):
            self._bind_attribute(binding, nodes.bound_name(binding), held)
        if owner and ("locals" in owner.loads or (owner.parent is None and _takes_globals(owner))):
            self._work.escape(held)
        for use in uses(binding):
            self._work.follow(use, held)
        if owner and owner.parent is None and not self._work.is_spent(held):
            for imported in self._work.callers.uses_elsewhere(binding):
                self._work.follow(imported, held._replace(frame=None))

    def _bind_attribute(self, target: ast.AST, name: str, held: Held) -> None:
        """An output kept on an object is stored. An agent kept there is followed to wherever that name is taken."""
        if not held.is_runner:
            self._work.escape(held)
        if not self._work.is_worth_following(held):
            return
        module, cls = module_of(target), enclosing(target, ast.ClassDef)
        pattern = rf"(?<=\.{name})"
        for node in self._work.evaluator.program.mentions(name, pattern) if held.is_runner else module.mentions(name):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                user = class_of_self(node.value)
                is_own = bool(cls and user and cls in self._work.evaluator.classes.lineage(user))
                is_foreign = bool(cls and user and not is_own and user not in self._work.evaluator.classes.lineage(cls))
                if not is_foreign:
                    self._work.follow(node, held._replace(frame=None, certain=held.certain and is_own))

    def put(self, container: ast.expr, held: Held) -> None:
        """Note that a container now is `held`. Only one that its function made can be followed."""
        if self._work.is_spent(held):
            return
        if isinstance(container, ast.Subscript):
            self.put(container.value, held.inside(VALUE))
        elif isinstance(container, ast.Attribute):
            self._bind_attribute(container, container.attr, held)
        else:
            owner = owner_of(container) if isinstance(container, ast.Name) else None
            bindings = owner.bindings[nodes.bound_name(container)] if owner else []
            if not bindings or not all(self._is_local_container(binding, container) for binding in bindings):
                self._work.escape(held)
            for binding in bindings:
                self.bind_variable(binding, held)

    def _is_local_container(self, binding: ast.AST, use: ast.expr) -> bool:
        scope, value = scope_around(binding), value_of(binding)
        if isinstance(parent_of(binding), ast.AugAssign):
            return True
        if scope.parent is None and scope_around(use).home is not scope:
            return False
        is_made = isinstance(value, ast.Call) and nodes.last_name(value) in NAMES["containers"]
        return is_made or isinstance(value, _NEW_CONTAINERS)


def _takes_globals(module: Scope) -> bool:
    return any("globals" in scope.loads for scope in module.with_inner())
