"""What a value's attributes and methods, and the patterns that match it, do with it."""

import ast
from dataclasses import dataclass

from schemalint.consumers.python.access import Access
from schemalint.consumers.python.branches import Branches
from schemalint.consumers.python.calling import Calling
from schemalint.consumers.python.held import ELEMENT, Form, Held, entry
from schemalint.consumers.python.storing import Storing
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.python.nodes import FunctionOrLambda, text_of
from schemalint.languages.python.scopes import parent_of


@dataclass
class Members:
    _work: Worklist
    _access: Access
    _storing: Storing
    _calling: Calling
    _branches: Branches

    def attribute(self, node: ast.Attribute, held: Held) -> None:
        user = parent_of(node)
        if isinstance(user, ast.Call) and user.func is node:
            self._method(user, node.attr, held)
        elif held.is_runner:
            if node.attr not in NAMES["not_running"]:
                self._work.escape(held)
        elif node.attr.startswith(("__", "model_")) and not self._work.keymap.fields((*held.keys, node.attr)):
            if node.attr not in ("__class__", "model_fields", "model_config"):
                self._work.escape(held)
        elif not self._enter_member(node, node.attr, held):
            self._access.take(node, node.attr, held)

    def _enter_member(self, node: ast.expr, name: str, held: Held) -> bool:
        """The schema's own methods are entered only for one call's output. Otherwise all are traced from `self`."""
        own = self._work.classes_at(held) if self._work.goal == "exits" and held.form is not Form.TEXT else []
        holders = filter(None, [held.outer.record] if held.outer else own)
        declared = (member for cls in holders for member in self._work.evaluator.classes.declared(cls, name))
        methods = [member for member in declared if isinstance(member, FunctionOrLambda)]
        for method in methods:
            self._calling.enter_method(method, node if isinstance(node, ast.Call) else None, held)
        return bool(methods)

    def _method(self, call: ast.Call, name: str, held: Held) -> None:
        work = self._work
        is_own = not held.outer and self._access.is_member(name) and name not in NAMES["dumping_methods"]
        if held.is_runner:
            self._run(call, name, held)
        elif self._enter_member(call, name, held) or is_own:
            pass
        elif name in ("get", "pop", "setdefault"):
            self._access.look_up(call, call.args[0] if call.args else ast.Constant(-1), held)
        elif name in ("values", "items"):
            if not held.outer and not self._work.keymap.is_map(held.keys):
                work.escape(held)
            value = held.unwrapped() if held.outer else self._access.element(held)
            work.follow(call, value.inside(ELEMENT, entry(1)) if name == "items" else value.inside(ELEMENT))
        elif name == "sort":
            self._calling.apply_key(call, held)
        elif name in NAMES["same_value_methods"] or (name == "json" and held.form is Form.RESPONSE):
            work.follow(call, held)
        elif name in NAMES["parsing_methods"]:
            work.follow(call, held._replace(form=Form.PARSED))
        elif name in NAMES["dumping_methods"]:
            # The keys that are then taken are still of interest to the differ.
            work.escape(held)
            work.follow(call, held)
        elif name not in NAMES["blind_methods"] and (held.form is Form.PARSED or name not in NAMES["metadata"]):
            work.escape(held)

    def _run(self, call: ast.Call, name: str, runner: Held) -> None:
        if name in NAMES["running"]:
            self._work.follow(call, runner.unwrapped())
        elif name in NAMES["batching"]:
            self._work.follow(call, runner.unwrapped().inside(ELEMENT))
        elif name in NAMES["configuring"]:
            self._work.follow(call, runner)
        elif name not in NAMES["not_running"]:
            self._work.escape(runner)

    def pattern(self, pattern: ast.pattern, held: Held) -> None:
        inner: list[tuple[str | None, ast.pattern]] = []
        match pattern:
            case ast.MatchAs(pattern=narrower, name=name):
                if name:
                    self._storing.bind_variable(pattern, held)
                if narrower:
                    self.pattern(narrower, held)
            case ast.MatchOr(alternatives):
                for alternative in alternatives:
                    self.pattern(alternative, held)
            case ast.MatchClass(patterns=[], kwd_attrs=names, kwd_patterns=patterns):
                inner = list(zip(names, patterns, strict=True))
            case ast.MatchMapping(written, patterns, rest=None) if all(map(text_of, written)):
                inner = list(zip(map(text_of, written), patterns, strict=True))
            case ast.MatchValue() | ast.MatchSingleton():
                pass
            case _:
                self._work.escape(held)
        for name, narrower in inner:
            for value in self._access.values_at(narrower, name or "", held):
                self._branches.note_pattern(narrower, value)
                self.pattern(narrower, value)
