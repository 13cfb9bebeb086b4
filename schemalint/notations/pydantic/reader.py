"""Read one schema from the class or the expression that makes it."""

import ast
import warnings

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.fingerprints import Fingerprints
from schemalint.languages.python.names import Names
from schemalint.languages.python.scopes import locate
from schemalint.notations.json_literal.python import read_literal
from schemalint.notations.pydantic.drafting import Drafting
from schemalint.notations.pydantic.rebuilding import Rebuilding
from schemalint.notations.pydantic.untagging import untag
from schemalint.notations.python.gaps import gap
from schemalint.notations.python.reading import Reading


def read(names: Names, fingerprints: Fingerprints, node: ast.AST, name: str) -> Reading:
    """For what is no schema, the reading has no document, and its one unknown says why."""
    drafting = Drafting(names, fingerprints)
    code = Code(drafting.lookup, node)
    try:
        # Pydantic warns of its own deprecations, which are no concern here.
        with warnings.catch_warnings(action="ignore"):
            reading = read_literal(code) if code.is_mapping else _generated(drafting, code, name)
        for use, chosen in list(drafting.lookup.variants.items()):
            reason = f"`{code.at(use).text}` has more than one definition"
            reading.unknowns.append(gap(code.at(use), reason, "variant", [chosen]).at(""))
    except (Unreadable, RecursionError) as error:
        reason = str(error) if isinstance(error, Unreadable) else "it is nested too deeply to read"
        reading = Reading(locations={"": locate(node)}, unknowns=[gap(code, reason).at("")])
    reading.unknowns = list(dict.fromkeys(reading.unknowns))
    reading.broken = drafting.lookup.broken
    return reading


def _generated(drafting: Drafting, code: Code, name: str) -> Reading:
    if isinstance(code.node, ast.ClassDef):
        root = drafting.as_model(code.node)
    else:
        root = drafting.created(code, name) or drafting.annotations.read(code)
    blueprints = drafting.finish()
    reading = untag(Rebuilding(blueprints).document(root), code.location)
    if any(one.kind == "typeddict" and one.stand_in is root for one in blueprints):
        reading.library = "typeddict"
    if not reading.document and reading.unknowns:
        raise Unreadable(reading.unknowns[0].reason)
    return reading
