"""Rewrites of objects, maps and the root."""

from schemalint.schema import Node
from schemalint.targets.judge import Ruling
from schemalint.targets.portable.basic import Cost, Stuck, allow_null, remove
from schemalint.targets.sdk import edits
from schemalint.targets.sdk.draft import SdkDraft, Subschema


def wrap_root(draft: SdkDraft, node: Node, _ruling: Ruling) -> Cost | None:
    if node.fields and {"type", "anyOf"}.isdisjoint(node.keywords):
        node.value["type"] = "object"
        return Cost("the root must be an object")
    if "$ref" in node.keywords and node.types == {"object"} and (definition := draft.referent(node.value)):
        edits.inline(draft, node.value, definition, 0)
        return None
    if any(subschema.get("$ref") == "#" for subschema in draft.root.walk()):
        raise Stuck
    edits.put_root_under(draft, "value")
    return Cost("the output is wrapped in an object, under the key `value`")


def close(draft: SdkDraft, node: Node, ruling: Ruling) -> Cost | None:
    subschema = node.value
    extra = subschema.get("additionalProperties")
    if not node.fields and isinstance(extra, Subschema) and extra:
        return _map_to_entries(subschema, extra)
    if extra is False or (not ruling.check and ruling.fact.unless.get("value") != [False]):
        return remove(draft, node, ruling)
    if not node.fields and "properties" not in subschema:
        raise Stuck
    subschema["additionalProperties"] = False
    return Cost("undeclared keys are forbidden")


def _map_to_entries(subschema: Subschema, values: Subschema) -> Cost:
    key = subschema.pop("propertyNames", None)
    key = key if isinstance(key, Subschema) else Subschema(subschema.origin)
    if "$ref" not in key:
        key.setdefault("type", "string")
    entry = Subschema(subschema.origin, {"type": "object", "properties": {"key": key, "value": values}})
    entry["required"] = ["key", "value"]
    for old, new in (("minProperties", "minItems"), ("maxProperties", "maxItems")):
        if old in subschema:
            subschema[new] = subschema.pop(old)
    for keyword in ("additionalProperties", "properties", "required", "default"):
        subschema.pop(keyword, None)
    subschema.update(type=["array", "null"] if subschema.has_type("null") else "array", items=entry)
    return Cost("the map becomes a list of `key` and `value` objects, in which a key can repeat", is_loss=True)


def require_all(_draft: SdkDraft, node: Node, _ruling: Ruling) -> Cost:
    optional = [field for field in node.fields if not field.required]
    for field in optional:
        if isinstance(field.node.value, Subschema) and not field.node.nullable:
            allow_null(field.node.value)
    edits.require_all(node.value)
    return Cost(
        f"{', '.join(f'`{field.name}`' for field in optional)} must be written, as null where there is no value"
    )


def declare_object(_draft: SdkDraft, node: Node, _ruling: Ruling) -> Cost:
    if "type" in node.keywords:
        del node.value["properties"]
        return Cost("`properties` is removed")
    node.value["type"] = "object"
    return Cost("the value must be an object")


def trim_required(_draft: SdkDraft, node: Node, _ruling: Ruling) -> Cost:
    node.value["required"] = [field.name for field in node.fields if field.required]
    return Cost("keys that are not declared are no longer required", is_loss=True)


def require_first(_draft: SdkDraft, node: Node, _ruling: Ruling) -> Cost:
    if not node.fields:
        raise Stuck
    node.value["required"] = [node.fields[0].name]
    return Cost(f"`{node.fields[0].name}` becomes required")
