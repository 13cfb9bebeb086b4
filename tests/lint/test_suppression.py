import pytest

from tests.samples import REASON_FIRST, VERDICT_FIRST, closed

ORDER = "conclusion-before-evidence"
IGNORE = f"schemalint: ignore[{ORDER}] streamed to the user"


def rules(workspace, *arguments):
    return [finding["rule"] for finding in workspace.report("check", *arguments)["findings"]]


def python(body, header="class Review(BaseModel):"):
    return f"from pydantic import BaseModel, Field\n{header}\n    {body}\n    reason: str\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.py", python(f"approve: bool  # {IGNORE}"), []),
        ("a.py", python(f"# {IGNORE}\n    # more words\n    approve: bool"), []),
        ("a.py", python(f"approve: bool = Field(\n        title='x',\n    )  # {IGNORE}"), []),
        ("a.py", python("approve: bool", f"class Review(BaseModel):  # {IGNORE}"), []),
        ("a.py", f"# schemalint: ignore-file[{ORDER}] legacy\n" + python("approve: bool"), []),
        ("a.py", python(f"approve: bool = Field(title='# {IGNORE}')"), [ORDER]),
        ("a.py", python("approve: bool  # schemalint: ignore[forced-field] no"), [ORDER, "stale-suppression"]),
        ("a.py", python("approve: bool  # schemalint: ignore"), [ORDER, "invalid-suppression"]),
        ("a.py", python(f"approve: bool  # schemalint: ignore[{ORDER}]"), ["invalid-suppression"]),
        ("a.py", python("approve: bool  # schemalint: ignore[order,target-rejects] CI names the target"), []),
        (
            "a.yaml",
            f"type: object\nrequired: [approve, reason]\nproperties:\n  # {IGNORE}\n"
            "  approve: {type: boolean}\n  reason: {type: string}\n",
            [],
        ),
        (
            "a.json",
            '{"type": "object", "required": ["approve", "reason"], "properties": {\n'
            f'"approve": {{"type": "boolean"}}, /* {IGNORE} */\n"reason": {{"type": "string"}}}}}}',
            [],
        ),
    ],
)
def test_comments(workspace, name, text, expected):
    workspace.write(name, text)
    assert rules(workspace, name) == expected


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ('schema = "a.json"', []),
        ('schema = "*.json"\nfield = "approve"', []),
        ('schema = "a.json"\nfield = "review.approve"', []),
        ('schema = "a.json"\npointer = "/properties/review"', []),
        ('schema = "a.json"\nfield = "reason"', [ORDER, "stale-suppression"]),
        ('schema = "gone.json"', [ORDER, "stale-suppression"]),
    ],
)
def test_config(workspace, selector, expected):
    workspace.write("a.json", closed(review=VERDICT_FIRST))
    workspace.write("schemalint.toml", f'[[suppress]]\nrule = "{ORDER}"\nreason = "streamed"\n{selector}')
    assert rules(workspace) == expected


def test_an_entry_for_a_file_that_was_not_checked_is_not_stale(workspace):
    workspace.write("a.json", VERDICT_FIRST)
    workspace.write("b.json", REASON_FIRST)
    workspace.write("schemalint.toml", f'[[suppress]]\nrule = "{ORDER}"\nreason = "streamed"\nschema = "a.json"')
    assert rules(workspace, "b.json") == []
