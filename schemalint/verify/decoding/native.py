"""Ask Anthropic's and Gemini's own APIs for one token. Their chat-completions layers take other schemas."""

import json
from abc import ABC, abstractmethod
from typing import Any
from urllib.parse import quote

from schemalint.config.verify import VerifySettings
from schemalint.extras import require_extra
from schemalint.verify.decoding.connection import base_url, failed, key_for, open_client, refusal, without_key
from schemalint.verify.decoding.request import GREETING, Completion


class NativeEndpoint(ABC):
    def __init__(self, url: str, model: str, settings: VerifySettings) -> None:
        require_extra("endpoint", ["openai"], "--endpoint")
        url = base_url(url)
        self._model = model
        self._key = key_for(url)
        self._client = open_client(url, self._key, settings, self._credentials())

    @abstractmethod
    def _credentials(self) -> dict[str, str]: ...

    @abstractmethod
    def _request(self, parameters: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        """The path and the body."""

    @abstractmethod
    def _read(self, reply: Any) -> Completion: ...

    def first_token(self, parameters: dict[str, Any]) -> tuple[bool, Completion]:
        """Send these parameters as they stand, for one token. True if the server refused the request as a bad one."""
        import openai

        path, body = self._request(parameters)
        try:
            text = self._client.post(path, body=body, cast_to=str)
        except openai.APIStatusError as error:
            return error.status_code in (400, 422), failed(refusal(error.status_code, error.body, self._key), self._key)
        except openai.APIError as error:
            return False, failed(str(error.__cause__ or error), self._key)
        try:
            return False, without_key(self._read(json.loads(text)), self._key)
        except (ValueError, LookupError, TypeError, AttributeError):
            return False, failed(f"the reply is not one of this provider's: {text}", self._key)


class AnthropicEndpoint(NativeEndpoint):
    def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._key or 'none'}", "anthropic-version": "2026-10-21"}

    def _request(self, parameters: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        messages = [{"role": "user", "content": GREETING}]
        return "/messages", {"model": self._model, "max_tokens": 1, "messages": messages} | parameters

    def _read(self, reply: Any) -> Completion:
        text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        return Completion(text, "refused" if reply.get("stop_reason") == "refusal" else "truncated")


class GeminiEndpoint(NativeEndpoint):
    def _credentials(self) -> dict[str, str]:
        return {"x-goog-api-key": self._key or "none"}

    def _request(self, parameters: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        # The name comes from the project's source, and must not lead to another path.
        model = quote(self._model.removeprefix("models/"), safe="")
        config = {"maxOutputTokens": 1, **parameters.get("generationConfig", {})}
        body = {"contents": [{"role": "user", "parts": [{"text": GREETING}]}], **parameters, "generationConfig": config}
        return f"/models/{model}:generateContent", body

    def _read(self, reply: Any) -> Completion:
        # A model that thinks spends its one token on that, and answers with no part, or with its usage alone.
        candidates = reply.get("candidates", [{}]) if "usageMetadata" in reply else reply["candidates"]
        parts = candidates[0].get("content", {}).get("parts", [])
        return Completion("".join(part.get("text", "") for part in parts if not part.get("thought")), "truncated")
