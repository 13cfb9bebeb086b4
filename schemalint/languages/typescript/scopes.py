"""Lexical scope: where a name is declared, and where it is used."""

from collections.abc import Iterator

from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, NAMES, Syntax, kept_with_script

_BLOCKS = frozenset({"program", "statement_block", "switch_body", "for_statement"})
_SCOPES = _BLOCKS | FUNCTIONS | {"for_in_statement", "catch_clause"}
_HOISTS = FUNCTIONS | {"internal_module", "class_static_block"}
_NAMED = CLASSES | {"function_declaration", "generator_function_declaration", "enum_declaration", "internal_module"}
_HOLDERS = frozenset(
    {
        "array_pattern",
        "export_statement",
        "expression_statement",
        "formal_parameters",
        "import_clause",
        "import_require_clause",
        "import_statement",
        "lexical_declaration",
        "named_imports",
        "namespace_import",
        "object_pattern",
        "rest_pattern",
        "switch_case",
        "switch_default",
        "variable_declaration",
    }
)
_BINDING_FIELD = dict.fromkeys(_NAMED, "name") | {
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "optional_parameter": "pattern",
    "pair_pattern": "value",
    "required_parameter": "pattern",
    "variable_declarator": "name",
}
_USES = frozenset({"identifier", "shorthand_property_identifier"})


@kept_with_script
def parameters(function: Syntax) -> list[Syntax]:
    if single := function.field("parameter"):
        return [single]
    listed = function.field("parameters")
    return [each for each in listed.children if each.field_text("pattern") != "this"] if listed else []


def statements(body: Syntax) -> Iterator[Syntax]:
    """The statements of a function or a file, however deep in blocks and branches."""
    pending = [body]
    while pending:
        yield (node := pending.pop())
        if node is body or node.kind.endswith(("_statement", "_block", "_clause")) or node.kind.startswith("switch_"):
            pending.extend(reversed(node.children))


@kept_with_script
def returns(function: Syntax) -> list[Syntax]:
    """The expressions that a function can return."""
    body = function.field("body")
    if body is None or body.kind != "statement_block":
        return [body] if body else []
    return [each.children[0] for each in statements(body) if each.kind == "return_statement" and each.children]


def bound_names(node: Syntax) -> Iterator[Syntax]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.kind in NAMES:
            yield node
        elif node.kind == "import_specifier":
            yield node.children[-1]
        elif node.kind in _BINDING_FIELD:
            pending.extend(filter(None, [node.field(_BINDING_FIELD[node.kind])]))
        elif node.kind in _HOLDERS:
            # `export default name` and `name;` use a name and do not declare it.
            only_uses = node.kind in ("export_statement", "expression_statement", "switch_case")
            pending.extend(child for child in node.children if not (only_uses and child.kind == "identifier"))


def _declaring_parts(scope: Syntax) -> list[Syntax]:
    if scope.kind in FUNCTIONS:
        return parameters(scope)
    if scope.kind == "catch_clause":
        return list(filter(None, [scope.field("parameter")]))
    if scope.kind == "for_in_statement":
        return list(filter(None, [scope.field("left")])) if scope.field("kind") else []
    own = [each for each in scope.children if each.kind != "variable_declaration"]
    if (scope.parent and scope.parent.kind not in _HOISTS) or b"var" not in scope.script.data[scope.start : scope.end]:
        return own
    # `var` belongs to the whole function, and the first of several declares it.
    return own + [each for each in statements(scope) if each.kind == "variable_declaration"][::-1]


@kept_with_script
def table(scope: Syntax) -> dict[str, Syntax]:
    """The names that one scope declares, each with the identifier that declares it."""
    return {name.text: name for part in _declaring_parts(scope) for name in bound_names(part)}


@kept_with_script
def declaration(use: Syntax) -> Syntax | None:
    home = _home(use)
    return home and table(home)[use.text]


def _home(use: Syntax) -> Syntax | None:
    name = use.text
    return next((scope for scope in use.ancestors() if scope.kind in _SCOPES and name in table(scope)), None)


@kept_with_script
def uses(declared: Syntax) -> list[Syntax]:
    """Every other mention of a variable in its own file, assignments included."""
    mentions = (_home(declared) or declared.script.root).occurrences(declared.text)
    return [use for use in mentions if use is not declared and use.kind in _USES and declaration(use) is declared]


def is_exported(declared: Syntax) -> bool:
    """Whether another file can import a variable, function or class."""
    if table(declared.script.root).get(declared.text) is not declared:
        return False
    if any(node.kind == "export_statement" for node in declared.ancestors()):
        return True
    return any(is_export(use) for use in uses(declared))


def is_export(use: Syntax) -> bool:
    """Whether a mention of a name does nothing but export it, as an ES module or CommonJS does."""
    if use.under("export_specifier") or use.under("export_statement"):
        return True
    holder = use.under("pair", "value") or use
    assignment = (holder.under("object") or use).under("assignment_expression", "right")
    return bool(assignment and assignment.field_text("left").startswith(("module.exports", "exports.")))
