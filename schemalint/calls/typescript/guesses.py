"""Object literals that read like a request to a model or the definition of a tool, whatever they are passed to."""

import re
from collections.abc import Iterator

from schemalint.calls.spellings import Spelling, catalog
from schemalint.calls.typescript.arguments import SchemaArgument, held_under
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.scopes import returns
from schemalint.languages.typescript.syntax import CLASSES, FUNCTIONS, Call, Script, Syntax, keys_of, taken_key
from schemalint.languages.typescript.values import Record, SchemaValue
from schemalint.records import replace
from schemalint.schema import Route
from schemalint.store.words import word_pattern

_OUTPUT_KEYS = (
    "schema",
    "outputSchema",
    "responseSchema",
    "responseModel",
    "jsonSchema",
    "outputType",
    "resultSchema",
    "structuredOutputSchema",
)
_TOOL_KEYS = ("schema", "inputSchema", "parameters", "argsSchema")
# These count only in what a `createTool` or the like is given.
_OF_A_TOOL_MAKER, _TOOL_MAKER = ("args", "input", "params"), re.compile(r"(?:create|define|make|build)\w*Tool")
_PROMPT_KEYS = frozenset({"prompt", "messages", "instruction", "userPrompt", "contents"})
_MODEL_KEYS = frozenset({"model", "system", "systemPrompt", "temperature"})
_MODEL_VERB = re.compile(r"generate|stream|complet|extract|structured|infer|llm|chat|model|prompt", re.IGNORECASE)
_OUTPUT_HOLDERS = ("response_model", "structuredOutput")
_TOOL_HANDLERS = ("execute", "handler", "run", "func")
# A setting of a tool has a name, a description and a schema too.
_OF_A_SETTING = frozenset({"optional", "defaultValue", "placeholder"})
# The keys of an agent's definition.
_FOR_OUTPUT = re.compile(r"(?:structured)?output|result|response", re.IGNORECASE)
_FOR_MODEL = re.compile(r"model|llm")
_FOR_PROMPT = re.compile(r"[pP]rompt|instructions?$|^system$")
_SCHEMA_KEYS = tuple(dict.fromkeys(_OUTPUT_KEYS + _TOOL_KEYS))
# Code fills the input of these, though they are defined as tools are.
_OF_A_WORKFLOW = re.compile(r"(?:Step|[wW]orkflow|Flow)$")
_TOOL_WORD = re.compile(r"[tT]ool(?!tip|bar|kit)")
_SCHEMA_WORD = re.compile(r"(?i)schema|parameters|properties|\.object\(")
_TOOL_CLASS = re.compile(r"(?:extends|implements)\s+[\w.]*Tool(?:Base|Interface)?\b")
_LANGCHAIN_CLASS = Spelling(names=["StructuredTool"], route=Route(via="langchain", mode="tool"))


def may_hold_a_guess(text: str) -> bool:
    if any(word in text for word in (*_OUTPUT_HOLDERS, "inputSchema", "bindTools")):
        return True
    if "Tool" in text and (_TOOL_CLASS.search(text) or _TOOL_MAKER.search(text)):
        return True
    is_tool = "tool" in text or "Tool" in text or ("description" in text and "name" in text and "properties" in text)
    is_suggestive = is_tool or any(word in text for word in (*_PROMPT_KEYS, "Prompt"))
    return is_suggestive and any(re.search(word_pattern(key, r"""["']?\s*[:,}]"""), text) for key in _SCHEMA_KEYS)


def guessed_arguments(script: Script, evaluator: Evaluator) -> Iterator[SchemaArgument]:
    for key in (*_SCHEMA_KEYS, *(_OF_A_TOOL_MAKER if _TOOL_MAKER.search(script.text) else ())):
        for use in script.keys_named(key):
            literal = (use.under("pair", "key") or use).under("object")
            if literal and (found := _by_look(literal, use)) and not _is_shape(literal, evaluator):
                yield found


def in_tool_classes(script: Script) -> Iterator[SchemaArgument]:
    """The schema that a tool's class holds in a field or a getter, or hands to its base."""
    bases = script.search(re.compile(_TOOL_CLASS.pattern.encode())) if "Tool" in script.text else ()
    for owner in dict.fromkeys(filter(None, (base.enclosing(CLASSES) for base in bases))):
        is_known = any("StructuredTool" in each.text for each in owner.children if each.kind == "class_heritage")
        spelling = _LANGCHAIN_CLASS if is_known else Spelling(names=["Tool"], route=Route(mode="tool"))
        for member in owner.children[-1].children:
            name = member.field("name")
            if name and name.text in _TOOL_KEYS:
                values = returns(member) if member.kind in FUNCTIONS else filter(None, [member.field("value")])
                reason = f"the `{name.text}` of a tool"
                yield from (SchemaArgument(spelling, each, name, reason, is_guess=not is_known) for each in values)
        for call in filter(None, map(Call.of, script.search(re.compile(rb"super(?=\()"), owner))):
            given = [each for each in call.arguments if _SCHEMA_WORD.search(each.text) and "`" not in each.text[:1]]
            reason = "handed to the base class of a tool"
            yield from (SchemaArgument(spelling, each, each, reason, is_guess=True) for each in given)


def _is_shape(literal: Syntax, evaluator: Evaluator) -> bool:
    """A schema that validates requests or tool definitions has the same keys as they do."""
    if "properties" in held_under(literal)[-1:]:
        return True
    options = evaluator.value(literal)
    held = filter(None, (options.find(key, literal) for key in ("name", "description", *sorted(_PROMPT_KEYS))))
    return any(isinstance(each, SchemaValue) or (isinstance(each, Record) and "type" in each.entries) for each in held)


def _by_look(literal: Syntax, key: Syntax) -> SchemaArgument | None:
    """An object that reads like the options of a model call, or like the definition of a tool or an agent."""
    spelling = Spelling(names=[key.key], keywords=[key.key])
    if key.key in _OF_A_TOOL_MAKER:
        call = Call.taking(literal)
        is_made = call and _TOOL_MAKER.fullmatch(call.name) and keys_of(literal).keys().isdisjoint(_TOOL_KEYS)
        return _like_a_tool(spelling, literal, key) if is_made and "description" in keys_of(literal) else None
    if key.key == "schema" and (holder := held_under(literal)[-1:]) and holder[0] in _OUTPUT_HOLDERS:
        return SchemaArgument(spelling, literal, key, f"passed as `{holder[0]}`", is_guess=True)
    return (
        _like_a_tool(spelling, literal, key)
        or _like_a_request(spelling, literal)
        or _like_an_agent(spelling, literal, key)
    )


def _like_a_tool(spelling: Spelling, literal: Syntax, key: Syntax) -> SchemaArgument | None:
    siblings, listed = keys_of(literal), literal.under("array") or literal
    if key.key not in _TOOL_KEYS + _OF_A_TOOL_MAKER or not _OF_A_SETTING.isdisjoint(siblings):
        return None
    call = Call.taking(listed)
    if call and _OF_A_WORKFLOW.search(call.name):
        return None
    is_among_tools = "tools" in held_under(listed) or (call is not None and "tool" in call.name.lower())
    is_listed = held_under(listed)[-1:] == ("functions",) and listed is not literal
    is_among_tools |= "description" in siblings and (is_listed or _is_in_a_table_of_tools(literal))
    handler = next((name for name in _TOOL_HANDLERS if name in siblings), None)
    signs = sum(map(bool, ("name" in siblings, "description" in siblings, handler)))
    is_described = key.key == "inputSchema" and "description" in siblings and signs > 1
    # Commands, jobs and routes are defined with such keys too.
    script = literal.script
    is_in_context = signs > 1 and bool(_TOOL_WORD.search(script.path + script.text))
    if is_among_tools or is_described or (is_in_context and not _FOR_OUTPUT.search("".join(held_under(literal)[-1:]))):
        # Beside `args`, a handler is given its context first.
        tool = replace(spelling, route=Route(mode="tool"), handler=None if key.key == "args" else handler)
        is_faint = not (is_among_tools or is_described)
        return SchemaArgument(tool, literal, key, f"the `{key.key}` of a tool", call, is_guess=True, is_faint=is_faint)
    return None


def _is_in_a_table_of_tools(literal: Syntax) -> bool:
    """As in `const chatTools = { search: { description, parameters } }`, whose calls the client carries out."""
    pair = literal.outer.under("pair", "value")
    declarator = pair.parent.outer.under("variable_declarator", "value") if pair and pair.parent else None
    return declarator is not None and declarator.field_text("name").lower().endswith("tools")


def _like_an_agent(spelling: Spelling, literal: Syntax, key: Syntax) -> SchemaArgument | None:
    """An output's schema, or the settings that hold one, beside a model and a prompt."""
    definition, pair = literal, literal.outer.under("pair", "value")
    if not _FOR_OUTPUT.match(key.key):
        if not (pair and pair.parent and _FOR_OUTPUT.match(taken_key(pair))):
            return None
        definition = pair.parent
    siblings, call = keys_of(definition), Call.taking(definition)
    has_model = any(map(_FOR_MODEL.match, siblings)) or (call and _MODEL_VERB.search(call.name))
    if key.key not in _OUTPUT_KEYS or not has_model or not any(map(_FOR_PROMPT.search, siblings)):
        return None
    return SchemaArgument(spelling, literal, key, "the output of an agent", is_guess=True, is_secondary=True)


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
