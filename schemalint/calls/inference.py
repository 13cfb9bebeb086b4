"""Where a route cannot be traced: the providers that the project evidently calls."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import commonpath
from typing import NamedTuple

from schemalint.calls.providers import Provider, providers, target_of_model
from schemalint.languages.paths import is_test_path
from schemalint.schema import Route
from schemalint.store import Store
from schemalint.tree.base import JSON_SUFFIXES, PYTHON_SUFFIXES, SCRIPT_SUFFIXES, YAML_SUFFIXES

# Whoever connects to a server chooses the model, so the project's own providers say nothing of its tools.
_SERVERS = ("mcp", "fastmcp")
# These SDKs speak to their own vendor alone.
_VENDORS = {"anthropic": ("anthropic", "bedrock"), "google-genai": ("gemini",), "mistralai": ("mistral",)}
_SETTINGS = re.compile(r"(^|/)[\w.-]*(config|settings|providers?|models?|llms?)\.\w+$")
_REDIRECTED = re.compile(r"base_url|baseURL|baseUrl|api_base|BASE_URL")
# A model that is named for its tokenizer or its price, or in a comment, is not called.
_NOT_CALLED = re.compile(
    r"^\s*(#|//|\*|>>>)|tiktoken|encoding_?[fF]or|[tT]okenizer|price|cost|e\.g\.|[eE]mbed|-tts|whisper"
)


class Sign(NamedTuple):
    path: str
    line: int
    target: str
    # What the line does, as in "builds `Groq`".
    what: str
    is_model: bool = False


def inferred_routes(store: Store, route: Route, path: str) -> list[Route]:
    """A route of a call in some file, once for each provider that shows nearest to it; or else as it is."""
    if route.target or route.is_part or route.via in _SERVERS or route.method in _SERVERS:
        return [route]
    if route.model and (target := target_of_model(route.model)):
        return [replace(route, target=target, inferred=f"the call names the model `{route.model}`")]
    if path.lower().endswith(JSON_SUFFIXES + YAML_SUFFIXES):
        # A request body in a file is all that there is of its call.
        return [route]
    suffixes = PYTHON_SUFFIXES if not path.lower().endswith(SCRIPT_SUFFIXES) else SCRIPT_SUFFIXES
    fitting = [
        sign for sign in store.remember(("signs", suffixes), lambda: _in_code(store, suffixes)) if _fits(sign, route)
    ]
    fitting = fitting or [
        sign for sign in store.remember("signs in settings", lambda: _in_settings(store)) if _fits(sign, route)
    ]
    nearness = [len(commonpath([sign.path, path])) for sign in fitting]
    nearest = {
        sign.target: sign for sign, near in zip(fitting[::-1], nearness[::-1], strict=True) if near == max(nearness)
    }
    return [
        replace(route, target=target, inferred=f"{sign.path}:{sign.line} {sign.what}")
        for target, sign in sorted(nearest.items())
    ] or [route]


def _fits(sign: Sign, route: Route) -> bool:
    if route.model and (sign.is_model or providers()[sign.target].models):
        # The call's own model is none of these vendors'.
        return False
    return sign.target in _VENDORS.get(route.via or "", [sign.target])


def _in_code(store: Store, suffixes: tuple[str, ...]) -> list[Sign]:
    spelt = ((target, spelling) for target, provider in providers().items() for spelling in _spellings(provider))
    return sorted(
        sign
        for target, (word, pattern, what) in spelt
        for path in store.files_with(suffixes, word, pattern)
        if (sign := _sign(store, path, target, pattern, what))
    )


def _in_settings(store: Store) -> list[Sign]:
    return sorted(
        sign
        for path in filter(_SETTINGS.search, store.listing(JSON_SUFFIXES + YAML_SUFFIXES))
        for target, provider in providers().items()
        for _, pattern, what in _spellings(provider)
        if (sign := _sign(store, path, target, pattern, what))
    )


def _sign(store: Store, path: str, target: str, pattern: str, what: str) -> Sign | None:
    text, provider = "" if is_test_path(path) else store.rough_text(path), providers()[target]
    # Other services copy this API, so beside a base URL its client proves nothing.
    if (
        what.startswith(("builds", "imports"))
        and provider.redirectable
        and not provider.self_hosted
        and _REDIRECTED.search(text)
    ):
        return None
    for found in re.finditer(pattern, text):
        line = text[text.rfind("\n", 0, found.start()) + 1 : found.end() + 40].partition("\n")[0]
        if not _NOT_CALLED.search(line):
            return Sign(
                path, text.count("\n", 0, found.start()) + 1, target, what.format(found[1]), what.startswith("names")
            )
    return None


def _spellings(provider: Provider) -> Iterator[tuple[str, str, str]]:
    """For each way in which a provider shows: a word to search by, a pattern, and what a match is."""
    for client in provider.clients:
        yield client, rf"\b({client})\s*\(", "builds `{}`"
    # The vendors' own packages serve embeddings and other vendors too, so only their clients count.
    for package in (name for name in provider.packages if not provider.redirectable or name.startswith("@ai-sdk")):
        yield (
            _search_word(package),
            rf"(?:from|import|require\()\s*[\"']?({re.escape(package)})(?![\w-])",
            "imports `{}`",
        )
    for host in provider.hosts:
        yield _search_word(host), rf"//[\w.-]*?({re.escape(host)})", "calls {}"
    for start in (start for start in provider.models if "-" in start):
        yield _search_word(start), rf"[\"'`](?:\w+[:/])?({re.escape(start)}[\w.:-]*)[\"'`]", "names the model `{}`"


def _search_word(name: str) -> str:
    words: list[str] = re.findall(r"\w+", name.partition("-")[0] if name[0].isalpha() and "." not in name else name)
    return max(words, key=len)
