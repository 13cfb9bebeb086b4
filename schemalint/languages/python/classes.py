"""Inheritance among a project's classes, and where their attributes are bound."""

import ast
from typing import TYPE_CHECKING

from schemalint.languages.python.arguments import receiver
from schemalint.languages.python.nodes import FunctionOrLambda, last_name
from schemalint.languages.python.values import Code

if TYPE_CHECKING:
    from schemalint.languages.python.evaluator import Evaluator

_ASSIGNED = r"[^\n=(]*=(?!=)"


class Classes:
    def __init__(self, evaluator: "Evaluator") -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._bases: dict[ast.ClassDef, list[ast.ClassDef]] = {}
        self._stores: dict[tuple[ast.ClassDef, str], list[ast.AST]] = {}

    def named_by(self, node: ast.expr) -> list[ast.ClassDef]:
        """The classes that an expression such as `Prompt` or `Prompt[In, Out]` stands for."""
        values = self._evaluator.sources(node.value if isinstance(node, ast.Subscript) else node)
        return [value.node for value in values if isinstance(value, Code) and isinstance(value.node, ast.ClassDef)]

    def bases(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        if cls not in self._bases:
            self._bases[cls] = [base for expression in cls.bases for base in self.named_by(expression)]
        return self._bases[cls]

    def lineage(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        """The class and then its ancestors in the project, nearest first."""
        found = [cls]
        for known in found:
            found += [base for base in self.bases(known) if base not in found]
        return found

    def descendants(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        found = {cls: None}
        pending = [cls]
        while pending:
            base = pending.pop()
            for path in self._program.files_with(base.name, rf"class \w+[^(:\n]*\([^:]{{0,400}}?\b{base.name}\b"):
                for mention in self._program.module(path).mentions(base.name, r"[\[,)\n]"):
                    child = self._program.enclosing(mention, ast.ClassDef)
                    if child and child not in found and base in self.bases(child):
                        found[child] = None
                        pending.append(child)
        return list(found)[1:]

    def declared(self, cls: ast.ClassDef, name: str) -> list[ast.AST]:
        """The bindings of a name in the body of the nearest class that has any."""
        bodies = (self._program.scope_inside(ancestor).bindings.get(name) for ancestor in self.lineage(cls))
        return next(filter(None, bodies), [])

    def bindings(self, cls: ast.ClassDef, name: str) -> list[ast.AST]:
        """What an instance's attribute may be: what the class declares, and what its methods assign."""
        declared = self.declared(cls, name)
        if declared and isinstance(declared[0], FunctionOrLambda):
            return declared
        return [*declared, *(store for ancestor in self.lineage(cls) for store in self.stores(ancestor, name))]

    def stores(self, cls: ast.ClassDef, name: str) -> list[ast.AST]:
        """Each `self.name = ...` in the class's own methods."""
        if (cls, name) not in self._stores:
            module = self._program.module_of(cls)
            mentions = module.mentions(name, rf"(?<=\.{name}){_ASSIGNED}")
            self._stores[cls, name] = [
                node
                for node in mentions
                if isinstance(node, ast.Attribute)
                and isinstance(node.ctx, ast.Store)
                and self.of_self(node.value) is cls
            ]
        return self._stores[cls, name]

    def of_self(self, node: ast.expr) -> ast.ClassDef | None:
        """The class, if the expression is a method's `self`."""
        for binding in self._evaluator.variables.definitions(node) if isinstance(node, ast.Name) else ():
            function = self._program.scope_around(binding).node
            if isinstance(function, FunctionOrLambda) and receiver(self._program, function) is binding:
                return self._program.class_of(function)
        return None

    def methods(self, cls: ast.ClassDef) -> list[FunctionOrLambda]:
        scopes = (self._program.scope_inside(ancestor) for ancestor in self.lineage(cls))
        return [child.node for scope in scopes for child in scope.children if isinstance(child.node, FunctionOrLambda)]

    def fields(self, cls: ast.ClassDef) -> list[str]:
        """The annotated attributes, in the order in which a generated constructor takes them."""
        statements = (statement for ancestor in reversed(self.lineage(cls)) for statement in ancestor.body)
        return list(dict.fromkeys(last_name(line.target) for line in statements if isinstance(line, ast.AnnAssign)))

    def may_stand_for(self, interface: ast.ClassDef, cls: ast.ClassDef) -> bool:
        """Whether an object declared as `interface` can be a `cls`."""
        return interface in self.lineage(cls) or any(last_name(base) == "Protocol" for base in interface.bases)
