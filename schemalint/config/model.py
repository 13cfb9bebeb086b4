"""The top-level config table."""

from typing import Literal

from pydantic import Field

from schemalint.config.diff import DiffSettings
from schemalint.config.discovery import DiscoverySettings
from schemalint.config.lint import FailOn, Level, Override, Suppression
from schemalint.config.section import Section
from schemalint.config.verify import VerifySettings
from schemalint.config.words import WordSettings


class Config(Section):
    """Paths and globs are relative to the folder that holds the config file."""

    version: Literal[1] = 1
    exclude: tuple[str, ...] = ()

    targets: tuple[str, ...] = ()
    via: str | None = None
    profiles: tuple[str, ...] = ()

    select: tuple[str, ...] = ()
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    pedantic: bool = False
    fail_on: FailOn = "warning"
    severity: dict[str, Level] = Field(default_factory=dict)
    overrides: tuple[Override, ...] = ()
    suppress: tuple[Suppression, ...] = ()
    baseline: str = "schemalint-baseline.json"

    contracts: str = "contracts"

    discovery: DiscoverySettings = Field(default_factory=DiscoverySettings.model_construct)
    words: WordSettings = Field(default_factory=WordSettings.model_construct)
    diff: DiffSettings = Field(default_factory=DiffSettings.model_construct)
    verify: VerifySettings = Field(default_factory=VerifySettings.model_construct)
