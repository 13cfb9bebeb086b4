"""What a caller can ask of `diff` and `release`."""

from pathlib import Path

from msgspec import Struct

from schemalint.config.diff import Audience, DiffFailOn, DiffSettings
from schemalint.records import replace
from schemalint.schema.model import Semantics


class DiffOptions(Struct, frozen=True):
    """What is left as None comes from the config."""

    against: str | None = None
    staged: bool = False
    semantics: Semantics | None = None
    audiences: tuple[Audience, ...] | None = None
    fail_on: DiffFailOn | None = None
    # A JSON Lines file of stored outputs to try on the new version.
    outputs: Path | None = None
    # Compare each schema with every recorded version of it, in place of the base.
    all_versions: bool = False
    # Without this, what no changed file can bear on is not read at all.
    list_unchanged: bool = True

    def settings(self, configured: DiffSettings) -> DiffSettings:
        given = {name: value for name in vars(configured) if (value := getattr(self, name)) is not None}
        return replace(configured, **given)
