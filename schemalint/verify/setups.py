"""The ways in which each version is decoded: every model with every prompt, in every mode."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from schemalint.verify.model import Mode


@dataclass(frozen=True)
class Setup:
    """`names` tell it from the others of its run."""

    # Which of the prompts that are compared.
    prompt: int
    mode: Mode
    names: tuple[str, ...] = ()

    def label(self, version: str, is_alone: bool) -> str:
        return " ".join(self.names if is_alone and self.names else (version, *self.names))


def distinct_names(given: Sequence[object], noun: str) -> list[tuple[str, ...]]:
    """A short name for each of some models or prompts. One alone needs none."""
    if len(given) == 1:
        return [()]
    names = [Path(one).name if isinstance(one, str | Path) else getattr(one, "__name__", "") for one in given]
    uses = Counter(names)
    return [(name if name and uses[name] == 1 else f"{noun} {number}",) for number, name in enumerate(names, 1)]
