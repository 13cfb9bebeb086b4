"""The names, in libraries and in the languages themselves, whose effect on an output is known."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from schemalint.consumers.model import ExitKind

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
NAMES = {group: frozenset(text.split()) for group, text in _DATA["names"].items()}
FORMS = _DATA["forms"]
_MCP_SERVER = re.compile(r"(?i)mcp\w*\.(?:tool|addTool)\b|mcp[._]?server\b|fastmcp|mcp-(?:handler|adapter)\b")


@lru_cache(maxsize=4096)
def is_spelt(group: str, name: str) -> bool:
    return any(re.search(rf"(^|\.)({pattern})$", name) for pattern in _DATA["spellings"][group])


def is_serving(name: str, file_text: str) -> bool:
    return is_spelt("serving", name) or (is_spelt("serving_over_mcp", name) and bool(_MCP_SERVER.search(file_text)))


def exit_kind(callee: str) -> ExitKind:
    kinds: tuple[ExitKind, ...] = ("logged", "served", "stored")
    return next((kind for kind in kinds if is_spelt(kind, callee)), "unknown")
