import subprocess
from pathlib import Path

import pytest

from schemalint.lint.fixes.draft import Draft
from tests.rules.schemas import NUMBER, TEXT, enum, obj

FIX_ALL = ("check", "--fix", "--unsafe-fixes")
CLOSED = {"additionalProperties": False}
FAULTY = obj(category=enum("tax", "law", "art"), reason=TEXT, total=NUMBER, about=CLOSED)
CLASS = """
from typing import Literal

from pydantic import BaseModel


class Triage(BaseModel):
    category: Literal["tax", "law", "art"]  # the desk
    # shown to the user
    reason: str
    total: float
"""


def statuses(report):
    return {fix["rule"]: fix["status"] for fix in report["fixes"]}


@pytest.mark.parametrize(("path", "content"), [("s.json", FAULTY), ("s.py", CLASS)])
def test_safe_fixes_then_unsafe_ones_then_nothing(workspace, path, content):
    file = workspace.write(path, content)
    safe = workspace.report("check", path, "--fix")
    assert statuses(safe) == {
        "conclusion-before-evidence": "fixed",
        "enum-without-escape": "unsafe",
        "forced-field": "unsafe",
    }
    assert len(safe["findings"]) == 2
    assert "changes the contract" in workspace.run("check", path, "--fix").out
    assert workspace.run(*FIX_ALL, path).code == 0
    settled = file.read_bytes()
    assert workspace.report(*FIX_ALL, path)["fixes"] == []
    assert file.read_bytes() == settled


def test_the_preview_writes_nothing_and_is_the_patch_that_fix_makes(workspace):
    file = workspace.write("s.json", FAULTY)
    file.write_text(original := file.read_text().replace("  ", "\t").rstrip())
    preview = workspace.run("check", "--diff", "--unsafe-fixes")
    assert (preview.code, file.read_text()) == (1, original)
    workspace.run(*FIX_ALL)
    assert file.read_text() != original
    subprocess.run(["git", "apply", "--reverse"], input=preview.out, text=True, check=True)
    assert file.read_text() == original


def test_encoding_and_line_ends_are_kept(workspace):
    text = "type: object\r\nproperties:\r\n  label: {type: string}  # é\r\n  reason: {type: string}\r\n"
    file = workspace.write("s.yaml", text.encode("utf-16"))
    workspace.run("check", "--fix")
    moved = "type: object\r\nproperties:\r\n  reason: {type: string}\r\n  label: {type: string}  # é\r\n"
    assert file.read_bytes() == moved.encode("utf-16")


@pytest.mark.parametrize(
    ("target", "spelling"), [("openai", '"null"'), ("gemini-openapi", '"nullable": true'), ("cerebras", '"null"')]
)
def test_null_is_spelt_as_the_target_accepts(workspace, target, spelling):
    workspace.write("s.json", obj(total=NUMBER, about=None if "gemini" in target else CLOSED))
    assert workspace.report(*FIX_ALL, "--target", target)["findings"] == []
    assert spelling in workspace.read("s.json")


def test_fixes_stop_at_the_targets_limit_even_if_that_rule_is_ignored(workspace):
    workspace.write("s.json", obj(**{f"item{n}_price": NUMBER for n in range(19)}, about=CLOSED))
    arguments = (*FIX_ALL, "--target", "anthropic", "--select", "forced-field")
    fixes = workspace.report(*arguments)["fixes"]
    assert [fix["status"] for fix in fixes].count("fixed") == 16
    assert all("target-rejects" in fix["reason"] for fix in fixes if fix["status"] == "declined")
    assert workspace.run("check", "--target", "anthropic", "--select", "target-rejects").code == 0
    assert {fix["status"] for fix in workspace.report(*arguments)["fixes"]} == {"declined"}


def test_a_limit_on_a_whole_request_holds_too(workspace):
    schema = obj(**{f"item{n}_price": NUMBER for n in range(9)}, about=CLOSED)
    tools = [{"name": f"extract_{name}", "strict": True, "input_schema": schema} for name in ("bill", "offer")]
    workspace.write("request.json", {"tools": tools})
    report = workspace.report(*FIX_ALL)
    assert [fix["status"] for fix in report["fixes"]].count("fixed") == 16
    assert {finding["rule"] for finding in report["findings"]} == {"forced-field"}


def test_a_move_that_needs_the_field_required_is_unsafe(workspace):
    workspace.write("s.json", obj(label=TEXT, reason=TEXT, optional=["reason"], about=CLOSED))
    assert set(statuses(workspace.report("check", "--fix", "--target", "anthropic")).values()) == {"unsafe"}
    assert workspace.run(*FIX_ALL, "--target", "anthropic").code == 0


def test_a_suppressed_finding_is_not_fixed(workspace):
    source = CLASS.replace("total: float", "total: float  # schemalint: ignore[forced-field] always printed")
    workspace.write("s.py", source)
    assert "forced-field" not in statuses(workspace.report(*FIX_ALL, "s.py"))
    assert "total: float  #" in workspace.read("s.py")


def test_a_shared_enum_in_another_file_gains_one_member(workspace):
    workspace.write("topics.yaml", "enum: [tax, law, art]\n")
    for name in ("a.json", "b.json"):
        workspace.write(name, obj(topic={"$ref": "topics.yaml"}, category={"$ref": "topics.yaml"}))
    assert workspace.run(*FIX_ALL).code == 0
    assert workspace.read("topics.yaml") == "enum: [tax, law, art, other]\n"


def test_a_move_ahead_of_an_anchor_is_declined_and_the_rest_is_fixed(workspace):
    text = "required: [total]\nproperties:\n  label: &text {type: string}\n  reason: *text\n  total: {type: number}\n"
    workspace.write("s.yaml", text)
    assert statuses(workspace.report(*FIX_ALL)) == {"conclusion-before-evidence": "declined", "forced-field": "fixed"}
    assert workspace.read("s.yaml") == text.replace("number", '[number, "null"], description: "Null if not stated."')


def test_an_inherited_field_is_not_moved_and_a_dataclass_is_unsafe(workspace):
    workspace.write(
        "s.py",
        """
        from dataclasses import dataclass
        from pydantic import BaseModel

        class Base(BaseModel):
            label: str

        class Child(Base):
            reason: str

        @dataclass
        class Pair:
            verdict: bool
            reason: str
        """,
    )
    before = workspace.read("s.py")
    fixes = workspace.report("check", "s.py", "--fix")["fixes"]
    assert [fix["status"] for fix in fixes] == ["declined", "unsafe"]
    assert "position" in fixes[1]["reason"]
    assert workspace.read("s.py") == before


def test_many_fixes_take_few_trials(workspace, monkeypatch):
    trials, edited = [], Draft.edited
    monkeypatch.setattr(Draft, "edited", lambda *arguments: trials.append(1) or edited(*arguments))
    for number in range(30):
        workspace.write(f"s{number}.json", FAULTY)
    assert len(workspace.report(*FIX_ALL)["fixes"]) == 90
    assert len(trials) <= 3


def test_a_file_that_cannot_be_written_stays_whole_and_is_an_error(workspace, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    before = workspace.write("s.json", FAULTY).read_bytes()
    monkeypatch.setattr(Path, "replace", refuse)
    run = workspace.run(*FIX_ALL, "--format", "json")
    assert (run.code, set(statuses(run.json).values())) == (2, {"declined"})
    assert [file.read_bytes() for file in workspace.root.iterdir()] == [before]


@pytest.mark.parametrize("path", ["vendor/v.json", "node_modules/shapes/v.json"])
def test_a_file_that_is_not_the_users_is_fixed_only_when_named(workspace, path):
    workspace.write("schemalint.toml", 'exclude = ["vendor/**"]')
    before = workspace.write(path, FAULTY).read_text()
    workspace.write("s.json", obj(part={"$ref": path}))
    assert set(statuses(workspace.report(*FIX_ALL)).values()) == {"declined"}
    assert workspace.read(path) == before
    assert set(statuses(workspace.report(*FIX_ALL, path)).values()) == {"fixed"}


def test_a_recorded_version_is_never_fixed(workspace):
    workspace.write("s.json", FAULTY)
    workspace.run("release", "--initial")
    before = workspace.read("contracts/s/1.0.0.json")
    assert set(statuses(workspace.report(*FIX_ALL, "contracts/s/1.0.0.json")).values()) == {"declined"}
    assert workspace.read("contracts/s/1.0.0.json") == before


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("s.py", "total: float", 'total: float | None = Field(description="Null if not stated.")'),
        ("s.py", "total: float = Field(description='Sum')", "description='Sum. Null if not stated.')"),
        ("s.ts", "total: z.number()", 'total: z.number().nullable().describe("Null if not stated.")'),
        ("s.ts", "total: z.number().describe(`Sum.`)", ".nullable().describe(`Sum. Null if not stated.`)"),
    ],
)
def test_a_fix_says_when_to_use_null(workspace, path, before, after):
    python = f"from pydantic import BaseModel, Field\n\nclass Receipt(BaseModel):\n    {before}\n"
    script = f'import {{ z }} from "zod";\nexport const Receipt = z.object({{ {before} }});\n'
    workspace.write(path, python if path == "s.py" else script)
    workspace.run(*FIX_ALL, path)
    assert after in workspace.read(path)


def test_fix_names_the_flag_when_all_is_in_the_baseline(workspace):
    workspace.write("s.json", FAULTY)
    workspace.run("baseline")
    assert "--no-baseline" in workspace.run("check", "--fix").out
