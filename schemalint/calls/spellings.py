"""The ways in which libraries take a schema: `spellings.toml`, and what config adds to it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from schemalint.config.discovery import CallSetting

# What is known of a request, by the names of the fields of `Send`.
Facts = Mapping[str, Any]
Returns = Literal["answer", "runner", "settings", "nothing"]


@dataclass(frozen=True, eq=False)
class Spelling:
    """One `[[call]]`; the data file explains the fields. `callee` is the dotted name that config gives."""

    keywords: Sequence[str] = ()
    position: int | None = None
    names: Sequence[str] = ()
    made: bool = False
    packages: Sequence[str] = ()
    needs: str = ""
    anywhere: bool = False
    loose: bool = False
    returns: Returns = "answer"
    send: Facts = field(default_factory=dict)
    targets: Sequence[str] | None = None
    callee: str = ""

    @staticmethod
    def configured(setting: CallSetting) -> "Spelling":
        return Spelling(
            keywords=[setting.keyword] if setting.keyword else [],
            position=0 if setting.position is None and not setting.keyword else setting.position,
            names=[setting.callee.rpartition(".")[2]],
            send=setting.model_dump(include={"target", "via"}, exclude_none=True),
            targets=[],
            callee=setting.callee,
        )


@dataclass(frozen=True)
class Vendor:
    clients: Sequence[str] = ()
    package: str | None = None
    hosts: Sequence[str] = ()
    models: Sequence[str] = ()


@dataclass(frozen=True)
class Catalog:
    calls: Sequence[Spelling]
    words: Mapping[str, frozenset[str]]
    generics: Mapping[str, int]
    wrappers: Mapping[str, Facts]
    modes: Mapping[str, Facts]
    vendors: Mapping[str, Vendor]


@cache
def catalog() -> Catalog:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return Catalog(
        [Spelling(**entry) for entry in data["call"]],
        {name: frozenset(words) for name, words in data["words"].items()},
        data["generics"],
        data["wrappers"],
        data["modes"],
        {name: Vendor(**entry) for name, entry in data["targets"].items()},
    )
