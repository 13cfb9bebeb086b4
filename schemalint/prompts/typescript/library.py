"""What the built-in methods, Node and the frameworks make of text."""

from collections.abc import Sequence

from schemalint.prompts.files import loaded, path_of
from schemalint.prompts.placeholders import replaced
from schemalint.prompts.spellings import is_one_of
from schemalint.prompts.templates import JINJA, Unfilled, filled, made
from schemalint.prompts.text import Text, hole, written
from schemalint.prompts.values import Items, Record, Scalar, Value, added, as_text, constant, is_unknown, join
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.store import Store

DEDENTS = ("dedent", "stripIndent", "outdent")
_TRIMS = {"trim": (True, True), "trimStart": (True, False), "trimEnd": (False, True)}


def dedented(text: Text) -> Text:
    return text.dedent(skips_first_line=True).strip()


def function_result(store: Store, names: Sequence[str], arguments: Sequence[Value], at: Location) -> Value | None:
    """`names` leads to a function or a class that is not the project's."""
    first = arguments[0] if arguments else None
    if first is None:
        return None
    match names[-1], first:
        case "readFile" | "readFileSync" | "readTextFile" | "readTextFileSync", _:
            return loaded(store, first, at)
        case "join" | "resolve", _ if names[0] != "Promise":
            return path_of(arguments, at)
        case "URL" | "fileURLToPath" | "freeze" | "structuredClone", _:
            return first
        case "compile" | "Template" | "renderString" | "render", _ if names[0] == "nunjucks":
            body = loaded(store, first, at) if names[-1] == "render" else first
            template = Unfilled({}, hole("", at), body=body, notation=(JINJA, "keep_trailing_newline"))
            return filled(store, template, arguments[-1]) if names[-1].startswith("render") else template
        case "String", _:
            return as_text(first)
        case name, Text() if name in DEDENTS:
            return dedented(first)
        case "stringify", Record() if "messages" in first.entries:
            return first
    options = arguments[-1] if isinstance(arguments[-1], Record) else Record({}, hole("", at))
    if found := made(names, [] if first is options else arguments, options, at):
        return found
    # An agent or a part of a message keeps its options.
    return replace(options, is_open=True) if names[-1][:1].isupper() and first is options else None


def method_result(store: Store, name: str, arguments: Sequence[Value], at: Location, receiver: Value) -> Value | None:
    first = arguments[0] if arguments else None
    if isinstance(receiver, Unfilled):
        if name == "partial" and first:
            return receiver.plus(first)
        return filled(store, receiver, first or receiver) if is_one_of("fills", name) else None
    if name == "toString" and isinstance(receiver, Text):
        return receiver
    if name == "concat":
        for argument in arguments:
            receiver = added(receiver, argument)
        return receiver
    if isinstance(receiver, Items) and name == "join":
        return join(as_text(first) if first else written(",", at), receiver)
    if not isinstance(receiver, Text) or (is_unknown(receiver) and name not in _TRIMS):
        return None
    if name in _TRIMS:
        return receiver.strip(left=_TRIMS[name][0], right=_TRIMS[name][1])
    if (whole := receiver.constant) is not None:
        if name in ("startsWith", "endsWith") and (part := constant(first)) is not None:
            holds = whole.startswith(part) if name == "startsWith" else whole.endswith(part)
            return Scalar(holds, str(holds).lower(), at)
        bounds = [one.value for one in arguments if isinstance(one, Scalar) and isinstance(one.value, int)]
        if name == "slice" and whole and 0 < len(bounds) == len(arguments) <= 2:
            return receiver.cut(*slice(bounds[0], bounds[1] if bounds[1:] else None).indices(len(whole))[:2])
    if name in ("replace", "replaceAll") and arguments[1:] and (sought := constant(first)):
        return replaced(receiver, sought, arguments[1], limit=1 if name == "replace" else -1)
    return None
