"""The JSON report of `verify`."""

from dataclasses import asdict
from typing import Any

from schemalint.contracts.cases import Case
from schemalint.report.json.check import finding_document
from schemalint.report.verify_derived import example_record, proofs
from schemalint.report.verify_story import headline
from schemalint.tree import Tree
from schemalint.verify.model import (
    FIELD_METRICS,
    Chain,
    DerivedCase,
    Example,
    FieldResult,
    Output,
    Rate,
    Run,
    Verification,
    VerifyResult,
)
from schemalint.verify.prompting.origin import Origin

_SETTINGS = {"shared_shots", "max_tokens", "temperature", "top_p", "top_k", "seed", "repeats", "feed_forced", "alpha"}


def document(result: VerifyResult) -> dict[str, Any]:
    named = [({"schema": result.tree.display(verified.schema.id)}, verified) for verified in result.schemas]
    settings = {name: value for name, value in vars(result.settings).items() if name in _SETTINGS}
    return {
        "model": asdict(result.model) if result.model else None,
        "settings": settings | dict.fromkeys(sorted(result.unheeded & _SETTINGS)),
        "schemas": [_summary(verified, result.tree) for verified in result.schemas],
        "runs": [name | _run(run, result) for name, verified in named for run in verified.runs],
        "comparisons": [name | _rounded(asdict(one)) for name, verified in named for one in verified.comparisons],
        "disagreements": [
            name | vars(one) | {"rate": _rate(one.rate), "examples": _examples(one.examples)}
            for name, verified in named
            for one in verified.disagreements
        ],
        "floors": [name | vars(one) | {"rate": _rate(one.rate)} for name, verified in named for one in verified.floors],
        "chains": [_chain(chain, result.tree) for chain in result.chains],
        "findings": [finding_document(finding, result.tree) for finding in result.findings],
        "unavailable": list(result.unavailable),
    }


def _summary(verified: Verification, tree: Tree) -> dict[str, Any]:
    return {
        "id": tree.display(verified.schema.id),
        "verdict": verified.verdict,
        "reason": headline(verified)[1],
        "derived": list(proofs(verified)),
        "derived_examples": list(map(example_record, verified.examples)),
        "warnings": list(verified.warnings),
    }


def _chain(chain: Chain, tree: Tree) -> dict[str, Any]:
    steps = [{"call": tree.display(step.call), "valid": step.valid and _rate(step.valid)} for step in chain.steps]
    return _rounded({"steps": steps, "chance": chain.chance})


def _rounded(values: dict[str, Any]) -> dict[str, Any]:
    return {key: float(f"{value:.6g}") if isinstance(value, float) else value for key, value in values.items()}


def _rate(rate: Rate) -> dict[str, Any]:
    return _rounded({"hits": rate.hits, "total": rate.total, "low": rate.low, "high": rate.high})


def _examples(examples: tuple[Example, ...]) -> list[dict[str, Any]]:
    return [{"id": example.case.id, "input": example.case.input, "values": example.values} for example in examples]


def _run(run: Run, result: VerifyResult) -> dict[str, Any]:
    by_metric: dict[str, Any] = {
        metric: {path: _rate(field.rates[metric]) for path, field in run.fields.items() if metric in field.rates}
        for metric in FIELD_METRICS
    }
    return {
        "label": run.label,
        "version": run.version,
        "model": model.name if (model := run.model or result.model) else None,
        "prompt": run.prompt and _prompt(run.prompt),
        "derived": len({output.case.id for output in run.derived}),
        "mode": run.mode,
        "target": run.target,
        "whitespace": run.whitespace,
        "reused": run.reused,
        "shots": run.shots,
        "shots_offered": run.shots_offered,
        "fixes": [finding_document(finding, result.tree) for finding in run.fixes],
        **{name: _rate(getattr(run, name)) for name in ("parsed", "valid", "truncated", "refused", "forbidden")},
        **by_metric,
        **_rounded({"tokens": run.tokens, "input_tokens": run.input_tokens}),
        "latency": run.latency and _rounded(asdict(run.latency)),
        "fields": {path: _field(field) for path, field in run.fields.items()},
        "outputs": list(map(_output, run.outputs)),
        "derived_outputs": [_output(output) | _derivation(output.case) for output in run.derived],
    }


def _prompt(origin: Origin) -> dict[str, Any]:
    return {"source": origin.source, "path": origin.path, "line": origin.line, "description": str(origin)}


def _derivation(case: Case) -> dict[str, Any]:
    assert isinstance(case, DerivedCase)
    return {"made_from": case.origin, "field": case.field, "withheld": case.withheld, "input": case.input}


def _field(field: FieldResult) -> dict[str, Any]:
    return {
        "derived": field.derived,
        "has_escape": field.has_escape,
        "baseline": field.baseline and {"answer": field.baseline.answer, **_rate(field.baseline.accuracy)},
        "confusion": field.confusion,
        "error": field.error and _rounded(asdict(field.error)),
        "agreement": _rate(field.agreement),
        "in_escape": _rate(field.in_escape) | {"examples": _examples(field.escape_examples)},
        "not_in_input": _rate(field.not_in_input) | {"examples": _examples(field.not_in_input_examples)},
        "escape_probability": _rounded(field.escape_probability),
        **_rounded({"tokens": field.tokens}),
    }


def _output(output: Output) -> dict[str, Any]:
    completion = output.completion
    failed = completion.ending == "error"
    return {
        "id": output.case.id,
        "repeat": output.repeat,
        "text": None if failed else completion.text,
        "truncated": completion.ending == "truncated",
        "refused": completion.ending == "refused",
        "error": completion.text if failed else None,
        "parsed": output.parsed,
        "valid": output.valid,
        "problem": output.problem,
        "right": {} if failed else {path: all(mark.right for mark in marks) for path, marks in output.marks.items()},
        "tokens": completion.tokens,
        "escape_probability": completion.escape_probability,
        "reasoning": output.reasoning,
        "trace": list(map(asdict, completion.steps)),
    }
