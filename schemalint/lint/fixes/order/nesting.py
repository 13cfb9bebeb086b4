"""How deep inside a value the object lies, as the steps that put it there. With none, the value is the object."""

Nesting = tuple[str, ...]

# Steps, besides a plain name, which takes a member. A member's own container is `under(name)`.
WRAP, UNWRAP = "+[]", "[]"
QUOTE, PARSE = "+<text>", "<text>"

_DEEPEST = 4
# SDKs wrap a reply in these members, and a schema its fields. They hold the same object, as far as it matters here.
_ENVELOPES = frozenset(
    {"args", "arguments", "choices", "content", "data", "final_output", "function", "input", "message", "object"}
    | {"output", "output_parsed", "output_text", "parsed", "partialObjectStream", "structured_response", "text"}
    | {"infer", "parameters", "properties", "pydantic", "schema", "shape", "tool_calls", "toolCalls"}
    | {"format", "input_schema", "inputSchema", "json_schema", "response_format", "response_schema"}
)


def under(name: str) -> str:
    return f"+{name}"


def after(nesting: Nesting, steps: tuple[str, ...]) -> Nesting | None:
    """None once a step leaves the object behind."""
    for step in steps:
        if step.removeprefix("+") in _ENVELOPES or step.startswith(("__", "model_")):
            continue
        if nesting[-1:] == (PARSE,) and step in (WRAP, UNWRAP, QUOTE):
            continue
        if step.startswith("+"):
            if nesting[-1:] == (PARSE,):
                return None
            nesting = (*nesting, step[1:])
        # In a JSON Schema, `items` stands for the list.
        elif nesting and (nesting[-1] == step or {nesting[-1], step} == {"items", UNWRAP}):
            nesting = nesting[:-1]
        elif step not in (UNWRAP, PARSE):
            return None
    return nesting if len(nesting) <= _DEEPEST else None
