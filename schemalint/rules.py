"""In a checkout, make the top-level `rules/` folder importable as `schemalint.rules`. A wheel holds the folder."""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "rules")]
