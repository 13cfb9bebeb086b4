"""Find the shape of a request that asks only for JSON, in the example that its prompt shows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemalint.calls.spellings import Spelling
from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.replies import given_to, is_request, sends_a_schema
from schemalint.languages.example_sources import ShownExample, shown_by
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.modules import exports, import_lookup
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, NAMES, Call, Script, Syntax, unescape
from schemalint.languages.typescript.values import Function, Namespace, Opaque, Record, SchemaValue, Value
from schemalint.records import replace
from schemalint.schema import Route

_SWITCH = r"""(?:\btype["']?: *["']json_object|MimeType["']?: *["']application/json|\bformat["']?: *["']json)["']"""
_SWITCH_IN_TEXT, _SWITCH_IN_DATA = re.compile(_SWITCH), re.compile(_SWITCH.encode())
_STRINGS = ("string", "template_string")
_MAX_STEPS = 600
_EXAMPLE = Spelling(names=["prompt"], route=Route(via="none", mode="json-mode", strict=False))


@dataclass(eq=False)
class PromptExample(SchemaValue):
    site: Syntax
    shown: ShownExample

    @property
    def parameter_of(self) -> None:
        return None

    @property
    def is_blank(self) -> bool:
        return False


def may_ask_for_json(text: str) -> bool:
    is_hinted = "json_object" in text or "responseMimeType" in text or ("llama" in text and "format" in text)
    return is_hinted and bool(_SWITCH_IN_TEXT.search(text))


def json_mode_requests(script: Script, evaluator: Evaluator) -> Iterator[SchemaArgument]:
    switches = script.search(_SWITCH_IN_DATA) if may_ask_for_json(script.text) else ()
    reason = "an example in the prompt of a call in JSON mode"
    for call in dict.fromkeys(call for switch in switches for call in _requests_holding(switch, evaluator)):
        if call.arguments and not sends_a_schema(call, evaluator):
            body = call.arguments[-1] if call.name == "fetch" else call.arguments[call.name == "post"]
            guess = SchemaArgument(_EXAMPLE, body, call.name_node, reason, call, is_guess=True, is_secondary=True)
            yield replace(guess, is_example=True, request=call)


def _requests_holding(switch: Syntax, evaluator: Evaluator) -> Iterator[Call]:
    """The request in which it is written, or those that name the variable that holds it."""
    declarator = switch.enclosing(frozenset({"variable_declarator"}))
    for places in ([switch], scopes.uses(declarator.children[0]) if declarator else []):
        calls = (Call.at(node) for place in places for node in place.ancestors())
        requests = [call for call in calls if call and is_request(call, evaluator)]
        if requests := [call for call in requests if call.name != "post" or len(call.arguments) > 1]:
            yield from requests
            return


def example_sent(start: Syntax, chain: Sequence[tuple[Syntax, Call]], evaluator: Evaluator) -> Value:
    """The nearest example in the text that flows into a request, or else a value that a wrapper's callers decide."""
    reached, callers, wrappers = [start], dict(chain), list[Syntax]()
    for node in reached:
        if node.kind in _STRINGS and (shown := _shown(node, evaluator)):
            return PromptExample(node, shown)
        declared = scopes.declaration(node) if node.kind in NAMES else None
        function = declared and declared.enclosing(FUNCTIONS)
        taken = enumerate(scopes.parameters(function) if function else ())
        index = next((index for index, one in taken if declared and one.contains(declared)), None)
        if function and index is not None:
            earlier = callers[function].arguments[index : index + 1] if function in callers else []
            is_around = function.contains(chain[-1][1].syntax if chain else start)
            wrappers += [function] if is_around and function not in callers else []
        else:
            earlier = _held(declared, evaluator) if declared else _parts(node, evaluator)
        reached += [each for each in earlier if each not in reached] if len(reached) < _MAX_STEPS else []
    return Opaque(start, next(iter(wrappers), None))


def _shown(string: Syntax, evaluator: Evaluator) -> ShownExample | None:
    script, text = string.script, string.text[1:-1]
    for hole in (each for each in string.children if each.kind == "template_substitution"):
        text = text.replace(hole.text, f"<{hole.children[0].text if len(hole.text) < 40 else ''}>".replace("\n", " "))
    if "{" not in text:
        # As the path of a file has them.
        text = text.replace(">", "}")
    span = script.offset(string.start), script.offset(string.end)
    return shown_by(evaluator.files.store, unescape(text), script.path, script.text, span)


def _held(declared: Syntax, evaluator: Evaluator) -> list[Syntax]:
    if (lookup := import_lookup(declared)) is None:
        uses = (use.under("member_expression", "object") for use in scopes.uses(declared))
        calls = (Call.of(member) for member in uses if member)
        added = (each for call in calls if call and call.name in ("push", "unshift") for each in call.arguments)
        return [*given_to(declared, evaluator), *added]
    module = evaluator.modules.load(lookup.node)
    if not (isinstance(module, Namespace) and isinstance(module.home, Script) and lookup.keys):
        # A bundler imports a template as its text.
        return [lookup.node]
    return [each.node for each in exports(module.home.root).get(lookup.keys[0], ())]


def _parts(node: Syntax, evaluator: Evaluator) -> list[Syntax]:
    if node.kind in FUNCTIONS:
        return scopes.returns(node)
    if call := Call.at(node):
        functions = (each for each in evaluator.value(call.callee).options if isinstance(each, Function))
        results = [result for each in functions for result in scopes.returns(each.syntax)]
        # The reply to an earlier request is not its prompt.
        is_reply = node.outer.kind == "await_expression" and not re.search("(?i)read|load|prompt|render", call.name)
        return [] if is_reply else [*results, *filter(None, [call.receiver]), *call.arguments]
    if node.kind == "member_expression":
        return _member(node.children[0], node.field_text("property"), evaluator)
    return node.children[1:] if node.kind == "pair" else node.children


def _member(holder: Syntax, name: str, evaluator: Evaluator) -> list[Syntax]:
    """The entry of an object, or what a class puts in its own field. Failing those, all that the holder is made of."""
    if holder.kind == "this" and (cls := holder.enclosing(CLASSES)):
        uses = [use.under("member_expression") or use for use in cls.occurrences(name)]
        setters = (use.under("public_field_definition") or use.under("assignment_expression", "left") for use in uses)
        return [each.children[-1] for each in setters if each]
    records = [each for each in evaluator.value(holder).options if isinstance(each, Record)]
    keys = (each.entries[name].site for each in records if name in each.entries)
    return [key.under("pair") or key for key in keys] if records else [holder]
