"""The SDK functions that send a Zod schema to a model, as data."""

from dataclasses import dataclass
from typing import Any

from schemalint.schema.route import Mode, Route

# Steps from what a call returns to the model's output, besides property names.
ANY_ITEM = "[]"
CALLED = "()"
# For a name that is distinctive enough wherever it comes from: tracing libraries wrap the SDKs.
ANY_PACKAGE = ("",)


@dataclass(frozen=True)
class Helper:
    """The schema is the argument at `position` or, with `keywords`, a property of it.

    `packages` are prefixes of where the function is imported from; with none it is a method, of any object.
    `result` leads to the output from the value of the call, or with `in_request` of the call that is given that value.
    """

    name: str
    via: str | None
    packages: tuple[str, ...] = ANY_PACKAGE
    position: int = 0
    keywords: tuple[str, ...] = ()
    mode: Mode = "output"
    target: str | None = None
    strict: bool | None = None
    result: tuple[str, ...] | None = None
    in_request: bool = False
    # Where the function that is handed the output sits: a property beside the schema, or an argument.
    handler: str | int | None = None

    @property
    def route(self) -> Route:
        return Route(self.target, self.via, self.mode, self.strict, self.name == "toolStrategy")

    @property
    def dialects(self) -> dict[str, str]:
        return {"gemini": "gemini-openapi"} if self.via in ("ai-sdk", "ai-sdk-array", "langchain") else {}


def _tool(name: str, via: str, *keywords: str, **settings: Any) -> Helper:
    return Helper(name, via, keywords=keywords, mode="tool", **settings)


_LANGCHAIN = ("langchain", "@langchain/")
_AGENTS = ("@openai/agents",)
_CHAT = ("choices", ANY_ITEM, "message", "parsed")
GENERATE_OBJECT = Helper("generateObject", "ai-sdk", keywords=("schema",), result=("object",))

HELPERS = (
    GENERATE_OBJECT,
    Helper("streamObject", "ai-sdk", keywords=("schema",), result=("object",)),
    Helper("Output.object", "ai-sdk", keywords=("schema",), result=("output",), in_request=True),
    Helper("Output.array", "ai-sdk-array", keywords=("element",), result=("output", ANY_ITEM), in_request=True),
    _tool("tool", "ai-sdk", "inputSchema", "parameters", packages=("ai", "@ai-sdk/"), handler="execute"),
    _tool("dynamicTool", "ai-sdk", "inputSchema", handler="execute"),
    Helper("zodResponseFormat", "openai", target="openai", strict=True, result=_CHAT, in_request=True),
    Helper("zodTextFormat", "openai", target="openai", strict=True, result=("output_parsed",), in_request=True),
    _tool("zodFunction", "openai", "parameters", target="openai", strict=True, handler="function"),
    _tool("zodResponsesFunction", "openai", "parameters", target="openai", strict=True),
    _tool("zodRealtimeFunction", "openai", "parameters", target="openai", strict=False),
    Helper("zodOutputFormat", "anthropic", target="anthropic", result=("parsed_output",), in_request=True),
    Helper("betaZodOutputFormat", "anthropic", target="anthropic", result=("parsed_output",), in_request=True),
    _tool("betaZodTool", "anthropic", "inputSchema", target="anthropic", strict=False, handler="run"),
    Helper("withStructuredOutput", "langchain", packages=(), result=("invoke", CALLED)),
    Helper("fromZodSchema", "langchain", _LANGCHAIN, mode="json-mode"),
    Helper("toolStrategy", "langchain", _LANGCHAIN, mode="tool"),
    Helper("providerStrategy", "langchain", _LANGCHAIN),
    *(
        Helper(
            name,
            "langchain",
            _LANGCHAIN,
            keywords=("responseFormat",),
            result=("invoke", CALLED, "structuredResponse"),
        )
        for name in ("createAgent", "createReactAgent")
    ),
    _tool("tool", "langchain", "schema", packages=_LANGCHAIN, position=1, handler=0),
    _tool("DynamicStructuredTool", "langchain", "schema", handler="func"),
    Helper("Agent", "openai-agents", _AGENTS, keywords=("outputType",), target="openai", strict=True),
    _tool("tool", "openai-agents", "parameters", packages=_AGENTS, target="openai", strict=True, handler="execute"),
    _tool("registerTool", "mcp", "inputSchema", packages=(), position=1, handler=2),
    _tool("addTool", "mcp", "parameters", packages=(), handler="execute"),
    _tool("tool", "mcp", packages=("@anthropic-ai/claude-",), position=2, handler=3),
    # `server.tool(name, description?, shape, annotations?, handler)`
    _tool("tool", "mcp", packages=(), position=1, handler=-1),
    _tool("tool", "mcp", packages=(), position=2, handler=-1),
)

# Functions that turn a Zod schema into JSON Schema, and the request keys under which that reaches a model.
CONVERTERS = ("toJSONSchema", "zodToJsonSchema")
REQUEST_KEYS = {
    ("json_schema", "schema"): Helper("json_schema", "zod", strict=False),
    ("function", "parameters"): Helper("parameters", "zod", mode="tool", strict=False),
    ("input_schema",): Helper("input_schema", "zod", mode="tool", target="anthropic", strict=False),
    ("inputSchema",): Helper("inputSchema", "zod", mode="tool"),
    ("responseJsonSchema",): Helper("responseJsonSchema", "zod", target="gemini"),
    ("parametersJsonSchema",): Helper("parametersJsonSchema", "zod", mode="tool", target="gemini"),
    ("responseSchema",): Helper("responseSchema", "zod"),
    ("format",): Helper("format", "zod"),
}
