"""Take each value from the worklist, and work out what the code around it does with it."""

import ast

from schemalint.consumers.model import Trace
from schemalint.consumers.python.access import Access
from schemalint.consumers.python.branches import Branches
from schemalint.consumers.python.calling import Calling
from schemalint.consumers.python.exits import call_around, leave
from schemalint.consumers.python.held import ELEMENT, VALUE, Held, entry
from schemalint.consumers.python.nulls import Nulls
from schemalint.consumers.python.returning import Returning
from schemalint.consumers.python.storing import Storing
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.vocabulary import NAMES
from schemalint.languages.python.nodes import FunctionOrLambda, keyword_of, text_of
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import parent_of


class Tracer:
    def __init__(self, work: Worklist) -> None:
        self.work = work
        self.access = Access(work)
        self.storing = Storing(work, self.access)
        self._calling = Calling(work, self.access, self.storing)
        self._branches = Branches(work)
        self._returning = Returning(work)
        self._nulls = Nulls()

    def run(self) -> Trace:
        """Follow what has been seeded so far."""
        for node, held in self.work.drain():
            if held.certain and held.keys and not held.layers and held.form != "text":
                self._nulls.note(node, held)
                self._branches.note(node, held)
            if held.is_runner and (call := call_around(node)):
                self.work.trace.requests.add(anchor([call, *held.calls][-1]))
            self.work.leaving.clear()
            self._step(node, parent_of(node), held)
            for escaped in self.work.leaving if self.work.goal == "exits" else ():
                leave(self.work, node, escaped)
        return self.work.trace

    def finish(self) -> Trace:
        self.run().reads |= self._nulls.unguarded()
        self._branches.close_chains()
        return self.work.trace

    def _step(self, node: ast.AST, parent: ast.AST, held: Held) -> None:
        match parent:
            case ast.Attribute():
                self._attribute(parent, held)
            case ast.Subscript(value=value) if value is node:
                self.access.subscript(parent, held)
            case ast.Call() | ast.keyword() if call := call_around(node):
                self._calling.use(call, node, held)
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() | ast.withitem() | ast.arguments():
                self.storing.assign(parent, node, held)
            case ast.For() | ast.AsyncFor() | ast.comprehension() if parent.iter is node:
                for element in self.access.elements(held):
                    self.storing.bind(parent.target, element)
            case ast.Return() | ast.Lambda() | ast.YieldFrom():
                self._returning.leave(node, held)
            case ast.Yield():
                self._returning.leave(node, held.inside(ELEMENT))
            case ast.Match():
                for case in parent.cases:
                    self._pattern(case.pattern, held)
            case ast.Compare():
                self.access.compare(parent, node, held)
            case ast.Expr() | ast.If() | ast.While() | ast.comprehension() | ast.UnaryOp(op=ast.Not()):
                pass
            case ast.IfExp(test=test) | ast.Assert(test=test) if test is node:
                pass
            case _:
                self._pass_on(node, parent, held)

    def _pass_on(self, node: ast.AST, parent: ast.AST, held: Held) -> None:
        """The parent expression is the same value, or a container that holds it."""
        match parent:
            case ast.Await() | ast.IfExp():
                self.work.follow(parent, held)
            case ast.BoolOp(op, values):
                if isinstance(op, ast.Or) or node is values[-1]:
                    self.work.follow(parent, held._replace(guarded=held.guarded or node is not values[-1]))
            case _ if self.work.is_spent(held) and not held.layers:
                pass
            case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
                self.work.follow(parent, held.inside(entry([*map(id, items)].index(id(node)))))
            case ast.Tuple() | ast.List() | ast.Set() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self.work.follow(parent, held.inside(ELEMENT))
            case ast.Starred():
                for element in self.access.elements(held):
                    self.work.follow(parent, element)
            case ast.Dict(written, values) if node in values:
                if key := written[[*map(id, values)].index(id(node))]:
                    self.work.follow(parent, held.inside(entry(name) if (name := text_of(key)) else VALUE))
                else:
                    self.work.follow(parent, held)
            case ast.DictComp(value=value) if value is node:
                self.work.follow(parent, held.inside(VALUE))
            case ast.BinOp(op=ast.BitOr(), right=right) if held.is_runner and right is node:
                self.work.follow(parent, held)
            case ast.BinOp() if self.work.is_scalar(held) and not held.layers:
                self.work.escape(held)
            case ast.BinOp(op=ast.Add()) if held.outer == ELEMENT or held.keys or held.form != "parsed":
                self.work.follow(parent, held)
            case _:
                self.work.escape(held)

    def _attribute(self, node: ast.Attribute, held: Held) -> None:
        user = parent_of(node)
        if isinstance(user, ast.Call) and user.func is node:
            self._method(user, node.attr, held)
        elif held.is_runner:
            if node.attr not in NAMES["not_running"]:
                self.work.escape(held)
        elif node.attr.startswith(("__", "model_")) and not self.work.keymap.fields((*held.keys, node.attr)):
            if node.attr not in ("__class__", "model_fields", "model_config"):
                self.work.escape(held)
        elif not self._enter_member(node, node.attr, held):
            self.access.take(node, node.attr, held)

    def _enter_member(self, node: ast.expr, name: str, held: Held) -> bool:
        """The schema's own methods are entered only for one call's output. Otherwise all are traced from `self`."""
        own = self.work.classes_at(held) if self.work.goal == "exits" and held.form != "text" else []
        holders = filter(None, [held.outer.record] if held.outer else own)
        declared = (member for cls in holders for member in self.work.evaluator.classes.declared(cls, name))
        methods = [member for member in declared if isinstance(member, FunctionOrLambda)]
        for method in methods:
            self._calling.enter_method(method, node if isinstance(node, ast.Call) else None, held)
        return bool(methods)

    def _method(self, call: ast.Call, name: str, held: Held) -> None:
        work = self.work
        is_own = not held.outer and self.access.is_member(name) and name not in NAMES["dumping_methods"]
        if held.is_runner:
            self._run(call, name, held)
        elif self._enter_member(call, name, held) or is_own:
            pass
        elif name in ("get", "pop", "setdefault"):
            self.access.look_up(call, call.args[0] if call.args else ast.Constant(-1), held)
        elif name in ("values", "items"):
            if not held.outer and not self.work.keymap.is_map(held.keys):
                work.escape(held)
            value = held.unwrapped() if held.outer else self.access.element(held)
            work.follow(call, value.inside(ELEMENT, entry(1)) if name == "items" else value.inside(ELEMENT))
        elif name == "sort":
            self._calling.apply_key(call, held)
        elif name in ("split", "group") and held.keys and work.is_scalar(held):
            # A test of a field's first word says nothing of the whole.
            work.follow(call, held._replace(form="text"))
        elif name in NAMES["same_value_methods"] or (name == "json" and held.form == "response"):
            work.follow(call, held)
        elif name in NAMES["parsing_methods"]:
            work.follow(call, held._replace(form="parsed"))
        elif name in NAMES["dumping_methods"]:
            # The keys that are then taken are still of interest to the differ.
            work.escape(held)
            work.follow(call, held)
            for key in getattr(keyword_of(call, "include"), "elts", ()):
                self.access.values_at(key, text_of(key) or "", held)
        elif name not in NAMES["blind_methods"] and (held.form == "parsed" or name not in NAMES["metadata"]):
            work.escape(held)

    def _run(self, call: ast.Call, name: str, runner: Held) -> None:
        if name in NAMES["running"]:
            self.work.follow(call, runner.unwrapped())
        elif name in NAMES["batching"]:
            self.work.follow(call, runner.unwrapped().inside(ELEMENT))
        elif name in NAMES["configuring"]:
            self.work.follow(call, runner)
        elif name not in NAMES["not_running"]:
            self.work.escape(runner)

    def _pattern(self, pattern: ast.pattern, held: Held) -> None:
        inner: list[tuple[str | None, ast.pattern]] = []
        match pattern:
            case ast.MatchAs(pattern=narrower, name=name):
                if name:
                    self.storing.bind_variable(pattern, held)
                if narrower:
                    self._pattern(narrower, held)
            case ast.MatchOr(alternatives):
                for alternative in alternatives:
                    self._pattern(alternative, held)
            case ast.MatchClass(patterns=[], kwd_attrs=names, kwd_patterns=patterns):
                inner = list(zip(names, patterns, strict=True))
            case ast.MatchMapping(written, patterns, rest=None) if all(map(text_of, written)):
                inner = list(zip(map(text_of, written), patterns, strict=True))
            case ast.MatchValue() | ast.MatchSingleton():
                pass
            case _:
                self.work.escape(held)
        for name, narrower in inner:
            for value in self.access.values_at(narrower, name or "", held):
                self._branches.note_pattern(narrower, value)
                self._pattern(narrower, value)
