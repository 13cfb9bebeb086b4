"""Follow a value into variables, attributes and the containers that code fills."""

import ast
from typing import TYPE_CHECKING

from schemalint.consumers.python import vocabulary
from schemalint.consumers.python.held import ELEMENT, VALUE, Form, Held, entry
from schemalint.languages.python.arguments import class_of_self
from schemalint.languages.python.nodes import (
    FunctionOrLambda,
    bound_name,
    default_of,
    last_name,
    name_words,
    parameters,
    text_of,
)
from schemalint.languages.python.scopes import enclosing, module_of, parent_of, scope_around
from schemalint.languages.python.variables import owner_of, uses

if TYPE_CHECKING:
    from schemalint.consumers.python.tracer import Tracer

_NEW_CONTAINERS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.BinOp)
_CONTAINER_CLASSES = ("list", "dict", "set", "deque", "defaultdict", "OrderedDict")


class Storing:
    def __init__(self, tracer: "Tracer") -> None:
        self._tracer = tracer
        self._program = tracer.program
        self._evaluator = tracer.flow.evaluator

    def assign(self, statement: ast.AST, value: ast.AST, held: Held) -> None:
        match statement:
            case ast.Assign(targets):
                for target in targets:
                    self.bind(target, held)
            case ast.AugAssign(target) if target is not value:
                self.put(target, held)
            case ast.AnnAssign(target) | ast.NamedExpr(target) | ast.withitem(optional_vars=ast.expr() as target):
                self.bind(target, held)
            case ast.arguments() if isinstance(function := parent_of(statement), FunctionOrLambda):
                for parameter in parameters(function):
                    if default_of(function, parameter) is value:
                        self.bind_variable(parameter, held)
        if isinstance(statement, ast.NamedExpr):
            self._tracer.follow(statement, held)

    def bind(self, target: ast.expr, held: Held) -> None:
        match target:
            case ast.Name():
                self.bind_variable(target, held)
            case _ if self._tracer.is_scalar(held) and not held.layers:
                pass
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(targets, held)
            case ast.Starred(inner):
                self.bind(inner, held.inside(ELEMENT))
            case ast.Subscript(container, key):
                self.put(container, held.inside(entry(name) if (name := text_of(key)) else VALUE))
            case ast.Attribute():
                self._bind_attribute(target, target.attr, held)

    def _unpack(self, targets: list[ast.expr], held: Held) -> None:
        is_plain = not any(isinstance(target, ast.Starred) for target in targets)
        if held.outer and isinstance(held.outer.key, int) and is_plain:
            for target in targets[held.outer.key :][:1]:
                self.bind(target, held.unwrapped())
            return
        for index, target in enumerate(targets):
            if held.outer or held.route:
                for element in self._tracer.access.elements(held):
                    self.bind(target, element)
            elif not index or name_words(last_name(target)).isdisjoint(vocabulary.BESIDE_OUTPUT):
                self.bind(target, held._replace(form=Form.UNSURE) if index else held)

    def bind_variable(self, binding: ast.AST, held: Held) -> None:
        owner = owner_of(binding)
        if owner and isinstance(owner.node, ast.ClassDef):
            self._bind_attribute(binding, bound_name(binding), held)
        if owner and ("locals" in owner.loads or (owner.parent is None and "globals()" in owner.module.text)):
            self._tracer.escape(held)
        for use in uses(binding):
            self._tracer.follow(use, held)
        if owner and owner.parent is None and not self._tracer.is_scalar(held):
            for imported in self._tracer.flow.callers.uses_elsewhere(binding):
                self._tracer.follow(imported, held._replace(frame=None))

    def _bind_attribute(self, target: ast.AST, name: str, held: Held) -> None:
        """An output kept on an object is stored. An agent kept there is followed to wherever that name is taken."""
        if not held.is_runner:
            self._tracer.escape(held)
        if not self._tracer.is_worth_following(held):
            return
        module, cls = module_of(target), enclosing(target, ast.ClassDef)
        pattern = rf"(?<=\.{name})"
        for node in self._program.mentions(name, pattern) if held.is_runner else module.mentions(name):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                user = class_of_self(node.value)
                is_own = bool(cls and user and cls in self._evaluator.classes.lineage(user))
                is_foreign = bool(cls and user and not is_own and user not in self._evaluator.classes.lineage(cls))
                if not is_foreign:
                    self._tracer.follow(node, held._replace(frame=None, certain=held.certain and is_own))

    def put(self, container: ast.expr, held: Held) -> None:
        """Note that a container now is `held`. Only one that its function made can be followed."""
        if self._tracer.is_scalar(held):
            return
        if isinstance(container, ast.Subscript):
            self.put(container.value, held.inside(VALUE))
            return
        if isinstance(container, ast.Attribute):
            self._bind_attribute(container, container.attr, held)
            return
        bindings = self._bindings(container)
        if not bindings or not all(self._is_local_container(binding, container) for binding in bindings):
            self._tracer.escape(held)
        for binding in bindings:
            self.bind_variable(binding, held)

    def _bindings(self, container: ast.expr) -> list[ast.AST]:
        if not isinstance(container, ast.Name):
            return []
        owner = scope_around(container).owner(container.id)
        return owner.bindings[container.id] if owner else []

    def _is_local_container(self, binding: ast.AST, use: ast.expr) -> bool:
        statement, scope = parent_of(binding), scope_around(binding)
        if isinstance(statement, ast.AugAssign):
            return True
        if scope.parent is None and scope_around(use).home is not scope:
            return False
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        is_made = isinstance(value, ast.Call) and last_name(value) in _CONTAINER_CLASSES
        return is_made or isinstance(value, _NEW_CONTAINERS)
