"""Parse Python source quietly, in this interpreter's syntax or a newer one."""

import ast
import re
import sys
import warnings

from schemalint.errors import SchemalintError
from schemalint.languages.python.lowering import Lowering
from schemalint.tree.notebooks import CELL_HEADING, is_notebook

TOO_DEEP = "the code is nested too deeply to read"
_TYPE_STATEMENT = re.compile(r"type[ \t]+\w+[ \t]*[\[=]")
_LONG_LITERAL = re.compile(r"0[xXoObB]\w{3000}")
_MAY_DECLARE = re.compile(
    r"^\s*(?:class|def|async def) |response_|[Ss]chema|structured|output_type|tools", re.MULTILINE
)
_HAS_TYPE_STATEMENTS = sys.version_info >= (3, 12)


def parse(text: str, path: str) -> ast.Module:
    """On every interpreter, `type X = ...` comes back as an assignment that has `type_params`."""
    try:
        return _parse_file(text, path)
    except SchemalintError:
        if not is_notebook(path):
            raise
    starts = [heading.start() for heading in CELL_HEADING.finditer(text)]
    cells = (text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
    return _parse_file("".join(map(_unless_stray, cells)), path)


def _unless_stray(cell: str) -> str:
    """Jupyter runs the other cells, so one of pasted output or prose is passed over."""
    try:
        _parse_file(cell, "")
    except SchemalintError:
        return cell if _MAY_DECLARE.search(cell) else "\n" * cell.count("\n")
    return cell


def _parse_file(text: str, path: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parse_any_version(text)
        # Python refuses a decimal literal that is too long to print, but not a hexadecimal one.
        if _LONG_LITERAL.search(text):
            ast.unparse(tree)
        return tree
    except SyntaxError as error:
        version = ".".join(map(str, sys.version_info[:2]))
        raise SchemalintError(f"not valid Python {version}: {error.msg}", path, error.lineno or 0) from None
    except ValueError as error:
        raise SchemalintError(f"not valid Python: {error}", path) from None
    except (RecursionError, MemoryError):
        raise SchemalintError(TOO_DEEP, path) from None


def _parse_any_version(text: str) -> ast.Module:
    if not (_HAS_TYPE_STATEMENTS and _TYPE_STATEMENT.search(text)):
        try:
            return ast.parse(text)
        except SyntaxError:
            pass
    return Lowering(text).parse()


def parse_expression(text: str, place: ast.expr) -> ast.expr | None:
    """A quoted annotation, with every node set at the place of the string. None if it is not an expression."""
    try:
        expression = parse(f"({text}\n)", "").body[0]
    except SchemalintError:
        return None
    for node in ast.walk(expression):
        ast.copy_location(node, place)
    return expression.value if isinstance(expression, ast.Expr) else None
