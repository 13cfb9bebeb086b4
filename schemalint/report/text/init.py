"""The text report of `init`."""

from collections.abc import Iterator

from schemalint.adoption.setup import InitResult
from schemalint.report.check_summary import coverage
from schemalint.report.terminal import Terminal
from schemalint.wording import count


def lines(result: InitResult, terminal: Terminal) -> Iterator[str]:
    yield from map(terminal.wrap, (*_account(result), *result.cautions))
    for snippet in result.snippets:
        yield ""
        yield terminal.paint(f"Add to {snippet.file}:", "bold")
        yield ""
        yield from snippet.text.splitlines()


def _account(result: InitResult) -> Iterator[str]:
    config, baseline = result.tree.display(result.config), result.tree.display(result.baseline)
    if result.checked and result.checked.schemas:
        yield coverage(result.checked)
    else:
        yield "No schema was found yet. Mark each model output with a `schemalint: output` comment."
    yield f"Wrote the config to {config}." if result.wrote_config else f"Kept the config in {config}."
    if result.wrote_config:
        yield (
            'It sets `diff.fail-on = "harm"`: most breaks take their readers along and hurt nobody, and a gate that '
            "fails them all gets turned off. They are still shown."
        )
    if result.had_baseline:
        yield f"Kept the baseline in {baseline}; `schemalint baseline` records it again."
    elif result.recorded:
        yield (
            f"Recorded {count(result.recorded, 'finding')} in {baseline}; commit it. "
            "`schemalint check` now reports only new ones, and `--no-baseline` shows these."
        )
    else:
        yield "There are no findings, so no baseline is needed."
