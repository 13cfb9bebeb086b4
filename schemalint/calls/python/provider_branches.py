"""A class that is declared once for one provider, and once for the rest."""

import ast

from schemalint.calls.providers import providers
from schemalint.languages.python.nodes import strings_of, text_of
from schemalint.languages.python.program import Program
from schemalint.languages.python.scopes import blocks_around


def targets_ruled_out(program: Program, path: str, name: str) -> frozenset[str]:
    """Those that the `if` statements around a class keep it from."""
    found: set[str] = set()
    for cls in program.classes_named(path, name):
        for block, child in blocks_around(cls):
            if isinstance(block, ast.If) and (meeting := _targets_meeting(block.test)):
                found |= meeting if child in block.orelse else providers().keys() - meeting
    return frozenset(found)


def _targets_meeting(test: ast.expr) -> set[str]:
    """Empty unless the test compares something with providers' names."""
    match test:
        case ast.Compare(_, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() as sign], [right]):
            names = {name.lower() for name in strings_of(right) or [text_of(right) or ""]}
            named = {target for target, one in providers().items() if not names.isdisjoint([target, *one.prefixes])}
            return providers().keys() - named if named and isinstance(sign, ast.NotEq | ast.NotIn) else named
    return set()
