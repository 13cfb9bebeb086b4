"""Have Pydantic write the schema of a class, or of the expression that makes one."""

import ast
from typing import Any

from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.notations.pydantic.drafting import Drafting
from schemalint.notations.pydantic.rebuilding import Rebuilding
from schemalint.notations.pydantic.untagging import untag
from schemalint.notations.python.reading import Reading


def draft_type(drafting: Drafting, code: Code, name: str) -> Any:
    if isinstance(code.node, ast.ClassDef):
        return drafting.as_model(code.node)
    return drafting.created(code, name) or drafting.annotations.read(code)


def generated(drafting: Drafting, root: Any, code: Code, library: str | None = None) -> Reading:
    blueprints = drafting.finish()
    reading = untag(Rebuilding(blueprints).document(root), code.location)
    is_typed_dict = any(one.kind == "typeddict" and one.stand_in is root for one in blueprints)
    reading.library = library or ("typeddict" if is_typed_dict else None)
    if not reading.document and reading.unknowns:
        raise Unreadable(reading.unknowns[0].reason)
    return reading
