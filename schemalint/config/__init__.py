"""Settings from `schemalint.toml` or `[tool.schemalint]` in `pyproject.toml`."""

from schemalint.config.model import Config

__all__ = ["Config"]
