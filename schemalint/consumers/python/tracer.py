"""Follow values from where they appear to everywhere they go, and note what is taken from them."""

import ast

from schemalint.consumers.python.access import Access
from schemalint.consumers.python.branches import Branches
from schemalint.consumers.python.calling import Calling
from schemalint.consumers.python.exits import call_around, leave
from schemalint.consumers.python.held import ELEMENT, VALUE, Form, Held, entry
from schemalint.consumers.python.members import Members
from schemalint.consumers.python.nulls import Nulls
from schemalint.consumers.python.returning import Returning
from schemalint.consumers.python.storing import Storing
from schemalint.consumers.python.worklist import Worklist
from schemalint.consumers.trace import Trace
from schemalint.languages.python.nodes import text_of
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import parent_of


class Tracer:
    def __init__(self, work: Worklist) -> None:
        self.work = work
        self.access = Access(work)
        self.storing = Storing(work, self.access)
        self._calling = Calling(work, self.access, self.storing)
        self._branches = Branches(work)
        self._members = Members(work, self.access, self.storing, self._calling, self._branches)
        self._returning = Returning(work)
        self._nulls = Nulls()

    def run(self) -> Trace:
        """Follow what has been seeded so far."""
        for node, held in self.work.drain():
            if held.certain and held.keys and not held.layers and held.form is not Form.TEXT:
                self._nulls.note(node, held)
                self._branches.note(node, held)
            if held.is_runner and (call := call_around(node)):
                self.work.trace.requests.add(anchor([call, *held.calls][-1]))
            self.work.leaving.clear()
            self._step(node, parent_of(node), held)
            for escaped in [one for one in self.work.leaving if one.certain]:
                leave(self.work, node, escaped)
        return self.work.trace

    def finish(self) -> Trace:
        self.run().reads |= self._nulls.unguarded()
        self._branches.close_chains()
        return self.work.trace

    def _step(self, node: ast.AST, parent: ast.AST, held: Held) -> None:
        match parent:
            case ast.Attribute():
                self._members.attribute(parent, held)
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
                    self._members.pattern(case.pattern, held)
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
            case ast.BinOp(op=ast.Add()) if held.outer == ELEMENT or held.keys or held.form is not Form.PARSED:
                self.work.follow(parent, held)
            case _:
                self.work.escape(held)
