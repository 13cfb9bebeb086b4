"""What happens to a call's schema, or to one field of it, on the way to the model and back."""

import json
import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from schemalint.report.markdown.escaping import code, text
from schemalint.schema import Field, Location, Schema
from schemalint.schema.pointer import Json
from schemalint.server.session import Session
from schemalint.targets.delivery import Delivery
from schemalint.targets.sdk.draft import plain
from schemalint.wording import listing

_MOST_SCHEMAS, _MOST_LINES, _MOST_FIELDS = 4, 60, 24


def hover(session: Session, path: str, position: types.Position) -> types.Hover | None:
    buffer = session.buffer(path)

    def is_here(location: Location | None) -> bool:
        span = buffer.range_of(location) if location and location.path == path else None
        return span is not None and span.start <= position <= span.end

    sections: list[tuple[Schema, Field | None, str | None]] = []
    for schema in session.result.schemas:
        fields = [field for field in schema.outline.fields if is_here(schema.locate(field.pointer))]
        calls = [
            call.id
            for call in session.project.calls_of(schema)
            if is_here(call.location) or any(is_here(one.location) for one in call.payloads if one.schema == schema.id)
        ]
        if fields or calls or is_here(schema.locate("")):
            sections.append((schema, next(iter(fields), None), next(iter(calls), None)))
    if not sections:
        return None
    shown = ["\n\n".join(_section(session, *section)) for section in sections[:_MOST_SCHEMAS]]
    if others := [code(schema.short_name) for schema, _, _ in sections[_MOST_SCHEMAS:]]:
        shown.append(f"Also {listing(others)}")
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(shown)))


def _section(session: Session, schema: Schema, field: Field | None, call: str | None) -> Iterator[str]:
    yield f"**{code(field.path)}** in {code(schema.short_name)}" if field else f"**{code(schema.short_name)}**"
    owner = field.owner if field else schema.outline.root
    deliveries = session.result.deliveries.get(schema.id, [])
    if call:
        # Calls on one route share a delivery, so it is the route that tells which are this call's.
        targets = {send.route.target for send in schema.sends if send.call == call}
        own = [one for one in deliveries if one.send and one.send.call == call]
        deliveries = own or [one for one in deliveries if one.send and one.send.route.target in targets]
    # Each form of the schema once, under all the routes that give it.
    forms: dict[str, dict[str, None]] = {}
    for delivery in deliveries:
        form = "\n\n".join([*_order(delivery.key_order(owner), field, delivery), *_as_sent(delivery, field)])
        forms.setdefault(form, {})[_route(delivery)] = None
    for form, routes in forms.items():
        yield f"Provider: {'; '.join(routes)}"
        yield form
    if not deliveries:
        yield "Provider: not known, so this is the schema as declared"
        yield from _order(owner.fields, field, None)
        yield _block(field.node.value if field else schema.document)
    if schema.unknowns:
        yield f"Read in part: {text(schema.unknowns[0].reason)}"
    if fields := [field] if field else schema.outline.fields[:_MOST_FIELDS]:
        yield "Readers:"
        yield "\n".join(f"- {code(one.path)}: {_readers(session, schema, one)}" for one in fields)


def _route(delivery: Delivery) -> str:
    model = delivery.send and delivery.send.route.model
    facts = [
        code(delivery.target),
        "inferred" if delivery.send and delivery.send.route.inferred else "",
        f"model {code(model)}" if model else "",
        f"through {code(delivery.via)}" if delivery.via != "none" else "",
        {"tool": "as a tool", "json-mode": "in JSON mode"}.get(delivery.mode, ""),
        "strict" if delivery.strict else "",
        "" if delivery.is_enforced else "not enforced",
    ]
    return ", ".join(filter(None, facts))


def _order(fields: Sequence[Field], chosen: Field | None, delivery: Delivery | None) -> Iterator[str]:
    names = [f"**{code(one.name)}**" if chosen and one.name == chosen.name else code(one.name) for one in fields]
    is_known = delivery is not None and delivery.profile.key_order is not None
    if names:
        yield f"Generation order{'' if is_known else ' (assumed)'}: {listing(names, _MOST_FIELDS)}"


def _as_sent(delivery: Delivery, field: Field | None) -> Iterator[str]:
    if delivery.draft and delivery.draft.refusals:
        yield f"Never sent: the SDK {text(delivery.draft.refusals[0].what)}"
        return
    if field is None:
        yield f"As sent:\n{_block(delivery.document)}"
        return
    for sent in delivery.outline.fields:
        if sent.name == field.name and delivery.declared_pointer(sent.owner, "properties") == field.owner.pointer:
            yield f"As sent, {'required' if sent.required else 'optional'}:\n{_block(plain(sent.node.value))}"
            return
    yield f"As sent, in the whole schema:\n{_block(delivery.document)}"


def _block(document: Json) -> str:
    lines = json.dumps(document, indent=2, ensure_ascii=False).split("\n")
    body = "\n".join([*lines[:_MOST_LINES], *(["…"] if len(lines) > _MOST_LINES else [])])
    fence = "```" + max(re.findall("`+", body), key=len, default="")
    return f"{fence}json\n{body}\n{fence}"


def _readers(session: Session, schema: Schema, field: Field) -> str:
    project = session.project
    usage = project.store.memo(("usage on hover", schema.id), lambda: project.usage(schema))
    places = dict.fromkeys((read.location.path, read.location.line) for read in usage.of(field.pointer).reads)
    links = [f"[{code(project.tree.place(path, line))}](<{session.uri(path)}#L{line}>)" for path, line in places]
    return listing(links) or ("nothing reads it" if field.pointer in usage.unread else "could not tell")
