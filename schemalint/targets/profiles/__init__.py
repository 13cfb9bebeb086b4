"""Target profiles: dated facts, held as TOML in `rules/targets/` and in the user's own files."""

from schemalint.targets.profiles.catalog import Catalog
from schemalint.targets.profiles.model import Fact, Profile

__all__ = ["Catalog", "Fact", "Profile"]
