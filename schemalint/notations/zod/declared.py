"""The schemas that a file declares, whether or not they reach a model."""

import re
from collections.abc import Iterator

from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Script, Syntax
from schemalint.languages.typescript.values import Record
from schemalint.notations.zod.types import Zod

_DECLARATION = re.compile(rb"\b(?:const|let|var|default|exports)\b")
_ASSIGNMENT = frozenset({"assignment_expression"})


def declared_schemas(script: Script, evaluator: Evaluator) -> Iterator[Zod]:
    """The schemas that variables, exports and tables hold, less the plain values that only serve as parts."""
    for expression, name in declarations(script):
        value = evaluator.value(name or expression)
        uses = scopes.uses(name) if name and isinstance(value, Zod) else []
        if isinstance(value, Zod) and value.site is expression.inner:
            if _is_structured(value) or all(scopes.is_export(use) or use.under("type_query") for use in uses):
                yield value
        elif isinstance(value, Record) and value.site is expression.inner:
            entries = (entry.value for entry in value.entries.values())
            yield from (
                each for each in entries if isinstance(each, Zod) and each.core.shape and expression.contains(each.site)
            )


def _is_structured(schema: Zod) -> bool:
    return any(each.core.shape for each in (schema, *schema.core.held))


def declarations(script: Script) -> Iterator[tuple[Syntax, Syntax | None]]:
    for node in script.search(_DECLARATION):
        holder = node.parent
        if holder and holder.kind in ("lexical_declaration", "variable_declaration"):
            values = ((each.field("value"), each.children[0]) for each in holder.children if each.children)
            yield from ((value, name) for value, name in values if value and name.kind == "identifier")
        elif holder and holder.kind == "export_statement" and (value := holder.field("value")):
            yield value, None
        elif node.text == "exports" and (assignment := node.enclosing(_ASSIGNMENT)):
            yield assignment.children[-1], None
