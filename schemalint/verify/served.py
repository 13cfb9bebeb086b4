"""What the outputs show of how a server decoded, which need not be how it was asked to."""

from collections.abc import Sequence

from schemalint.config.verify import FieldSettings
from schemalint.contracts.records import parse_output
from schemalint.records import replace
from schemalint.verify.concluding import Measured
from schemalint.verify.matching import same
from schemalint.verify.model import Output
from schemalint.verify.planning import Trial
from schemalint.verify.slots import Slot
from schemalint.wording import shown

_LOOSELY = FieldSettings()


def as_served(measured: Measured) -> Measured:
    """A run whose outputs show that there was no mask is an unmasked one, and an error if it was to be strict."""
    grid, complaints, warnings = [], [], list(measured.warnings)
    for trial, row in zip(measured.trials, measured.grid, strict=True):
        grid.append(runs := list(row))
        for index, run in enumerate(row):
            if run.mode == "unmasked" or not (found := _sign_of_no_mask(trial, run.outputs)):
                continue
            output, sign = found
            runs[index] = replace(run, mode="unmasked") if run.mode == "masked" else run
            cause = f"did not mask {run.label}: its answer to case `{output.case.id}` {sign}"
            warnings.append(f"The server {cause}.")
            if trial.strict is not False and "strict" not in output.completion.unheeded:
                complaints.append(f"the server {cause}; use one that enforces `response_format`, or `--mode unmasked`")
    return replace(measured, grid=grid, warnings=tuple(warnings), unmasked_by_server=next(iter(complaints), None))


def _sign_of_no_mask(trial: Trial, outputs: Sequence[Output]) -> tuple[Output, str] | None:
    """An output that no mask would let through, and why. Engines differ on other keywords, so those prove nothing."""
    fields = trial.root.children if isinstance(trial.document, dict) and "properties" in trial.document else {}
    whole = (output for output in outputs if output.completion.ending == "complete")
    return next(((output, sign) for output in whole if (sign := _sign(output.completion.text, fields))), None)


def _sign(text: str, fields: dict[str, Slot]) -> str | None:
    try:
        value = parse_output(text)
    except ValueError:
        # A mask does allow a key twice in a map, or a number too large to read.
        is_bare = text.lstrip().startswith(("{", "[")) and text.rstrip().endswith(("}", "]"))
        return None if is_bare else "is not JSON"
    for key, slot in fields.items() if isinstance(value, dict) else ():
        if key not in value and slot.required:
            return f"lacks `{key}`"
        held = value.get(key)
        if held is not None and slot.members and not any(same(one, held, _LOOSELY) for one in slot.members):
            return f"has {shown(held, 30)} for `{key}`"
    return None
