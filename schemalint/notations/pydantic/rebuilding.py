"""Make real classes from blueprints, and have Pydantic write their schema."""

import collections
import copy
import dataclasses
import types
from collections.abc import Sequence
from typing import Any, NotRequired, Required

from pydantic import BaseModel, ConfigDict, Field, RootModel, TypeAdapter, create_model
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import PydanticUndefined
from typing_extensions import TypeAliasType, TypedDict

from schemalint.languages.python.constants.code import Unreadable
from schemalint.languages.python.nodes import qualify
from schemalint.notations.pydantic.blueprint import Blueprint, FieldPlan
from schemalint.notations.pydantic.tags import Tag, annotate, with_tag
from schemalint.notations.python.gaps import Gap, gap

# Schemas written in the search for what Pydantic refuses.
_MAX_TRIALS = 400
_BLUEPRINT = "__blueprint__"


class _Generator(GenerateJsonSchema):
    """Tags each class's node with its blueprint."""

    def _tagged(self, node: dict[str, Any], core: Any) -> dict[str, Any]:
        blueprint = getattr(core.get("cls"), _BLUEPRINT, None)
        return with_tag(node, blueprint) if blueprint else node

    def encode_default(self, dft: Any) -> Any:
        """Pydantic builds a serializer for each default, which the commonest do not need."""
        is_plain = dft is None or type(dft) in (bool, int) or (type(dft) is str and dft.isascii())
        return dft if is_plain else super().encode_default(dft)

    def model_schema(self, schema: Any) -> dict[str, Any]:
        return self._tagged(super().model_schema(schema), schema)

    def dataclass_schema(self, schema: Any) -> dict[str, Any]:
        return self._tagged(super().dataclass_schema(schema), schema)

    def typed_dict_schema(self, schema: Any) -> dict[str, Any]:
        return self._tagged(super().typed_dict_schema(schema), schema)

    def enum_schema(self, schema: Any) -> dict[str, Any]:
        return self._tagged(super().enum_schema(schema), schema)


def _generate(annotation: Any) -> dict[str, Any]:
    try:
        return TypeAdapter(annotation).json_schema(schema_generator=_Generator)
    except RecursionError:  # No one field is at fault, so a search for it would be long and fruitless.
        raise
    except Exception as error:  # Pydantic has no one class for what it raises on a faulty model.
        raise _refusal(error) from None


def _refusal(error: Exception) -> Unreadable:
    return Unreadable(f"Pydantic cannot write its schema: {str(error).strip().partition(chr(10))[0][:200]}")


def _parts(blueprint: Blueprint) -> list[FieldPlan | Blueprint]:
    """What Pydantic may refuse: the config, for which the blueprint itself stands, and each field."""
    return [blueprint, *blueprint.fields.values()]


class Rebuilding:
    def __init__(self, blueprints: Sequence[Blueprint]) -> None:
        self._blueprints = blueprints
        # Fields and configs that are left out, each with the reason once that is known.
        self._refused: dict[FieldPlan | Blueprint, Gap | None] = {}
        self._trials = 0

    def document(self, root: Any) -> dict[str, Any]:
        """The tagged schema. Fields that Pydantic refuses become unknown, so that the rest is still read."""
        try:
            for blueprint in self._blueprints:
                self._build(blueprint)
            return _generate(root)
        except Unreadable:
            self._find_refusals()
            return _generate(root)

    def _find_refusals(self) -> None:
        """Start from empty classes and put back what works, inner classes first."""
        classes = [blueprint for blueprint in reversed(self._blueprints) if blueprint.kind != "enum"]
        self._refused = {part: None for blueprint in classes for part in _parts(blueprint)}
        for blueprint in classes:
            self._build(blueprint)
        # A second round is for what failed only because a class that it needs was still empty.
        for blueprint in classes * 2:
            parts = [part for part in _parts(blueprint) if part in self._refused]
            if parts and self._restore(blueprint, parts) and len(parts) > 1:
                for part in parts:
                    self._restore(blueprint, [part])
        for blueprint in classes:
            self._build(blueprint)

    def _restore(self, blueprint: Blueprint, parts: Sequence[FieldPlan | Blueprint]) -> Unreadable | None:
        self._trials += 1
        if self._trials > _MAX_TRIALS:
            raise Unreadable("Pydantic refuses too much of it")
        for part in parts:
            del self._refused[part]
        try:
            self._build(blueprint)
            _generate(blueprint.stand_in)
        except Unreadable as error:
            self._refused |= {part: gap(part.code, error) if len(parts) == 1 else None for part in parts}
            self._build(blueprint)
            return error
        return None

    def _build(self, blueprint: Blueprint) -> None:
        if blueprint.kind == "plain" or (blueprint.kind == "enum" and blueprint.built is None):
            return
        try:
            if blueprint.kind != "enum":
                blueprint.built = self._make(blueprint)
        except Exception as error:
            raise _refusal(error) from None
        if blueprint.kind != "alias":
            built = blueprint.built
            built.__module__ = blueprint.code.lookup.names.roots.module_name(blueprint.location.path)
            name = blueprint.title + blueprint.arguments.replace(", ", ",")
            built.__qualname__ = qualify(blueprint.name.rpartition(".")[0], name)
            setattr(built, _BLUEPRINT, blueprint)
            if blueprint.is_deprecated:
                built.__deprecated__ = ""

    def _field(self, plan: FieldPlan, is_root: bool) -> tuple[Any, Any]:
        tags = [*map(Tag, plan.gaps), *([] if is_root else [Tag(plan)])]
        if plan not in self._refused:
            return annotate(plan.annotation, *tags), plan.default
        default = plan.default
        is_required = default.is_required() if isinstance(default, FieldInfo) else default in (PydanticUndefined, ...)
        placeholder: Any = PydanticUndefined if is_required else Field(default_factory=list)
        return annotate(Any, *tags, Tag(self._refused[plan])), placeholder

    def _make(self, blueprint: Blueprint) -> Any:
        is_root = blueprint.kind in ("alias", "root")
        fields = {name: self._field(plan, is_root) for name, plan in blueprint.fields.items()}
        config: Any = {} if blueprint in self._refused else dict(blueprint.config)
        config.pop("use_attribute_docstrings", None)
        if (reason := self._refused.get(blueprint)) and reason not in blueprint.gaps:
            blueprint.gaps.append(reason)
        match blueprint.kind:
            case "alias":
                return TypeAliasType(blueprint.title + blueprint.arguments, annotate(fields["root"][0], Tag(blueprint)))
            case "dataclass":
                return _dataclass(blueprint, fields, config)
            case "typeddict":
                return _typed_dict(blueprint, fields, config)
            case "namedtuple":
                return _named_tuple(blueprint, fields)
        return _model(blueprint, fields, config)


def _model(blueprint: Blueprint, fields: dict[str, Any], config: ConfigDict) -> Any:
    config = config | {"defer_build": True, "protected_namespaces": ()}
    name = blueprint.title + blueprint.arguments
    # A parametrised model is a subclass, which has no docstring of its own.
    doc = None if blueprint.arguments else blueprint.doc
    if blueprint.kind == "root":
        return create_model(name, __base__=RootModel, __doc__=doc, __cls_kwargs__=dict(config), **fields)
    if blueprint.extras and config.get("extra") == "allow":
        body = {"__annotations__": {"__pydantic_extra__": blueprint.extras}, "model_config": config}
        return create_model(name, __base__=type(name, (BaseModel,), body), __doc__=doc, **fields)
    return create_model(name, __config__=config, __doc__=doc, **fields)


def _dataclass(blueprint: Blueprint, fields: dict[str, Any], config: ConfigDict) -> Any:
    body: dict[str, Any] = {"__annotations__": {}, "__doc__": blueprint.doc or f"{blueprint.title}()"}
    for name, (annotation, default) in fields.items():
        body["__annotations__"][name] = annotation
        if isinstance(default, dataclasses.Field):
            body[name] = copy.copy(default)
        else:
            body[name] = dataclasses.field(default=dataclasses.MISSING if default is PydanticUndefined else default)
        if body[name].kw_only is dataclasses.MISSING:
            body[name].kw_only = blueprint.fields[name].is_keyword_only
    # A plain dataclass with no config of its own takes that of the model around it.
    if config or blueprint.is_pydantic_dataclass:
        body["__pydantic_config__"] = config
    return dataclasses.dataclass(type(blueprint.title, (), body), init=False, repr=False, eq=False)


def _typed_dict(blueprint: Blueprint, fields: dict[str, Any], config: ConfigDict) -> Any:
    wrappers: dict[bool, Any] = {True: Required, False: NotRequired}
    annotations = {name: wrappers[blueprint.fields[name].is_required][field[0]] for name, field in fields.items()}
    built: Any = types.new_class(
        blueprint.title, (TypedDict,), exec_body=lambda body: body.update(__annotations__=annotations)
    )
    built.__doc__ = blueprint.doc
    if config:
        built.__pydantic_config__ = config
    return built


def _named_tuple(blueprint: Blueprint, fields: dict[str, Any]) -> Any:
    defaults = [default for _, default in fields.values() if default is not PydanticUndefined]
    built: Any = collections.namedtuple(blueprint.title, list(fields), defaults=defaults)  # type: ignore[misc]
    built.__annotations__ = {name: annotation for name, (annotation, _) in fields.items()}
    built.__doc__ = blueprint.doc or built.__doc__
    return built
