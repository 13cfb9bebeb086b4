"""Find the schemas inside request bodies and tool lists, with the target and strictness that those imply."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemalint.notations.documents.recognition import looks_like_schema
from schemalint.schema import Route, Send
from schemalint.schema.pointer import Json, join
from schemalint.schema.route import Mode

# Keys that lead from a request towards its schemas, in lower case without underscores.
_CARRIERS = frozenset(
    {"body", "config", "extrabody", "format", "function", "functiondeclarations", "functions", "generationconfig"}
    | {"jsonschema", "outputconfig", "outputformat", "params", "responseformat", "result", "structure"}
    | {"structuredoutputs", "text", "textformat", "toolconfig", "tools", "toolspec"}
)
_GEMINI_OUTPUTS = {"responseschema": "gemini-openapi", "responsejsonschema": "gemini"}
# Other vendors take OpenAI's request shape, and only the model's name tells them apart.
_MODEL_PREFIXES = {"ft:": "openai-finetuned", "grok": "xai", "deepseek-": "deepseek", "command": "cohere"}


@dataclass(frozen=True)
class Enclosed:
    """`document` is text where the API takes the schema as a string of JSON."""

    pointer: str
    name: str | None
    document: Json
    send: Send


def enclosed_schemas(root: Json) -> list[Enclosed]:
    found = list(_search(root, "", ()))
    model = str(root.get("model", "")) if isinstance(root, dict) else ""
    if vendor := next((target for prefix, target in _MODEL_PREFIXES.items() if model.startswith(prefix)), None):
        return [_sent_to(vendor, entry) if entry.send.route.target == "openai" else entry for entry in found]
    return found


def _sent_to(vendor: str, entry: Enclosed) -> Enclosed:
    route = replace(entry.send.route, target=vendor)
    # xAI is always strict, and Cohere enforces a schema that is given beside `json_object`.
    if entry.document and (vendor == "xai" or (vendor == "cohere" and route.mode == "json-mode")):
        route = replace(route, strict=True, mode="tool" if route.mode == "tool" else "output")
    return replace(entry, send=replace(entry.send, route=route))


def _plain(key: str) -> str:
    return key.replace("_", "").lower()


def _search(value: Json, pointer: str, trail: tuple[str, ...]) -> Iterator[Enclosed]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _search(item, join(pointer, index), trail)
    elif isinstance(value, dict):
        own = list(_Holder(value, pointer, trail).schemas())
        yield from own
        taken = {entry.pointer for entry in own}
        for key, child in value.items():
            if _plain(key) in _CARRIERS and join(pointer, key) not in taken:
                yield from _search(child, join(pointer, key), (*trail, _plain(key)))


@dataclass
class _Holder:
    """An object that may directly hold schemas, reached through the keys in `trail`."""

    value: dict[str, Json]
    pointer: str
    trail: tuple[str, ...]

    def _entry(
        self,
        keys: tuple[str, ...],
        reason: str,
        target: str | None,
        mode: Mode,
        strict: bool | None,
        suffix: str = "",
    ) -> Enclosed:
        document: Json = self.value if keys else {}
        for key in keys:
            document = document[key]
        name = self.value["name"] + suffix if isinstance(self.value.get("name"), str) else None
        return Enclosed(
            join(self.pointer, *keys), name, document, Send(reason, None, Route(target, "none", mode, strict))
        )

    def schemas(self) -> Iterator[Enclosed]:
        if self.value.get("type") == "json_object":
            given = tuple(key for key in ("schema", "json_schema") if isinstance(self.value.get(key), dict))
            yield self._entry(given[:1], "a request in JSON mode", "openai", "json-mode", False)
            return
        for key, held in self.value.items():
            if isinstance(held, dict) or (isinstance(held, str) and "textformat" in self.trail):
                entry = self._output(key, held) or (self._tool(key, held) if "name" in self.value else None)
                if entry:
                    yield entry

    def _output(self, key: str, held: Json) -> Enclosed | None:
        if target := _GEMINI_OUTPUTS.get(_plain(key)):
            return self._entry((key,), f"the `{key}` of a Gemini request", target, "output", True)
        if key == "format" and "model" in self.value and looks_like_schema(held):
            return self._entry((key,), "the `format` of an Ollama request", "ollama", "output", True)
        if key == "guided_json" or (key == "json" and "structuredoutputs" in self.trail):
            return self._entry((key,), "the output schema of a vLLM request", "vllm", "output", True)
        if key != "schema":
            return None
        if "textformat" in self.trail:
            return self._entry((key,), "the output format of a Bedrock request", "bedrock", "output", True)
        is_tagged = self.value.get("type") == "json_schema"
        in_openai = not {"text", "responseformat", "jsonschema"}.isdisjoint(self.trail)
        if is_tagged and not in_openai and "name" not in self.value:
            return self._entry((key,), "the output format of an Anthropic request", "anthropic", "output", True)
        if is_tagged or in_openai or ("name" in self.value and self._is_bare("schema", held)):
            strict = self.value.get("strict") is True
            return self._entry((key,), "the response format of an OpenAI request", "openai", "output", strict)
        return None

    def _is_bare(self, key: str, held: Json) -> bool:
        return looks_like_schema(held) and self.value.keys() <= {"name", "description", "strict", "type", key}

    def _tool(self, key: str, held: Json) -> Enclosed | None:
        if not isinstance(held, dict):
            return None
        strict = self.value.get("strict") is True
        if key == "input_schema":
            return self._entry((key,), "an Anthropic tool", "anthropic", "tool", strict)
        if key == "inputSchema" and isinstance(held.get("json"), dict):
            return self._entry((key, "json"), "a Bedrock tool", "bedrock", "tool", strict)
        if key == "inputSchema":
            return self._entry((key,), "the input of an MCP tool", None, "tool", None)
        if key == "outputSchema":
            return self._entry((key,), "the output of an MCP tool", None, "tool", None, ".output")
        if _plain(key) == "parametersjsonschema":
            return self._entry((key,), "a Gemini function", "gemini", "tool", True)
        if key != "parameters":
            return None
        if "functiondeclarations" in self.trail or held.get("type") == "OBJECT":
            return self._entry((key,), "a Gemini function", "gemini-openapi", "tool", True)
        if self.value.get("type") == "function":
            # Without `strict`, the Responses API tries strict mode and falls back.
            return self._entry((key,), "an OpenAI tool", "openai", "tool", strict if "strict" in self.value else None)
        if self.trail[-1:] == ("function",) or self._is_bare(key, held):
            return self._entry((key,), "an OpenAI tool", "openai", "tool", strict)
        return None
