"""Say how a schema travels along a route."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from schemalint.calls.python.model import Link
from schemalint.calls.python.origins import AS_JSON, CONVERTED, EDITED
from schemalint.calls.spellings import Facts
from schemalint.schema import Route, Send

_DEFAULTS = {field.name: field.default for field in fields(Route)} | {"has_alternative": False}
# These convert a class, and pass JSON on as it stands.
_VENDOR_SDKS = ("openai", "anthropic", "mistralai")


def asks_for_answer(ends: Sequence[tuple[Link, Facts]]) -> bool:
    """Whether any of some calls asks for an output, and does not merely offer a tool."""
    requests = (end.facts or {} for end, _ in ends)
    return any(facts.get("mode") != "tool" or facts.get("is_output") for facts in requests)


def describe(link: Link, own: Facts, ends: Sequence[tuple[Link, Facts]]) -> Send:
    """One send for all the calls that a link reaches. What they disagree on is not evident, and is left out."""
    requests = [_request(end.facts or {}, {**gathered, **own}) for end, gathered in ends]
    agreed = {name: value for name, value in requests[0].items() if all(one[name] == value for one in requests)}
    if not agreed.keys() >= {"via", "mode", "strict"}:
        agreed.pop("target", None)
    if "mode" not in agreed:
        agreed.pop("is_output", None)
    elif agreed["mode"] == "tool" and (link.facts or {}).get("names_output"):
        agreed["is_output"] = True
    reason = link.reason
    if len(ends) > 1:
        reason += f", which reaches {len(ends)} model calls"
    elif ends[0][0] is not link:
        reason += f", which reaches {ends[0][0].reason}"
    only_offers = not agreed.get("is_output") and not asks_for_answer(ends)
    request = ":".join(map(str, link.call)) if link.call and only_offers else None
    has_alternative = agreed.pop("has_alternative", False)
    return Send(reason, link.location, Route(**agreed), None, has_alternative, request)


def _request(of_call: Facts, of_value: Facts) -> dict[str, Any]:
    facts = {**_DEFAULTS, **of_call, **of_value}
    if facts.get(AS_JSON) and "via" not in of_value and facts["via"] in _VENDOR_SDKS:
        facts["via"] = "none"
    if facts.get(CONVERTED) or (facts.get(EDITED) and facts.get(AS_JSON)):
        facts.update(target=None, via=None)
    if facts["mode"] == "tool" and not facts["is_output"]:
        facts["has_alternative"] = False
    return {name: facts[name] for name in _DEFAULTS}
