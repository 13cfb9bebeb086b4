"""Small questions that the syntax of one expression answers."""

import ast
import re
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
FunctionOrLambda = Function | ast.Lambda
Definition = Function | ast.ClassDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c`, `c(...)` and `c[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def dotted(node: ast.AST) -> str:
    """The names along a chain of attributes, calls and subscripts: `a.b.c` for `a().b[0].c`."""
    names = []
    while isinstance(node, ast.Attribute | ast.Call | ast.Subscript | ast.Await):
        if isinstance(node, ast.Attribute):
            names.append(node.attr)
        node = node.func if isinstance(node, ast.Call) else node.value
    return ".".join([*filter(None, [last_name(node)]), *reversed(names)])


def dotted_name(node: ast.AST | None) -> str:
    """`a.b.c` for a name or a chain of attributes; empty for any other expression."""
    suffix = ""
    while isinstance(node, ast.Attribute):
        suffix = f".{node.attr}{suffix}"
        node = node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def head(node: ast.AST) -> ast.AST:
    """What an expression calls or subscripts, or else itself."""
    if isinstance(node, ast.Call):
        return node.func
    return node.value if isinstance(node, ast.Subscript) else node


def qualify(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def name_words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def is_class_name(name: str) -> bool:
    return name.lstrip("_")[:1].isupper() and not name.isupper()


def text_of(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def template_of(node: ast.AST) -> str:
    """The text of a string or, with its braces doubled and its fields as they are written, of an f-string."""
    if not isinstance(node, ast.JoinedStr):
        return text_of(node) or ""
    return "".join(
        f"{{{dotted(part.value)}}}"
        if isinstance(part, ast.FormattedValue)
        else re.sub(r"[{}]", r"\g<0>\g<0>", text_of(part) or "")
        for part in node.values
    )


def strings_of(node: ast.AST | None) -> list[str] | None:
    """The text of a string, or of each string in a list or tuple that holds nothing else."""
    texts = [text_of(one) for one in (node.elts if isinstance(node, ast.List | ast.Tuple) else [node])]
    return None if None in texts else [text or "" for text in texts]


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def is_mapping(node: ast.AST) -> bool:
    return isinstance(node, ast.Dict | ast.DictComp) or (isinstance(node, ast.Call) and last_name(node.func) == "dict")


def is_sequence(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.Tuple | ast.Set | ast.ListComp | ast.SetComp | ast.GeneratorExp)


def assigned_to(statement: ast.AST | None) -> ast.expr | None:
    if isinstance(statement, ast.Assign):
        return statement.targets[0]
    return statement.target if isinstance(statement, ast.AnnAssign | ast.NamedExpr) else None


def assigned_name(node: ast.AST | None) -> str:
    """The dotted name that a statement gives a value to; empty for any other node."""
    return dotted_name(assigned_to(node)) if getattr(node, "value", None) else ""


def keyword_of(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def subscripts(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def decorators(node: ast.AST) -> set[str]:
    return {last_name(decorator) for decorator in getattr(node, "decorator_list", ())}


def is_property(node: ast.AST) -> bool:
    return not decorators(node).isdisjoint(("property", "cached_property"))


def is_validator(node: ast.AST) -> bool:
    return any("validator" in name for name in decorators(node))


def positional(function: FunctionOrLambda) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


def parameters(function: FunctionOrLambda) -> list[ast.arg]:
    return [*positional(function), *function.args.kwonlyargs]


def default_of(function: FunctionOrLambda, parameter: ast.arg) -> ast.expr | None:
    pairs = [
        *zip(reversed(positional(function)), reversed(function.args.defaults), strict=False),
        *zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True),
    ]
    return next((default for owner, default in pairs if owner is parameter), None)


def chain(node: ast.expr, operator: type[ast.operator]) -> Iterator[ast.expr]:
    """The operands of `a | b | c`, in order."""
    pending = [node]
    while pending:
        part = pending.pop()
        if isinstance(part, ast.BinOp) and isinstance(part.op, operator):
            pending += [part.right, part.left]
        else:
            yield part


def bound_name(node: ast.AST) -> str:
    """The name that a binding gives."""
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return getattr(node, "id", None) or getattr(node, "arg", None) or getattr(node, "name", None) or ""


def position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 1), getattr(node, "col_offset", 0)


def end_position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 1), getattr(node, "end_col_offset", 0)


def type_variables(cls: ast.ClassDef) -> list[str]:
    if declared := getattr(cls, "type_params", None):
        return [getattr(variable, "name", None) or last_name(variable) for variable in declared]
    generics = (base for base in cls.bases if isinstance(base, ast.Subscript) and last_name(base) == "Generic")
    return [last_name(variable) for base in generics for variable in subscripts(base)]
