"""Digest some code together with all that decides its value, so that a differ can tell whether any of it was edited."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from schemalint.cache import digest
from schemalint.errors import Failure
from schemalint.languages.data_files import files_named
from schemalint.languages.python.arguments import receiver
from schemalint.languages.python.callers import Callers
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.names import Symbol
from schemalint.languages.python.nodes import Definition, Function, bound_name, default_of, dotted, last_name, text_of
from schemalint.languages.python.program import anchor
from schemalint.languages.python.scopes import (
    ancestors,
    class_of,
    conditions,
    module_of,
    parent_of,
    scope_around,
    statement_of,
)
from schemalint.languages.python.values import External, Fragment, Instance, Package
from schemalint.schema.unknown import Fingerprint

_MAX_DEFINITIONS = 300
# A function or an object is one step away, and a caller two. Beyond this lies the application, and not its design.
_MAX_DISTANCE = 4
_HOOK = re.compile(r"^__|schema|^_generate_next")
_FILE = re.compile(r"\.(?!py$)[A-Za-z]\w*$")
_LOGGING = re.compile(r"^(print|_?log(ger|ging)?)\b")
_TEXT_KEYS = frozenset({"description", "title", "example", "examples", "__doc__"})


class Behind(NamedTuple):
    fingerprint: Fingerprint
    # The files on the way that cannot be read.
    broken: frozenset[Failure]


class _Lead(NamedTuple):
    """Something to take in: code, a symbol, or the path of a data file."""

    subject: Symbol | str
    # Only one attribute of its value is taken, so the rest of the classes on the way does not count.
    is_narrow: bool = False
    is_text: bool = False
    # It is put into a registry, so one caller more is an edit too.
    accumulates: bool = False


class _Summary(NamedTuple):
    shape: str
    text: str
    leads: list[_Lead]


class Fingerprints:
    def __init__(self, evaluator: Evaluator, callers: Callers) -> None:
        self._evaluator = evaluator
        self._names, self._classes, self._program = evaluator.names, evaluator.classes, evaluator.program
        self._callers = callers

    def of(self, code: Iterable[ast.AST], without: Collection[ast.AST] = (), distance: int = 0) -> Behind:
        """`without` holds definitions that are compared by other means."""
        # With nothing to compare, only the broken files next to the code are of interest. Each result must ask anew.
        reach = _MAX_DISTANCE if self._program.store.compares else 1
        shape, text, broken = set(), set(), set()
        arguments: list[str] = []
        # The shape comes first, so that no description can crowd any of it out.
        queues = [_Lead(node) for node in code], list[_Lead]()
        seen = dict.fromkeys(queues[0], distance)
        for lead in (lead for queue in queues for lead in queue):
            summary = self._summary(lead)
            text.add(summary.text)
            shape.add("" if lead.is_text else summary.shape)
            broken |= {lead.subject} if isinstance(lead.subject, Failure) else set()
            leads, here = list(summary.leads), seen[lead] + _is_step(lead.subject)
            is_near = isinstance(lead.subject, ast.arg) and here + 2 <= reach
            for argument in self._arguments(lead.subject) if isinstance(lead.subject, ast.arg) and is_near else ():
                if lead.accumulates or lead.is_text:
                    leads.append(_Lead(argument))
                else:
                    given = self.of([argument], without, here + 2)
                    arguments += (given.fingerprint.shape, *given.fingerprint.arguments)
                    broken |= given.broken
            for subject, is_narrow, is_text, accumulates in leads:
                following = _Lead(subject, is_narrow, is_text or lead.is_text, accumulates)
                queue = queues[following.is_text]
                is_near = len(queue) < _MAX_DEFINITIONS and here + _is_step(subject) < reach
                # What a caller awaits is the application's data, and the way to it is all of the application.
                is_data = distance and any(
                    isinstance(one, ast.Await) for one in (subject, getattr(subject, "value", 0))
                )
                if is_near and not is_data and following not in seen and subject not in without:
                    seen[following] = here
                    queue.append(following)
        fingerprint = Fingerprint(digest(*sorted(shape - {""})), digest(*sorted(text)), tuple(sorted(arguments)))
        return Behind(fingerprint, frozenset(broken))

    def _summary(self, lead: _Lead) -> _Summary:
        match subject := lead.subject:
            case External(name):
                return _Summary(name, name, [])
            case str():
                content = self._program.store.rough_text(subject)
                return _Summary(digest(*content.split()), digest(content), [])
            case Package(path) if path.endswith(".py"):
                return _Summary("", "", [_Lead(self._program.module(path).syntax)])
            case ast.AST():
                key = "python summary", anchor(subject), dotted(subject), lead.is_narrow, lead.accumulates
                return self._program.store.memo(key, lambda: self._summarise(subject, lead))
        return _Summary("", "", [])

    def _summarise(self, node: ast.AST, lead: _Lead) -> _Summary:
        if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
            return _Summary(
                "", "", [lead._replace(subject=one, is_text=False) for one in self._giving(node)] + self._changing(node)
            )
        shape, text, leads = [], [], self._changing(node) if isinstance(node, ast.ClassDef) else []
        pending = [(node, lead.is_narrow, False)]
        while pending:
            part, is_narrow, is_text = pending.pop()
            token = _token(part)
            text.append(token)
            shape += [] if is_text else [token]
            members = self._members(part) if isinstance(part, ast.Attribute) else []
            if isinstance(part, ast.Name | ast.Attribute | ast.Constant):
                found = [
                    one for one in self._named(part, is_narrow) if not (_is_within(one, node) or _picks(part, one))
                ]
                leads += [_Lead(one, is_narrow, is_text, lead.accumulates) for one in found]
                leads += [_Lead(one, is_narrow, is_text) for one in members]
            children = _parts(part)
            pending += [
                (one, bool(members) or (is_narrow and not _is_argument(one)), is_text or _is_text(one))
                for one in children
            ]
        return _Summary(digest("".join(shape)), digest("".join(text)), list(dict.fromkeys(leads)))

    def _named(self, node: ast.AST, is_narrow: bool) -> Iterator[Symbol | str]:
        if (text := text_of(node)) is not None:
            yield from files_named(self._program.store, text, module_of(node).path, ("",)) if _FILE.search(text) else ()
        elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            # In `settings.LIMIT` and `Limits.HIGH`, the attribute is all that counts.
            is_owner = isinstance(outer := parent_of(node), ast.Attribute) and self._names.meanings(outer)
            for symbol in self._names.meanings(node):
                if not (isinstance(symbol, Package | ast.ClassDef) and (is_owner or is_narrow)):
                    yield symbol
            yield from self._names.conditions(node)

    def _members(self, attribute: ast.Attribute) -> list[ast.AST]:
        """What gives an attribute of an object its value, in the object's class and in those that extend it."""
        found: list[ast.AST] = []
        for owner in self._evaluator.values(attribute.value) if not self._names.meanings(attribute) else ():
            match owner:
                case Instance(cls) | Fragment(ast.ClassDef() as cls) if attribute.attr == "__subclasses__":
                    found += self._classes.descendants(cls)
                case Instance(cls) | Fragment(ast.ClassDef() as cls) if self._classes.bindings(cls, attribute.attr):
                    family = (cls, *self._classes.descendants(cls))
                    found += [binding for one in family for binding in self._classes.bindings(one, attribute.attr)]
        return found

    def _giving(self, binding: ast.AST) -> list[ast.AST]:
        if isinstance(binding, ast.arg):
            function = scope_around(binding).node
            return [*filter(None, [default_of(function, binding)])] if isinstance(function, Function) else []
        giver = next(one for one in ancestors(binding) if not isinstance(one, ast.Tuple | ast.List | ast.Starred))
        value = giver.value if isinstance(giver, ast.AnnAssign) else getattr(giver, "iter", giver)
        return [*filter(None, [_zipped(binding, value) or value]), *conditions(giver)]

    def _changing(self, binding: ast.AST) -> list[_Lead]:
        uses = self._names.changes(binding) if bound_name(binding) not in ("", "self") else []
        statements = map(statement_of, uses)
        return [_Lead(part, accumulates=True) for one in statements for part in (one, *conditions(one))]

    def _arguments(self, parameter: ast.arg) -> list[ast.AST]:
        function = scope_around(parameter).node
        if not isinstance(function, Function):
            return []
        if parameter is not receiver(function):
            return self._callers.arguments_for(function, parameter)
        cls = class_of(function)
        return [*self._classes.descendants(cls)] if cls and function.name.endswith("init_subclass__") else []


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """A method counts where it is named, unless a library calls it. Logging, raising and signatures give no value."""
    for child in ast.iter_child_nodes(node):
        is_method = isinstance(node, ast.ClassDef) and isinstance(child, Function) and not _is_hook(child)
        is_aside = isinstance(child, ast.Raise) or (
            isinstance(child, ast.Expr) and _LOGGING.search(dotted(child.value))
        )
        is_aside = is_aside or child in (getattr(node, "returns", None), isinstance(node, ast.arg) and node.annotation)
        if not (is_method or is_aside or isinstance(child, ast.expr_context)):
            yield child


def _is_hook(method: Function) -> bool:
    """No library awaits anything to make a schema, so an asynchronous `__call__` is a tool's work."""
    return isinstance(method, ast.FunctionDef) and _HOOK.search(method.name) is not None


def _is_step(subject: Symbol | str) -> bool:
    return isinstance(subject, Function) or (isinstance(subject, ast.Attribute) and isinstance(subject.ctx, ast.Store))


def _token(node: ast.AST) -> str:
    own = (value for name, value in ast.iter_fields(node) if name != "kind" and not isinstance(value, list | ast.AST))
    return repr((type(node).__name__, *(value for value in own if value is not None)))


def _picks(use: ast.AST, symbol: Symbol | str) -> bool:
    """Whether a function's own variable is in the key of a `get`, which only picks among what a table holds."""
    # A parameter may name a schema outright, but one whose attribute does is a record of the application's.
    is_record = isinstance(symbol, ast.arg) and isinstance(parent_of(use), ast.Attribute) and symbol.arg != "self"
    is_local = is_record or (
        isinstance(symbol, ast.Name) and isinstance(scope_around(symbol).node, Function | ast.GeneratorExp)
    )
    gets = (one for one in ancestors(use) if isinstance(one, ast.Call) and one.args and last_name(one) == "get")
    return is_local and any(call.args[0] in (use, *ancestors(use)) for call in gets)


def _zipped(binding: ast.AST, source: ast.AST | None) -> ast.AST | None:
    """The one argument of `zip` from which a loop's variable comes."""
    targets = parent_of(binding)
    if not (isinstance(source, ast.Call) and last_name(source) == "zip" and isinstance(targets, ast.Tuple)):
        return None
    is_plain = hasattr(parent_of(targets), "iter") and not any(isinstance(one, ast.Starred) for one in source.args)
    pairs = zip(targets.elts, source.args, strict=False)
    return next((given for target, given in pairs if is_plain and target is binding), None)


def _is_argument(node: ast.AST) -> bool:
    """A `default_factory` is none, since it makes the very object of which an attribute is taken."""
    is_factory = isinstance(node, ast.keyword) and node.arg == "default_factory"
    return isinstance(call := getattr(node, "parent", None), ast.Call) and node is not call.func and not is_factory


def _is_within(symbol: Symbol | str, code: ast.AST) -> bool:
    return isinstance(symbol, ast.AST) and isinstance(code, ast.stmt | ast.expr) and code in ancestors(symbol)


def _is_text(node: ast.AST) -> bool:
    """Whether a node is a docstring, or says no more than a description does."""
    match node, getattr(node, "parent", None):
        case ast.Expr(value), parent:
            return isinstance(parent, Definition | ast.Module) and text_of(value) is not None
        case ast.keyword(name, value), _:
            return name in _TEXT_KEYS and not isinstance(value, ast.Tuple)
        case ast.Call(args=args, keywords=keywords), _ if last_name(node) == "Field":
            return all(getattr(one, "value", None) is ... for one in args) and all(map(_is_text, keywords))
        case _, ast.Dict(keys, values):
            key, value = next(pair for pair in zip(keys, values, strict=True) if node in pair)
            return text_of(key) in _TEXT_KEYS and not isinstance(value, ast.Dict | ast.Tuple)
    return False
