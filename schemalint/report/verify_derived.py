"""What derived cases show of each field, in words."""

from collections.abc import Iterator

from schemalint.contracts.cases import Case
from schemalint.schema.pointer import Json
from schemalint.verify.model import Run, Verification
from schemalint.wording import count, listing

_LEADS = {
    "removed": "with its value removed from the input, `{}` was invented",
    "withheld": "with its label withheld, `{}` was given another label",
}
OFFER = "To keep the derived worked examples, check them and add these lines to the cases"


def is_derived(verification: Verification) -> bool:
    return any(field.derived for run in verification.runs for field in run.fields.values())


def proofs(verification: Verification) -> Iterator[str]:
    """A sentence for each field: how often it had no answer and got one, and the price on the untouched inputs."""
    kinds = {path: field.derived for run in verification.runs for path, field in run.fields.items() if field.derived}
    for path, kind in kinds.items():
        runs = [run for run in verification.runs if _speaks_of(run, path)]
        if not runs:
            continue
        (invented, total), *later = (_invented(run, path) for run in runs)
        sentence = f"{_LEADS[kind].format(path)} {count(invented, 'time')} in {total:,}"
        sentence += f" ({runs[0].label})" * (bool(later) and not runs[-1].fixes)
        for run, (times, out_of) in zip(runs[1:], later, strict=True):
            sentence += f"; {_name(run, verification)}, {times:,}" + f" in {out_of:,}" * (out_of != total)
        prices = ((run, run.fields[path].rates.get("false_abstention")) for run in runs if run.fields[path].has_escape)
        # A run by itself chose the cases, so it has no price.
        if later and (lost := [f"{rate.hits:,} of {rate.total:,} in {run.label}" for run, rate in prices if rate]):
            sentence += f". Untouched, it turned into the escape in {listing(lost, 4)}"
        yield sentence


def example_record(case: Case) -> dict[str, Json]:
    return {"id": f"example from {case.id}", "input": case.input, "expected": case.expected, "shot": True}


def _speaks_of(run: Run, path: str) -> bool:
    """A fix to another field proves nothing about this one."""
    is_measured = path in run.fields and "abstention" in run.fields[path].rates
    return is_measured and (len(run.fixes) != 1 or run.fixes[0].field in (None, "", path) or run.is_taught)


def _invented(run: Run, path: str) -> tuple[int, int]:
    rate = run.fields[path].rates["abstention"]
    return rate.total - rate.hits, rate.total


def _name(run: Run, verification: Verification) -> str:
    if run.is_taught:
        return "with derived worked examples too"
    if (
        len(run.fixes) == 1
        and sum(other.version == run.version and not other.is_taught for other in verification.runs) == 1
    ):
        return "with the fix"
    return f"with {run.label}"
