"""The ways in which libraries take a prompt: `spellings.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def plain(name: str) -> str:
    return name.replace("_", "").lower()


@cache
def table(name: str) -> dict[str, Any]:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {plain(key): value for key, value in data[name].items()}


@cache
def words(kind: str) -> tuple[str, ...]:
    return tuple(map(plain, table("words")[kind]))


def is_one_of(kind: str, name: str) -> bool:
    return plain(name) in words(kind)


def names_instructions(name: str) -> bool:
    return any(is_one_of("instructions", word) for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name))
