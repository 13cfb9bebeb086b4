"""What code gets by a name, a key or a loop."""

import ast

from schemalint.consumers.model import EACH
from schemalint.consumers.python.held import ELEMENT, VALUE, Held
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.python.nodes import is_none, text_of
from schemalint.languages.python.scopes import parent_of


def _is_read(node: ast.expr) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or isinstance(parent_of(node), ast.AugAssign)


class Access:
    def __init__(self, work: Worklist) -> None:
        self._work = work
        self._keymap = work.keymap

    def subscript(self, node: ast.Subscript, held: Held) -> None:
        if isinstance(node.slice, ast.Slice):
            self._work.follow(node, held.unwrapped().inside(ELEMENT) if held.outer else held)
        elif _is_read(node):
            self.look_up(node, node.slice, held)

    def look_up(self, node: ast.expr, key: ast.expr, held: Held) -> None:
        """`node` is the value under a key that may or may not be literal."""
        keys = self._work.evaluator.constants(key, held.frame) or [None]
        # Of `config.key` only a default may be in sight, which is then for some other output.
        is_a_setting = isinstance(key, ast.Attribute) and not held.outer and held.form == "parsed"
        if is_a_setting and not any(self._keymap.nodes((*held.keys, str(one))) for one in keys):
            keys = [None]
        for known in keys:
            if isinstance(known, str):
                self.take(node, known, held)
            elif held.outer:
                are_places = isinstance(held.outer.key, int) and isinstance(known, int) and known >= 0
                if held.outer.key == known or not are_places:
                    self._work.follow(node, held.unwrapped())
            else:
                is_index = isinstance(known, int) or isinstance(key, ast.UnaryOp)
                if not is_index and self._keymap.fields_within(held.keys):
                    self._work.escape(held)
                self._work.follow(node, self.element(held))

    def elements(self, held: Held) -> list[Held]:
        """What a loop over a value meets. Over a dict that is only its keys."""
        if held.outer:
            has_keys = held.outer == VALUE or (isinstance(held.outer.key, str) and not held.outer.record)
            return [] if has_keys else [held.unwrapped()]
        if self._work.is_scalar(held):
            return [] if self._work.is_spent(held) else [held._replace(form="text")]
        return [] if self._keymap.is_map(held.keys) else [self.element(held)]

    def element(self, held: Held) -> Held:
        """An object that is looped over stands for several: a stream, or `list[Item]` with `Item` as the schema."""
        if self._keymap.nodes((*held.keys, EACH)) and held.form not in ("response", "text"):
            return held.at(EACH)
        return held

    def take(self, node: ast.expr, name: str, held: Held) -> None:
        if _is_read(node):
            for value in self.values_at(node, name, held):
                self._work.follow(node, value)

    def values_at(self, node: ast.AST, name: str, held: Held) -> list[Held]:
        if held.outer:
            is_there = held.outer.kind != "entry" or held.outer.key == name
            return [held.unwrapped()] if is_there else []
        if self._work.is_scalar(held):
            return [held] if name == "value" else []
        if held.keys or (inner := self._through_response(name, held)) is None:
            return self._field(node, name, held)
        if self._keymap.fields((name,)) and held.form == "unsure":
            return [*inner, *self._field(node, name, held)]
        if self._keymap.fields((name,)):
            # A response and its output both have this name, and the one may be mistaken for the other.
            self._work.escape(held.at(name))
        return inner

    def _field(self, node: ast.AST, name: str, held: Held) -> list[Held]:
        if not self._keymap.nodes((*held.keys, name)):
            return [held] if name == "root" else []
        self._work.read(node, held.at(name))
        return [held.at(name)]

    def _through_response(self, name: str, held: Held) -> list[Held] | None:
        """Where a name leads if the value is still a response; None if it can only be a field."""
        is_field = bool(self._keymap.fields((name,)))
        if held.form == "parsed" and is_field:
            return None
        if name in NAMES["parsed_output"] or (held.form == "run" and name in ("output", "data")):
            return [held._replace(form="parsed")]
        if name in NAMES["towards_output"]:
            is_open = name in NAMES["text_or_parsed"] or held.form == "unsure"
            return [held._replace(form="unsure" if is_open or held.form == "parsed" else "response")]
        if held.form == "parsed" or (is_field and (held.form == "unsure" or name not in NAMES["metadata"])):
            return None
        return [] if name in NAMES["metadata"] or self.is_member(name) else [held._replace(form="unsure")]

    def is_member(self, name: str) -> bool:
        """Whether the schema's own classes define a name."""
        return any(self._work.evaluator.classes.declared(cls, name) for cls in self._work.classes)

    def compare(self, comparison: ast.Compare, operand: ast.AST, held: Held) -> None:
        if isinstance(comparison.ops[0], ast.In | ast.NotIn) and operand is not comparison.left:
            if (key := text_of(comparison.left)) and not held.outer:
                self.values_at(comparison.left, key, held)
            return
        others = [other for other in (comparison.left, *comparison.comparators) if other is not operand]
        if not all(is_none(other) or isinstance(other, ast.Constant | ast.List) for other in others):
            self._work.escape(held)
