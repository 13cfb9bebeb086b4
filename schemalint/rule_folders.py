"""The folders that `--rules` names. To load them runs code, so only a command line may set them."""

from collections.abc import Sequence
from pathlib import Path

_folders: list[Path] = []


def use_folders(folders: Sequence[Path]) -> None:
    _folders[:] = dict.fromkeys(folder.resolve() for folder in folders)


def rule_folders() -> tuple[Path, ...]:
    return tuple(_folders)
