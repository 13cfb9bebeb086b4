"""Find the field that a repair is about, and the parts of its declaration."""

import ast

from schemalint.languages.editing.patch import Declined, TextEdit
from schemalint.languages.python.constants.code import Code
from schemalint.languages.python.scopes import imported_name
from schemalint.notations.pydantic.blueprint import FieldPlan
from schemalint.notations.pydantic.editing.layout import insert
from schemalint.notations.python.reading import Reading


def own_field(reading: Reading, pointer: str) -> FieldPlan:
    plan = next((known for known in reading.subjects.get(pointer, ()) if isinstance(known, FieldPlan)), None)
    if plan is None:
        raise Declined("the field is not declared in a class")
    if pointer in reading.inherited:
        raise Declined(f"`{plan.name}` is inherited from `{plan.owner.name}`; edit that class")
    return plan


def annotation_of(plan: FieldPlan) -> Code:
    if not isinstance(node := plan.code.node, ast.stmt | ast.arg):
        return plan.code.elements[0]
    if (annotation := getattr(node, "annotation", None)) is None:
        raise Declined(f"`{plan.name}` has no annotation")
    return plan.code.at(annotation)


def typing_name(code: Code, name: str, library: str = "typing") -> tuple[str, list[TextEdit]]:
    """How some code can spell a name from a library, with the import that this needs, if any."""
    bindings = code.module.scope.bindings
    imports = {imported_name(known[-1]): bound for bound, known in bindings.items() if isinstance(known[-1], ast.alias)}
    for home in dict.fromkeys((library, "typing", "typing_extensions")):
        if f"{home}.{name}" in imports:
            return imports[f"{home}.{name}"], []
    if library in imports:
        return f"{imports[library]}.{name}", []
    if name in bindings:
        raise Declined(f"the name `{name}` is taken in this file")
    return name, [_import(code, name, library)]


def _import(code: Code, name: str, library: str) -> TextEdit:
    module = code.module
    earlier = [
        statement
        for statement in module.syntax.body
        if isinstance(statement, ast.Import | ast.ImportFrom) and statement.lineno < code.node.lineno
    ]
    if not earlier:
        raise Declined(f"there is no place to import `{name}`")
    for statement in earlier:
        if isinstance(statement, ast.ImportFrom) and statement.module == library and statement.names[0].name != "*":
            after = next((alias for alias in statement.names if alias.name > name), None)
            if after is None:
                return insert(module, module.span(statement.names[-1])[1], f", {name}")
            start = module.span(after)[0]
            lead = module.text[module.text.rfind("\n", 0, start) + 1 : start]
            return insert(module, start, f"{name}, " if lead.strip() else f"{name},\n{lead}")
    first = next((s for s in earlier if getattr(s, "module", "") != "__future__"), None)
    if first is None:
        return insert(module, module.span(earlier[-1])[1], f"\nfrom {library} import {name}")
    return insert(module, module.span(first)[0], f"from {library} import {name}\n")
