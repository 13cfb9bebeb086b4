"""What code gets by an attribute, a key, a loop, a method or a pattern."""

import ast
from typing import TYPE_CHECKING

from schemalint.consumers.python import vocabulary
from schemalint.consumers.python.held import ELEMENT, VALUE, Form, Held, Kind, entry
from schemalint.consumers.trace import EACH
from schemalint.languages.python.nodes import FunctionOrLambda, is_none, text_of
from schemalint.languages.python.scopes import parent_of

if TYPE_CHECKING:
    from schemalint.consumers.python.tracer import Tracer


class Access:
    def __init__(self, tracer: "Tracer") -> None:
        self._tracer = tracer
        self._shape = tracer.shape
        self._classes = tracer.flow.evaluator.classes

    def attribute(self, node: ast.Attribute, held: Held) -> None:
        user = parent_of(node)
        if isinstance(user, ast.Call) and user.func is node:
            self._method(user, node.attr, held)
        elif held.is_runner:
            if node.attr not in vocabulary.NOT_RUNNING:
                self._tracer.escape(held)
        elif node.attr.startswith(("__", "model_")) and not self._shape.fields((*held.route, node.attr)):
            if node.attr not in ("__class__", "model_fields", "model_config"):
                self._tracer.escape(held)
        elif not (held.outer and held.outer.record and self._enter_member(node, held.outer.record, node.attr, held)):
            self._take(node, node.attr, held)

    def subscript(self, node: ast.Subscript, held: Held) -> None:
        if isinstance(node.slice, ast.Slice):
            self._tracer.follow(node, held.unwrapped().inside(ELEMENT) if held.outer else held)
        elif isinstance(node.ctx, ast.Load) or self._is_updated(node):
            self.look_up(node, node.slice, held)

    def look_up(self, node: ast.expr, key: ast.expr, held: Held) -> None:
        """`node` is the value under a key that may or may not be literal."""
        keys = self._tracer.flow.evaluator.constants(key, held.frame)
        for known in keys or [None]:
            if isinstance(known, str):
                self._take(node, known, held)
            elif held.outer and isinstance(held.outer.key, int) and isinstance(known, int) and known >= 0:
                if held.outer.key == known:
                    self._tracer.follow(node, held.unwrapped())
            elif held.outer:
                self._tracer.follow(node, held.unwrapped())
            else:
                is_index = isinstance(known, int) or isinstance(key, ast.UnaryOp)
                if not is_index and self._shape.fields_within(held.route):
                    self._tracer.escape(held)
                self._tracer.follow(node, self._element(held))

    def elements(self, held: Held) -> list[Held]:
        """What a loop over a value meets. Over a dict that is only its keys."""
        if held.outer:
            has_keys = held.outer == VALUE or (isinstance(held.outer.key, str) and not held.outer.record)
            return [] if has_keys else [held.unwrapped()]
        if self._shape.is_map(held.route) or self._tracer.is_scalar(held):
            return []
        return [self._element(held)]

    def _element(self, held: Held) -> Held:
        """An object that is looped over stands for several: a stream, or `list[Item]` with `Item` as the schema."""
        if self._shape.nodes((*held.route, EACH)) and held.form is not Form.RESPONSE:
            return held.at(EACH)
        return held

    def _is_updated(self, node: ast.expr) -> bool:
        return isinstance(parent_of(node), ast.AugAssign)

    def _take(self, node: ast.expr, name: str, held: Held) -> None:
        if not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) or self._is_updated(node):
            for value in self.values_at(node, name, held):
                self._tracer.follow(node, value)

    def values_at(self, node: ast.AST, name: str, held: Held) -> list[Held]:
        if held.outer:
            is_there = held.outer.kind is not Kind.ENTRY or held.outer.key == name
            return [held.unwrapped()] if is_there else []
        if self._tracer.is_scalar(held):
            return [held] if name == "value" else []
        if not held.route and (inner := self._through_response(name, held)) is not None:
            if not self._shape.fields((name,)):
                return inner
            if held.form is not Form.UNSURE:
                # A response and its output both have this name, and the one may be mistaken for the other.
                self._tracer.escape(held.at(name))
                return inner
            return [*inner, *self._field(node, name, held)]
        return self._field(node, name, held)

    def _field(self, node: ast.AST, name: str, held: Held) -> list[Held]:
        if not self._shape.nodes((*held.route, name)):
            return [held] if name == "root" else []
        self._tracer.read(node, held.at(name))
        return [held.at(name)]

    def _through_response(self, name: str, held: Held) -> list[Held] | None:
        """Where a name leads if the value is still a response; None if it can only be a field."""
        is_field = bool(self._shape.fields((name,)))
        if held.form is Form.PARSED and is_field:
            return None
        if name in vocabulary.PARSED_OUTPUT or (held.form is Form.RUN and name in ("output", "data")):
            return [held._replace(form=Form.PARSED)]
        if name in vocabulary.TOWARDS_OUTPUT:
            # These may hold the parsed value as well as its text.
            is_open = name in ("args", "input", "raw", "data", "result", "value", "output") or held.form is Form.UNSURE
            return [held._replace(form=Form.UNSURE if is_open or held.form is Form.PARSED else Form.RESPONSE)]
        if is_field and (held.form is Form.UNSURE or name not in vocabulary.METADATA):
            return None
        if held.form is Form.PARSED:
            return None
        return [] if name in vocabulary.METADATA or self._is_member(name) else [held._replace(form=Form.UNSURE)]

    def _is_member(self, name: str) -> bool:
        """Whether the schema's own classes define a name. Their methods are traced from `self`."""
        return any(self._classes.declared(cls, name) for cls in self._tracer.classes)

    def _enter_member(self, node: ast.expr, record: ast.ClassDef, name: str, held: Held) -> bool:
        methods = [member for member in self._classes.declared(record, name) if isinstance(member, FunctionOrLambda)]
        for method in methods:
            self._tracer.calling.enter_method(method, node if isinstance(node, ast.Call) else None, held)
        return bool(methods)

    def _is_own_method(self, call: ast.Call, name: str, held: Held) -> bool:
        if held.outer:
            return held.outer.record is not None and self._enter_member(call, held.outer.record, name, held)
        return self._is_member(name) and name not in vocabulary.DUMPING_METHODS

    def _method(self, call: ast.Call, name: str, held: Held) -> None:
        tracer = self._tracer
        if held.is_runner:
            self._run(call, name, held)
        elif self._is_own_method(call, name, held):
            pass
        elif name in ("get", "pop", "setdefault"):
            self.look_up(call, call.args[0] if call.args else ast.Constant(-1), held)
        elif name in ("values", "items"):
            if not held.outer and not self._shape.is_map(held.route):
                tracer.escape(held)
            value = held.unwrapped() if held.outer else self._element(held)
            tracer.follow(call, value.inside(ELEMENT, entry(1)) if name == "items" else value.inside(ELEMENT))
        elif name == "sort":
            tracer.calling.apply_key(call, held)
        elif name in vocabulary.SAME_VALUE_METHODS or (name == "json" and held.form is Form.RESPONSE):
            tracer.follow(call, held)
        elif name in vocabulary.PARSING_METHODS:
            tracer.follow(call, held._replace(form=Form.PARSED))
        elif name in vocabulary.DUMPING_METHODS:
            # The keys that are then taken are still of interest to the differ.
            tracer.escape(held)
            tracer.follow(call, held)
        elif name not in vocabulary.BLIND_METHODS and (held.form is Form.PARSED or name not in vocabulary.METADATA):
            tracer.escape(held)

    def _run(self, call: ast.Call, name: str, runner: Held) -> None:
        if name in vocabulary.RUNNING:
            self._tracer.follow(call, runner.unwrapped())
        elif name in vocabulary.BATCHING:
            self._tracer.follow(call, runner.unwrapped().inside(ELEMENT))
        elif name in vocabulary.CONFIGURING:
            self._tracer.follow(call, runner)
        elif name not in vocabulary.NOT_RUNNING:
            self._tracer.escape(runner)

    def compare(self, comparison: ast.Compare, operand: ast.AST, held: Held) -> None:
        if isinstance(comparison.ops[0], ast.In | ast.NotIn) and operand is not comparison.left:
            if (key := text_of(comparison.left)) and not held.outer:
                self.values_at(comparison.left, key, held)
            return
        others = [other for other in (comparison.left, *comparison.comparators) if other is not operand]
        if not all(is_none(other) or isinstance(other, ast.Constant | ast.List) for other in others):
            self._tracer.escape(held)

    def pattern(self, pattern: ast.pattern, held: Held) -> None:
        inner: list[tuple[str | None, ast.pattern]] = []
        match pattern:
            case ast.MatchAs(pattern=narrower, name=name):
                if name:
                    self._tracer.storing.bind_variable(pattern, held)
                if narrower:
                    self.pattern(narrower, held)
            case ast.MatchOr(alternatives):
                for alternative in alternatives:
                    self.pattern(alternative, held)
            case ast.MatchClass(patterns=[], kwd_attrs=names, kwd_patterns=patterns):
                inner = list(zip(names, patterns, strict=True))
            case ast.MatchMapping(keys, patterns, rest=None) if all(map(text_of, keys)):
                inner = list(zip(map(text_of, keys), patterns, strict=True))
            case ast.MatchValue() | ast.MatchSingleton():
                pass
            case _:
                self._tracer.escape(held)
        for name, narrower in inner:
            for value in self.values_at(narrower, name or "", held):
                self._tracer.branches.note_pattern(narrower, value)
                self.pattern(narrower, value)
