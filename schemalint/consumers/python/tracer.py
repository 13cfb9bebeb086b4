"""Follow values from where they appear to everywhere they go, and note what is taken from them."""

import ast
from collections import deque
from collections.abc import Mapping

from schemalint.calls.python.tracing import PythonCalls
from schemalint.consumers.model import Read
from schemalint.consumers.python.access import Access
from schemalint.consumers.python.branches import Branches
from schemalint.consumers.python.calling import Calling
from schemalint.consumers.python.held import ELEMENT, VALUE, Form, Held, entry
from schemalint.consumers.python.nulls import Nulls
from schemalint.consumers.python.returning import Returning
from schemalint.consumers.python.storing import Storing
from schemalint.consumers.shape import Shape
from schemalint.consumers.trace import EACH, Route, Trace
from schemalint.languages.python.nodes import text_of
from schemalint.languages.python.scopes import locate, parent_of

_MAX_STEPS = 20_000
# Nothing can be proved about a value that has escaped, but its nearer reads are still worth naming.
_MAX_STEPS_AFTER_ESCAPE = 500
_MAX_LAYERS = 6


class Tracer:
    """Anything that is not understood counts as an escape, so that a field is unread only when that is proved."""

    def __init__(self, flow: PythonCalls, shape: Shape, classes: Mapping[ast.ClassDef, Route], thorough: bool) -> None:
        self.flow = flow
        self.program = flow.program
        self.shape = shape
        # The classes that the schema is made of, and where each stands in it.
        self.classes = classes
        self.access = Access(self)
        self.calling = Calling(self)
        self.returning = Returning(self)
        self.storing = Storing(self)
        self.branches = Branches(flow.evaluator, shape)
        self._nulls = Nulls()
        self._trace = Trace()
        self._thorough = thorough
        self._untouched = set(shape.schema.outline.fields)
        self._seen: set[tuple[ast.AST, object]] = set()
        self._steps_after_escape = 0
        self._settled: set[ast.AST] = set()
        self._pending: deque[tuple[ast.AST, Held]] = deque()
        self._doubtful: deque[tuple[ast.AST, Held]] = deque()

    def follow(self, node: ast.AST, held: Held) -> None:
        """Note that an expression has this value."""
        if len(held.layers) > _MAX_LAYERS:
            self.escape(held)
            return
        # Routes that lead to the same part of a recursive schema are one.
        key = node, (self.shape.nodes(held.route), not held.route, held[1:])
        if key not in self._seen and node not in self._settled:
            self._seen.add(key)
            (self._pending if held.certain else self._doubtful).append((node, held))

    def read(self, node: ast.AST, held: Held) -> None:
        self._untouched.difference_update(self.shape.fields(held.route))
        if held.certain:
            self._trace.reads.append((held.route, Read(locate(node))))
        else:
            self.escape(held)

    def escape(self, held: Held) -> None:
        self._trace.escapes.add(held.route)
        self._untouched.difference_update(self.shape.fields_below(held.route))

    @property
    def is_done(self) -> bool:
        """Unless every read is wanted, the work ends as soon as no field can be unread."""
        return not self._thorough and not self._untouched

    def is_scalar(self, held: Held) -> bool:
        return bool(held.route) and self.shape.is_scalar(held.route)

    def is_worth_following(self, held: Held) -> bool:
        """Whether anything can still be learnt about a value once it leaves its function."""
        if self.shape.fields_below(held.route) or not held.route:
            return held.certain or not self._has_escaped(held)
        nullable = any(node.nullable for node in self.shape.nodes(held.route))
        is_choice = self.shape.members(held.route) or self.shape.members((*held.route, EACH))
        return held.certain and (nullable or bool(is_choice))

    def _has_escaped(self, held: Held) -> bool:
        return any(held.route[:length] in self._trace.escapes for length in range(len(held.route) + 1))

    def settle(self) -> None:
        """Follow what has been seeded. Later seeds, which know less of their callers, stop where these have been."""
        self._drain()
        self._settled = {node for node, _ in self._seen}

    def run(self) -> Trace:
        self._drain()
        self._trace.reads += self._nulls.unguarded()
        self._trace.branches += self.branches.found()
        return self._trace

    def _drain(self) -> None:
        while (self._pending or self._doubtful) and not self.is_done:
            if len(self._seen) > _MAX_STEPS:
                self.escape(Held())
                break
            node, held = (self._pending or self._doubtful).popleft()
            if self._has_escaped(held):
                self._steps_after_escape += 1
                if not held.certain or self._steps_after_escape > _MAX_STEPS_AFTER_ESCAPE:
                    continue
            if held.certain and held.route and not held.layers:
                self._nulls.note(node, held)
                self.branches.note(node, held)
            self._step(node, parent_of(node), held)

    def _step(self, node: ast.AST, parent: ast.AST, held: Held) -> None:
        match parent:
            case ast.Attribute():
                self.access.attribute(parent, held)
            case ast.Subscript(value=value) if value is node:
                self.access.subscript(parent, held)
            case ast.Call():
                self.calling.use(parent, node, held)
            case ast.keyword() if isinstance(call := parent_of(parent), ast.Call):
                self.calling.use(call, node, held)
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() | ast.withitem() | ast.arguments():
                self.storing.assign(parent, node, held)
            case ast.For() | ast.AsyncFor() | ast.comprehension() if parent.iter is node:
                for element in self.access.elements(held):
                    self.storing.bind(parent.target, element)
            case ast.Return() | ast.Lambda() | ast.YieldFrom():
                self.returning.leave(node, held)
            case ast.Yield():
                self.returning.leave(node, held.inside(ELEMENT))
            case ast.Match():
                for case in parent.cases:
                    self.access.pattern(case.pattern, held)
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
                self.follow(parent, held)
            case ast.BoolOp(op, values):
                if isinstance(op, ast.Or) or node is values[-1]:
                    self.follow(parent, held._replace(guarded=held.guarded or node is not values[-1]))
            case _ if self.is_scalar(held) and not held.layers:
                pass
            case ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
                self.follow(parent, held.inside(entry([*map(id, items)].index(id(node)))))
            case ast.Tuple() | ast.List() | ast.Set() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self.follow(parent, held.inside(ELEMENT))
            case ast.Starred():
                for element in self.access.elements(held):
                    self.follow(parent, element)
            case ast.Dict(keys, values) if node in values:
                if key := keys[[*map(id, values)].index(id(node))]:
                    self.follow(parent, held.inside(entry(name) if (name := text_of(key)) else VALUE))
                else:
                    self.follow(parent, held)
            case ast.DictComp(value=value) if value is node:
                self.follow(parent, held.inside(VALUE))
            case ast.BinOp(op=ast.BitOr(), right=right) if held.is_runner and right is node:
                self.follow(parent, held)
            case ast.BinOp(op=ast.Add()) if held.outer == ELEMENT or held.route or held.form is not Form.PARSED:
                self.follow(parent, held)
            case _:
                self.escape(held)
