"""Which release of an SDK a project uses, from the lock file and the requirements nearest to a call."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from schemalint.records import replace
from schemalint.schema import Route
from schemalint.store import Store
from schemalint.tree.base import SCRIPT_SUFFIXES
from schemalint.tree.paths import folders_above

Release = tuple[int, ...]

# The packages that carry each SDK's version. LangChain has one for each provider.
_PACKAGES = {
    **{via: (via,) for via in ("fastmcp", "google-adk", "instructor", "litellm", "openai-agents")},
    "ai-sdk": ("ai",),
    "ai-sdk-array": ("ai",),
    "genkit": ("@genkit-ai/google-genai", "@genkit-ai/googleai"),
    "pydantic-ai": ("pydantic-ai", "pydantic-ai-slim"),
}
_INTEGRATIONS = {
    **{target: target for target in ("anthropic", "cerebras", "cohere", "deepseek", "groq", "ollama", "xai")},
    "bedrock": "aws",
    "gemini": "google-genai",
    "mistral": "mistralai",
}
_IN_SCRIPTS = (*_PACKAGES["genkit"], "@langchain/openai", "ai", "openai", "zod")
_NUMBERS = r"(\d{1,9}(?:\.\d{1,9}){0,2})"
# How each lock file gives the version of the package NAME.
_PYTHON_LOCKS = {
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), r'\nname = "NAME"\s+version = "'),
    "Pipfile.lock": r'"NAME":\s*\{[^{}]*"version":\s*"==',
}
_SCRIPT_LOCKS = {
    "package-lock.json": r'node_modules/NAME":\s*\{\s*"version":\s*"',
    "pnpm-lock.yaml": r"\n  '?/?NAME[@/]",
    "yarn.lock": r'\n"?NAME@.*:\n +version:? "?',
    "bun.lock": r'\["NAME@',
}


def with_version(route: Route, store: Store, path: str) -> Route:
    """The route of a call in a file, with the version of its SDK if the project gives one."""
    integration = _INTEGRATIONS.get((route.target or "").partition("-")[0], "openai")
    packages = (f"langchain-{integration}",) if route.via == "langchain" else _PACKAGES.get(route.via or "", ())
    if route.via == "openai" and path.endswith(SCRIPT_SUFFIXES):
        packages = ("openai",)
    releases = (_release(store, package, path) for package in packages)
    version = ".".join(map(str, next(filter(None, releases), ()))) or None
    return route if version == route.via_version else replace(route, via_version=version)


def is_older(package: str, than: Release, store: Store, path: str) -> bool:
    """Whether a file is known to use an earlier release of a package."""
    release = _release(store, package, path)
    return release < than[: len(release)]


def _release(store: Store, package: str, path: str) -> Release:
    """A lock file may serve a whole workspace, so what the nearest requirement rules out is set aside."""

    def in_folder(folder: str) -> tuple[Release, list[Release]]:
        allowed = map(_newest_allowed, _requirements(store, package, folder))
        return max(allowed, default=()), list(_locked(store, package, folder))

    def look_up() -> Release:
        ceiling: Release = ()
        for folder in folders_above(path):
            allowed, locked = store.remember(("sdk releases in", package, folder), partial(in_folder, folder))
            nearer, ceiling = ceiling, ceiling or allowed
            if fitting := [one for one in locked if one[: len(nearer)] <= nearer]:
                return max([one for one in fitting if one[: len(ceiling)] <= ceiling] or fitting)
            if len(ceiling) == 3:
                break
        return ceiling

    return store.remember(("sdk release", package, posixpath.dirname(path)), look_up)


def _text(store: Store, folder: str, name: str) -> str:
    path = posixpath.join(folder, name)
    return store.rough_text(path) if store.is_file(path) else ""


def _name(package: str) -> str:
    return package.replace("-", "[-_.]")


def _numbers(text: str) -> Release:
    return tuple(map(int, text.split(".")))


def _locked(store: Store, package: str, folder: str) -> Iterator[Release]:
    for name, pattern in (_SCRIPT_LOCKS if package in _IN_SCRIPTS else _PYTHON_LOCKS).items():
        found = re.findall(pattern.replace("NAME", _name(package)) + _NUMBERS, "\n" + _text(store, folder, name))
        yield from map(_numbers, found)


def _requirements(store: Store, package: str, folder: str) -> Iterator[str]:
    """The range of each requirement on a package that one folder holds."""
    if package in _IN_SCRIPTS:
        yield from re.findall(rf'"{package}"\s*:\s*"([^"]*)"', _text(store, folder, "package.json"))
        # What `"catalog:"` stands for in the packages below.
        catalogs = _text(store, folder, "pnpm-workspace.yaml")
        yield from re.findall(rf"""\n +['"]?{package}['"]?: +['"]?([^'"#\r\n]*)""", catalogs)
        return
    lists = re.compile(re.escape(posixpath.join(folder, "")) + r"([\w.-]*requirements[^/]*|requirements/[^/]*)")
    lines = [
        line
        for path in store.listing((".txt",))
        if lists.fullmatch(path)
        for line in store.rough_text(path).split("\n")
    ]
    lines += store.hold(("declared requirements", folder), partial(_declared, store, folder))
    requirement = re.compile(
        rf"\s*{_name(package)}\s*(?:\[[^]]*\])?[\s(]*((?:[<>=!~^]|(?<=\s)\d)[^;#]*)", re.IGNORECASE
    )
    yield from (found[1] for line in lines if (found := requirement.match(line)))


def _declared(store: Store, folder: str) -> list[str]:
    lines: list[str] = []
    for name in ("pyproject.toml", "Pipfile"):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            lines += _as_lines(tomllib.loads(_text(store, folder, name)))
    return lines


def _as_lines(table: object, key: str = "") -> Iterator[str]:
    """Whatever in a TOML file may be a requirement: `"name>=1"`, `name = "^1"` and `name = { version = "^1" }`."""
    if isinstance(table, str):
        yield f"{key} {table}"
    elif isinstance(table, list):
        yield from (line for member in table for line in _as_lines(member))
    elif isinstance(table, dict):
        for name, member in table.items():
            yield from _as_lines(member, key if name == "version" else name)


def _newest_allowed(wanted: str) -> Release:
    """The release or series at the top of a range in pip's, Poetry's or npm's spelling. Empty if it has none."""
    tops = [
        min(
            filter(
                None, (_top(*bound) for bound in re.findall(rf"([<>=!~^]*)\s*v?{_NUMBERS}(\S*?)(?=[\s,)]|$)", part))
            ),
            default=(),
        )
        for part in wanted.partition("--")[0].split(" - ")[-1].split("||")
    ]
    return max(tops) if all(tops) else ()


def _top(operator: str, text: str, rest: str) -> Release:
    numbers = _numbers(text)
    if operator == "<":
        while len(numbers) > 1 and numbers[-1] == 0:
            numbers = numbers[:-1]
        return (*numbers[:-1], numbers[-1] - 1) if numbers[-1] else ()
    if operator == "^":
        return numbers[:1] if numbers[0] else numbers[:2]
    if operator in ("~", "~="):
        return numbers[:2] if operator == "~" else numbers[:-1]
    if operator in ("==", "===", "<=") and not rest.startswith(".*"):
        return (*numbers, 0, 0)[:3]
    return numbers if operator in ("", "=", "==") else ()
