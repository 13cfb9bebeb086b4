"""Collect a blueprint for every class that one schema reaches."""

import ast
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from schemalint.languages.python.constants.code import Code, Lookup, Unreadable
from schemalint.languages.python.constants.evaluation import evaluate
from schemalint.languages.python.fingerprints import Fingerprints
from schemalint.languages.python.names import Names
from schemalint.languages.python.nodes import Function, bound_name, qualify
from schemalint.languages.python.scopes import parent_of, unique_name
from schemalint.notations.pydantic.annotations import Annotations
from schemalint.notations.pydantic.blueprint import Blueprint, FieldPlan
from schemalint.notations.pydantic.classes import ClassReader
from schemalint.notations.pydantic.enums import read_enum_call, read_enum_class
from schemalint.notations.pydantic.factories import read_created_model, read_typed_dict_call
from schemalint.notations.pydantic.generics import class_parameters, identity, label
from schemalint.notations.pydantic.kinds import FACTORIES, ClassKind, class_kind, could_be_schema
from schemalint.notations.python.gaps import gap

_MAX_CLASSES = 2_000
# A generic class that passes ever larger arguments to itself is cut off here.
_MAX_LABEL = 300


class Drafting:
    """A class is filled in only after it is first referred to, so that no cycle of references is ever followed."""

    def __init__(self, names: Names, fingerprints: Fingerprints) -> None:
        self.lookup = Lookup(names, fingerprints, evaluate, self._enum)
        self.annotations = Annotations(self)
        self._blueprints: dict[Hashable, Blueprint] = {}
        self._unfilled: dict[Blueprint, Callable[[], None]] = {}
        self._queue: deque[Blueprint] = deque()

    def finish(self) -> list[Blueprint]:
        while self._queue:
            blueprint = self._queue.popleft()
            try:
                self._filled(blueprint)
            except Unreadable as error:
                blueprint.gaps.append(gap(blueprint.code, error))
        return list(self._blueprints.values())

    def reference(self, definition: ast.AST, arguments: Sequence[Any]) -> Any | None:
        blueprint = self._blueprint(definition, arguments)
        if blueprint and blueprint.kind == "plain":
            raise Unreadable(f"`{bound_name(definition)}` is not a model, dataclass, TypedDict or Enum")
        return blueprint and self._type(blueprint)

    def created(self, call: Code, name: str = "") -> Any | None:
        blueprint = self._created(call, name)
        return blueprint and self._type(blueprint)

    def model(self, code: Code, name: str, fill: Callable[[Blueprint], None], kind: ClassKind = "model") -> Any:
        """A class whose fields another notation gives."""
        blueprint = Blueprint(kind, code, name, name.rpartition(".")[2].partition("#")[0], code.location)
        return self._add((code.node, name), blueprint, partial(fill, blueprint)).stand_in

    def root_model(self, code: Code, root: Any) -> Any:
        key = "RootModel", identity(root)
        if key not in self._blueprints:
            blueprint = Blueprint("root", code, "RootModel", "RootModel", code.location, label([root]))
            blueprint.fields["root"] = FieldPlan("root", code, code.location, blueprint, root)
            self._blueprints[key] = blueprint
        return self._blueprints[key].stand_in

    def _type(self, blueprint: Blueprint) -> Any:
        if blueprint.kind != "enum":
            return blueprint.stand_in
        if self._filled(blueprint).built is None:
            raise Unreadable(f"the members of `{blueprint.title}` cannot be told")
        return blueprint.built

    def _enum(self, cls: ast.ClassDef) -> Any:
        return self.reference(cls, ()) if class_kind(self.lookup.names, cls) == "enum" else None

    def _filled(self, blueprint: Blueprint) -> Blueprint:
        if fill := self._unfilled.pop(blueprint, None):
            fill()
        return blueprint

    def _add(self, key: Hashable, blueprint: Blueprint, fill: Callable[[], None]) -> Blueprint:
        if len(self._blueprints) >= _MAX_CLASSES or len(blueprint.arguments) > _MAX_LABEL:
            raise Unreadable("it leads to too many classes")
        self._blueprints[key] = blueprint
        self._unfilled[blueprint] = fill
        self._queue.append(blueprint)
        return blueprint

    def _blueprint(self, definition: ast.AST, arguments: Sequence[Any]) -> Blueprint | None:
        key = definition, *map(identity, arguments)
        if key in self._blueprints:
            return self._blueprints[key]
        code, title = Code(self.lookup, definition), bound_name(definition)
        if isinstance(definition, Function):
            raise Unreadable(f"`{title}` is a function")
        if isinstance(definition, ast.ClassDef):
            kind = class_kind(self.lookup.names, definition) or "plain"
            blueprint = Blueprint(kind, code, unique_name(definition), title, code.location, label(arguments))
            return self._add(key, blueprint, partial(self._fill_class, blueprint, arguments))
        value, statement = code.assigned(definition), code.at(parent_of(definition))
        name = qualify(unique_name(definition), title)
        if hasattr(statement.node, "type_params") or value.callee == "typing.TypeAliasType":
            blueprint = Blueprint("alias", statement, name, title, code.location, label(arguments))
            return self._add(key, blueprint, partial(self._fill_alias, blueprint, arguments))
        return self._created(value, name)

    def _created(self, call: Code, name: str) -> Blueprint | None:
        if call.node in self._blueprints:
            return self._blueprints[call.node]
        if not (kind := FACTORIES.get(call.callee)):
            return None
        title = name.rpartition(".")[2] or "Model"
        with suppress(Unreadable, IndexError):
            title = str(evaluate(call.at(call.node.args[0])))
        blueprint = Blueprint(kind, call, name or title, title, call.at(call.node.func).location)
        return self._add(call.node, blueprint, partial(self._fill_created, blueprint))

    def _fill_created(self, blueprint: Blueprint) -> None:
        try:
            if blueprint.kind == "enum":
                read_enum_call(blueprint)
            elif blueprint.kind == "typeddict":
                read_typed_dict_call(blueprint, self.annotations)
            else:
                read_created_model(blueprint, self.annotations, ClassReader(blueprint, self.annotations, self._base))
        except (IndexError, TypeError, ValueError):
            raise Unreadable(f"`{blueprint.code.text}` is not a valid call") from None

    def _fill_class(self, blueprint: Blueprint, arguments: Sequence[Any]) -> None:
        if blueprint.kind == "enum":
            read_enum_class(blueprint)
            return
        given = dict(zip(class_parameters(blueprint.code), arguments, strict=False))
        given |= self._declared_parameters(blueprint.code, arguments)
        blueprint.code = blueprint.code.giving(given)
        ClassReader(blueprint, self.annotations, self._base).read()

    def _fill_alias(self, blueprint: Blueprint, arguments: Sequence[Any]) -> None:
        statement = blueprint.code
        value = statement.at(statement.node.value)
        if value.callee == "typing.TypeAliasType":
            value = value.at([*value.node.args, *(keyword.value for keyword in value.node.keywords), value.node][1])
        annotation = self.annotations.read(value.giving(self._declared_parameters(statement, arguments)))
        blueprint.fields["root"] = FieldPlan("root", statement, blueprint.location, blueprint, annotation)

    def _declared_parameters(self, code: Code, arguments: Sequence[Any]) -> dict[str, Any]:
        """What the parameters of `class Page[T]` or `type Pair[T]` stand for."""
        given = {}
        for position, parameter in enumerate(getattr(code.node, "type_params", ())):
            fallback = getattr(parameter, "default_value", None) or getattr(parameter, "bound", None)
            is_given = position < len(arguments)
            given[parameter.name] = (
                arguments[position] if is_given else self.annotations.unfilled(fallback and code.at(fallback))
            )
        return given

    def _base(self, name: Code, arguments: Sequence[Any]) -> Blueprint:
        symbol = name.symbol
        if not isinstance(symbol, ast.AST):
            raise Unreadable(f"the base class `{name.text}` is not defined in the project")
        if blueprint := self._blueprint(symbol, arguments):
            return self._filled(blueprint)
        raise Unreadable(f"the base class `{name.text}` is computed")

    def as_model(self, definition: ast.ClassDef) -> Any:
        """A class that is sent to a model must be a schema, even if that shows only in a base outside the project."""
        blueprint = self._blueprint(definition, ())
        assert blueprint
        if blueprint.kind == "plain" and could_be_schema(self.lookup.names, definition):
            blueprint.kind = "model"
        return self.reference(definition, ())
