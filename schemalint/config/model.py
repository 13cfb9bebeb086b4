"""The top-level config table."""

import posixpath
from dataclasses import field
from typing import Annotated, Any, Literal

from schemalint.config.diff import DiffSettings
from schemalint.config.discovery import DiscoverySettings
from schemalint.config.lint import FailOn, Level, Override, Suppression
from schemalint.config.section import Section
from schemalint.config.verify import VerifySettings
from schemalint.config.words import WordSettings


class _AsTreePath:
    """`./a` and `a\\b` are common spellings, and git knows a file by one name only."""

    def __get_pydantic_core_schema__(self, source: type, handler: Any) -> Any:
        from pydantic_core.core_schema import no_info_after_validator_function

        return no_info_after_validator_function(self, handler(source))

    def __call__(self, path: str) -> str:
        if not path or "\0" in path:
            raise ValueError("should be a path")
        return posixpath.normpath(path.replace("\\", "/"))


_Path = Annotated[str, _AsTreePath()]


class Config(Section):
    """Paths and globs are relative to the folder that holds the config file."""

    version: Literal[1] = 1
    exclude: tuple[str, ...] = ()

    targets: tuple[str, ...] = ()
    via: str | None = None
    profiles: tuple[_Path, ...] = ()

    select: tuple[str, ...] = ()
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    pedantic: bool = False
    fail_on: FailOn = "warning"
    severity: dict[str, Level] = field(default_factory=dict)
    overrides: tuple[Override, ...] = ()
    suppress: tuple[Suppression, ...] = ()
    baseline: _Path = "schemalint-baseline.json"

    contracts: _Path = "contracts"

    discovery: DiscoverySettings = field(default_factory=DiscoverySettings)
    words: WordSettings = field(default_factory=WordSettings)
    diff: DiffSettings = field(default_factory=DiffSettings)
    verify: VerifySettings = field(default_factory=VerifySettings)
