"""From the runs of every schema to verdicts, which allow for all the comparisons that were made."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from schemalint.config.verify import VerifySettings
from schemalint.contracts.cases import Case
from schemalint.verify.cautions import cautions
from schemalint.verify.comparing import GATE, check_floors, contrasts, decide, disagreements, floors, sharing_the_level
from schemalint.verify.model import Run, Verification
from schemalint.verify.planning import Trial


@dataclass(frozen=True)
class Measured:
    """One schema's runs: a row for each of its trials, and a column for each model, prompt and mode."""

    trials: Sequence[Trial]
    grid: Sequence[Sequence[Run]]
    warnings: tuple[str, ...] = ()
    # Says so, if a server that was asked to mask did not.
    unmasked_by_server: str | None = None
    # The newest version with derived worked examples, and those.
    taught: Run | None = None
    examples: Sequence[Case] = ()

    @property
    def runs(self) -> list[Run]:
        return [run for row in self.grid for run in row] + ([self.taught] if self.taught else [])

    @property
    def tries_fixes(self) -> bool:
        return bool(self.trials[-1].variant.fixes)

    @property
    def newest(self) -> tuple[Trial, Run]:
        """The schema as it stands in the project, in the first mode."""
        index = 0 if self.tries_fixes else -1
        return self.trials[index], self.grid[index][0]

    def pairs(self) -> Iterator[tuple[Run, Run, bool]]:
        """Each old and new run to compare, and whether that can fail: history, fixes and other modes cannot."""
        for runs in zip(*self.grid, strict=True):
            for old, new in ((runs[0], fixed) for fixed in runs[1:]) if self.tries_fixes else pairwise(runs):
                yield old, new, new is self.newest[1]
        for first, *others in self.grid:
            yield from ((first, other, False) for other in others)
        if self.taught:
            yield self.grid[0 if self.tries_fixes else -2][0], self.taught, False


def conclude(measured: Sequence[Measured], settings: VerifySettings) -> Iterator[Verification]:
    made = [[contrast for pair in one.pairs() for contrast in contrasts(*pair)] for one in measured]
    families = Counter(contrast.family for group in made for contrast in sharing_the_level(group, settings.alpha))
    least = [floors(one.newest[1], one.newest[0].root, settings.floors) for one in measured]
    gate_level = settings.alpha / max(1, families[GATE])
    for one, own_contrasts, own_floors in zip(measured, made, least, strict=True):
        trial = one.newest[0]
        comparisons = [decide(contrast, families, settings.alpha) for contrast in own_contrasts]
        yield Verification(
            schema=trial.variant.schema,
            runs=tuple(one.runs),
            comparisons=tuple(comparisons),
            disagreements=tuple(found for old, new, _ in one.pairs() for found in disagreements(old, new, trial.root)),
            examples=tuple(one.examples),
            floors=tuple(check_floors(own_floors, sum(map(len, least)), settings.alpha)),
            warnings=(
                *one.warnings,
                *cautions(one.trials, one.runs, comparisons, gate_level),
            ),
        )
