"""Follow what a call makes, such as an agent, to the places that use it."""

from collections.abc import Iterator

from schemalint.calls.typescript.requests import Chain
from schemalint.languages.typescript.references import References, returning
from schemalint.languages.typescript.syntax import CLASSES, Call, Syntax
from schemalint.prompts.spellings import is_one_of
from schemalint.prompts.typescript.variables import is_constructor

MAX_PLACES = 60
_MAX_HOLDERS = 20
_MAY_BE_A_PROMPT = ("template_string", "binary_expression", "array", "call_expression", "new_expression")
_MAY_HOLD_TEXT = (*_MAY_BE_A_PROMPT, "template_substitution", "pair", "object", "arguments", "arrow_function")


def holders(references: References, node: Syntax) -> list[Syntax]:
    """Where the value of an expression is next taken, by way of a variable, a member or a function's result."""
    if function := returning(node):
        return references.callers(function).certain
    if declarator := node.outer.under("variable_declarator", "value"):
        value = references.evaluator.value(declarator.children[0])
        return references.of_value(node, value).certain
    assignment, home = node.outer.under("assignment_expression", "right"), node.enclosing(CLASSES)
    field = node.outer.under("public_field_definition", "value")
    name = field.field_text("name") if field else assignment and assignment.children[0].field_text("property")
    mentions = (one.parent for one in home.occurrences(name)) if name and home else ()
    return [one for one in mentions if one and one.field_text("object") == "this"]


def describing(references: References, parser: Syntax) -> Iterator[Syntax]:
    """The texts and templates that a parser's instructions go into, and what is made of those in turn."""
    members = (one.outer.under("member_expression", "object") for one in _all_holders(references, parser))
    methods = (Call.of(one) for one in members if one)
    reached = [one.syntax for one in methods if one and is_one_of("describes", one.name)]
    for node in reached:
        parent, taker = node.outer.parent, Call.taking(node)
        if parent is None or (taker and is_one_of("runs", taker.name)):
            continue
        onward = [parent] if parent.kind in _MAY_HOLD_TEXT else holders(references, node)
        yield from [parent] if parent.kind in _MAY_BE_A_PROMPT else ()
        reached += [one for one in onward if one not in reached][: _MAX_HOLDERS - len(reached)]


def _all_holders(references: References, start: Syntax) -> list[Syntax]:
    reached = [start]
    for node in reached:
        reached += [one for one in holders(references, node) if one not in reached][: MAX_PLACES - len(reached)]
    return reached


def on_own_object(references: References, function: Syntax, calls: list[Call], chain: Chain) -> list[Call]:
    """Of a function's calls, those on what this chain's factory made. What else it made may have another schema."""
    making = [(maker, call) for maker, call in chain if _makes(maker, function)]
    if not making:
        return calls
    reached = _all_holders(references, making[-1][1].syntax)
    own = [call for call in calls if (call.receiver or call.callee).inner in reached]
    return own or (calls if len(references.callers(making[0][0]).certain) < 2 else [])


def _makes(maker: Syntax, function: Syntax) -> bool:
    whole = maker.enclosing(CLASSES) if is_constructor(maker) else maker
    return whole is not None and maker is not function and whole.contains(function)
