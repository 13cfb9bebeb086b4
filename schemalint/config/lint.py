"""Settings that decide which findings are shown, and how severely."""

from dataclasses import field
from typing import Literal

from schemalint.config.section import Section, setting

Severity = Literal["error", "warning", "note"]
Level = Literal["error", "warning", "note", "off"]
FailOn = Literal["error", "warning", "note", "never"]


class Override(Section):
    """Settings for the files that match `paths`. A later override wins."""

    paths: tuple[str, ...] = setting(min_length=1)
    targets: tuple[str, ...] = ()
    severity: dict[str, Level] = field(default_factory=dict)


class Suppression(Section):
    rule: str
    schema_id: str = setting(alias="schema")
    field: str | None = None
    pointer: str | None = None
    reason: str = setting(min_length=1)
