"""Find the arguments through which libraries take a schema."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemalint.sources.python.flow.code.arguments import argument_at
from schemalint.sources.python.flow.code.containers import is_mapping
from schemalint.sources.python.flow.code.evaluator import Evaluator
from schemalint.sources.python.flow.code.indexing import Callable
from schemalint.sources.python.flow.code.module import Module
from schemalint.sources.python.flow.code.search import word_pattern
from schemalint.sources.python.flow.code.shapes import (
    dotted,
    is_class_name,
    keyword_of,
    last_name,
    name_words,
    parameters,
)
from schemalint.sources.python.flow.code.values import Code, External, Invocation
from schemalint.sources.python.flow.model import Handover
from schemalint.sources.python.flow.spellings import Spelling, catalog
from schemalint.sources.python.flow.vendors import Vendors

_GIVEN_A_VALUE = r"""(?:=|["'](?: ?:|\] ?=)| ?= ?[\w.\[\]]+(?:\(\))?\s*[,)])"""
_ROUTE_METHODS = frozenset({"get", "post", "put", "patch", "delete", "head", "options"})
# Keywords that many libraries use for other things, and the verbs beside which they mean an output.
_VAGUE_KEYWORDS = frozenset({"schema", "json_schema", "format", "output_format", "tools", "functions"})
_GENERATING = frozenset(
    {"generate", "agenerate", "complete", "ask", "predict", "invoke", "ainvoke", "extract", "create"}
)
_MAX_HOLDERS = 30


@dataclass(frozen=True)
class _Argument:
    """A value given under a keyword or at a position. `mapping` is the dict through which it reaches the call."""

    value: ast.expr
    keyword: str | None
    call: ast.Call | None
    mapping: ast.AST | None = None


class Sinks:
    def __init__(self, evaluator: Evaluator, configured: Sequence[Spelling]) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._vendors = Vendors(evaluator)
        self._spellings = [*configured, *catalog().calls]

    def candidates(self) -> dict[str, list[Spelling]]:
        """The files whose text leaves room for a model call, each with the spellings that it may hold."""
        found: dict[str, list[Spelling]] = {}
        for spelling in self._spellings:
            for path in self._files_for(spelling):
                found.setdefault(path, []).append(spelling)
        return dict(sorted(found.items()))

    def _files_for(self, spelling: Spelling) -> set[str]:
        search = self._program.files_with
        keyed = {path for word in spelling.keywords for path in search(word, word_pattern(word, _GIVEN_A_VALUE))}
        if spelling.needs:
            keyed.intersection_update(search(spelling.needs))
        if not spelling.names:
            return keyed
        named = {path for name in spelling.names for path in search(name)}
        if spelling.position is None:
            return keyed & named
        is_distinct = spelling.anywhere or not spelling.packages
        return named if is_distinct else named & {path for package in spelling.packages for path in search(package)}

    def handovers(self, path: str, spellings: Sequence[Spelling]) -> Iterator[Handover]:
        module = self._program.module(path)
        taken = set()
        for spelling in spellings:
            for argument in self._arguments(module, spelling):
                if argument.value not in taken and self._fits(argument, spelling):
                    taken.add(argument.value)
                    yield self._handover(argument, spelling)

    def _handover(self, argument: _Argument, spelling: Spelling) -> Handover:
        call, returns = argument.call, spelling.returns
        is_constructor = call is not None and last_name(call.func)[:1].isupper()
        reason = f"`{argument.keyword}`" if argument.keyword else "an argument"
        reason += f" of `{dotted(call.func)}()`" if call else " in a request"
        facts = self._vendors.facts(call, spelling) if call else spelling.send
        if returns == "settings":
            call, returns = self._consumer(call) if call and is_constructor else call, "answer"
        if returns == "answer" and call and last_name(call.func)[:1].isupper():
            returns = "runner"
        if call is None or self._is_decorator(call):
            returns = "nothing"
        return Handover(argument.value, call, reason, facts, returns, is_guess=spelling.loose)

    def _arguments(self, module: Module, spelling: Spelling) -> Iterator[_Argument]:
        parents = self._program.parents
        for keyword in spelling.keywords:
            for node in module.mentions(keyword, _GIVEN_A_VALUE):
                match node, parents[node], parents.get(parents[node]):
                    case ast.keyword(value=value), ast.Call() as call, _:
                        is_dict = is_mapping(call)
                        yield _Argument(
                            value, keyword, self._consumer(call) if is_dict else call, call if is_dict else None
                        )
                    case ast.Constant(), ast.Dict(keys, values) as mapping, _ if node in keys:
                        yield _Argument(values[keys.index(node)], keyword, self._consumer(mapping), mapping)
                    case ast.Constant(), ast.Subscript(ast.Name() as holder, _, ast.Store()), ast.Assign(value=value):
                        yield _Argument(value, keyword, self._consumer(holder), holder)
        for name in spelling.names if spelling.position is not None else ():
            for node in module.mentions(name, r"\("):
                match parents[node]:
                    case ast.Call(callee) as call if callee is node:
                        if given := argument_at(Invocation(call), None, spelling.position):
                            yield _Argument(given, None, call)

    def _consumer(self, start: ast.AST) -> ast.Call | None:
        """The call to which a dict or an object of settings is passed, directly or by a variable."""
        variables, reached = self._evaluator.variables, [start]
        if isinstance(start, ast.Name):
            reached = [use for binding in variables.definitions(start) for use in variables.uses(binding)]
        # A call that takes it by keyword comes before one that may only log it.
        calls: list[tuple[bool, int, ast.Call]] = []
        for node in reached:
            parent = self._program.parents[node]
            if isinstance(parent, ast.Call) and parent.func is not node and not is_mapping(parent):
                calls.append((not isinstance(node, ast.keyword), len(calls), parent))
            elif isinstance(parent, ast.keyword | ast.Dict | ast.Call | ast.IfExp):
                reached.append(parent)
            elif len(reached) < _MAX_HOLDERS:
                reached += [use for use in self._evaluator.containers.holder_uses(node) if use not in reached]
        return min(calls)[2] if calls else None

    def _fits(self, argument: _Argument, spelling: Spelling) -> bool:
        call = argument.call
        if spelling.names and (call is None or last_name(call.func) not in spelling.names):
            return False
        if call and spelling.callee:
            return self._is_named(call, spelling.callee)
        if call and self._is_lookalike(call):
            return False
        if spelling.loose:
            return self._is_for_a_model(argument) and not self._is_sample(argument)
        if not spelling.packages:
            return True
        libraries = self._libraries(call) if call and spelling.returns != "settings" else []
        if libraries:
            return spelling.anywhere or any(name.startswith(tuple(spelling.packages)) for name in libraries)
        if call and self._project_callees(call):
            return False
        return spelling.anywhere or self._imports(self._program.module_of(argument.value), spelling.packages)

    def _libraries(self, call: ast.Call) -> list[str]:
        return [value.name for value in self._evaluator.values(call.func) if isinstance(value, External)]

    def _project_callees(self, call: ast.Call) -> list[ast.AST]:
        nodes = (value.node for value in self._evaluator.sources(call.func) if isinstance(value, Code))
        return [node for node in nodes if isinstance(node, Callable | ast.ClassDef)]

    def _imports(self, module: Module, packages: Sequence[str]) -> bool:
        names = "|".join(map(re.escape, packages))
        return re.search(rf"(?:from|import) (?:{names})(?![a-z])", module.text) is not None

    def _is_named(self, call: ast.Call, callee: str) -> bool:
        """Whether a dotted name from config ends the callee as it is written, imported or defined."""
        names = [dotted(call.func), *(name.replace("()", "") for name in self._libraries(call))]
        for node in self._project_callees(call):
            module = self._program.module_of(node).path.removesuffix(".py").removesuffix("/__init__")
            names.append(f"{module.replace('/', '.')}.{self._program.qualified_name(node)}")
        return any(f".{name}".endswith(f".{callee}") for name in names)

    def _is_decorator(self, call: ast.Call) -> bool:
        return call in getattr(self._program.parents[call], "decorator_list", ())

    def _is_lookalike(self, call: ast.Call) -> bool:
        if last_name(call.func) in _ROUTE_METHODS and self._is_decorator(call):
            return True
        words = catalog().words
        is_media = not words["media"].isdisjoint(dotted(call.func).split(".")[1:])
        name = name_words(last_name(call.func))
        is_other = not words["lookalikes"].isdisjoint(name) and words["model"].isdisjoint(name)
        return is_media or (is_other and not keyword_of(call, "prompt"))

    def _is_sample(self, argument: _Argument) -> bool:
        """Whether the request is only shown, as in the documentation of a web route."""
        holders = self._program.ancestors(argument.value)
        return any(isinstance(one, ast.keyword) and one.arg in catalog().words["samples"] for one in holders)

    def _library_bases(self, call: ast.Call) -> list[str]:
        """The libraries' classes that the callee extends, if it is a class of the project."""
        classes = (node for node in self._project_callees(call) if isinstance(node, ast.ClassDef))
        bases = (base for cls in classes for one in self._evaluator.classes.lineage(cls) for base in one.bases)
        values = (self._evaluator.sources(base.value if isinstance(base, ast.Subscript) else base) for base in bases)
        return [value.name for some in values for value in some if isinstance(value, External)]

    def _is_for_a_model(self, argument: _Argument) -> bool:
        """Whether the callee's name or the other arguments speak of a model."""
        call, words = argument.call, catalog().words
        beside = self._keys(argument.mapping) | (self._argument_names(call) if call else set())
        has_prompt = not beside.isdisjoint(words["model-arguments"])
        if call is None:
            return has_prompt or argument.keyword in ("response_format", "text_format")
        libraries = [*self._libraries(call), *self._library_bases(call)]
        callee = name_words(" ".join([dotted(call.func), *libraries]))
        is_model = not callee.isdisjoint(words["model"])
        if argument.keyword in _VAGUE_KEYWORDS:
            if not self._keys(argument.mapping).isdisjoint(("name", "type", "strict")):
                return False  # Part of an envelope, which is reached from its own keyword.
            generates = not name_words(last_name(call.func)).isdisjoint(_GENERATING)
            is_asked = _gives_a_class(argument) and keyword_of(call, "prompt") is not None
            signs = has_prompt + is_model + generates + is_asked + ("model" in callee | beside)
            return signs >= 2 and not self._ignores(argument)
        is_telling = argument.keyword in words["telling"] and _gives_a_class(argument)
        generates = (is_telling or last_name(call.func) in _GENERATING) and not self._project_callees(call)
        is_model = is_model or any(name.partition(".")[0] in words["frameworks"] for name in libraries)
        return (has_prompt or is_model or generates or "model" in beside) and not self._ignores(argument)

    def _ignores(self, argument: _Argument) -> bool:
        """Whether the callee is a function of the project that only parses or checks with its argument."""
        callees = self._project_callees(argument.call) if argument.call else []
        functions = [node for node in callees if isinstance(node, Callable) and not self._program.class_of(node)]
        for function in functions:
            self._program.scope_inside(function)
            for parameter in parameters(function):
                if parameter.arg == argument.keyword:
                    uses = (self._program.parents[use] for use in self._evaluator.variables.uses(parameter))
                    return all(last_name(use).startswith(("model_validate", "parse_", "isinstance")) for use in uses)
        return False

    def _argument_names(self, call: ast.Call) -> set[str]:
        return {*(keyword.arg or "" for keyword in call.keywords), *(last_name(argument) for argument in call.args)}

    def _keys(self, mapping: ast.AST | None) -> set[str]:
        holders = self._evaluator.containers.literals(mapping, None) if isinstance(mapping, ast.expr) else []
        codes = (holder for holder in holders if isinstance(holder, Code) and is_mapping(holder.node))
        return {key for code in codes for key, _ in self._evaluator.containers.entries(code) if key}


def _gives_a_class(argument: _Argument) -> bool:
    return isinstance(argument.value, ast.Name) and is_class_name(argument.value.id)
