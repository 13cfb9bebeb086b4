"""Fill in a blueprint from a `class` statement: its bases, decorators, config and fields."""

import ast
import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.libraries import is_pydantic_v1
from schemalint.languages.python.nodes import Definition, assigned_name, dotted_name, last_name
from schemalint.languages.python.scopes import is_for_checkers, parent_of
from schemalint.languages.python.values import External
from schemalint.notations.pydantic import known
from schemalint.notations.pydantic.annotations import Annotations, is_union, unquoted
from schemalint.notations.pydantic.blueprint import Blueprint, FieldPlan
from schemalint.notations.pydantic.defaults import is_field, read_default
from schemalint.notations.pydantic.hooks import affected_by
from schemalint.notations.pydantic.kinds import DATACLASS_DECORATORS, base_kind
from schemalint.notations.pydantic.settings import read_config, read_setting
from schemalint.notations.pydantic.validators import annotated_demands, demands_of
from schemalint.notations.python.gaps import changes, gap
from schemalint.records import replace

ReadBase = Callable[[Code, Sequence[Any]], Blueprint]

_CONFIG_NAMES = ("model_config", "__pydantic_config__")
_PEELED = ("typing.Annotated", "typing.NotRequired", "typing.ReadOnly", "typing.Required")


def is_true(call: Code, keyword: str, otherwise: bool = False) -> bool:
    given = [entry.value for entry in getattr(call.node, "keywords", ()) if entry.arg == keyword]
    return bool(getattr(given[0], "value", otherwise)) if given else otherwise


def qualifiers(annotation: Code) -> list[str]:
    """The library names that wrap a type, outermost first."""
    annotation = unquoted(annotation)
    name = annotation.head.library_name
    if name in _PEELED and isinstance(annotation.node, ast.Subscript):
        return [name, *(q for inner in annotation.at(annotation.node.slice).elements[:1] for q in qualifiers(inner))]
    return [name]


def is_required_key(annotation: Code, typed_dict: Code) -> bool:
    wrappers = qualifiers(annotation)
    is_total = is_true(typed_dict, "total", otherwise=True)
    return "typing.Required" in wrappers or (is_total and "typing.NotRequired" not in wrappers)


def attribute_docstrings(body: list[ast.stmt]) -> dict[ast.stmt, ast.Constant]:
    return {
        field: after.value
        for field, after in pairwise(body)
        if isinstance(field, ast.AnnAssign | ast.Assign)
        and isinstance(after, ast.Expr)
        and isinstance(after.value, ast.Constant)
        and isinstance(after.value.value, str)
    }


class ClassReader:
    def __init__(self, blueprint: Blueprint, annotations: Annotations, read_base: ReadBase) -> None:
        self._blueprint = blueprint
        self._annotations = annotations
        self._read_base = read_base
        self._is_dataclass = False
        self._keywords_only = False

    def read(self) -> None:
        blueprint, cls = self._blueprint, self._blueprint.code
        blueprint.doc = ast.get_docstring(cls.node, clean=False)
        self.inherit([cls.at(base) for base in cls.node.bases])
        for decorator in cls.node.decorator_list:
            self._read_decorator(cls.at(decorator))
        for statement in cls.node.body:
            self._read_config(cls.at(statement))
        for keyword in cls.node.keywords:
            read_setting(blueprint, keyword.arg or "metaclass", cls.at(keyword.value))
        if External("msgspec.Struct") in cls.lookup.names.mro(cls.node):
            self._read_struct_options(cls)
        if blueprint.kind != "dataclass" or self._is_dataclass:
            self._read_fields(cls)
        for statement in cls.node.body:
            if isinstance(statement, ast.FunctionDef):
                self._read_method(cls.at(statement))
        if uses := list(filter(_alters_fields, cls.lookup.names.changes(cls.node))):
            blueprint.gaps.append(changes(cls, cls.node.name, uses, cls.node))

    def inherit(self, bases: Sequence[Code]) -> None:
        """As in Pydantic: the last base's fields come first, the first base defines a field, the last a setting."""
        blueprint = self._blueprint
        for base in bases:
            try:
                self._read_one_base(base)
            except Unreadable as error:
                blueprint.gaps.append(gap(base, f"it may inherit fields: {error}"))
        for parent in blueprint.bases:
            blueprint.config |= parent.config
            blueprint.gaps += [inherited for inherited in parent.gaps if inherited not in blueprint.gaps]
            blueprint.is_v1 |= parent.is_v1
            blueprint.extras = blueprint.extras or parent.extras
        if blueprint.kind == "typeddict":
            blueprint.fields = {name: plan for parent in blueprint.bases for name, plan in parent.fields.items()}
            return
        parents = [p for p in blueprint.bases if blueprint.kind != "dataclass" or p.kind == "dataclass"]
        for parent in reversed(parents):
            blueprint.fields |= parent.fields

    def _read_one_base(self, base: Code) -> None:
        name = base.head if isinstance(base.node, ast.Subscript) else base
        if name.library_name in known.INERT_BASES:
            return
        inside = base.at(base.node.slice).elements if isinstance(base.node, ast.Subscript) else []
        arguments = [self._annotations.read(argument) for argument in inside]
        if kind := base_kind(name.symbol):
            self._blueprint.is_v1 |= is_pydantic_v1(name.symbol)
            if kind == "root":
                self.add(FieldPlan("root", base, base.location, self._blueprint, arguments[0] if arguments else Any))
        else:
            self._blueprint.bases.append(self._read_base(name, arguments))

    def add(self, plan: FieldPlan) -> None:
        self._blueprint.fields[plan.name] = plan

    def _read_decorator(self, decorator: Code) -> None:
        blueprint, name = self._blueprint, decorator.head.library_name
        is_call = isinstance(decorator.node, ast.Call)
        if name in DATACLASS_DECORATORS:
            self._is_dataclass = True
            self._keywords_only = is_true(decorator, "kw_only")
            blueprint.is_pydantic_dataclass = name.startswith("pydantic.")
            for keyword in decorator.node.keywords if is_call else ():
                if keyword.arg == "config":
                    read_config(blueprint, decorator.at(keyword.value))
        elif name == "pydantic.with_config" and is_call:
            for config in decorator.node.args:
                read_config(blueprint, decorator.at(config))
            for keyword in decorator.node.keywords:
                read_setting(blueprint, keyword.arg or "metaclass", decorator.at(keyword.value))
        elif name in ("typing.deprecated", "warnings.deprecated"):
            blueprint.is_deprecated = True
        elif name not in known.INERT_DECORATORS:
            blueprint.gaps.append(gap(decorator, f"the decorator `{decorator.head.text}` may change it"))

    def _read_struct_options(self, cls: Code) -> None:
        self._is_dataclass, self._keywords_only = True, is_true(cls, "kw_only")
        if is_true(cls, "forbid_unknown_fields"):
            self._blueprint.config["extra"] = "forbid"
        for keyword in cls.node.keywords:
            if keyword.arg in ("array_like", "rename", "tag", "tag_field"):
                self._blueprint.gaps.append(gap(cls.at(keyword), f"msgspec's `{keyword.arg}` changes its keys"))

    def _read_config(self, statement: Code) -> None:
        node = statement.node
        if assigned_name(node) in _CONFIG_NAMES:
            read_config(self._blueprint, statement.at(node.value))
        elif isinstance(node, ast.ClassDef) and node.name == "Config":
            self._read_config_class(statement)

    def _read_config_class(self, config: Code) -> None:
        for base in map(config.at, config.node.bases):
            if base.library_name not in ("builtins.object", "pydantic.BaseConfig"):
                self._blueprint.gaps.append(gap(base, "its config inherits from another class"))
        for setting in config.node.body:
            if isinstance(setting, ast.FunctionDef):
                read_setting(self._blueprint, setting.name, config.at(setting))
            elif name := assigned_name(setting):
                read_setting(self._blueprint, name, config.at(setting.value))

    def _read_fields(self, body: Code) -> None:
        docstrings = (
            attribute_docstrings(body.node.body) if self._blueprint.config.get("use_attribute_docstrings") else {}
        )
        for top in body.node.body:
            for_checkers = is_for_checkers(top)
            for node in _statements(getattr(top, "orelse", []) if for_checkers else [top]):
                if isinstance(node, ast.AnnAssign) and (plan := self._read_field(body.at(node))):
                    if node is not top and not for_checkers:
                        plan.gaps.append(gap(body.at(top), "the field is declared under a condition"))
                    if node in docstrings:
                        plan.doc = inspect.cleandoc(str(docstrings[node].value))
                    self.add(plan)
                elif self._blueprint.is_v1 and isinstance(node, ast.Assign) and assigned_name(node)[:1].isalpha():
                    self._blueprint.gaps.append(gap(body.at(node), "Pydantic 1 makes a field of a bare assignment"))

    def _read_field(self, statement: Code) -> FieldPlan | None:
        blueprint, node = self._blueprint, statement.node
        name, annotation = dotted_name(node.target), statement.at(node.annotation)
        default, wrappers = node.value and statement.at(node.value), qualifiers(annotation)
        self._keywords_only |= "dataclasses.KW_ONLY" in wrappers
        if name == "__pydantic_extra__":
            blueprint.extras = self._annotations.read(annotation)
        if name == "__root__":
            blueprint.kind, name = "root", "root"
        if not self._counts(name, wrappers, default):
            if "typing.ClassVar" in wrappers:
                blueprint.fields.pop(name, None)
            return None
        location = statement.at(node.target).location
        plan = FieldPlan(name, statement, location, blueprint, self._annotations.read(annotation))
        plan.demands = annotated_demands(annotation)
        earlier = blueprint.fields.get(name)
        # Pydantic 1 gives an `Optional` field the default None, unless `...` says that it is required.
        implied = None if blueprint.is_v1 and _admits_none(plan.annotation) else PydanticUndefined
        plan.default = implied
        if default and blueprint.kind != "typeddict":
            plan.default = read_default(default, plan.gaps, implied)
        elif earlier and earlier.owner.kind in ("dataclass", "plain") and _is_plain(earlier.default):
            plan.default = earlier.default
        if blueprint.kind == "typeddict":
            plan.is_required = is_required_key(annotation, blueprint.code)
        plan.is_keyword_only = self._keywords_only
        return plan

    def _counts(self, name: str, wrappers: list[str], default: Code | None) -> bool:
        if not name.isidentifier() or name in _CONFIG_NAMES or not is_field(default):
            return False
        if "typing.ClassVar" in wrappers or "dataclasses.KW_ONLY" in wrappers:
            return False
        if self._blueprint.kind in ("dataclass", "typeddict"):
            return True
        return not name.startswith("_") and not (default and "typing.Final" in wrappers)

    def _read_method(self, method: Code) -> None:
        if method.node.name in known.SCHEMA_HOOKS:
            affects = affected_by(method.node, self._blueprint.code.node)
            changed = "schema" if affects == "shape" else "title or description"
            self._blueprint.gaps.append(gap(method, f"its `{method.node.name}` may change the {changed}", affects))
        for name, demand in demands_of(method, list(self._blueprint.fields)):
            plan = self._blueprint.fields[name]
            self._blueprint.fields[name] = replace(plan, demands=(*plan.demands, demand))
        for decorator in map(method.at, method.node.decorator_list):
            if decorator.callee == "pydantic.field_validator" and _changes_input(decorator):
                named = {getattr(argument, "value", "*") for argument in decorator.node.args}
                for name, plan in self._blueprint.fields.items():
                    if name in named or "*" in named:
                        reason = gap(decorator, "a validator changes the type that the field accepts")
                        self._blueprint.fields[name] = replace(plan, gaps=[*plan.gaps, reason])


def _alters_fields(use: ast.AST) -> bool:
    """Setting any other attribute of a class leaves its schema as it is."""
    return re.fullmatch(r"model_(fields|config|json_schema)|__\w+__", last_name(parent_of(use))) is not None


def _statements(block: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Those of one scope, with the ones inside its `if` and `try`."""
    for node in block:
        yield node
        if not isinstance(node, Definition | ast.expr):
            yield from _statements(list(ast.iter_child_nodes(node)))


def _changes_input(validator: Code) -> bool:
    given = {keyword.arg: getattr(keyword.value, "value", None) for keyword in validator.node.keywords}
    return given.get("mode") == "plain" or "json_schema_input_type" in given


def _is_plain(default: Any) -> bool:
    return not isinstance(default, FieldInfo | dataclasses.Field)


def _admits_none(annotation: Any) -> bool:
    if get_origin(annotation) is Annotated:
        return _admits_none(get_args(annotation)[0])
    return is_union(annotation) and NoneType in get_args(annotation)
