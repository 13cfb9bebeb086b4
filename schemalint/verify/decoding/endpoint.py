"""Decode on an OpenAI-compatible server, through the official client."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from schemalint.config.verify import DEFAULT_MODEL, VerifySettings
from schemalint.errors import SchemalintError
from schemalint.verify.decoding.extras import require_extra
from schemalint.verify.decoding.replies import read_reply
from schemalint.verify.decoding.request import Completion, ModelInfo, Request

_KEY_VARIABLES = ("SCHEMALINT_API_KEY", "OPENAI_API_KEY")
# The most that Ollama, vLLM and OpenAI all give.
_TOP_LOGPROBS = 20
# No other case would fare better after one of these.
_HOPELESS = (401, 403, 404)


class EndpointDecoder:
    def __init__(self, url: str, settings: VerifySettings) -> None:
        require_extra("endpoint", ["openai"], "--endpoint")
        self._url = _base_url(url)
        self._settings = settings
        self._key = next(filter(None, (os.environ.get(name, "").strip() for name in _KEY_VARIABLES)), "")
        if not (self._key.isascii() and self._key.isprintable()):
            raise SchemalintError("the API key in the environment has characters that no header can carry")
        # Servers differ on these two, and say so by refusing a request.
        self._gives_logprobs = True
        self._limit_name = "max_tokens"
        self._has_answered = False
        self.info = ModelInfo(settings.model or DEFAULT_MODEL, source="endpoint")
        self.identity = repr((self._url, self.info))

    @cached_property
    def _client(self) -> Any:
        import openai

        # The client retries a 408, 409, 429, 5xx or broken connection, and honours Retry-After.
        return openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            max_retries=self._settings.retries,
            timeout=self._settings.timeout,
        )

    def decode(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion]]:
        """The first request goes alone, to learn whether the server is there and what it accepts."""
        yield 0, self._complete(requests[0])
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            indexes = {pool.submit(self._complete, request): index for index, request in enumerate(requests) if index}
            yield from ((indexes[future], future.result()) for future in as_completed(indexes))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _complete(self, request: Request) -> Completion:
        import openai

        arguments = self._arguments(request)
        try:
            reply = self._client.chat.completions.with_raw_response.create(**arguments).text
        except openai.APIStatusError as error:
            self._adapt_to(error.message, error.status_code)
            if arguments != self._arguments(request):
                return self._complete(request)
            return self._failure(f"HTTP {error.status_code}: {_said(error.body)}", error.status_code in _HOPELESS)
        except openai.APITimeoutError:
            return self._failure(f"no reply within {self._settings.timeout:g} s", False)
        except openai.APIError as error:
            cause = error.__cause__ or error
            return self._failure(str(cause) or type(cause).__name__, type(cause).__name__ == "ConnectError")
        self._has_answered = True
        completion = read_reply(reply, request)
        return self._failure(completion.text, False) if completion.ending == "error" else self._without_key(completion)

    def _arguments(self, request: Request) -> dict[str, Any]:
        sampling = request.sampling
        arguments: dict[str, Any] = {
            "model": self.info.name,
            "messages": list(map(asdict, request.messages)),
            "temperature": sampling.temperature,
            "seed": sampling.seed,
            self._limit_name: request.max_tokens,
        }
        if request.schema:
            schema = {"name": "output", "schema": json.loads(request.schema), "strict": True}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        if sampling.top_p < 1:
            arguments["top_p"] = sampling.top_p
        if sampling.top_k:
            arguments["extra_body"] = {"top_k": sampling.top_k}
        if self._gives_logprobs and request.watches:
            arguments |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        return arguments

    def _adapt_to(self, complaint: str, status: int) -> None:
        if status in (400, 403, 422) and "logprobs" in complaint.lower():
            self._gives_logprobs = False
        if status in (400, 422) and "max_completion_tokens" in complaint and "nsupported" in complaint:
            self._limit_name = "max_completion_tokens"

    def _failure(self, reason: str, is_hopeless: bool) -> Completion:
        completion = self._without_key(Completion(reason, "error"))
        reason = " ".join(completion.text.split())[:300]
        if is_hopeless and not self._has_answered:
            raise SchemalintError(f"cannot use `{self.info.name}` at {self._url}: {reason}")
        return Completion(reason, "error")

    def _without_key(self, completion: Completion) -> Completion:
        """A server may echo the key. A very short one is a stand-in, such as `x`, which also occurs by chance."""
        if len(self._key) < 8 or self._key not in completion.text:
            return completion
        return Completion(completion.text.replace(self._key, "[key]"), completion.ending, completion.tokens)


def _base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable():
        raise SchemalintError("the endpoint should be an address such as http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query:
        raise SchemalintError(
            f"the endpoint's address takes no credentials or query; put the key in {_KEY_VARIABLES[0]}"
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc}{path or '/v1'}"


def _said(body: object) -> str:
    return str(body.get("message", body) if isinstance(body, dict) else body)
