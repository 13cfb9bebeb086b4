"""Read what statements refuse of a value, where it is a plain test against constants."""

import ast
from collections.abc import Callable, Iterator, Sequence

from schemalint.languages.python.nodes import dotted_name
from schemalint.languages.python.scopes import locate
from schemalint.schema.demand import MIRRORED, OPPOSITE, Demand, comparison, membership

_SIGNS = {ast.GtE: ">=", ast.Gt: ">", ast.LtE: "<=", ast.Lt: "<", ast.Eq: "==", ast.NotEq: "!="}
_TIDYING = ("strip", "lower", "upper", "casefold", "title", "capitalize")


class Guards:
    """`subject` is the value as the code spells it. `constant` gives None for an expression that is not one."""

    def __init__(self, subject: str, constant: Callable[[ast.expr], object]) -> None:
        self._subject = subject
        self._constant = constant

    def of(self, body: Sequence[ast.stmt]) -> Iterator[Demand]:
        """The tests that every value meets, up to where it may be replaced or let through."""
        for statement, following in zip(body, [*body[1:], None], strict=False):
            match statement:
                case ast.Assert(test):
                    yield from self._holding(test, True)
                case ast.If(test, [*_, ast.Raise()], others):
                    yield from self._holding(test, False)
                    yield from self.of(others)
                case ast.If(test, [ast.Return()], []) if isinstance(following, ast.Raise):
                    yield from () if self._was_let_through(body, statement) else self._holding(test, True)
                case ast.If(test, inner, []) if self._is_about_presence(test):
                    yield from self.of(inner) if self._is_present(test) else ()
                case ast.Assign([target], value) if self._is_subject(target) and self._is_subject(value):
                    continue
                case _ if any(map(self._lets_through, ast.walk(statement))):
                    return

    def _was_let_through(self, body: Sequence[ast.stmt], last: ast.stmt) -> bool:
        earlier = (one for one in body[: body.index(last)] if isinstance(one, ast.If))
        return any(not self._is_about_presence(one.test) and isinstance(one.body[-1], ast.Return) for one in earlier)

    def _lets_through(self, node: ast.AST) -> bool:
        is_replaced = isinstance(getattr(node, "ctx", None), ast.Store) and ast.unparse(node) == self._subject
        return is_replaced or isinstance(node, ast.Return)

    def _is_subject(self, node: ast.AST) -> bool:
        while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in _TIDYING:
            node = node.func.value
        return ast.unparse(node) == self._subject

    def _is_present(self, test: ast.AST) -> bool:
        return ast.unparse(test) in (self._subject, f"{self._subject} is not None")

    def _is_about_presence(self, test: ast.AST) -> bool:
        return self._is_present(test) or ast.unparse(test) in (f"not {self._subject}", f"{self._subject} is None")

    def _holding(self, test: ast.AST, outcome: bool) -> list[Demand]:
        """What must be true of the value for a test to come out so."""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return self._holding(inner, not outcome)
            case ast.BoolOp(sign, parts):
                parts = [part for part in parts if not self._is_about_presence(part)]
                is_each = isinstance(sign, ast.And) == outcome or len(parts) == 1
                return [demand for part in parts for demand in self._holding(part, outcome)] if is_each else []
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [right]):
                is_member = isinstance(sign, ast.In) == outcome and self._is_subject(left)
                return membership(self._constant(right), locate(test)) if is_member else []
            case ast.Compare(left, signs, rights) if outcome or len(signs) == 1:
                links = zip([left, *rights], signs, rights, strict=False)
                return [demand for link in links for demand in self._compared(*link, outcome)]
            case ast.Call(_, [pattern, value]) if outcome and self._is_subject(value):
                is_match = dotted_name(test.func) in ("re.match", "re.fullmatch", "re.search") and not test.keywords
                text = self._constant(pattern) if is_match else None
                return [Demand("pattern", text, locate(test))] if isinstance(text, str) else []
        return []

    def _compared(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, outcome: bool) -> list[Demand]:
        sign = _SIGNS.get(type(operator), "")
        sign = sign if outcome else OPPOSITE.get(sign, "")
        for value, limit, way in ((left, right, sign), (right, left, MIRRORED.get(sign, ""))):
            measured = value.args[0] if isinstance(value, ast.Call) and ast.unparse(value.func) == "len" else value
            if self._is_subject(measured):
                place = locate(left)
                return comparison(way, self._constant(limit), place, of_length=measured is not value)
        return []
