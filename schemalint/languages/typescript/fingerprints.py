"""A text for some code that changes when it does, or when a definition behind it does."""

from collections.abc import Iterator, Sequence

from schemalint.cache import digest
from schemalint.languages.typescript.declarations import is_changed_by
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, PARAMETERS, Syntax
from schemalint.languages.typescript.values import Constant, Function, Namespace, Value
from schemalint.schema.unknown import Fingerprint, Unknown

_MAX_DEFINITIONS = 200
_DEFINITIONS = FUNCTIONS | CLASSES | PARAMETERS | {"variable_declarator", "enum_declaration"}
_STATEMENTS = frozenset({"expression_statement"})


def unknown(reason: str, sites: Sequence[Syntax], evaluator: Evaluator) -> Unknown:
    """The code without its layout, then a digest of the project's definitions that it uses."""
    behind: list[Syntax | str] = list(dict.fromkeys(sites))
    for each in behind:
        if isinstance(each, Syntax) and len(behind) < _MAX_DEFINITIONS:
            behind += [found for found in dict.fromkeys(_definitions(each, evaluator)) if found not in behind]
    first, *others = (each.canonical if isinstance(each, Syntax) else each for each in behind)
    whole = digest(first, *others)
    return Unknown(
        "", reason, f"{first} [{digest(*others)[:12]}]" if others else first, behind=Fingerprint(whole, whole)
    )


def _definitions(code: Syntax, evaluator: Evaluator) -> Iterator[Syntax | str]:
    for name in code.leaves():
        is_use = name.kind in ("identifier", "shorthand_property_identifier")
        declared = evaluator.scopes.declaration(name) if is_use else None
        if declared is None or code.contains(declared):
            continue
        if imported := evaluator.modules.imported(declared):
            member = name.under("member_expression", "object") if isinstance(imported, Namespace) else None
            yield from _behind(evaluator.value(member) if member else imported)
            continue
        # The one parameter of `x => ...` has no node around it but the function.
        if not declared.under("arrow_function") and (definition := declared.enclosing(_DEFINITIONS)):
            yield definition
        changes = filter(is_changed_by, evaluator.scopes.uses(declared))
        yield from filter(None, (change.enclosing(_STATEMENTS) for change in changes))


def _behind(imported: Value) -> Iterator[Syntax | str]:
    if isinstance(imported, Constant):
        yield repr(imported.value)
    elif isinstance(imported, Function):
        yield imported.syntax
    elif isinstance(site := getattr(imported, "site", None), Syntax):
        yield site
