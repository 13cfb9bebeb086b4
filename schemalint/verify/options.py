"""What a command line or a caller can change about a verification."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from schemalint.config.lint import FailOn
from schemalint.config.section import key_of
from schemalint.config.tables import validated
from schemalint.config.verify import VerifySettings
from schemalint.errors import SchemalintError, unknown_name
from schemalint.verify.decoding.cached import Progress
from schemalint.verify.decoding.function import ModelFunction
from schemalint.verify.model import Mode
from schemalint.verify.paths import Source
from schemalint.verify.prompting.files import PromptText
from schemalint.verify.slots import Scorer

_DECODING_MODES = ("masked", "unmasked", "reasoning")


@dataclass(frozen=True)
class VerifyOptions:
    """`settings` holds keys of the config's `verify` table, spelt as in Python, and wins over it."""

    settings: Mapping[str, object] = field(default_factory=dict)
    # Each model runs with each prompt in each mode. Only the first of all three can fail the run.
    models: tuple[str | ModelFunction, ...] = ()
    prompts: tuple[Path | PromptText, ...] = ()
    modes: tuple[Mode, ...] = ("masked",)
    target: str | None = None
    via: str | None = None
    fixes: bool = False
    # The ids of the cases whose steps to keep.
    trace: tuple[str, ...] = ()
    # Recorded outputs to score instead of decoding: one file for each of the newest versions, oldest first.
    outputs: tuple[Source, ...] = ()
    # What some columns of those files are, by their headings.
    columns: Mapping[str, str] = field(default_factory=dict)
    # By the field's path.
    scorers: Mapping[str, Scorer] = field(default_factory=dict)
    endpoint: str | None = None
    fail_on: FailOn | None = None
    progress: Progress | None = None
    # Told of slow steps, such as a download, before they start.
    announce: Callable[[str], None] = lambda message: None

    def check(self, settings: VerifySettings) -> None:
        """Refuse options that would silently do nothing."""
        decodes_only = self.fixes or self.trace or self.endpoint or self.prompts or self.modes != ("masked",)
        has_function = any(map(callable, self.models))
        narrowed = settings.top_k or settings.top_p < 1
        repeated = settings.repeats > 1 and not (self.endpoint or has_function)
        if self.outputs and decodes_only:
            raise SchemalintError("--outputs decodes nothing: drop --fixes, --trace, --endpoint, --prompt and --mode")
        if self.outputs and (has_function or len(self.models) > 1):
            raise SchemalintError("--outputs decodes nothing, so there is no model to call or compare")
        if len(self.models) > 1 and self.settings.get("revision"):
            raise SchemalintError("--revision belongs to one model; to compare several, give a revision's folder")
        if self.trace and self.endpoint:
            raise SchemalintError("--trace needs a local model, since a server does not say what its mask vetoed")
        if (narrowed or repeated) and not settings.temperature and not self.outputs:
            raise SchemalintError("greedy decoding has one outcome: top-p, top-k and repeats need a --temperature")
        for mode in self.modes or ("",):
            if mode not in _DECODING_MODES:
                raise SchemalintError(unknown_name("mode", mode, _DECODING_MODES))

    def over(self, configured: VerifySettings, model: object = None) -> VerifySettings:
        """With `model`, if that is a name, in place of the configured one."""
        if unknown := sorted(self.settings.keys() - vars(configured).keys()):
            raise SchemalintError(unknown_name("setting", unknown[0], vars(configured)))
        given = {key_of(name): value for name, value in self.settings.items() if value is not None}
        given |= {"model": model} if isinstance(model, str) else {}
        # A revision belongs to the model beside which it is written.
        if given.get("model", configured.model) != configured.model:
            given.setdefault("revision", None)
        return validated(VerifySettings, {key_of(name): value for name, value in vars(configured).items()} | given)
