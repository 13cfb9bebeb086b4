"""The smallest edit that answers one refusal. Each returns what it cost, or raises `Stuck`."""

from collections.abc import Callable

from schemalint.schema import Node
from schemalint.schema.keywords import DEFINITIONS
from schemalint.targets.judge import Ruling
from schemalint.targets.portable import composition, objects, values
from schemalint.targets.portable.basic import Cost, Stuck, remove
from schemalint.targets.sdk.draft import SdkDraft, Subschema

Rewrite = Callable[[SdkDraft, Node, Ruling], Cost | None]


_FOR_CHECKS: dict[str, Rewrite] = {
    "non-object-root": objects.wrap_root,
    "open-object": objects.close,
    "optional-property": objects.require_all,
    "no-required-property": objects.require_first,
    **dict.fromkeys(("enum-values", "long-enum-characters", "max-items-total"), remove),
}


_FOR_KEYWORDS: dict[str, Rewrite] = {
    "$ref": composition.mend_reference,
    "additionalProperties": objects.close,
    "allOf": composition.merge_all_of,
    "anyOf": composition.isolate_any_of,
    "const": values.const_to_enum,
    "enum": values.mend_enum,
    "nullable": values.respell_nullable,
    "oneOf": composition.loosen_one_of,
    "properties": objects.declare_object,
    "required": objects.trim_required,
    "type": values.split_types,
    **dict.fromkeys(("items", "prefixItems"), values.tuple_to_list),
    **dict.fromkeys(DEFINITIONS, composition.inline_definitions),
}


def rewrite(draft: SdkDraft, ruling: Ruling) -> Cost | None:
    if not isinstance(ruling.node.value, Subschema):
        raise Stuck
    chosen = _FOR_CHECKS.get(ruling.check) if ruling.check else _FOR_KEYWORDS.get(ruling.keyword, remove)
    if chosen is None:
        raise Stuck
    return chosen(draft, ruling.node, ruling)
