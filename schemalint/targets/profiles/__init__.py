"""Read target profiles, which are held as TOML in `rules/targets/` and in the user's own files."""

from schemalint.targets.profiles.catalog import Catalog

__all__ = ["Catalog"]
