"""Find the calls of known SDKs, and of the functions that the config names, in one file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from schemalint.calls.envelopes import body_key
from schemalint.calls.spellings import Spelling, catalog
from schemalint.calls.typescript.arguments import SchemaArgument, held_under
from schemalint.calls.typescript.guesses import guessed_arguments, may_hold_a_guess
from schemalint.config.discovery import DiscoverySettings
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import CLASSES, Call, Script, Syntax, keys_of, taken_key
from schemalint.languages.typescript.values import External, Opaque, SchemaValue, constant
from schemalint.schema import Route

_CONVERTERS = ("toJSONSchema", "zodToJsonSchema")
# Names too common to search by, each with what shows that it is meant.
_TELLTALES = {"Output": "Output.", "Agent": "@openai/agents", "tool": "StructuredTool"}
_TOOL_CALL = re.compile(r"tool(?:\s*[(<]| as )")
# Keys that hold a schema whatever its notation, given one of the signs that the object is a request's.
_BODY_KEYS = ("responseSchema", "responseJsonSchema", "input_schema")
_BODY = re.compile(r"json_schema|responseMimeType|generationConfig|input_schema")
_TOOL_CLASS = Spelling(names=["StructuredTool"], route=Route(via="langchain", mode="tool"))
# Other services and SDKs take these bodies too, so only the client tells where one goes.
_COPIED_BODIES = ("openai", "ollama", "gemini-openapi")


@cache
def _words() -> set[str]:
    names = (spelling.name.partition(".")[0] for spelling in catalog().calls["typescript"])
    return {*(_TELLTALES.get(name, name) for name in names), *_CONVERTERS, *_BODY.pattern.split("|")}


def may_hold_argument(text: str, settings: DiscoverySettings, *, guesses: bool) -> bool:
    """A test on the text alone, so that most files are never parsed."""
    listed = (setting.callee.rpartition(".")[2] for setting in settings.calls)
    if any(word in text for word in (*_words(), *listed, *settings.attributes)) or _TOOL_CALL.search(text):
        return True
    return guesses and may_hold_a_guess(text)


def schema_arguments(script: Script, evaluator: Evaluator, settings: DiscoverySettings) -> Iterator[SchemaArgument]:
    for spelling in catalog().calls["typescript"]:
        yield from filter(
            None, (_known(call, spelling, evaluator) for call in _calls(spelling.name, script, evaluator))
        )
    for spelling in map(Spelling.configured, settings.calls):
        yield from (each for call in _calls(spelling.names[0], script, evaluator) for each in _listed(call, spelling))
    for name in settings.attributes:
        reason = f"held by `{name}`, which `discovery.attributes` lists"
        yield from (SchemaArgument(Spelling(names=[name]), value, use, reason) for use, value in _held(name, script))
    yield from _in_bodies(script, evaluator)
    for use, value in _held("schema", script) if "StructuredTool" in script.text else ():
        owner = use.enclosing(CLASSES) if use.under("public_field_definition") else None
        if owner and any("StructuredTool" in each.text for each in owner.children if each.kind == "class_heritage"):
            yield SchemaArgument(_TOOL_CLASS, value, use, "the `schema` of a tool")
    yield from guessed_arguments(script, evaluator)


def _calls(dotted: str, script: Script, evaluator: Evaluator) -> Iterator[Call]:
    name, _, method = dotted.partition(".")
    for use in script.occurrences(name):
        specifier = use.under("import_specifier") or use.under("pair_pattern")
        is_renamed = specifier and specifier.children[-1].text != name
        for each in evaluator.scopes.uses(specifier.children[-1]) if specifier and is_renamed else [use]:
            member = (each.under("member_expression", "property") or each).under("member_expression", "object")
            call = Call.of(member if method and member else each)
            if call and (not method or call.name == method):
                yield call


def _held(name: str, script: Script) -> Iterator[tuple[Syntax, Syntax]]:
    """The fields and properties that have a name, each with its value."""
    for use in script.occurrences(name):
        holder = use.under("public_field_definition", "name") or use.under("pair", "key")
        if holder and (value := holder.field("value")):
            yield use, value


def _known(call: Call, spelling: Spelling, evaluator: Evaluator) -> SchemaArgument | None:
    if len(call.arguments) <= (position := spelling.position or 0):
        return None
    found = SchemaArgument(spelling, call.arguments[position], call.name_node, f"passed to {spelling.name}()", call)
    if not spelling.packages and not spelling.anywhere:
        # MCP's methods have everyday names, and an argument before the schema may be the description.
        is_doubtful = (not spelling.keywords and position == 1) or "mcp" not in call.syntax.script.text.lower()
        return replace(found, is_guess=spelling.route.via == "mcp" and is_doubtful) if call.receiver else None
    callee = evaluator.value(call.callee)
    if isinstance(callee, Opaque) and spelling.anywhere:
        return replace(found, is_guess=True)
    if not isinstance(callee, External) or (spelling.name == "tool" and callee.arguments):
        return None
    package = callee.package.removeprefix("npm:")
    is_theirs = any(package == "ai" if each == "ai" else package.startswith(each) for each in spelling.packages)
    return found if is_theirs or spelling.anywhere else None


def _listed(call: Call, spelling: Spelling) -> Iterator[SchemaArgument]:
    """A call that the config names. The keyword may be in any argument. Without it, the position decides."""
    dotted = spelling.callee
    is_method = call.receiver and "." in dotted and not dotted[0].isupper()
    if is_method and not f".{call.callee.canonical}".endswith(f".{dotted}"):
        return
    holders = [each for each in call.arguments if not keys_of(each.inner).keys().isdisjoint(spelling.keywords)]
    if not holders and spelling.position:
        spelling = replace(spelling, keywords=())
    reason = f"passed to {call.name}(), which `discovery.calls` lists"
    for argument in (holders or call.arguments[spelling.position :])[:1]:
        yield SchemaArgument(spelling, argument, call.name_node, reason, call)


def _in_bodies(script: Script, evaluator: Evaluator) -> Iterator[SchemaArgument]:
    """What the code puts into a request by hand: a schema that it converts itself, or one in another notation."""
    converted = set()
    for call in (call for name in _CONVERTERS for call in _calls(name, script, evaluator)):
        is_method = call.receiver and isinstance(evaluator.value(call.receiver), SchemaValue)
        argument = call.arguments[0] if call.arguments and not is_method else call.receiver
        for entry in _entries_holding(call.syntax, evaluator):
            converted.add(entry)
            if argument and (spelling := _body_spelling(entry, "zod", evaluator)):
                reason = f"converted and sent as `{spelling.name}`"
                yield SchemaArgument(spelling, argument, call.name_node, reason, call, is_guess=True)
    for use in (use for key in ("schema", *_BODY_KEYS) for use in script.occurrences(key)):
        entry = use.under("pair", "key") or use
        literal = entry.under("object")
        is_meant = literal and _BODY.search(" ".join((*held_under(literal), literal.text)))
        if is_meant and entry not in converted and (spelling := _body_spelling(entry, "none", evaluator)):
            yield SchemaArgument(spelling, entry.field("value") or entry, use, f"sent as `{spelling.name}`")


def _entries_holding(expression: Syntax, evaluator: Evaluator) -> Iterator[Syntax]:
    declarator = expression.outer.under("variable_declarator", "value")
    for place in evaluator.scopes.uses(declarator.children[0]) if declarator else [expression]:
        # A call that is given nothing else most likely cleans or checks the converted schema.
        while (cleaner := Call.taking(place)) and len(cleaner.arguments) == 1:
            place = cleaner.syntax
        yield place.outer.under("pair", "value") or place


def _body_spelling(entry: Syntax, via: str, evaluator: Evaluator) -> Spelling | None:
    if (literal := entry.under("object")) is None or entry.kind == "spread_element":
        return None
    key, entries = taken_key(entry), keys_of(literal)
    holder = {name: constant(evaluator.value(each.field("value") or each)) for name, each in entries.items()}
    row = body_key(held_under(literal), holder, key, lambda _: True)
    if row is None or row.bare or row.suffix:
        return None
    target = None if row.route.target in _COPIED_BODIES else row.route.target
    return Spelling(names=[key], route=replace(row.route, via=via, target=target))
