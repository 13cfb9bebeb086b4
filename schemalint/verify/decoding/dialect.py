"""The body of a request, in the parameters that one server has shown that it takes."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from schemalint.verify.decoding.request import Request

# The most that Ollama, vLLM and OpenAI all give.
_TOP_LOGPROBS = 20
# vLLM and SGLang both read this as no limit.
_NO_TOP_K = -1
# How a complaint names each parameter that can be given up, in the order in which they are.
_COMPLAINTS = {
    "logprobs": r"logprobs",
    "max_tokens": r"nsupported.*max_completion_tokens|max_completion_tokens.*nsupported",
    "chat_template_kwargs": r"chat_template|enable_thinking",
    "reasoning_effort=none": r"reasoning|think",
    "reasoning_effort=low": r"reasoning|think",
    "seed": r"seed\b",
    "top_k": r"top.?k\b",
    "top_p": r"top.?p\b",
    "temperature": r"temperature",
}
_STRICT_COMPLAINT = r"\bstrict\b|invalid schema|schema.*additionalProperties"


@dataclass
class Dialect:
    model: str
    # Set once the server has been seen to think. One that never does is never sent the parameters against it.
    stops_thinking: bool = False
    _refused: set[str] = field(default_factory=set)
    _not_strict: set[str] = field(default_factory=set)

    def body(self, request: Request) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        body = {"model": self.model, "messages": list(map(asdict, request.messages)), limit: request.max_tokens}
        if request.schema:
            strict = {} if request.strict is False or request.schema in self._not_strict else {"strict": True}
            schema = {"name": "output", "schema": json.loads(request.schema), **strict}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        for name, parameters in self._optional(request).items():
            if name not in self._refused or name in _chosen(request):
                body = parameters | body
        return body

    def _optional(self, request: Request) -> dict[str, dict[str, Any]]:
        sampling = request.sampling
        optional: dict[str, dict[str, Any]] = {"temperature": {"temperature": sampling.temperature}}
        if sampling.temperature:
            # Left out, a limit is the model's own default on vLLM, and not none.
            limits = {"seed": sampling.seed, "top_p": sampling.top_p, "top_k": sampling.top_k or _NO_TOP_K}
            optional |= {name: {name: value} for name, value in limits.items()}
        if request.watches:
            optional["logprobs"] = {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        if self.stops_thinking:
            optional["chat_template_kwargs"] = {"chat_template_kwargs": {"enable_thinking": False}}
            optional |= {f"reasoning_effort={effort}": {"reasoning_effort": effort} for effort in ("none", "low")}
        return optional

    def give_up(self, request: Request, complaint: str) -> None:
        """Do without one thing that a refusal of the current body names, unless the user chose it."""
        sent = {"max_tokens", *self._optional(request)} - self._refused - _chosen(request)
        named = (name for name, words in _COMPLAINTS.items() if re.search(words, complaint, re.IGNORECASE))
        # A complaint about a schema quotes its fields, which may be called anything.
        if re.search(_STRICT_COMPLAINT, complaint, re.IGNORECASE):
            if request.schema and request.strict is None:
                self._not_strict.add(request.schema)
        elif name := next((name for name in named if name in sent), None):
            self._refused.add(name)

    def unheeded(self, request: Request) -> set[str]:
        """What was given up that bears on the outputs."""
        names = self._refused & self._optional(request).keys() & {"temperature", "seed", "top_p"}
        return names | ({"strict"} if request.schema in self._not_strict else set())


def _chosen(request: Request) -> set[str]:
    sampling = request.sampling
    departs = {"temperature": sampling.temperature, "top_p": sampling.top_p < 1, "top_k": sampling.top_k}
    return {name for name, value in departs.items() if value}
