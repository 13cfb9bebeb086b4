"""Decode on an OpenAI-compatible server, through the official client."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from threading import Lock
from typing import Any

from schemalint.config.verify import DEFAULT_MODEL, VerifySettings
from schemalint.errors import SchemalintError
from schemalint.extras import require_extra
from schemalint.records import replace
from schemalint.verify.decoding.connection import base_url, failed, key_for, open_client, refusal, without_key
from schemalint.verify.decoding.dialect import Dialect
from schemalint.verify.decoding.replies import Reply, read_reply
from schemalint.verify.decoding.request import GREETING, Completion, Message, ModelInfo, Request

# No other case would fare better after one of these.
_HOPELESS = (301, 302, 307, 308, 401, 403, 404)
# How servers refuse a parameter.
_REFUSALS = (400, 403, 422)
_SHORTEST = Request((Message("user", GREETING),), None, 1)
# How OpenAI answers a request that it has accepted, and that ends before the first word.
_OUT_OF_TOKENS = "Could not finish the message"
_PADDING = "1 2 3 "


class EndpointDecoder:
    def __init__(self, url: str, settings: VerifySettings) -> None:
        require_extra("endpoint", ["openai"], "--endpoint")
        self._url = base_url(url)
        self._settings = settings
        self._key = key_for(self._url)
        self._has_answered = False
        self._is_ollama = False
        self.info = ModelInfo(settings.model or DEFAULT_MODEL, source="endpoint")
        self.identity = repr((self._url, self.info, settings.thinking))
        self._dialect = Dialect(self.info.name)
        self._learning = Lock()

    @cached_property
    def _client(self) -> Any:
        return open_client(self._url, self._key, self._settings)

    def decode(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion]]:
        """The first request goes alone, to learn whether the server is there and what it accepts."""
        first = self._complete(requests[0])
        if self._is_ollama:
            self._check_ollama(requests)
        yield 0, first
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            indexes = {pool.submit(self._complete, request): index for index, request in enumerate(requests) if index}
            yield from ((indexes[future], future.result()) for future in as_completed(indexes))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def first_token(self, parameters: dict[str, Any]) -> tuple[bool, Completion]:
        """Send these parameters as they stand, for one token. True if the server refused the request as a bad one."""
        import openai

        body = self._dialect.body(_SHORTEST) | parameters
        try:
            text = self._post(body)
        except openai.APIStatusError as error:
            if error.status_code == 400 and _OUT_OF_TOKENS in error.message:
                return False, Completion("", "truncated")
            if error.status_code in _REFUSALS and not parameters and self._has_adapted(_SHORTEST, body, error.message):
                return self.first_token(parameters)
            return error.status_code in (400, 422), failed(refusal(error.status_code, error.body, self._key), self._key)
        except openai.APIError as error:
            return False, failed(str(error.__cause__ or error), self._key)
        completion = read_reply(text, _SHORTEST).completion
        if completion.ending != "error":
            return False, without_key(completion, self._key)
        is_tool_call = "tools" in parameters and '"tool_calls"' in text
        return False, Completion("") if is_tool_call else failed(completion.text, self._key)

    def _post(self, body: dict[str, Any]) -> str:
        create = self._client.chat.completions.with_raw_response.create
        return str(create(model=body["model"], messages=[], extra_body=body).text)

    def _complete(self, request: Request) -> Completion:
        was_told = self._dialect.stops_thinking
        reply = self._ask(request)
        has_unwanted_thought = reply.has_thought and not self._settings.thinking
        if has_unwanted_thought and not was_told:
            self._dialect.stops_thinking = True
            return self._complete(request)
        unheeded = self._dialect.unheeded(request)
        if has_unwanted_thought:
            unheeded.add("thinking")
        if reply.is_from_ollama and request.sampling.temperature:
            unheeded.add("top_k")
        return replace(reply.completion, unheeded=tuple(sorted(unheeded)))

    def _ask(self, request: Request) -> Reply:
        import openai

        with self._learning:
            body = self._dialect.body(request)
        try:
            text = self._post(body)
        except openai.APIStatusError as error:
            if error.status_code in _REFUSALS and self._has_adapted(request, body, error.message):
                return self._ask(request)
            return self._failure(refusal(error.status_code, error.body, self._key), error.status_code in _HOPELESS)
        except openai.APITimeoutError:
            return self._failure(f"no reply within {self._settings.timeout:g} s", False)
        except openai.APIError as error:
            cause = error.__cause__ or error
            return self._failure(str(cause) or type(cause).__name__, type(cause).__name__ == "ConnectError")
        self._has_answered = True
        reply = read_reply(text, request)
        self._is_ollama |= reply.is_from_ollama
        if reply.completion.ending == "error":
            return replace(self._failure(reply.completion.text, False), has_thought=reply.has_thought)
        return replace(reply, completion=without_key(reply.completion, self._key))

    def _has_adapted(self, request: Request, sent: dict[str, Any], complaint: str) -> bool:
        with self._learning:
            # Another request may have met the same refusal in the meantime.
            if sent == self._dialect.body(request):
                self._dialect.give_up(request, complaint)
            return sent != self._dialect.body(request)

    def _check_ollama(self, requests: Sequence[Request]) -> None:
        """It ignores `top_k`, and cuts a prompt from its oldest turn on, without a word of either."""
        if requests[0].sampling.top_k:
            raise SchemalintError("Ollama ignores `top_k` on this API; set it in the Modelfile, and drop --top-k")
        longest = max(requests, key=lambda request: sum(len(message.content.encode()) for message in request.messages))
        probe = replace(longest, schema=None, max_tokens=1, watches=())
        messages = list(probe.messages)
        oldest = next(index for index, message in enumerate(messages) if message.role != "system")
        messages[oldest] = Message(messages[oldest].role, _PADDING + messages[oldest].content)
        # If the whole prompt is read, more words in that turn are more tokens.
        plain, padded = (self._ask(one).prompt_tokens for one in (probe, replace(probe, messages=tuple(messages))))
        if plain and padded and padded <= plain:
            raise SchemalintError(
                f"Ollama cuts the longest prompt to {plain:,} tokens to fit its context; "
                "raise OLLAMA_CONTEXT_LENGTH or the model's `num_ctx`"
            )

    def _failure(self, reason: str, is_hopeless: bool) -> Reply:
        completion = failed(reason, self._key)
        if is_hopeless and not self._has_answered:
            raise SchemalintError(f"cannot use `{self.info.name}` at {self._url}: {completion.text}")
        return Reply(completion)
