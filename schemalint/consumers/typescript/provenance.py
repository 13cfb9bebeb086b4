"""Whether a value in a script comes from storage, from a model, or from the program itself."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from schemalint.consumers.model import Source
from schemalint.consumers.provenance import source_of
from schemalint.consumers.vocabulary import NAMES, is_spelt
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import import_lookup
from schemalint.languages.typescript.references import References
from schemalint.languages.typescript.syntax import FUNCTIONS, IMPORTS, PARAMETERS, Call, Script, Syntax
from schemalint.languages.typescript.values import Function


class Provenance(Struct):
    references: References
    # The path and line of each model call, whose result is no old output.
    requests: Collection[tuple[str, int]]
    # A helper that serves many schemas, and the one call of it that counts.
    call: tuple[Syntax, Call] | None = None

    @property
    def evaluator(self) -> Evaluator:
        return self.references.evaluator

    def of(self, value: Syntax) -> Source:
        return source_of([value], self._behind)

    def _behind(self, node: Syntax) -> Iterator[Syntax | Source]:
        node = node.inner
        if call := Call.at(node):
            yield from self._result(call)
        elif node.kind in ("identifier", "shorthand_property_identifier"):
            if declared := scopes.declaration(node):
                yield from self._bound(declared)
            else:
                yield "unknown"
        elif node.kind in ("member_expression", "subscript_expression"):
            yield node.children[0]
        elif node.kind not in FUNCTIONS:
            yield from (one for one in node.children if one is not node.field("condition"))

    def _result(self, call: Call) -> Iterator[Syntax | Source]:
        at = call.name_node.location
        if (at.path, at.line) in self.requests or call.name in ("generateText", "generateObject"):
            yield "model"
        elif is_spelt("loading", re.sub(r"[\s?!]", "", call.callee.text)) and not self._is_in_memory(call.receiver):
            yield "storage"
        elif call.callee.text in ("JSON.parse", "String", *NAMES["passing_through"]):
            yield from call.arguments[:1]
        elif isinstance(function := self.evaluator.value(call.callee), Function):
            yield from scopes.returns(function.syntax)
        else:
            yield call.receiver or call.callee
            yield "code" if call.receiver else "unknown"

    def _is_in_memory(self, holder: Syntax | None) -> bool:
        """A map that is called a cache dies with the process, and so holds nothing old."""
        declared = holder and holder.kind == "identifier" and scopes.declaration(holder)
        variable = declared.under("variable_declarator") if declared else None
        return bool(variable and re.match(r"new (Weak)?Map\b", variable.field_text("value")))

    def _bound(self, name: Syntax) -> Iterator[Syntax | Source]:
        if name.enclosing(IMPORTS):
            yield from self._imported(name)
        for holder in (name, *name.ancestors()):
            function = holder.parent if holder.parent and holder.parent.field("parameter") is holder else None
            if function or holder.kind in PARAMETERS:
                yield from self._given(holder, function or holder.enclosing(FUNCTIONS), name.text)
                return
            if holder.kind in ("variable_declarator", "for_in_statement"):
                later = (use.under("assignment_expression", "left") for use in scopes.uses(name))
                given = (holder.field("value") or holder.field("right"), *(one.field("right") for one in later if one))
                yield from filter(None, given)
                methods = (use.under("member_expression", "object") for use in scopes.uses(name))
                calls = (Call.of(one) for one in methods if one)
                yield from (one for call in calls if call and call.name == "push" for one in call.arguments)
                return

    def _imported(self, name: Syntax) -> Iterator[Syntax | Source]:
        lookup = import_lookup(name)
        if lookup is None:
            return
        package = lookup.node.key
        if any(f"{package}/".startswith(f"{one}/") for one in NAMES["storage_modules"]):
            yield "storage"
        path = self.evaluator.modules.packages.resolve(package, name.script.path)
        if path and isinstance(script := self.evaluator.files.parsed(path), Script):
            yield from filter(None, [scopes.table(script.root).get(name.text)])

    def _given(self, parameter: Syntax, function: Syntax | None, name: str) -> Iterator[Syntax | Source]:
        if function is None or parameter not in scopes.parameters(function):
            yield "unknown"
        elif self.call and function is self.call[0]:
            yield from self.call[1].arguments[scopes.parameters(function).index(parameter) :][:1]
        elif (taker := Call.taking(function)) and is_spelt("consuming", taker.callee.text):
            yield "storage"
        elif taker and taker.receiver:
            yield taker.receiver
        else:
            index = scopes.parameters(function).index(parameter)
            calls = filter(None, map(Call.at, self.references.callers(function).certain))
            given = [one for call in calls for one in call.arguments[index : index + 1]]
            yield from given
            if not given:
                yield "storage" if name.lower() in NAMES["stored_words"] else "unknown"
