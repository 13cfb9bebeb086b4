"""Digests of some code and of everything behind it, which tell a differ whether any of that was edited."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import accumulate, takewhile

from schemalint.cache import digest
from schemalint.errors import Failure
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.descriptions import without_descriptions
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import Lookup, Modules, exports, import_lookup, is_specifier
from schemalint.languages.typescript.mutations import mutation_at
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import (
    CLASSES,
    FUNCTIONS,
    NAMES,
    PARAMETERS,
    Call,
    Script,
    Syntax,
    kept_with_script,
    taken_key,
)
from schemalint.languages.typescript.unread import UnreadCode
from schemalint.languages.typescript.values import External, Function, Opaque, SchemaValue
from schemalint.records import replace
from schemalint.schema.unknown import Fingerprint, Unknown
from schemalint.tree.base import JSON_SUFFIXES, SCRIPT_SUFFIXES

# Data is always followed to its end, but functions soon lead to the whole program.
_MAX_STATEMENTS = 100
_WORDS = frozenset({"property_identifier", "number", "string_fragment"})
_LOOPS = frozenset({"for_statement", "for_in_statement", "while_statement", "do_statement"})
_JUMP = re.compile(rb"\b(?:break|continue|return)\b")
_LOGGING = re.compile(r"(?:this\.)?(?:console\.\w+|_?log(?:ger)?\.\w+|log(?:Debug|Info|Warn|Warning|Error)?)\(")
_BUNDLER_CONFIG = re.compile(r"(?:^|[/.])(?:config|webpack|babelrc)\b[^/]*$")

Keys = tuple[str, ...]
# A word for the digest, or more code of which only some members may matter.
Leads = Iterator[str | Lookup]


def fingerprinted(code: UnreadCode, evaluator: Evaluator) -> Unknown:
    key = "fingerprint", digest(repr((code.sites, code.context, code.compared, code.unknown.affects)))
    return replace(code.unknown, behind=evaluator.remember(key, partial(_fingerprint, code)))


def _fingerprint(code: UnreadCode, evaluator: Evaluator) -> Fingerprint:
    at, affects = evaluator.files.at, code.unknown.affects
    sites = [Lookup(at(extent), keys) for extent, keys in code.sites]
    new_walk = partial(_Walk, References(evaluator), list(map(at, code.context)), set(map(at, code.compared)))
    walk, limit = new_walk(with_text=False), _MAX_STATEMENTS // 10 if affects == "text" else _MAX_STATEMENTS
    shape, text = walk.digest(sites, limit), new_walk(with_text=True).digest(sites, limit)
    # A description is often made from what callers pass, and they change all the time.
    given = takewhile(lambda _: affects != "text" and walk.spent < 2 * _MAX_STATEMENTS, walk.arguments)
    arguments = [walk.digest([each], _MAX_STATEMENTS // 5) for each in given]
    return Fingerprint(shape, text, tuple(sorted(set(arguments))))


class _Walk:
    def __init__(
        self, references: References, context: Sequence[Syntax], compared: Collection[Syntax], *, with_text: bool
    ) -> None:
        self._compared = compared
        self._references = references
        self._evaluator = references.evaluator
        self._context = set(context)
        self._with_text = with_text
        self._entered: set[Syntax] = set()
        self._definitions: list[Lookup] = []
        # Functions that fill a table or a registry, so that each call of one adds to the schema.
        self._fillers: set[Syntax] = set()
        self.spent = 0
        # What callers outside the context give to the parameters that were met.
        self.arguments: list[Lookup] = []

    def digest(self, sites: Sequence[Lookup], limit: int = _MAX_STATEMENTS) -> str:
        """The nearest definitions come first, so that the limit cuts off only the farthest."""
        words: list[str] = []
        seen, self._entered, self._definitions = set[Lookup](), set(), list(sites)
        end = self.spent + limit
        for definition in self._definitions:
            pending: list[str | Lookup] = [definition]
            while pending and self.spent < end:
                if isinstance(lead := pending.pop(), str):
                    words.append(lead)
                elif lead not in seen:
                    seen.add(lead)
                    self.spent += lead.node.kind.endswith(("_statement", "_declaration"))
                    pending += reversed(list(self._step(lead.node.inner, lead.keys)))
        return digest("\0".join(words))

    def _step(self, code: Syntax, keys: Keys) -> Leads:
        call = Call.at(code)
        if code.kind in NAMES:
            yield from self._name(code, keys)
        elif code.kind == "member_expression":
            name = code.field_text("property")
            yield from (name, Lookup(code.children[0], (name, *keys)))
        elif code.kind == "this" and keys:
            yield Lookup(code.enclosing(CLASSES) or code.enclosing(frozenset({"object"})) or code, keys)
        elif is_specifier(code):
            yield from self._module(code, keys)
        elif code.kind == "string":
            yield repr(code.key)
            yield from self._files(self._evaluator.modules.packages.files_ending(code.key), ())
        elif call and call.arguments and call.callee.text in ("require", "import", "Object.freeze"):
            yield Lookup(call.arguments[0], keys)
        elif call and keys and code.kind == "new_expression":
            self._context.add(code)
            yield from (Lookup(call.callee, keys), *map(Lookup, call.arguments))
        elif keys and code.kind in CLASSES:
            yield from self._class_member(code, keys)
        elif keys and code.kind == "object":
            yield from _entries(code, keys)
        else:
            self._entered.add(code)
            yield from _parts(code, self._with_text)

    def _name(self, name: Syntax, keys: Keys) -> Leads:
        declared = scopes.declaration(name)
        if declared is not name:
            yield name.text
            self._definitions += [Lookup(declared, keys)] if declared else []
        elif lookup := import_lookup(name):
            yield Lookup(lookup.node, (*lookup.keys, *keys))
        else:
            yield from self._bound(name, keys)
            for mutation in self._evaluator.declarations.mutations(name):
                if mutation.reaches(keys) and not (keys and self._calls_own_method(mutation.expression)):
                    yield from self._conditions(mutation.expression, name)

    def _calls_own_method(self, change: Syntax) -> bool:
        """What such a method does to one member is found in its class, so the rest of it does not count."""
        call = Call.at(change)
        return bool(call and isinstance(self._evaluator.value(call.callee), Function))

    def _bound(self, pattern: Syntax, keys: Keys) -> Leads:
        holder = pattern.parent or pattern
        if holder.kind in PARAMETERS or holder.field("parameter") is pattern:
            yield from self._parameter(holder if holder.kind in PARAMETERS else pattern, keys)
        elif holder.kind == "object_pattern" and pattern.kind != "rest_pattern":
            keys = (taken_key(pattern), *keys)
        elif holder.kind == "array_pattern":
            yield holder.canonical
        elif holder.field("name") is pattern and holder.field("body"):
            yield Lookup(holder, keys)
        if (given := holder.field("value") or holder.field("right")) and given is not pattern:
            yield Lookup(given, keys)
        if holder.kind.endswith("_pattern"):
            yield from self._bound(holder, keys)

    def _parameter(self, parameter: Syntax, keys: Keys) -> Leads:
        function = parameter.enclosing(FUNCTIONS)
        # The walk came in through a call, and has its arguments.
        if not function or function in self._entered or parameter not in scopes.parameters(function):
            return
        if given_to := Call.taking(function):
            yield Lookup(given_to.callee)
            return
        callers, index = self._references.callers(function), scopes.parameters(function).index(parameter)
        near = {each.script.path for each in (*self._context, *self._compared)}
        calls = callers.certain + [self._evaluator.files.at(each) for each in callers.possible if each.path in near]
        own = list(filter(self._is_in_context, calls))
        read = [call for call in map(Call.at, calls) if call and call.syntax in self._compared]
        is_schema = any(self._is_schema(each, keys) for call in read for each in call.arguments[index : index + 1])
        for call in filter(None, map(Call.at, own or callers.certain)):
            if is_schema and call.syntax in self._compared:
                continue
            spreads = [each for each in call.arguments[:index] if each.kind == "spread_element"]
            is_rest = parameter.field_text("pattern").startswith("...")
            given = [Lookup(each, keys) for each in (*spreads, *call.arguments[index : None if is_rest else index + 1])]
            if own or function in self._fillers:
                yield from given
            else:
                self.arguments += [lookup for lookup in given if lookup not in self.arguments]

    def _is_schema(self, argument: Syntax, keys: Keys) -> bool:
        """Whether an argument is a schema, or some of the keys lead to one in it."""
        values = accumulate(
            keys, lambda value, key: value.member(key, argument), initial=self._evaluator.value(argument)
        )
        return any(isinstance(option, SchemaValue) for value in values for option in value.options)

    def _is_in_context(self, call: Syntax) -> bool:
        return call in self._context or not self._context.isdisjoint(call.ancestors())

    def _conditions(self, change: Syntax, declared: Syntax) -> Leads:
        """A change, with what decides whether and how often it happens."""
        yield Lookup(change)
        for node in change.ancestors():
            if node.contains(declared):
                break
            if node.kind in _LOOPS:
                yield from _steering(node, change)
            elif test := node.field("condition") or (node.kind.startswith("switch_") and node.field("value")):
                yield Lookup(test)
            elif node.kind in FUNCTIONS:
                self._fillers.add(node)

    def _class_member(self, home: Syntax, keys: Keys) -> Leads:
        for use in home.occurrences(keys[0]):
            holder = use.parent or use
            if holder.under("class_body") and holder.field("name") is use:
                yield Lookup(holder.field("value") or holder, keys[1:] if holder.field("value") else ())
            elif holder.kind in PARAMETERS and holder.field("pattern") is use:
                yield Lookup(use, keys[1:])
            elif holder.field_text("object") == "this" and (mutation := mutation_at(holder, of_instance=True)):
                yield from self._conditions(mutation.expression, home)
        clauses = (clause for each in home.children if each.kind == "class_heritage" for clause in each.children)
        yield from (Lookup(base, keys) for clause in clauses if (base := clause.field("value")))

    def _module(self, specifier: Syntax, keys: Keys) -> Leads:
        name, modules = specifier.key, self._evaluator.modules
        if path := modules.packages.resolve(name, specifier.script.path):
            yield from self._files([path], keys, is_sure=True)
        elif isinstance(modules.load(specifier), External | Opaque):
            yield from (name, *keys)
            if name.startswith(("@/", "~", "#", "$")):
                self._evaluator.files.missed.update(modules.packages.broken_configs(specifier.script.path))
            yield from self._files(modules.packages.may_mean(name, specifier.script.path), keys)
            yield from self._bundler_aliases(name) if not name.startswith(".") else ()

    def _bundler_aliases(self, name: str) -> Leads:
        files, aliases = self._evaluator.files, list(accumulate(name.split("/"), "{}/{}".format))
        for script in map(files.parsed, filter(_BUNDLER_CONFIG.search, files.paths_with("alias"))):
            for key in script.root.occurrences("alias") if isinstance(script, Script) else ():
                yield from (Lookup((key.parent or key).field("value") or key, (each,)) for each in aliases)

    def _files(self, paths: Sequence[str], keys: Keys, *, is_sure: bool = False) -> Leads:
        files = self._evaluator.files
        for path in paths:
            script = files.parsed(path) if path.lower().endswith(SCRIPT_SUFFIXES + JSON_SUFFIXES) else None
            if isinstance(script, Script):
                yield from _exported(script, keys, self._evaluator.modules)
                continue
            yield (text := files.store.rough_text(path))
            if isinstance(script, Failure) and is_sure and (not keys or keys[0] in f"default {text}"):
                files.missed.add(script)


@kept_with_script
def _parts(code: Syntax, with_text: bool) -> list[str | Lookup]:
    parts = [each for each in code.tokens if not _is_aside(each)]
    kept = parts if with_text else without_descriptions(code, parts)
    own = [code.kind if parts else code.text] if len(kept) != 1 else []
    return [*own, *(Lookup(part) if part.node.is_named and part.kind not in _WORDS else part.text for part in kept)]


def _is_aside(code: Syntax) -> bool:
    is_logging = code.kind == "expression_statement" and _LOGGING.match(code.text) is not None
    return is_logging or code.kind in (",", ";", "comment", "type_annotation")


def _steering(loop: Syntax, change: Syntax) -> Leads:
    """A loop's head, and the tests by which it skips a change or ends. The rest of its body is other work."""
    body = loop.field("body") or loop
    yield from (Lookup(part) if part.node.is_named else part.text for part in loop.tokens if part is not body)
    for jump in loop.script.search(_JUMP, body):
        inside = list(takewhile(lambda node: node is not loop, jump.ancestors()))
        if not any(node.kind in FUNCTIONS | _LOOPS and not node.contains(change) for node in inside):
            yield jump.text
            yield from (Lookup(test) for node in inside if (test := node.field("condition")))


def _entries(literal: Syntax, keys: Keys) -> Leads:
    """The entries of an object that can decide one property."""
    for entry in literal.children:
        key = entry.field("key") or entry.field("name") or entry
        if entry.kind == "spread_element":
            yield Lookup(entry.tokens[-1], keys)
        elif key.kind == "computed_property_name":
            yield Lookup(entry)
        elif key.key == keys[0]:
            yield Lookup(entry.field("value") or entry, keys[1:])


def _exported(script: Script, keys: Keys, modules: Modules) -> Leads:
    table = exports(script.root)
    if keys[:1] == ("default",) and "default" not in table:
        keys = keys[1:]
    if not keys:
        for name, lookups in table.items():
            yield name
            yield from lookups
    elif keys[0] in table:
        yield from (Lookup(lookup.node, (*lookup.keys, *keys[1:])) for lookup in table[keys[0]])
    else:
        yield from (Lookup(lookup.node, keys) for lookup in modules.lenders(script, keys[0]))
