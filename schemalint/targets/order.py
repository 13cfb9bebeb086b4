"""The order in which a target generates the keys of an object."""

from collections.abc import Mapping

from schemalint.schema import Outline
from schemalint.schema.pointer import Json
from schemalint.targets.facts import Profile
from schemalint.targets.sdk.draft import plain


def generation_order(sent_object: Mapping[str, Json], profile: Profile) -> list[str]:
    """Where the target's order is not on record, the declared one is assumed."""
    names = list(sent_object["properties"])
    if profile.key_order == "alphabetical":
        names.sort()
    if profile.key_order in ("alphabetical", "required-first"):
        required = set(_strings(sent_object.get("required")))
        names.sort(key=lambda name: name not in required)
    pinned = _strings(sent_object.get(profile.order_keyword or ""))
    return list(dict.fromkeys([*(name for name in pinned if name in sent_object["properties"]), *names]))


def in_generation_order(document: Json, profile: Profile) -> Json:
    """A copy of a sent document in which every object declares its keys as the target generates them."""
    copy = plain(document)
    for node in Outline(copy).nodes.values():
        if node.fields:
            properties = node.value["properties"]
            node.value["properties"] = {name: properties[name] for name in generation_order(node.value, profile)}
    return copy


def _strings(value: Json) -> list[str]:
    return [name for name in value if isinstance(name, str)] if isinstance(value, list) else []
