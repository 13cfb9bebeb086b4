"""Find the calls of known SDKs, and of the functions that the config names, in one file."""

import re
from collections.abc import Iterator
from functools import cache

from schemalint.calls.spellings import Spelling, catalog
from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.bodies import in_bodies, may_hold_a_body
from schemalint.calls.typescript.guesses import guessed_arguments, in_tool_classes, may_hold_a_guess
from schemalint.calls.typescript.json_modes import json_mode_requests, may_ask_for_json
from schemalint.calls.typescript.replies import may_parse_a_reply, reply_parsers
from schemalint.config.discovery import DiscoverySettings
from schemalint.languages.typescript import scopes
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Call, Script, Syntax, keys_of
from schemalint.languages.typescript.values import External, Opaque
from schemalint.records import replace

# Names too common to search by, each with what shows that it is meant.
_TELLTALES = {"Agent": "@openai/agents", "clone": "outputType", "tool": "StructuredTool"}
_TELLTALES |= dict.fromkeys(("generate", "generateStream"), "genkit")
# Prose has `a tool (` and `a tool as` too.
_TOOL_CALL = re.compile(r"tool(?:[(<]|(?<![\w`}] tool)\s+[(<]| as [\w$]+\s*[,}/])")


@cache
def _phrases() -> set[tuple[str, str]]:
    """For each spelling, what a file must hold."""
    names = ((spelling.name, spelling.needs) for spelling in catalog().calls["typescript"])
    return {(f".{name}(" if needs else _TELLTALES.get(name, name), needs[1:]) for name, needs in names}


def may_hold_argument(text: str, settings: DiscoverySettings, *, guesses: bool) -> bool:
    """A test on the text alone, so that most files are never parsed."""
    listed = (setting.callee.rpartition(".")[2] for setting in settings.calls)
    if any(word in text for word in (*listed, *settings.attributes)) or _TOOL_CALL.search(text):
        return True
    if any(name in text and needs in text for name, needs in _phrases()) or may_hold_a_body(text):
        return True
    return guesses and (may_hold_a_guess(text) or may_parse_a_reply(text) or may_ask_for_json(text))


def schema_arguments(script: Script, evaluator: Evaluator, settings: DiscoverySettings) -> Iterator[SchemaArgument]:
    known = [
        argument
        for spelling in catalog().calls["typescript"]
        if spelling.needs in script.text or spelling.needs.title() in script.text
        for call in _calls(spelling.name, script, evaluator)
        if (argument := _known(call, spelling, evaluator))
    ]
    yield from known
    for spelling in map(Spelling.configured, settings.calls):
        yield from (each for call in _calls(spelling.names[0], script, evaluator) for each in _listed(call, spelling))
    for name in settings.attributes:
        reason = f"held by `{name}`, which `discovery.attributes` lists"
        yield from (SchemaArgument(Spelling(names=[name]), value, use, reason) for use, value in _held(name, script))
    taken = {each.expression.inner for each in known if each.spelling.keywords and not each.is_guess}
    taken |= {held for each in known if each.spelling.inner for held in _inner_options(each)}
    for literal, argument in in_bodies(script, evaluator):
        if literal not in taken:
            taken.add(literal)
            yield argument
    yield from in_tool_classes(script)
    yield from (each for each in guessed_arguments(script, evaluator) if each.expression not in taken)
    yield from reply_parsers(script, evaluator)
    yield from json_mode_requests(script, evaluator)


def _inner_options(argument: SchemaArgument) -> Iterator[Syntax]:
    """The `{ schema }` of `{ output: { schema } }`."""
    for entry in filter(None, map(keys_of(argument.expression.inner).get, argument.spelling.keywords)):
        if value := entry.field("value"):
            yield value.inner


def _calls(dotted: str, script: Script, evaluator: Evaluator) -> Iterator[Call]:
    name, _, method = dotted.partition(".")
    for use in script.root.occurrences(name):
        specifier = use.under("import_specifier") or use.under("pair_pattern")
        is_renamed = specifier and specifier.children[-1].text != name
        for each in scopes.uses(specifier.children[-1]) if specifier and is_renamed else [use]:
            member = (each.under("member_expression", "property") or each).under("member_expression", "object")
            call = Call.of(member if method and member else each)
            if call and (not method or call.name == method):
                yield call


def _held(name: str, script: Script) -> Iterator[tuple[Syntax, Syntax]]:
    """The fields and properties that have a name, each with its value."""
    for use in script.root.occurrences(name):
        holder = use.under("public_field_definition", "name") or use.under("pair", "key")
        if holder and (value := holder.field("value")):
            yield use, value


def _known(call: Call, spelling: Spelling, evaluator: Evaluator) -> SchemaArgument | None:
    if len(call.arguments) <= (position := spelling.position or 0):
        return None
    found = SchemaArgument(spelling, call.arguments[position], call.name_node, f"passed to {spelling.name}()", call)
    if spelling.needs:
        return replace(found, is_guess=True, is_secondary=True) if call.receiver else None
    if not spelling.packages and not spelling.anywhere:
        # MCP's methods have everyday names, and an argument before the schema may be the description.
        is_doubtful = (not spelling.keywords and position == 1) or "mcp" not in call.syntax.script.text.lower()
        return replace(found, is_guess=spelling.route.via == "mcp" and is_doubtful) if call.receiver else None
    callee = evaluator.value(call.callee)
    if all(isinstance(each, External) for each in callee.options):
        callee = callee.options[0]
    if isinstance(callee, Opaque) and spelling.anywhere:
        # Nothing else has a name such as `Output.object`.
        return replace(found, is_guess="." not in spelling.name)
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
