"""Find the calls of known SDKs, and of the functions that the config names, in one file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from schemalint.calls.typescript.arguments import SchemaArgument, held_under
from schemalint.calls.typescript.guesses import guessed_arguments, may_hold_a_guess
from schemalint.calls.typescript.helpers import (
    ANY_PACKAGE,
    CONVERTERS,
    HELPERS,
    REQUEST_KEYS,
    Helper,
)
from schemalint.config.discovery import CallSetting, DiscoverySettings
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import CLASSES, Call, Script, Syntax, keys_of, taken_key
from schemalint.languages.typescript.values import External, Opaque, SchemaValue

_TELLTALES = ("Output.", "@openai/agents", "StructuredTool")
_WORDS = {*(helper.name.partition(".")[0] for helper in HELPERS), *CONVERTERS, *_TELLTALES} - {
    "tool",
    "Output",
    "Agent",
}
_TOOL_CALL = re.compile(r"tool(?:\s*[(<]| as )")


def _configured(setting: CallSetting) -> Helper:
    keywords = (setting.keyword,) if setting.keyword else ()
    return Helper(setting.callee, setting.via, (), setting.position or 0, keywords, target=setting.target)


def may_hold_argument(text: str, settings: DiscoverySettings, *, guesses: bool) -> bool:
    """A test on the text alone, so that most files are never parsed."""
    listed = (setting.callee.rpartition(".")[2] for setting in settings.calls)
    if any(word in text for word in (*_WORDS, *listed, *settings.attributes)) or _TOOL_CALL.search(text):
        return True
    return guesses and may_hold_a_guess(text)


class ArgumentFinder:
    def __init__(self, evaluator: Evaluator, settings: DiscoverySettings) -> None:
        self._evaluator = evaluator
        self._configured = [_configured(setting) for setting in settings.calls]
        self._attributes = settings.attributes

    def arguments(self, script: Script) -> Iterator[SchemaArgument]:
        for helper in HELPERS:
            yield from filter(None, (self._known(call, helper) for call in self._calls_named(helper.name, script)))
        yield from self._from_config(script)
        yield from self._converted(script)
        yield from _tool_classes(script)
        yield from guessed_arguments(script, self._evaluator)

    def _known(self, call: Call, helper: Helper) -> SchemaArgument | None:
        if len(call.arguments) <= helper.position:
            return None
        sink = SchemaArgument(
            helper, call.arguments[helper.position], call.name_node, f"passed to {helper.name}()", call
        )
        if not helper.packages:
            return replace(sink, is_guess=_is_doubtful(call, helper)) if call.receiver else None
        callee = self._evaluator.value(call.callee)
        if isinstance(callee, Opaque) and helper.packages == ANY_PACKAGE:
            return replace(sink, is_guess=True)
        return sink if isinstance(callee, External) and _is_from(callee, helper) else None

    def _calls_named(self, dotted: str, script: Script) -> Iterator[Call]:
        name, _, method = dotted.partition(".")
        for use in script.occurrences(name):
            specifier = use.under("import_specifier") or use.under("pair_pattern")
            is_renamed = specifier and specifier.children[-1].text != name
            for each in self._evaluator.scopes.uses(specifier.children[-1]) if specifier and is_renamed else [use]:
                member = (each.under("member_expression", "property") or each).under("member_expression", "object")
                call = Call.of(member if method and member else each)
                if call and (not method or call.name == method):
                    yield call

    def _from_config(self, script: Script) -> Iterator[SchemaArgument]:
        for helper in self._configured:
            for call in self._calls_named(helper.name.rpartition(".")[2], script):
                if _is_spelt(call, helper.name):
                    yield from _listed_call(call, helper)
        for name in self._attributes:
            for use in script.occurrences(name):
                holder = use.under("public_field_definition", "name") or use.under("pair", "key")
                if holder and (value := holder.field("value")):
                    yield SchemaArgument(
                        Helper(name, None), value, use, f"held by `{name}`, which `discovery.attributes` lists"
                    )

    def _converted(self, script: Script) -> Iterator[SchemaArgument]:
        """Schemas that the code turns into JSON Schema itself, and puts into a request."""
        for call in (call for name in CONVERTERS for call in self._calls_named(name, script)):
            declarator = call.syntax.outer.under("variable_declarator", "value")
            places = self._evaluator.scopes.uses(declarator.children[0]) if declarator else [call.syntax]
            is_method = call.receiver and isinstance(self._evaluator.value(call.receiver), SchemaValue)
            argument = call.arguments[0] if call.arguments and not is_method else call.receiver
            for place in places:
                if argument and (helper := _request_slot(place)):
                    yield SchemaArgument(
                        helper, argument, call.name_node, f"converted and sent as `{helper.name}`", call, True
                    )


def _is_from(callee: External, helper: Helper) -> bool:
    if helper.name == "tool" and callee.arguments:
        return False
    package = callee.package.removeprefix("npm:")
    return any(package == "ai" if each == "ai" else package.startswith(each) for each in helper.packages)


def _is_doubtful(call: Call, helper: Helper) -> bool:
    """MCP's methods have everyday names, and an argument before the schema may be the description."""
    if helper.via != "mcp":
        return False
    may_be_description = not helper.keywords and helper.position == 1
    return may_be_description or "mcp" not in call.syntax.script.text.lower()


def _tool_classes(script: Script) -> Iterator[SchemaArgument]:
    for use in script.occurrences("schema") if "StructuredTool" in script.text else ():
        field, owner = use.under("public_field_definition", "name"), use.enclosing(CLASSES)
        is_tool = owner and any(
            "StructuredTool" in each.text for each in owner.children if each.kind == "class_heritage"
        )
        if field and is_tool and (value := field.field("value")):
            yield SchemaArgument(
                Helper("StructuredTool", "langchain", mode="tool"), value, use, "the `schema` of a tool"
            )


def _listed_call(call: Call, helper: Helper) -> Iterator[SchemaArgument]:
    """The keyword may be in any argument. Without it, the position decides."""
    holders = [each for each in call.arguments if not keys_of(each.inner).keys().isdisjoint(helper.keywords)]
    if not holders and helper.position:
        helper = replace(helper, keywords=())
    for argument in (holders or call.arguments[helper.position :])[:1]:
        yield SchemaArgument(
            helper, argument, call.name_node, f"passed to {call.name}(), which `discovery.calls` lists", call
        )


def _is_spelt(call: Call, dotted: str) -> bool:
    """Whether a callee is the one that the config names. A module's path before a function's name is not compared."""
    return (
        not call.receiver
        or "." not in dotted
        or f".{call.callee.canonical}".endswith(f".{dotted}")
        or dotted[0].isupper()
    )


def _request_slot(place: Syntax) -> Helper | None:
    # A call that is given nothing else most likely cleans or checks the converted schema.
    while (call := Call.taking(place)) and len(call.arguments) == 1:
        place = call.syntax
    entry = place.outer.under("pair", "value") or place
    if (literal := entry.under("object")) is None:
        return None
    keys, siblings = (*held_under(literal), taken_key(entry)), keys_of(literal)
    if "type" in siblings and "json_schema" in siblings["type"].text:
        keys = ("json_schema", keys[-1])
    helper = next((helper for ending, helper in REQUEST_KEYS.items() if keys[-len(ending) :] == ending), None)
    if helper is None or (keys[-1] == "format" and "model" not in siblings):
        return None
    strict = siblings.get("strict")
    return replace(helper, strict=strict.field_text("value") == "true" or None) if strict else helper
