"""Find the outputs that are declared without a call: by a marker comment, config, a decorator or a class attribute."""

import ast
import re
from collections.abc import Iterator

from schemalint.calls.python.links import Handover, Unsent
from schemalint.calls.python.schemas_in_prompts import schemas_in_prompts
from schemalint.calls.python.tools import Tools
from schemalint.calls.spellings import catalog
from schemalint.config.discovery import DiscoverySettings
from schemalint.languages.marking import MARKER, marker_settings
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import (
    Function,
    assigned_to,
    bound_name,
    dotted,
    is_class_name,
    last_name,
    name_words,
    parameters,
    position,
    subscripts,
    text_of,
)
from schemalint.languages.python.scopes import Module, enclosing, module_of, parent_of, scope_around, scope_inside
from schemalint.languages.python.values import External
from schemalint.languages.python.variables import value_of
from schemalint.schema import Route
from schemalint.store.words import word_pattern
from schemalint.tree.base import PYTHON_SUFFIXES
from schemalint.tree.ignore import globs

_MARKER = re.compile(rf"#\s*{MARKER}(?P<options>[^#]*)")
_ASSIGNED = r"(?::[^\n=]*)? = "
_ANY, _TOOL, _IN_PROMPT = (Route(),), (Route(mode="tool"),), (Route(mode="json-mode"),)
_IN_A_TOOL = (Route(mode="tool", is_part=True),)
# What hides its way to the call may well change it too.
_WRITTEN_TOOL = (Route(mode="tool", is_rewritten=True),)
_ARGUMENTS_KEYS = ("parameters", "input_schema", "inputSchema")
_CONTEXT_PARAMETERS = frozenset({"ctx", "context", "self", "config", "state", "runtime", "wrapper"})


class Declarations:
    def __init__(self, evaluator: Evaluator, settings: DiscoverySettings) -> None:
        self._evaluator = evaluator
        self._program = evaluator.program
        self._settings = settings
        self._attributes = sorted({*catalog().words["attributes"], "args_schema", *settings.attributes})
        self._tools = Tools(evaluator)
        self._answering = sorted({name.rpartition(".")[2] for name in catalog().words["answer-decorators"]})

    def candidates(self) -> set[str]:
        search = self._program.files_with
        found = {*search("schemalint"), *search("OutputField"), *search("marvin"), *search("magentic")}
        found.update(path for name in ("model_json_schema", *catalog().generics) for path in search(name))
        found.update(path for name in self._attributes for path in search(name, word_pattern(name, _ASSIGNED)))
        found |= self._tools.files()
        found.update(path for key in _ARGUMENTS_KEYS for path in search(key, rf"""{key}["']:\s*\{{"""))
        if self._settings.modules:
            found.update(
                filter(
                    globs(self._settings.modules).match,
                    filter(self._program.is_product, self._program.store.listing(PYTHON_SUFFIXES)),
                )
            )
        return found

    def handovers(self, path: str) -> Iterator[Handover]:
        module = self._program.module(path)
        for node, marker in _markers(module):
            if not marker["negation"]:
                settings = marker_settings(marker["options"])
                routes = (Route(settings.get("target"), settings.get("via")),)
                yield Handover(node, None, "marked `schemalint: output`", routes, "nothing", is_call=False)
        if self._settings.modules and globs(self._settings.modules).match(module.path):
            for cls in (scope.node for scope in module.scope.children if isinstance(scope.node, ast.ClassDef)):
                yield Handover(cls, None, "in a module that `discovery.modules` lists", _ANY, "nothing", is_call=False)
        yield from self._class_attributes(module)
        yield from self._function_tools(module)
        yield from _written_tools(module)
        yield from self._decorated(module)
        yield from self._settings_assigned(module)
        yield from self._type_arguments(module)
        yield from schemas_in_prompts(self._evaluator, module)
        yield from self._signatures(module)

    def _signatures(self, module: Module) -> Iterator[Handover]:
        """A DSPy signature that code names is taken to be used, though the module that runs it is not seen."""
        for mention in module.mentions("OutputField"):
            if field := enclosing(mention, ast.AnnAssign):
                yield Handover(field.annotation, None, "the type of an `OutputField`", _IN_PROMPT, "nothing")
            cls = scope_around(mention).node
            if isinstance(cls, ast.ClassDef) and "dspy" in module.text and self._is_used(cls):
                yield Handover(cls, None, "a DSPy signature", _IN_PROMPT, "nothing", unsent="declared")

    def _is_used(self, cls: ast.ClassDef) -> bool:
        mentions = (one for one in self._program.mentions(cls.name) if isinstance(one, ast.Name | ast.Attribute))
        uses = (one for one in mentions if not isinstance(parent_of(one), ast.ClassDef))
        return any(cls in self._evaluator.names.meanings(use) for use in uses)

    def _function_tools(self, module: Module) -> Iterator[Handover]:
        for node, tool in self._tools.made_in(module):
            # A server offers its tools to others, whichever agents of the project hold them too.
            unsent: Unsent | None = None if tool.agent or tool.route.method == "mcp" else "declared"
            yield Handover(node, None, "declared as a tool", self._tools.routes(tool), "nothing", unsent=unsent)
            for parameter in parameters(node) if isinstance(node, Function) else ():
                if parameter.annotation and parameter.arg not in _CONTEXT_PARAMETERS:
                    reason = f"a parameter of the tool `{bound_name(node)}`"
                    yield Handover(parameter.annotation, None, reason, _IN_A_TOOL, "nothing", is_call=False)

    def _class_attributes(self, module: Module) -> Iterator[Handover]:
        for name in self._attributes:
            for target in module.mentions(name):
                cls = scope_around(target).node
                value = value_of(target) if assigned_to(parent_of(target)) is target else None
                if value and isinstance(cls, ast.ClassDef) and self._is_prompt_class(cls, name):
                    routes = _TOOL if name == "args_schema" else _ANY
                    yield Handover(value, None, f"`{name}` of `{cls.name}`", routes, "nothing", is_guess=True)

    def _is_prompt_class(self, cls: ast.ClassDef, attribute: str) -> bool:
        if attribute in self._settings.attributes or attribute == "args_schema":
            return True
        lineage, words = self._evaluator.classes.lineage(cls), catalog().words
        names = " ".join(last_name(base) for ancestor in lineage for base in ancestor.bases)
        has_prompt = not words["model-arguments"].isdisjoint(scope_inside(cls).bindings)
        return has_prompt or not name_words(f"{cls.name} {names}").isdisjoint(words["model"])

    def _settings_assigned(self, module: Module) -> Iterator[Handover]:
        """`settings.response_format = Answer`, after the object is built."""
        for name in sorted(catalog().words["settings"]):
            for target in module.mentions(name):
                match target, parent_of(target):
                    case ast.Attribute(ctx=ast.Store()), ast.Assign(value=ast.Name(given) as value):
                        if is_class_name(given):
                            routes = _TOOL if name == "args_schema" else _ANY
                            yield Handover(value, None, f"assigned to `{dotted(target)}`", routes, "nothing")

    def _type_arguments(self, module: Module) -> Iterator[Handover]:
        """`Agent[In, Out]`, for a library's class. The project's own are followed from their model calls."""
        for name, index in catalog().generics.items():
            for mention in module.mentions(name):
                generic = parent_of(mention)
                if isinstance(generic, ast.Subscript) and not self._evaluator.classes.named_by(generic):
                    for argument in subscripts(generic)[index : index + 1]:
                        yield Handover(argument, None, f"a type argument of `{name}`", _ANY, "nothing")

    def _decorated(self, module: Module) -> Iterator[Handover]:
        for name in self._answering:
            for decorator, function in self._functions_under(module, name):
                libraries = (value.name for value in self._evaluator.values(decorator) if isinstance(value, External))
                if function.returns and not catalog().words["answer-decorators"].isdisjoint(libraries):
                    yield Handover(function.returns, None, f"the return type of `{function.name}`", _ANY, "nothing")

    def _functions_under(self, module: Module, name: str) -> Iterator[tuple[ast.AST, Function]]:
        for mention in module.mentions(name):
            parent = parent_of(mention)
            decorator = parent if isinstance(parent, ast.Call) and parent.func is mention else mention
            function = parent_of(decorator)
            if isinstance(function, Function) and decorator in function.decorator_list:
                yield mention, function


def _written_tools(module: Module) -> Iterator[Handover]:
    """A tool that is spelt out as a provider takes it. Registries and adapters often hide its way to the call."""
    for key in (one for name in _ARGUMENTS_KEYS for one in module.mentions(name)):
        held = _entries(tool := parent_of(key))
        arguments = _entries(held.get(text_of(key) or ""))
        if text_of(held.get("name")) and "description" in held and {"type", "properties"} <= arguments.keys():
            yield Handover(tool, None, "declared as a tool", _WRITTEN_TOOL, "nothing", unsent="declared")


def _entries(node: ast.AST | None) -> dict[str | None, ast.expr]:
    return dict(zip(map(text_of, node.keys), node.values, strict=True)) if isinstance(node, ast.Dict) else {}


def is_disowned(node: ast.AST) -> bool:
    """Whether a class or a variable's value is marked `not-output`."""
    return any(one is node and marker["negation"] for one, marker in _markers(module_of(node)))


def _markers(module: Module) -> Iterator[tuple[ast.AST, re.Match[str]]]:
    """Each class, and each value of a variable, with a marker on its first line or in the comments above it."""
    for scope in module.scope.with_inner() if "schemalint:" in module.text else ():
        for binding in (binding for bindings in scope.bindings.values() for binding in bindings):
            node = value_of(binding) if isinstance(binding, ast.Name) else binding
            if isinstance(node, ast.ClassDef | ast.Dict | ast.Call) and (marker := _marker_at(module, binding)):
                yield node, marker


def _marker_at(module: Module, binding: ast.AST) -> re.Match[str] | None:
    line = position(binding)[0]
    first = min([line, *(decorator.lineno for decorator in getattr(binding, "decorator_list", ()))])
    while first > 1 and module.lines[first - 2].lstrip().startswith("#"):
        first -= 1
    return next(filter(None, map(_MARKER.search, module.lines[first - 1 : line])), None)
