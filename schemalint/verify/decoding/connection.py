"""An endpoint's address, a client that takes nothing from the environment to it but its own key, and its failures."""

import os
from typing import Any
from urllib.parse import urlsplit

from schemalint.config.verify import VerifySettings
from schemalint.errors import SchemalintError
from schemalint.verify.decoding.request import Completion
from schemalint.version import __version__

KEY_VARIABLE = "SCHEMALINT_API_KEY"
_OPENAI_HOST = "api.openai.com"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# The client reads the last one back from its own request.
_KEPT_HEADERS = ("content-length", "x-stainless-raw-response")


def base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable():
        raise SchemalintError("the endpoint should be an address such as http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query:
        raise SchemalintError(f"the endpoint's address takes no credentials or query; put the key in {KEY_VARIABLE}")
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    return f"{parts.scheme}://{parts.netloc}{path or '/v1'}"


def is_openai(url: str) -> bool:
    """Its regions are subdomains."""
    parts = urlsplit(url)
    is_its_host = f".{parts.hostname}".endswith(f".{_OPENAI_HOST}") and "\\" not in parts.netloc
    return is_its_host and parts.scheme == "https" and parts.port in (None, 443)


def key_for(url: str) -> str:
    names = ("OPENAI_API_KEY", KEY_VARIABLE) if is_openai(url) else (KEY_VARIABLE,)
    key = next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")
    if not (key.isascii() and key.isprintable()):
        raise SchemalintError("the API key in the environment has characters that no header can carry")
    return key


def open_client(url: str, key: str, settings: VerifySettings, credentials: dict[str, str] | None = None) -> Any:
    """It retries a 408, 409, 429, 5xx or broken connection, and honours Retry-After."""
    import openai

    def with_own_headers(request: Any) -> None:
        """The client adds OpenAI's organisation, project and custom headers, and each release may add more."""
        kept = {name: request.headers[name] for name in _KEPT_HEADERS if name in request.headers}
        request.headers.clear()
        request.headers.update(
            {
                "Host": request.url.netloc.decode(),
                "Accept": "application/json",
                "Content-Type": "application/json",
                "User-Agent": f"schemalint/{__version__}",
                **(credentials or {"Authorization": f"Bearer {key or 'none'}"}),
                **kept,
            }
        )

    parts = urlsplit(url)
    http = openai.DefaultHttpxClient(
        event_hooks={"request": [] if is_openai(url) else [with_own_headers]},
        # Either a redirect or a proxy would take the cases somewhere that nobody named.
        follow_redirects=False,
        trust_env=not (parts.scheme == "http" and parts.hostname in _LOOPBACK),
    )
    return openai.OpenAI(
        base_url=url, api_key=key or "none", max_retries=settings.retries, timeout=settings.timeout, http_client=http
    )


def refusal(status: int, body: object, key: str) -> str:
    if 300 <= status < 400:
        return f"HTTP {status}: the server redirects; give its final address"
    said = body.get("message", body) if isinstance(body, dict) else body
    hint = f"no key was sent, as {KEY_VARIABLE} is not set: " if status in (401, 403) and not key else ""
    return f"HTTP {status}: {hint}{said}"


def failed(reason: str, key: str) -> Completion:
    return Completion(" ".join(without_key(Completion(reason), key).text.split())[:300], "error")


def without_key(completion: Completion, key: str) -> Completion:
    """A server may echo the key. A very short one is a stand-in, such as `x`, which also occurs by chance."""
    if len(key) < 8 or key not in completion.text:
        return completion
    return Completion(completion.text.replace(key, "[key]"), completion.ending, completion.tokens)
