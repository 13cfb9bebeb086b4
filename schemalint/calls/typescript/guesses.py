"""Object literals that read like a request to a model or the definition of a tool, whatever they are passed to."""

import re
from collections.abc import Iterator
from dataclasses import replace

from schemalint.calls.spellings import Spelling, catalog
from schemalint.calls.typescript.arguments import SchemaArgument, held_under
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Call, Script, Syntax, keys_of
from schemalint.languages.typescript.values import SchemaValue
from schemalint.schema import Route

_OUTPUT_KEYS = ("schema", "outputSchema", "responseSchema", "responseModel")
_TOOL_KEYS = ("schema", "inputSchema", "parameters")
_PROMPT_KEYS = frozenset({"prompt", "messages", "instruction", "userPrompt"})
_MODEL_KEYS = frozenset({"model", "system", "systemPrompt", "temperature"})
_MODEL_VERB = re.compile(r"generate|stream|complet|extract|structured|infer|llm|chat|model", re.IGNORECASE)
_OUTPUT_HOLDERS = ("response_model", "structuredOutput")
_TOOL_HANDLERS = ("execute", "handler", "run", "func")


def may_hold_a_guess(text: str) -> bool:
    if any(word in text for word in (*_OUTPUT_HOLDERS, "inputSchema", "bindTools")):
        return True
    has_schema = "schema" in text or "Schema" in text or "responseModel" in text
    return has_schema and any(key in text for key in _PROMPT_KEYS)


def guessed_arguments(script: Script, evaluator: Evaluator) -> Iterator[SchemaArgument]:
    for key in dict.fromkeys(_OUTPUT_KEYS + _TOOL_KEYS):
        for use in script.occurrences(key):
            literal = (use.under("pair", "key") or use).under("object")
            if literal and (found := _by_look(literal, use)) and not _is_shape(literal, evaluator):
                yield found


def _is_shape(literal: Syntax, evaluator: Evaluator) -> bool:
    """A schema that validates requests or tool definitions has the same keys as they do."""
    options = evaluator.value(literal)
    return any(
        isinstance(options.find(key, literal), SchemaValue) for key in ("name", "description", *sorted(_PROMPT_KEYS))
    )


def _by_look(literal: Syntax, key: Syntax) -> SchemaArgument | None:
    """An object that reads like the options of a model call, or like the definition of a tool."""
    spelling = Spelling(names=[key.text], keywords=[key.text])
    if key.text == "schema" and (holder := held_under(literal)[-1:]) and holder[0] in _OUTPUT_HOLDERS:
        return SchemaArgument(spelling, literal, key, f"passed as `{holder[0]}`", is_guess=True)
    return _like_a_tool(spelling, literal, key) or _like_a_request(spelling, literal)


def _like_a_tool(spelling: Spelling, literal: Syntax, key: Syntax) -> SchemaArgument | None:
    siblings, listed = keys_of(literal), literal.under("array") or literal
    call = Call.taking(listed)
    is_among_tools = "tools" in held_under(listed) or (call is not None and "tool" in call.name.lower())
    is_described = key.text == "inputSchema" and "description" in siblings
    handler = next((name for name in _TOOL_HANDLERS if name in siblings), None)
    if key.text in _TOOL_KEYS and (is_among_tools or (is_described and (handler or "name" in siblings))):
        tool = replace(spelling, route=Route(mode="tool"), handler=handler)
        return SchemaArgument(tool, literal, key, f"the `{key.text}` of a tool", call, is_guess=True)
    return None


def _like_a_request(spelling: Spelling, literal: Syntax) -> SchemaArgument | None:
    siblings, call = keys_of(literal), Call.taking(literal)
    if call is None or spelling.name not in _OUTPUT_KEYS:
        return None
    has_prompt, has_model = not _PROMPT_KEYS.isdisjoint(siblings), not _MODEL_KEYS.isdisjoint(siblings)
    if call.name == "generateObject" and (has_prompt or has_model):
        known = next(each for each in catalog().calls["typescript"] if each.name == call.name)
        spelling = replace(known, keywords=spelling.keywords)
    elif not has_prompt or not (has_model or _MODEL_VERB.search(call.name)):
        return None
    return SchemaArgument(
        spelling, literal, call.name_node, f"passed to {call.name}() beside a prompt", call, is_guess=True
    )
