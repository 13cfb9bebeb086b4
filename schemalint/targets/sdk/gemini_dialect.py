"""Which of Gemini's two dialects an SDK writes."""

from schemalint.records import replace
from schemalint.schema import Route
from schemalint.targets.sdk.google_genai import OPENAPI

# Modes that only ask for JSON elsewhere, and here send the schema too.
_SENDS_SCHEMA = (("instructor", "JSON"), ("langchain", "json_mode"))
# The first release that writes JSON Schema. That of `ai` came with @ai-sdk/google 4.0.70.
_JSON_SCHEMA_FROM = {
    "ai-sdk": (7, 0, 101),
    "ai-sdk-array": (7, 0, 101),
    "genkit": (1, 23),
    "langchain": (4,),
    "litellm": (1, 81, 1),
    "pydantic-ai": (1, 20),
}


def gemini_request(via: str, language: str, route: Route) -> tuple[str, Route]:
    """The target that judges a call to Gemini, and the route as the SDK takes it."""
    if (via, route.method) in _SENDS_SCHEMA:
        route = replace(route, mode="output")
    return OPENAPI if _writes_openapi(via, language, route) else "gemini", route


def _writes_openapi(via: str, language: str, route: Route) -> bool:
    if via == "instructor" or (via == "langchain" and (language == "zod" or route.mode == "tool")):
        return True
    if via == "langchain" and not route.target:
        return False  # Each integration has its own version, and this is not Google's.
    if via == "genkit" and route.mode == "tool":
        return True
    if via == "google-adk":
        return route.mode != "tool"
    return route.is_before(*_JSON_SCHEMA_FROM.get(via, ()))
