"""Inheritance among a project's classes, and where their attributes are bound."""

import ast

from schemalint.languages.python.arguments import class_of_self
from schemalint.languages.python.names import Names
from schemalint.languages.python.nodes import FunctionOrLambda, head, last_name
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import enclosing, module_of, scope_inside


class Classes:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._program = names.program

    def named_by(self, node: ast.expr) -> list[ast.ClassDef]:
        """The classes that an expression such as `Prompt` or `Prompt[In, Out]` stands for."""
        return [symbol for symbol in self._names.meanings(head(node)) if isinstance(symbol, ast.ClassDef)]

    def lineage(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        """The class and then its ancestors in the project."""
        return [ancestor for ancestor in self._names.mro(cls) if isinstance(ancestor, ast.ClassDef)]

    def descendants(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        return self._program.store.memo(("python descendants", anchor(cls)), lambda: self._descendants(cls))

    def _descendants(self, cls: ast.ClassDef) -> list[ast.ClassDef]:
        found = [cls]
        for base in found:
            for path in self._program.files_with(base.name, rf"class \w+[^(:\n]*\([^:]{{0,400}}?\b{base.name}\b"):
                for mention in self._program.module(path).mentions(base.name):
                    child = enclosing(mention, ast.ClassDef)
                    if child and child not in found and base in self._names.bases(child):
                        found.append(child)
        return found[1:]

    def declared(self, cls: ast.ClassDef, name: str) -> list[ast.AST]:
        """The bindings of a name in the body of the nearest class that has any."""
        return next(filter(None, (scope_inside(ancestor).bindings.get(name) for ancestor in self.lineage(cls))), [])

    def bindings(self, cls: ast.ClassDef, name: str) -> list[ast.AST]:
        """What an instance's attribute may be: what the class declares, and what its methods assign."""
        declared = self.declared(cls, name)
        if declared and isinstance(declared[0], FunctionOrLambda):
            return declared
        return [*declared, *(store for ancestor in self.lineage(cls) for store in stores(ancestor, name))]

    def methods(self, cls: ast.ClassDef) -> list[FunctionOrLambda]:
        scopes = map(scope_inside, self.lineage(cls))
        return [child.node for scope in scopes for child in scope.children if isinstance(child.node, FunctionOrLambda)]

    def fields(self, cls: ast.ClassDef) -> list[str]:
        """The annotated attributes, in the order in which a generated constructor takes them."""
        statements = (statement for ancestor in reversed(self.lineage(cls)) for statement in ancestor.body)
        return list(dict.fromkeys(last_name(line.target) for line in statements if isinstance(line, ast.AnnAssign)))

    def may_stand_for(self, interface: ast.ClassDef, cls: ast.ClassDef) -> bool:
        """Whether an object declared as `interface` can be a `cls`."""
        return interface in self.lineage(cls) or is_protocol(interface)


def is_protocol(cls: ast.ClassDef) -> bool:
    return any(last_name(base) == "Protocol" for base in cls.bases)


def stores(cls: ast.ClassDef, name: str) -> list[ast.AST]:
    """Each `self.name = ...` in the class's own methods."""
    attributes = (node for node in module_of(cls).mentions(name) if isinstance(node, ast.Attribute))
    return [node for node in attributes if isinstance(node.ctx, ast.Store) and class_of_self(node.value) is cls]
