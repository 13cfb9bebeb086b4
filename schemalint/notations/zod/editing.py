"""The repairs, as edits of a script's text that keep its comments and layout."""

import re
from itertools import takewhile

from schemalint.languages.editing.patch import Declined, Patch, TextEdit
from schemalint.languages.typescript.edits import edit, spelt
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.syntax import Call, Syntax, taken_key
from schemalint.languages.typescript.values import Record, as_text
from schemalint.notations.zod.drafting import Draft
from schemalint.notations.zod.rendering import Rendering
from schemalint.schema.pointer import Json, split
from schemalint.schema.repair import AddMember, Describe, MakeNullable, MoveField, Repair

_ANNOTATIONS = ("describe", "meta")
_OPTIONAL = ("optional", "exactOptional", "default", "prefault")
_CHAINABLE = ("call_expression", "identifier", "member_expression", "parenthesized_expression", "subscript_expression")


def patch(rendering: Rendering, repair: Repair, evaluator: Evaluator) -> Patch:
    draft = rendering.nodes.get(repair.pointer)
    if draft is None:
        raise Declined("the schema has no such node")
    match repair:
        case MoveField():
            return Patch(_move(rendering, repair, evaluator))
        case AddMember():
            return _add_member(draft, repair.value)
        case MakeNullable():
            return Patch((_make_nullable(draft),))
        case Describe():
            return Patch((_describe(rendering, repair),))


def _entry(draft: Draft | None) -> Syntax:
    """The `key: value` that declares a field."""
    key = draft.key if draft else None
    entry = key and (key if key.kind == "shorthand_property_identifier" else key.parent)
    if not entry or not entry.under("object"):
        raise Declined("the field is not written out in an object literal")
    return entry


def _chain(expression: Syntax | None) -> list[Call]:
    """The method calls of an expression, the last one first."""
    calls = []
    while (call := Call.at(expression)) and call.receiver:
        calls.append(call)
        expression = call.receiver
    return calls


def _make_nullable(draft: Draft) -> TextEdit:
    entry = _entry(draft)
    if entry.kind == "method_definition":
        raise Declined("the field is a getter")
    if any(origin.edition.is_mini for origin in draft.origins):
        return _wrap_nullable(entry)
    value = entry.field("value")
    if value is None:
        return edit(entry, entry.end, entry.end, f": {entry.text}.nullable()")
    if value.kind not in _CHAINABLE:
        return edit(value, value.start, value.end, f"({value.text}).nullable()")
    # The description stays outermost, where it describes the field and not one of its branches.
    inner, calls = value, _chain(value)
    for call in takewhile(lambda call: call.name in _ANNOTATIONS, calls):
        inner = call.receiver or inner
    line_break = re.search(r"\n[ \t]*(?=\.\w+$)", calls[0].callee.text) if calls else None
    return edit(value, inner.end, inner.end, f"{line_break[0] if line_break else ''}.nullable()")


def _describe(rendering: Rendering, repair: Describe) -> TextEdit:
    draft, node = rendering.nodes[repair.pointer], rendering.outline.at(repair.pointer)
    value, old = _entry(draft).field("value"), node.description if node else ""
    if not value or value.kind not in _CHAINABLE or any(origin.edition.is_mini for origin in draft.origins):
        raise Declined("`.describe()` cannot be chained to it")
    if call := next((call for call in _chain(value) if call.name == "describe" and call.arguments), None):
        if (text := call.arguments[0]).kind not in ("string", "template_string"):
            raise Declined("its description is written somewhere else")
        return edit(text, text.end - 1, text.end - 1, repair.after(old))
    quote = re.search("['\"]", value.script.text)
    return edit(value, value.end, value.end, f".describe({spelt(old + repair.after(old), quote[0] if quote else '')})")


def _wrap_nullable(entry: Syntax) -> TextEdit:
    value = entry.field("value")
    namespace = re.search(r"import\s*(?:\*\s*as\s+(\w+)|\{\s*(z)\s*\})\s*from\s*.@?zod", entry.script.text)
    if not value or not namespace:
        raise Declined("Zod Mini has no `.nullable()` method, and the file does not import `z`")
    return edit(value, value.start, value.end, f"{namespace[1] or namespace[2]}.nullable({value.text})")


def _comma_after(entry: Syntax) -> Syntax | None:
    later = [token for token in entry.parent.tokens if token.start >= entry.end] if entry.parent else []
    following = next((token for token in later if token.kind != "comment"), None)
    return following if following and following.kind == "," else None


def _lines(entry: Syntax) -> tuple[int, int] | None:
    """The lines that an entry has to itself, with the comments above and beside it. None if it shares one."""
    data, siblings = entry.script.data, entry.parent.tokens if entry.parent else []
    start = entry.script.line_start(entry.start)
    tail = re.compile(rb"[ \t]*(?:/\*[^\n]*?\*/[ \t]*)?(?://[^\n]*)?\n").match(data, (_comma_after(entry) or entry).end)
    if data[start : entry.start].strip() or not tail:
        return None
    for comment in reversed(siblings[: siblings.index(entry)]):
        above = entry.script.line_start(comment.start)
        if comment.kind != "comment" or data[above : comment.start].strip():
            break
        start = above
    return start, tail.end()


def _required_text(entry: Syntax) -> str:
    """The entry without the calls that make it optional. One that could be left out can now be null."""
    text, calls = entry.text.encode(), _chain(entry.field("value"))
    removed = [call for call in calls if call.name in (*_OPTIONAL, "nullish") and call.receiver]
    if not removed or any(call.receiver and call.receiver.text == "z" for call in removed):
        raise Declined("the field is made optional somewhere else")
    for call in removed:
        start = call.name_node.start if call.name == "nullish" else (call.receiver or call.callee).end
        kept = b"nullable()" if call.name == "nullish" else b""
        text = text[: start - entry.start] + kept + text[call.syntax.end - entry.start :]
    return text.decode()


def _may_declare(entry: Syntax, name: str, evaluator: Evaluator) -> bool:
    if entry.kind == "spread_element":
        spread = evaluator.value(entry.tokens[-1])
        return not isinstance(spread, Record) or bool(spread.gaps) or name in spread.entries
    key = entry.field("key") or entry.field("name") or entry
    return (as_text(evaluator.value(key.children[0])) if key.kind == "computed_property_name" else key.key) in (
        name,
        None,
    )


def _move(rendering: Rendering, repair: MoveField, evaluator: Evaluator) -> tuple[TextEdit, ...]:
    moved, anchor = _entry(rendering.nodes[repair.pointer]), _entry(rendering.nodes.get(repair.before))
    owner = rendering.nodes[repair.pointer.rpartition("/properties/")[0]]
    if moved.parent is not anchor.parent:
        raise Declined("the two fields are declared in different objects")
    is_optional = any(
        draft.key is rendering.nodes[repair.pointer].key and name not in owner.keywords.get("required", ())
        for name, draft in owner.keywords["properties"].items()
    )
    text = _required_text(moved) if repair.make_required and is_optional else moved.text
    if moved.start < anchor.start:
        if text == moved.text:
            raise Declined("the order comes from somewhere other than the object literal")
        return (edit(moved, moved.start, moved.end, text),)
    name = split(repair.pointer)[-1]
    for entry in moved.parent.children if moved.parent else ():
        if anchor.start < entry.start < moved.start and _may_declare(entry, name, evaluator):
            raise Declined(f"`{entry.canonical[:40]}` may also declare `{name}`, and the last declaration wins")
    return _relocate(moved, anchor, text)


def _relocate(moved: Syntax, anchor: Syntax, text: str) -> tuple[TextEdit, ...]:
    data, siblings = moved.script.data, moved.parent.children if moved.parent else []
    comma, previous = _comma_after(moved), _comma_after(siblings[siblings.index(moved) - 1]) or moved
    source, target = _lines(moved), _lines(anchor)
    if source and target:
        after = ("" if comma else ",") + data[moved.end : source[1]].decode()
        block = data[source[0] : moved.start].decode() + text + after
        # Where the last entry had no trailing comma, the new last one has none either.
        trim = () if comma else (edit(moved, previous.start, previous.end, ""),)
        return (edit(moved, target[0], target[0], block), *trim, edit(moved, *source, ""))
    between = data[previous.end : moved.start].decode()
    removal = edit(moved, previous.start, moved.end, between if between.strip() else "")
    return edit(moved, anchor.start, anchor.start, f"{text}, "), removal


def _add_member(draft: Draft, value: Json) -> Patch:
    members = next((origin.members for origin in draft.origins if origin.members), None)
    literal = members.site if members else None
    if not members or not literal or not literal.children:
        raise Declined("the members are not written out in one list")
    last = literal.children[-1]
    sample = last.field("value") or last
    text = spelt(value, sample.text)
    if literal.kind != "array":
        word = re.sub(r"\W+", "_", str(value))
        key = taken_key(last) if literal.kind == "object" else last.field_text("name") or last.text
        word = word.upper() if key.isupper() else word.title().replace("_", "") if key[:1].isupper() else word
        text = f"{word}: {text}" if literal.kind == "object" else f"{word} = {text}"
    is_inline = any(origin.site.contains(literal) for origin in draft.origins) or Call.taking(literal)
    hazard = None if is_inline else "other code may use the same list of values"
    comma, lines = _comma_after(last), _lines(last)
    if lines is None:
        return Patch((edit(last, last.end, last.end, f", {text}"),), hazard)
    indent = last.script.data[last.script.line_start(last.start) : last.start].decode()
    added = edit(last, lines[1], lines[1], f"{indent}{text}{',' if comma else ''}\n")
    return Patch((added,) if comma else (edit(last, last.end, last.end, ","), added), hazard)
