"""The ways in which libraries take a schema: `spellings.toml`, and what config adds to it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from schemalint.calls.model import Wrapper
from schemalint.config.discovery import CallSetting
from schemalint.schema import Route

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
    route: Route = field(default_factory=Route)
    names_output: bool = False
    targets: Sequence[str] | None = None
    callee: str = ""

    def target_for(self, inferred: str | None) -> str | None:
        """The target of a call whose client and model point to one."""
        if self.route.target:
            return inferred if inferred == f"{self.route.target}-cloud" else self.route.target
        return inferred if self.targets is None or inferred in self.targets else None

    @staticmethod
    def configured(setting: CallSetting) -> "Spelling":
        return Spelling(
            keywords=[setting.keyword] if setting.keyword else [],
            position=0 if setting.position is None and not setting.keyword else setting.position,
            names=[setting.callee.rpartition(".")[2]],
            route=Route(setting.target, setting.via),
            targets=[],
            callee=setting.callee,
        )


@dataclass(frozen=True)
class Catalog:
    calls: Sequence[Spelling]
    words: Mapping[str, frozenset[str]]
    generics: Mapping[str, int]
    wrappers: Mapping[str, Mapping[str, Any]]
    modes: Mapping[str, Mapping[str, Any]]
    containers: Mapping[str, Wrapper]


@cache
def catalog() -> Catalog:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return Catalog(
        [Spelling(**entry | {"route": Route(**entry.get("route", {}))}) for entry in data["call"]],
        {name: frozenset(words) for name, words in data["words"].items()},
        data["generics"],
        data["wrappers"],
        data["modes"],
        data["containers"],
    )
