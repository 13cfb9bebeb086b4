"""Tell the schema hooks that can change only titles and descriptions from those that may change the shape."""

import ast

from schemalint.schema.unknown import Affects

_TEXT_KEYS = frozenset({"title", "description", "examples"})
_TEXT_ATTRIBUTES = frozenset({"__doc__", "__name__", "__qualname__", "__module__"})


def affected_by(hook: ast.FunctionDef, cls: ast.ClassDef) -> Affects:
    if hook.name == "model_json_schema":
        return "text" if _rewords(hook) and _only_inspects(hook, {}) else "shape"
    methods = {one.name: one for one in cls.body if isinstance(one, ast.FunctionDef) and one is not hook}
    return "text" if hook.name == "__pydantic_init_subclass__" and _only_inspects(hook, methods) else "shape"


def _users(function: ast.FunctionDef, name: str) -> list[ast.AST]:
    """The nodes directly around each use of a variable."""
    return [
        parent
        for parent in ast.walk(function)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.Name) and child.id == name
    ]


def _only_inspects(method: ast.FunctionDef, helpers: dict[str, ast.FunctionDef]) -> bool:
    """Whether a method, and the helpers that it calls, touch no more of the class than its name and docstring."""
    if not method.args.args:
        return False
    for user in _users(method, method.args.args[0].arg):
        match user:
            case ast.Attribute(attr=name) if name in _TEXT_ATTRIBUTES:
                pass
            case ast.Call(ast.Name("hasattr" | "issubclass")):
                pass
            case ast.Attribute(attr=name) if name in helpers and _only_inspects(helpers[name], {}):
                pass
            case _:
                return False
    return True


def _rewords(method: ast.FunctionDef) -> bool:
    """Whether a method returns the inherited schema with no more than its text edited."""
    match method.body[ast.get_docstring(method) is not None :]:
        case [ast.Assign([ast.Name(name)], call) as first, *_, ast.Return()] if _asks_parent(call):
            users = _users(method, name)
            returns = (node for node in ast.walk(method) if isinstance(node, ast.Return))
            return all(one in users for one in returns) and all(one is first or _keeps_shape(one) for one in users)
    return False


def _asks_parent(call: ast.expr) -> bool:
    """`super().model_json_schema(*args, **kwargs)`, with no setting of its own."""
    match call:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "model_json_schema"), args, keywords):
            return all(isinstance(one, ast.Starred) for one in args) and not any(one.arg for one in keywords)
    return False


def _keeps_shape(user: ast.AST) -> bool:
    match user:
        case ast.Subscript(slice=ast.Constant(key)):
            return key in _TEXT_KEYS
    return isinstance(user, ast.Compare | ast.Return)
