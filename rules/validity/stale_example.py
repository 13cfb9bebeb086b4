"""A case does not fit the version that it claims.

The cases in `contracts/<name>/cases.jsonl` are the worked examples in the prompt and the answers that `verify` scores
against. One that names a field which is gone, or expects a value that the mask no longer allows, can never be matched.
A case with a `version` range is held to each recorded version in that range. One with no range, or a range with no
upper end, is held to the current schema too. In the examples, 2.0.0 renamed `bug` to `defect`.

## Bad

```json
{"input": "The app crashes on login", "expected": {"topic": "bug"}, "version": ">=1"}
```

## Good

```json
{"input": "The app crashes on login", "expected": {"topic": "defect"}, "version": ">=2"}
```
"""

import json
from collections.abc import Iterator

from schemalint.cache import digest
from schemalint.contracts.cases import Case
from schemalint.lint import Context, Problem, rule


def _subject(case: Case) -> str:
    """A case that has no id is numbered by its place, which an edit above it would change."""
    return digest(json.dumps(case.input))[:12] if case.id.startswith("#") else case.id


@rule("error")
def check(context: Context) -> Iterator[Problem]:
    if (contract := context.contract) is None:
        return
    from schemalint.contracts.fit import misfits

    pointers = {field.path: field.pointer for field in context.outline.fields}
    for misfit in misfits(contract, context.schema):
        case = misfit.case
        yield Problem(
            pointers.get(misfit.field, ""),
            f"case `{case.id}` (line {case.line} of the cases of `{contract.name}`) {misfit.problem}",
            'update the case, or tie it to the versions that it fits, as with `"version": "<2"`',
            subjects=(_subject(case),),
        )
