"""The code that runs field by field as a Python class is built or validated, and so sees which field comes first."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from schemalint.lint.fixes.order.flows import Move, Sight
from schemalint.lint.fixes.order.python_flows import Function, PythonFlows, last_name

Located = tuple[PythonFlows, ast.AST]
# The files that may define a name.
FilesWith = Callable[[str], Sequence[PythonFlows]]

_EVERY_FIELD = "*"
_TYPE_HOOKS = ("__call__", "__get_pydantic_core_schema__", "__get_validators__")
_BESIDE_DATA = ("config", "context", "field_name", "mode")
_MUTATORS = frozenset(
    {"__next__", "add", "append", "clear", "extend", "insert", "next", "pop", "popleft", "remove", "setdefault"}
    | {"random", "send", "update"}
)
# `info.data` other than to look up a key.
_WHOLE_DATA = re.compile(r"(?<! in )\b\w+\.data\b(?!\[|\.get\()")


class _Conduct(Struct, frozen=True):
    """What the code behind one field does."""

    reads_earlier: Sight | None
    changes_state: Sight | None
    runs_code: bool


class Hooks:
    def __init__(self, files_with: FilesWith) -> None:
        self._files_with = files_with

    def sight(self, move: Move, family: Sequence[Located]) -> Sight | None:
        """`family` is whatever declares the fields, with the classes above and below it."""
        code: dict[str, list[Located]] = {}
        for file, owner in family:
            for name, node in _field_code(owner):
                code.setdefault(name, []).append((file, node))
        everywhere = code.pop(_EVERY_FIELD, [])
        moved = self._conduct(code.pop(move.name, []) + everywhere)
        passed = self._conduct([one for name in move.passed for one in code.pop(name, ())] + everywhere)
        if reader := moved.reads_earlier or passed.reads_earlier:
            return reader
        if moved.runs_code and passed.runs_code and (writer := moved.changes_state or passed.changes_state):
            return writer
        for file, node in (one for others in code.values() for one in others):
            if isinstance(node, Function) and _WHOLE_DATA.search(ast.unparse(node)):
                return Sight(file.path, node.lineno, f"`{node.name}` takes the earlier fields as a whole")
        return None

    def _conduct(self, roots: list[Located]) -> _Conduct:
        readers, writers, runs_code = [], [], False
        for file, root in self._reach(roots):
            own = {one.id for one in ast.walk(root) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
            for node in ast.walk(root):
                line = getattr(node, "lineno", 0)
                if isinstance(node, Function | ast.Lambda) and _reads_earlier(node):
                    readers.append(Sight(file.path, line, "a validator reads the fields that come before its own"))
                if isinstance(node, ast.keyword) and node.arg == "default_factory" and self._takes_data(file, node):
                    readers.append(Sight(file.path, line, "a `default_factory` is given the fields before its own"))
                if last_name(node) == "InitVar":
                    writers.append(Sight(file.path, line, "`__post_init__` takes each `InitVar` by position"))
                if _changes_state(node, own):
                    writers.append(
                        Sight(file.path, line, "the code of one field changes what that of another may read")
                    )
                runs_code |= isinstance(node, Function | ast.Lambda)
        return _Conduct(min(readers, default=None), min(writers, default=None), runs_code or bool(writers))

    def _reach(self, roots: list[Located]) -> list[Located]:
        """With the functions and aliases that they name. A nested model's validators see only its own fields."""
        found, seen = list(roots), set(roots)
        for file, root in found:
            for node in ast.walk(root):
                for home, definition in self._definitions(file, node):
                    parts = [definition]
                    if isinstance(definition, ast.ClassDef):
                        parts = [one for one in definition.body if getattr(one, "name", "") in _TYPE_HOOKS]
                    found += [(home, part) for part in parts if (home, part) not in seen]
                    seen.update((home, part) for part in parts)
        return found

    def _definitions(self, file: PythonFlows, node: ast.AST) -> list[Located]:
        if not isinstance(node, ast.Name | ast.Attribute):
            return []
        name = last_name(node)
        holder = node.value if isinstance(node, ast.Attribute) else node
        is_imported = "*" in file.imports or ast.unparse(holder).partition(".")[0] in file.imports
        original = file.imports.get(name, name)
        homes = self._files_with(original) if is_imported else [file]
        return [(home, one) for home in homes for known in {name, original} for one in home.definitions.get(known, ())]

    def _takes_data(self, file: PythonFlows, keyword: ast.keyword) -> bool:
        """Pydantic gives the fields so far to a factory that needs an argument. One that a call makes may."""
        found: list[Located] = [(file, keyword.value)]
        for home, node in found:
            if isinstance(node, Function | ast.Lambda):
                named = [one for one in (*node.args.posonlyargs, *node.args.args) if one.arg not in ("self", "cls")]
                if len(named) > len(node.args.defaults):
                    return True
            elif isinstance(node, ast.Call | ast.IfExp | ast.Subscript):
                return True
            found += [one for one in self._definitions(home, node) if one not in found]
        return False


def _field_code(owner: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each piece of code in a class, a dict or a call of `create_model`, with a field that it is run for."""
    if isinstance(owner, ast.Dict):
        for key, value in zip(owner.keys, owner.values, strict=True):
            yield str(getattr(key, "value", _EVERY_FIELD)), value
    elif isinstance(owner, ast.Call):
        yield from ((one.arg if one.arg and one.arg[0] != "_" else _EVERY_FIELD, one.value) for one in owner.keywords)
    for statement in getattr(owner, "body", ()):
        if isinstance(statement, ast.AnnAssign):
            yield last_name(statement.target), statement
        if isinstance(statement, Function):
            calls = [one for one in statement.decorator_list if isinstance(one, ast.Call)]
        else:
            calls = [one for one in ast.walk(statement) if isinstance(one, ast.Call) and "validator" in last_name(one)]
        for call in calls:
            if last_name(call) not in ("field_serializer", "model_serializer", "model_validator", "root_validator"):
                names = [one.value if isinstance(one, ast.Constant) else _EVERY_FIELD for one in call.args]
                yield from ((str(name), statement) for name in names)


def _reads_earlier(function: Function | ast.Lambda) -> bool:
    """Through `info.data`, or Pydantic 1's `values`."""
    given = function.args
    extra = [one for one in (*given.posonlyargs, *given.args) if one.arg not in ("self", "cls")][1:]
    extra += [*given.kwonlyargs, *filter(None, (given.vararg, given.kwarg))]
    carriers = {
        one.arg
        for one in extra
        if one.arg in ("args", "info", "kwargs", "values") or one is given.kwarg or "Info" in ast.unparse(one)
    }
    nodes = list(ast.walk(function))
    harmless = {one.value for one in nodes if isinstance(one, ast.Attribute) and one.attr in _BESIDE_DATA}
    return any(
        getattr(one, "attr", "") == "data" or (isinstance(one, ast.Name) and one.id in carriers and one not in harmless)
        for one in nodes
    )


def _changes_state(node: ast.AST, own: set[str]) -> bool:
    """`own` holds the local variables, which nothing else can read."""
    if isinstance(node, ast.Global | ast.Nonlocal) or (isinstance(node, ast.Name) and node.id == "next"):
        return True
    if not isinstance(node, ast.Attribute | ast.Subscript):
        return False
    is_change = not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in _MUTATORS
    return is_change and getattr(node.value, "id", "") not in own
