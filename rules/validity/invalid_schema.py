"""The document is not a valid JSON Schema.

It breaks the metaschema of its draft, has a `$ref` that leads nowhere or to a remote address, or has a pattern that is
not a regular expression. A provider refuses such a request, or silently drops the part that it cannot read. Gemini's
OpenAPI dialect (`"type": "STRING"`) is accepted unless the schema goes to a target that reads JSON Schema.

## Bad

```json
{"type": "object", "properties": {"name": {"type": "text"}}}
```

## Good

```json
{"type": "object", "properties": {"name": {"type": "string"}}}
```
"""

from collections.abc import Iterator

from schemalint.lint import Context, Problem, Unchecked, rule
from schemalint.schema import Node

from ._metaschema import metaschema_faults


@rule("error")
def check(context: Context) -> Iterator[Problem | Unchecked]:
    # What is generated from a class is valid by construction, and its patterns are in another dialect.
    if not context.schema.is_literal:
        return
    yield from metaschema_faults(context)
    for node in context.outline.nodes.values():
        keywords = node.keywords
        if isinstance(reference := keywords.get("$ref"), str) and node.referent is None:
            yield from _broken_reference(reference, node, context)
        if "pattern" in keywords or "patternProperties" in keywords:
            yield from _broken_patterns(node)


def _broken_reference(reference: str, node: Node, context: Context) -> Iterator[Problem]:
    if context.outline.follow(reference, context.outline.root):
        # Strictly, a nested `$id` changes what `#` means. Providers and engines resolve it from the root.
        return
    if "://" in reference.partition("#")[0]:
        message = f"`$ref` names the remote address `{reference}`, which no provider or engine fetches"
        yield Problem(
            node.pointer, message, "copy that schema into `$defs` and refer to it there", subjects=(reference,)
        )
    elif context.schema.unknown_shapes <= {node.pointer}:
        message = f"`$ref` names `{reference}`, which does not exist, so the schema cannot be compiled"
        yield Problem(
            node.pointer, message, "correct the reference, or add the definition that it names", subjects=(reference,)
        )


def _broken_patterns(node: Node) -> Iterator[Problem]:
    from schemalint.schema.patterns import PatternError, parse

    keys = [child.key for child in node.under("patternProperties")]
    for pattern in (source for source in (node.keywords.get("pattern"), *keys) if isinstance(source, str)):
        try:
            parse(pattern)
        except PatternError as error:
            message = f"the pattern `{pattern[:80]}` is not a regular expression: {error}"
            cure = "correct it; JSON Schema uses the syntax of JavaScript (ECMA-262)"
            yield Problem(node.pointer, message, cure, subjects=(pattern,))
