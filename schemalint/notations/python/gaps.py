"""Describe what could not be read, so that two versions of it can be compared."""

import ast
from collections.abc import Collection

from msgspec import Struct

from schemalint.languages.python.constants.code import Code
from schemalint.languages.python.scopes import conditions, statement_of
from schemalint.schema.unknown import Affects, Fingerprint, Unknown


class Gap(Struct, frozen=True):
    reason: str
    source: str
    affects: Affects
    behind: Fingerprint

    def at(self, pointer: str) -> Unknown:
        return Unknown(pointer, self.reason, self.source, self.affects, self.behind)


def gap(code: Code, reason: str | Exception, affects: Affects = "shape", without: Collection[ast.AST] = ()) -> Gap:
    fingerprint, broken = code.lookup.fingerprints.of(_with_arguments(code), without)
    code.lookup.broken |= broken
    return Gap(str(reason), ast.unparse(code.node), affects, fingerprint)


def _with_arguments(code: Code) -> list[ast.AST]:
    """Code inside a helper also depends on what the helper is given."""
    reached = [code]
    for one in reached:
        reached += [given for given in one.given.values() if isinstance(given, Code) and given not in reached]
    return [one.node for one in reached]


def changes(code: Code, name: str, uses: list[ast.AST], own: ast.AST) -> Gap:
    """For a class or a dict that other statements alter. `own` is its definition, which is read."""
    fingerprint, broken = code.lookup.fingerprints.of(
        [part for use in uses for part in (statement_of(use), *conditions(use))], [own]
    )
    code.lookup.broken |= broken
    return Gap(f"`{name}` is changed after it is defined", name, "shape", fingerprint)
