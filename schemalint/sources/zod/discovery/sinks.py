"""The places in one file where something is handed to a model as its schema."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemalint.config.discovery import CallSetting, DiscoverySettings
from schemalint.sources.zod.discovery.helpers import CONVERTERS, GENERATE_OBJECT, HELPERS, REQUEST_KEYS, Helper
from schemalint.sources.zod.script.declarations import taken_key
from schemalint.sources.zod.script.evaluation import Evaluator
from schemalint.sources.zod.script.syntax import Call, Script, Syntax
from schemalint.sources.zod.script.values import External

_SCHEMA_KEYS = ("schema", "outputSchema", "responseSchema", "responseModel", "inputSchema", "parameters")
_PROMPT_KEYS = frozenset({"prompt", "messages", "instruction", "userPrompt"})
_MODEL_KEYS = frozenset({"model", "system", "systemPrompt", "temperature"})
_MODEL_VERB = re.compile(r"generate|stream|complet|extract|structured|infer|llm|chat|model", re.IGNORECASE)
_OUTPUT_HOLDERS = ("response_model", "structuredOutput")
_TOOL_HANDLERS = ("execute", "handler", "run", "func")


@dataclass(frozen=True)
class Sink:
    """`argument` is the schema or, where the helper has keywords, the object that holds it."""

    helper: Helper
    argument: Syntax
    site: Syntax
    reason: str
    call: Call | None = None
    # Only the look of the code suggests a model call, so it counts only when it is given a Zod schema.
    is_guess: bool = False


def keys_of(literal: Syntax) -> dict[str, Syntax]:
    """The entries that an object literal spells out."""
    entries = literal.children if literal.kind == "object" else []
    return {entry.field_text("name") or taken_key(entry): entry for entry in entries if entry.kind != "spread_element"}


def held_under(expression: Syntax) -> tuple[str, ...]:
    """The keys of the object literals around an expression, outermost first."""
    keys: list[str] = []
    while (pair := expression.outer.under("pair", "value")) and pair.parent:
        keys.insert(0, taken_key(pair))
        expression = pair.parent
    return tuple(keys)


def _configured(setting: CallSetting) -> Helper:
    keywords = (setting.keyword,) if setting.keyword else ()
    return Helper(setting.callee, setting.via, (), setting.position or 0, keywords, target=setting.target)


class SinkFinder:
    def __init__(self, evaluator: Evaluator, settings: DiscoverySettings) -> None:
        self._evaluator = evaluator
        self._configured = [_configured(setting) for setting in settings.calls]
        self._attributes = settings.attributes
        names = {helper.name.rpartition(".")[2] for helper in self._configured}
        names |= {helper.name.partition(".")[0] for helper in HELPERS} - {"tool", "Output", "Agent"}
        self._words = (*sorted(names), *CONVERTERS, *self._attributes, *_OUTPUT_HOLDERS, "inputSchema", "Output.")

    def may_hold_one(self, text: str) -> bool:
        """A test on the text alone, so that most files are never parsed."""
        if any(word in text for word in self._words) or "@openai/agents" in text:
            return True
        if "tool" in text and re.search(r"\btool(?:\s*[(<]| as )", text):
            return True
        has_schema = "schema" in text or "Schema" in text or "responseModel" in text
        return has_schema and any(key in text for key in _PROMPT_KEYS)

    def sinks(self, script: Script) -> Iterator[Sink]:
        for helper in HELPERS:
            for call in self._calls_named(helper.name, script):
                if self._is_from(call, helper) and len(call.arguments) > helper.position:
                    reason = f"passed to {helper.name}()"
                    is_guess = not helper.packages and helper.via == "mcp" and "mcp" not in script.text.lower()
                    yield Sink(helper, call.arguments[helper.position], call.name_node, reason, call, is_guess)
        yield from self._from_config(script)
        yield from self._converted(script)
        for key in _SCHEMA_KEYS:
            for use in script.occurrences(key):
                literal = (use.under("pair", "key") or use).under("object")
                if literal and (sink := _by_look(literal, use)):
                    yield sink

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

    def _is_from(self, call: Call, helper: Helper) -> bool:
        if not helper.packages:
            return call.receiver is not None
        callee = self._evaluator.value(call.callee)
        if not isinstance(callee, External) or (helper.name == "tool" and callee.arguments):
            return False
        package = callee.package.removeprefix("npm:")
        return any(package == "ai" if each == "ai" else package.startswith(each) for each in helper.packages)

    def _from_config(self, script: Script) -> Iterator[Sink]:
        for helper in self._configured:
            for call in self._calls_named(helper.name.rpartition(".")[2], script):
                if not _is_spelt(call, helper.name):
                    continue
                holders = [
                    each for each in call.arguments if not keys_of(each.inner).keys().isdisjoint(helper.keywords)
                ]
                reason = f"passed to {call.name}(), which `discovery.calls` lists"
                for argument in (holders or call.arguments[helper.position :])[:1]:
                    is_bare = not holders and helper.position > 0
                    yield Sink(
                        replace(helper, keywords=()) if is_bare else helper, argument, call.name_node, reason, call
                    )
        for name in self._attributes:
            for use in script.occurrences(name):
                holder = use.under("public_field_definition", "name") or use.under("pair", "key")
                if holder and (value := holder.field("value")):
                    yield Sink(Helper(name, None), value, use, f"held by `{name}`, which `discovery.attributes` lists")

    def _converted(self, script: Script) -> Iterator[Sink]:
        """Schemas that the code turns into JSON Schema itself, and puts into a request."""
        for call in (call for name in CONVERTERS for call in self._calls_named(name, script)):
            declarator = call.syntax.outer.under("variable_declarator", "value")
            places = self._evaluator.scopes.uses(declarator.children[0]) if declarator else [call.syntax]
            argument = call.arguments[0] if call.arguments and call.name != "toJSONSchema" else None
            is_function = call.receiver is None or call.receiver.text in ("z", "zod", "z4")
            argument = argument or (call.arguments[0] if is_function and call.arguments else call.receiver)
            for place in places:
                if argument and (helper := _request_slot(place)):
                    yield Sink(helper, argument, call.name_node, f"converted and sent as `{helper.name}`", call, True)


def _is_spelt(call: Call, dotted: str) -> bool:
    """Whether a callee is the one that the config names. A module's path before a function's name is not compared."""
    return (
        not call.receiver
        or "." not in dotted
        or f".{call.callee.canonical}".endswith(f".{dotted}")
        or dotted[0].isupper()
    )


def _request_slot(place: Syntax) -> Helper | None:
    is_shorthand = place.kind == "shorthand_property_identifier"
    literal = place.parent if is_shorthand else (place.outer.parent or place).parent
    keys = (*held_under(literal), place.text) if is_shorthand and literal else held_under(place)
    helper = next((helper for ending, helper in REQUEST_KEYS.items() if keys[-len(ending) :] == ending), None)
    siblings = keys_of(literal) if literal else {}
    if helper is None or (keys == ("format",) and "model" not in siblings):
        return None
    strict = siblings.get("strict")
    return replace(helper, strict=strict.field_text("value") == "true" or None) if strict else helper


def _by_look(literal: Syntax, key: Syntax) -> Sink | None:
    """An object that reads like the options of a model call, or like the definition of a tool."""
    siblings, call = keys_of(literal), Call.taking(literal)
    helper = Helper(key.text, None, keywords=(key.text,))
    if key.text == "schema" and (holder := held_under(literal)[-1:]) and holder[0] in _OUTPUT_HOLDERS:
        return Sink(helper, literal, key, f"passed as `{holder[0]}`", is_guess=True)
    if key.text in ("inputSchema", "parameters"):
        handler = next((name for name in _TOOL_HANDLERS if name in siblings), None)
        is_listed = "tools" in held_under(literal) or (call is not None and "tool" in call.name.lower())
        if is_listed or ("description" in siblings and handler and key.text == "inputSchema"):
            tool = replace(helper, mode="tool", handler=handler)
            return Sink(tool, literal, key, f"the `{key.text}` of a tool", call, True)
        return None
    if call is None or (_PROMPT_KEYS.isdisjoint(siblings) and call.name != GENERATE_OBJECT.name):
        return None
    if call.name == GENERATE_OBJECT.name and not (_PROMPT_KEYS | _MODEL_KEYS).isdisjoint(siblings):
        helper = replace(GENERATE_OBJECT, keywords=helper.keywords)
    elif _PROMPT_KEYS.isdisjoint(siblings) or (_MODEL_KEYS.isdisjoint(siblings) and not _MODEL_VERB.search(call.name)):
        return None
    return Sink(helper, literal, call.name_node, f"passed to {call.name}() beside a prompt", call, True)
