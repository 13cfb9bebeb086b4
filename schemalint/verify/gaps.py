"""Why a verification that ran to its end still could not tell: each is an error, and never a pass."""

from collections.abc import Iterator, Sequence

from schemalint.errors import Failure
from schemalint.verify.concluding import Measured
from schemalint.verify.model import FloorCheck, Run, Verification


def gaps(measured: Sequence[Measured], verifications: Sequence[Verification], config_path: str) -> Iterator[Failure]:
    judged = {check.metric for one in verifications for check in one.floors if check.rate.total}
    for one, verification in zip(measured, verifications, strict=True):
        # A request that failed is an error already, and explains the rest.
        if not (run := one.newest[1]).parsed.total:
            continue
        path, name = verification.schema.path, verification.name
        # A significant change was measured, even if one side of it has nothing to read.
        changed = (found for found in verification.comparisons if found.gate or one.tries_fixes)
        if all(found.verdict == "inconclusive" for found in changed) and (cause := _nothing_read(run)):
            yield Failure(path, f"`{name}` could not be judged: {cause}")
        elif cause := _no_score_compared(one, verification):
            yield Failure(path, f"no score of `{name}` was compared: {cause}")
        if not verification.regressions and one.unmasked_by_server:
            yield Failure(path, one.unmasked_by_server)
        # A floor for every field may be meant for the run's other schemas.
        for check in verification.floors:
            if not check.rate.total and (check.field or check.metric not in judged):
                yield Failure(config_path or path, _unmeasured_floor(check, name))


def _nothing_read(run: Run) -> str | None:
    total = run.parsed.total
    if not run.parsed.hits and run.truncated.hits:
        share = "every output" if run.truncated.hits == total else f"none parses, and {run.truncated.hits} of {total}"
        cure = "" if run.mode == "recorded" else "; raise --max-tokens, or bound the long values"
        return f"in {run.label}, {share} was truncated at the token limit{cure}"
    if run.refused.hits == total:
        return f"in {run.label}, every output was refused"
    problem = next((output.problem for output in run.outputs if output.problem), None)
    # Without a mask, failing to parse is the very thing that is measured.
    if not run.parsed.hits and run.mode != "unmasked":
        return f"in {run.label}, no output is JSON; the first {problem}"
    if run.parsed.hits and all(output.valid is None for output in run.outputs if output.parsed):
        return f"in {run.label}, every output {next(output.problem for output in run.outputs if output.parsed)}"
    return None


def _no_score_compared(one: Measured, verification: Verification) -> str | None:
    if any(found.gate and found.metric == "score" for found in verification.comparisons):
        return None
    for old, new, gate in one.pairs():
        if gate and (scored := [path for path, field in old.fields.items() if field.rates]):
            if scored[0] not in new.fields:
                return f"the cases label `{scored[0]}`, which {new.label} does not have; label its own fields too"
            return f"no case has labels for one field in both {old.label} and {new.label}"
    return None


def _unmeasured_floor(check: FloorCheck, name: str) -> str:
    floor = f"the floor of `{check.field}`" if check.field else f"`floors.{check.metric}`"
    lacking = {"abstention": "has an `absent` field", "accuracy": "has an `expected` value"}.get(check.metric)
    if check.metric in ("parsed", "valid"):
        return f"{floor} cannot be checked: no output of `{name}` could be validated"
    return f"{floor} cannot be checked: no output of `{name}` matches a case that {lacking or 'has a label for it'}"
