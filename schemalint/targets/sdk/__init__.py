"""What each SDK does to a schema before sending it. Each has a module here with `convert(draft)`."""

import importlib
from functools import cache

from schemalint.errors import SchemalintError, unknown_name
from schemalint.targets.sdk.draft import Converter

AS_IT_STANDS = "none"
VENDOR_SDKS = ("anthropic", "google-genai", "mistralai", "openai", "openai-agents")
# These talk to many providers, so a call through one says nothing about the vendor's own SDK.
FRAMEWORKS = ("fastmcp", "google-adk", "instructor", "langchain", "litellm", "pydantic-ai")
# These hold each reply to the schema, and ask again or raise.
VALIDATING = frozenset(FRAMEWORKS) - {"litellm"}
PYTHON_SDKS = VENDOR_SDKS + FRAMEWORKS
# The repository of each SDK for Python, and for TypeScript.
_REPOSITORIES = {
    "ai-sdk": (None, "vercel/ai"),
    "ai-sdk-array": (None, "vercel/ai"),
    "anthropic": ("anthropics/anthropic-sdk-python", "anthropics/anthropic-sdk-typescript"),
    "fastmcp": ("jlowin/fastmcp", None),
    "genkit": (None, "genkit-ai/genkit"),
    "google-adk": ("google/adk-python", None),
    "google-genai": ("googleapis/python-genai", "googleapis/js-genai"),
    "instructor": ("567-labs/instructor", None),
    "langchain": ("langchain-ai/langchain", "langchain-ai/langchainjs"),
    "litellm": ("BerriAI/litellm", None),
    "mcp": (None, "modelcontextprotocol/typescript-sdk"),
    "mistralai": ("mistralai/client-python", "mistralai/client-ts"),
    "openai": ("openai/openai-python", "openai/openai-node"),
    "openai-agents": ("openai/openai-agents-python", "openai/openai-agents-js"),
    "pydantic-ai": ("pydantic/pydantic-ai", None),
    "zod": (None, "colinhacks/zod"),
}


def is_versioned(via: str, language: str) -> bool:
    """Whether the project's version of an SDK is looked up."""
    return via.startswith(("ai-sdk", "genkit")) if language == "zod" else via in (*FRAMEWORKS, "openai-agents")


def source_of(via: str, language: str) -> str:
    python, script = _REPOSITORIES[via]
    return f"https://github.com/{(script if language == 'zod' else python) or python or script}"


def _typescript() -> dict[str, Converter]:
    from schemalint.targets.sdk.typescript import CONVERTERS

    return CONVERTERS


def is_known(via: str) -> bool:
    return via == AS_IT_STANDS or via in PYTHON_SDKS or via in _typescript()


def check_name(via: str) -> None:
    if not is_known(via):
        raise SchemalintError(unknown_name("SDK", via, {AS_IT_STANDS, *PYTHON_SDKS, *_typescript()}))


@cache
def converter(via: str, language: str) -> Converter | None:
    if via == AS_IT_STANDS:
        return None
    if language == "zod" or via not in PYTHON_SDKS:
        return _typescript().get(via)
    convert: Converter = importlib.import_module(f"{__name__}.{via.replace('-', '_')}").convert
    return convert
