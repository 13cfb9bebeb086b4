"""Where a schema stands in the request of each API that a probe speaks."""

from typing import Any

from schemalint.targets.delivery import Delivery
from schemalint.targets.sdk.google_genai import OPENAPI

_NAME = "output"


def for_chat_completions(delivery: Delivery) -> dict[str, Any]:
    if delivery.mode == "json-mode":
        return {"response_format": {"type": "json_object"}}
    strict = _strictness(delivery)
    named = {"name": _NAME, **({} if strict is None else {"strict": strict})}
    if delivery.mode != "tool":
        return {"response_format": {"type": "json_schema", "json_schema": {**named, "schema": delivery.document}}}
    tools = {"tools": [{"type": "function", "function": {**named, "parameters": delivery.document}}]}
    return tools | ({"tool_choice": {"type": "function", "function": {"name": _NAME}}} if _is_forced(delivery) else {})


def for_anthropic(delivery: Delivery) -> dict[str, Any]:
    """No tool is forced: `strict` alone decides what is compiled, and a model that thinks refuses to be forced."""
    if delivery.mode == "json-mode":
        return {}
    if delivery.mode == "tool":
        strict = {"strict": True} if _strictness(delivery) else {}
        return {"tools": [{"name": _NAME, **strict, "input_schema": delivery.document}]}
    return {"output_config": {"format": {"type": "json_schema", "schema": delivery.document}}}


def for_gemini(delivery: Delivery) -> dict[str, Any]:
    is_openapi = delivery.profile.provider == OPENAPI
    if delivery.mode != "tool":
        key = "responseSchema" if is_openapi else "responseJsonSchema"
        schema = {} if delivery.mode == "json-mode" else {key: delivery.document}
        return {"generationConfig": {"responseMimeType": "application/json", **schema}}
    function = {"name": _NAME, "parameters" if is_openapi else "parametersJsonSchema": delivery.document}
    tools = {"tools": [{"functionDeclarations": [function]}]}
    return tools | ({"toolConfig": {"functionCallingConfig": {"mode": "ANY"}}} if _is_forced(delivery) else {})


def _strictness(delivery: Delivery) -> bool | None:
    """Where the source does not say, the schema was judged as a strict one."""
    is_assumed = delivery.profile.enforcement.get(delivery.mode) == "strict" and not delivery.may_fall_back
    return True if delivery.strict is None and is_assumed else delivery.strict


def _is_forced(delivery: Delivery) -> bool:
    return delivery.send is None or delivery.send.route.asks_for_answer
