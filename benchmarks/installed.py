"""What the benchmarks that start the command line share."""

import os
from functools import cache
from tempfile import TemporaryDirectory


@cache
def _bytecode_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


def as_installed(**variables: str) -> dict[str, str]:
    """An environment in which a checkout keeps its bytecode, as an installed package does. The first run writes it."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": _bytecode_folder().name, **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return environment
