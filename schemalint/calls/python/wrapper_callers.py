"""Find what is put into a slot: the arguments of a wrapper's callers, and the attributes of subclasses."""

import ast
import re
from collections.abc import Iterator

from schemalint.calls.python.links import Handover
from schemalint.languages.python.arguments import argument_at, position_of, receiver
from schemalint.languages.python.callers import IN_CODE, Callers
from schemalint.languages.python.classes import stores
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import (
    Definition,
    Function,
    FunctionOrLambda,
    dotted,
    is_mapping,
    last_name,
    position,
    subscripts,
    type_variables,
)
from schemalint.languages.python.scopes import class_of, enclosing, module_of, parent_of, scope_around, scope_inside
from schemalint.languages.python.values import Fragment, Invocation, Member, Parameter

# Names so common that a match on the name alone, with no keyword, says nothing.
_EVERYDAY_METHODS = frozenset({"get", "add", "append", "update", "set", "put", "pop", "format", "load", "__init__"})
# From this position on, an argument is taken to be passed by keyword.
_FIRST_BY_KEYWORD = 6


class WrapperCallers:
    def __init__(self, evaluator: Evaluator, callers: Callers) -> None:
        self._evaluator = evaluator
        self._classes = evaluator.classes
        self._callers = callers

    def files(self, slot: Parameter | Member) -> list[str]:
        """Those that may fill a slot. For an attribute or a constructor, its own file stands for them all."""
        function = scope_around(slot.node).node if isinstance(slot, Parameter) else slot.cls
        if not isinstance(function, Function) or function.name == "__init__" or isinstance(slot, Member):
            return [module_of(function).path]
        is_receiver = slot.node is receiver(function)
        return self._callers.files_naming(
            function, IN_CODE if is_receiver else _call_pattern(*_address(slot, function))
        )

    def handovers(self, slot: Parameter | Member, path: str) -> Iterator[Handover]:
        return self._of_member(slot) if isinstance(slot, Member) else self._of_parameter(slot, path)

    def _of_parameter(self, slot: Parameter, path: str) -> Iterator[Handover]:
        function = scope_around(slot.node).node
        if not isinstance(function, Function):
            return
        keyword, index = _address(slot, function)
        cls = class_of(function)
        if cls and function.name == "__init__":
            for child in (cls, *self._classes.descendants(cls)):
                if function in self._classes.declared(child, "__init__"):
                    yield from self._arguments(child, keyword, index)
                for call in self._super_calls(child) if child is not cls else ():
                    yield from self._given(Invocation(call), keyword, index)
        elif slot.node is receiver(function):
            yield from self._receivers(function, path)
        else:
            yield from self._arguments(function, keyword, index, path)

    def _receivers(self, method: Function, path: str) -> Iterator[Handover]:
        for node, certain in self._callers.references_in(path, method):
            if certain and isinstance(node, ast.Attribute):
                for call, skipped in filter(None, self._callers.invocations(node)):
                    yield Handover(node.value, call, f"the class of `{dotted(node)}()`", skipped=skipped)

    def _super_calls(self, cls: ast.ClassDef) -> Iterator[ast.Call]:
        for mention in module_of(cls).mentions("__init__"):
            call = parent_of(mention)
            if isinstance(call, ast.Call) and enclosing(call, ast.ClassDef) is cls:
                yield call

    def _arguments(self, definition: Definition, keyword: str, index: int | None, path: str = "") -> Iterator[Handover]:
        calls, pattern = self._callers, _call_pattern(keyword, index, isinstance(definition, ast.ClassDef))
        for reference in calls.references_in(path, definition) if path else calls.references(definition, pattern):
            is_telling = reference.certain or definition.name not in _EVERYDAY_METHODS
            for invocation in filter(None, self._callers.invocations(reference.node)):
                yield from self._given(invocation, keyword, index if is_telling else None)

    def _given(self, invocation: Invocation, keyword: str, index: int | None) -> Iterator[Handover]:
        call, containers = invocation.call, self._evaluator.containers
        reason = f"`{keyword}` of `{dotted(invocation.callee)}()`"
        if argument := argument_at(invocation, keyword, index):
            yield Handover(argument, call, reason, skipped=invocation.skipped)
            return
        for spread in (one for one in call.keywords if one.arg is None):
            for holder in containers.literals(spread.value, None):
                if isinstance(holder, Parameter) and containers.is_keyword_bag(holder):
                    # A keyword that the function takes by name is not among the rest.
                    if any(isinstance(one, ast.arg) for one in scope_around(holder.node).bindings.get(keyword, ())):
                        continue
                    yield Handover(
                        spread, call, reason, skipped=invocation.skipped, forwarded=Parameter(holder.node, keyword)
                    )
                elif isinstance(holder, Fragment) and is_mapping(holder.node):
                    yield from (
                        Handover(value.node, call, reason)
                        for key, value in containers.entries(holder)
                        if key == keyword
                    )

    def _of_member(self, slot: Member) -> Iterator[Handover]:
        declared = self._classes.declared(slot.cls, slot.name)
        for cls in (slot.cls, *self._classes.descendants(slot.cls)):
            reason = f"`{slot.name}` of `{cls.name}`"
            own = [*scope_inside(cls).bindings.get(slot.name, ()), *stores(cls, slot.name)]
            for binding in own if cls is not slot.cls else ():
                yield from (Handover(value, None, reason) for value in self._values_given(binding))
            fields = self._classes.fields(cls)
            if slot.name in fields and not self._classes.declared(cls, "__init__"):
                yield from self._arguments(cls, slot.name, fields.index(slot.name))
            elif slot.name in fields:
                yield from (
                    one for call in self._super_calls(cls) for one in self._given(Invocation(call), slot.name, None)
                )
        for binding in declared:
            if isinstance(owner := scope_around(binding).node, ast.ClassDef):
                yield from self._type_arguments(owner, self._classes_named_in(binding))
        yield from self._type_arguments(slot.cls, {slot.name})

    def _values_given(self, binding: ast.AST) -> list[ast.expr]:
        if isinstance(binding, FunctionOrLambda):
            return [leaving.value for leaving in scope_inside(binding).exits if leaving.value]
        value = getattr(parent_of(binding), "value", None)
        return [value] if value else []

    def _classes_named_in(self, binding: ast.AST) -> set[str]:
        """`Out`, for an attribute or property declared as `type[Out]`."""
        statement = parent_of(binding)
        annotation = binding.returns if isinstance(binding, Function) else getattr(statement, "annotation", None)
        generics = (node for node in ast.walk(annotation) if isinstance(node, ast.Subscript)) if annotation else ()
        return {last_name(node.slice) for node in generics if last_name(node).lower() == "type"}

    def _type_arguments(self, cls: ast.ClassDef, named: set[str]) -> Iterator[Handover]:
        """What each `Class[..., X]` puts in the place of some of its type variables."""
        for index, variable in enumerate(type_variables(cls)):
            for reference in self._callers.references(cls, r"\[") if variable in named else ():
                generic = parent_of(reference.node)
                if isinstance(generic, ast.Subscript) and generic.value is reference.node and self._is_built(generic):
                    for argument in subscripts(generic)[index : index + 1]:
                        yield Handover(argument, None, f"the type parameter `{variable}` of `{cls.name}`")

    def _is_built(self, generic: ast.Subscript) -> bool:
        """Whether a parametrised class is a base or is called, and not a mere annotation."""
        user = parent_of(generic)
        return isinstance(user, ast.ClassDef) or (isinstance(user, ast.Call) and position(user) == position(generic))


def may_fill(slot: Parameter | Member, text: str) -> bool:
    """Whether a file that names a wrapper, and cannot be parsed, is likely to call it. Methods' names are everyday."""
    is_method = isinstance(slot, Member) or class_of(scope_around(slot.node).node)
    return not is_method or (isinstance(slot, Parameter) and f"{slot.key or slot.node.arg}=" in text)


def _address(slot: Parameter, function: Function) -> tuple[str, int | None]:
    """The keyword and the position by which callers fill a slot."""
    return slot.key or slot.node.arg, None if slot.key else position_of(function, slot.node)


def _call_pattern(keyword: str, index: int | None, is_class: bool = False) -> str:
    """What must follow a name in the text for a call to pass this argument."""
    called = r"[\[(]" if is_class else IN_CODE
    return (
        called
        if index is not None and index < _FIRST_BY_KEYWORD
        else rf"{called}(?s:.{{0,3000}}?)(?:{re.escape(keyword)}|\*\*)"
    )
