"""The places in one file where something is handed to a model as its schema."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemalint.config.discovery import CallSetting, DiscoverySettings
from schemalint.sources.zod.discovery.helpers import CONVERTERS, GENERATE_OBJECT, HELPERS, REQUEST_KEYS, Helper
from schemalint.sources.zod.reading.types import Zod
from schemalint.sources.zod.script.declarations import taken_key
from schemalint.sources.zod.script.evaluation import Evaluator
from schemalint.sources.zod.script.syntax import CLASSES, Call, Script, Syntax
from schemalint.sources.zod.script.values import External

_OUTPUT_KEYS = ("schema", "outputSchema", "responseSchema", "responseModel")
_TOOL_KEYS = ("schema", "inputSchema", "parameters")
_PROMPT_KEYS = frozenset({"prompt", "messages", "instruction", "userPrompt"})
_MODEL_KEYS = frozenset({"model", "system", "systemPrompt", "temperature"})
_MODEL_VERB = re.compile(r"generate|stream|complet|extract|structured|infer|llm|chat|model", re.IGNORECASE)
_OUTPUT_HOLDERS = ("response_model", "structuredOutput")
_TELLTALES = ("inputSchema", "Output.", "@openai/agents", "bindTools", "StructuredTool")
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
        self._words = (*sorted(names), *CONVERTERS, *self._attributes, *_OUTPUT_HOLDERS, *_TELLTALES)

    def may_hold_one(self, text: str) -> bool:
        """A test on the text alone, so that most files are never parsed."""
        if any(word in text for word in self._words):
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
                    is_guess = _is_doubtful(call, helper)
                    yield Sink(helper, call.arguments[helper.position], call.name_node, reason, call, is_guess)
        yield from self._from_config(script)
        yield from self._converted(script)
        yield from _tool_classes(script)
        for key in dict.fromkeys(_OUTPUT_KEYS + _TOOL_KEYS):
            for use in script.occurrences(key):
                literal = (use.under("pair", "key") or use).under("object")
                if literal and (sink := _by_look(literal, use)) and not self._is_shape(literal):
                    yield sink

    def _is_shape(self, literal: Syntax) -> bool:
        """A schema that validates requests or tool definitions has the same keys as they do."""
        options = self._evaluator.value(literal)
        return any(
            isinstance(options.find(key, literal), Zod) for key in ("name", "description", *sorted(_PROMPT_KEYS))
        )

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
            is_method = call.receiver and isinstance(self._evaluator.value(call.receiver), Zod)
            argument = call.arguments[0] if call.arguments and not is_method else call.receiver
            for place in places:
                if argument and (helper := _request_slot(place)):
                    yield Sink(helper, argument, call.name_node, f"converted and sent as `{helper.name}`", call, True)


def _is_doubtful(call: Call, helper: Helper) -> bool:
    """MCP's methods have everyday names, and an argument before the schema may be the description."""
    if helper.via != "mcp" or helper.packages:
        return False
    may_be_description = not helper.keywords and helper.position == 1
    return may_be_description or "mcp" not in call.syntax.script.text.lower()


def _tool_classes(script: Script) -> Iterator[Sink]:
    for use in script.occurrences("schema") if "StructuredTool" in script.text else ():
        field, owner = use.under("public_field_definition", "name"), use.enclosing(CLASSES)
        is_tool = owner and any(
            "StructuredTool" in each.text for each in owner.children if each.kind == "class_heritage"
        )
        if field and is_tool and (value := field.field("value")):
            yield Sink(Helper("StructuredTool", "langchain", mode="tool"), value, use, "the `schema` of a tool")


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


def _by_look(literal: Syntax, key: Syntax) -> Sink | None:
    """An object that reads like the options of a model call, or like the definition of a tool."""
    helper = Helper(key.text, None, keywords=(key.text,))
    if key.text == "schema" and (holder := held_under(literal)[-1:]) and holder[0] in _OUTPUT_HOLDERS:
        return Sink(helper, literal, key, f"passed as `{holder[0]}`", is_guess=True)
    return _like_a_tool(helper, literal, key) or _like_a_request(helper, literal)


def _like_a_tool(helper: Helper, literal: Syntax, key: Syntax) -> Sink | None:
    siblings, listed = keys_of(literal), literal.under("array") or literal
    call = Call.taking(listed)
    is_among_tools = "tools" in held_under(listed) or (call is not None and "tool" in call.name.lower())
    is_described = key.text == "inputSchema" and "description" in siblings
    handler = next((name for name in _TOOL_HANDLERS if name in siblings), None)
    if key.text in _TOOL_KEYS and (is_among_tools or (is_described and (handler or "name" in siblings))):
        tool = replace(helper, mode="tool", handler=handler)
        return Sink(tool, literal, key, f"the `{key.text}` of a tool", call, is_guess=True)
    return None


def _like_a_request(helper: Helper, literal: Syntax) -> Sink | None:
    siblings, call = keys_of(literal), Call.taking(literal)
    if call is None or helper.name not in _OUTPUT_KEYS:
        return None
    has_prompt, has_model = not _PROMPT_KEYS.isdisjoint(siblings), not _MODEL_KEYS.isdisjoint(siblings)
    if call.name == GENERATE_OBJECT.name and (has_prompt or has_model):
        helper = replace(GENERATE_OBJECT, keywords=helper.keywords)
    elif not has_prompt or not (has_model or _MODEL_VERB.search(call.name)):
        return None
    return Sink(helper, literal, call.name_node, f"passed to {call.name}() beside a prompt", call, is_guess=True)
