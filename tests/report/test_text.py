import json

import pytest

from tests.samples import VERDICT_FIRST, closed


def test_a_finding_shows_the_place_the_source_the_harm_and_the_repair(workspace):
    workspace.write("a.json", VERDICT_FIRST)
    headline, *rest = workspace.run("check").out.splitlines()
    assert headline.startswith("warning[conclusion-before-evidence]: ")
    assert rest[:4] == [" --> a.json:4:5", "  |", '4 |     "approve": {', "  |     ^^^^^^^^^"]
    assert any(line.startswith("  = help: ") for line in rest)
    assert rest[-1].startswith("Coverage: 1 schema, ")


def test_the_underline_follows_wide_characters_in_a_long_line(workspace):
    workspace.write("a.json", json.dumps({"title": "x" * 500 + "請求書", **VERDICT_FIRST}, ensure_ascii=False))
    source, underline = workspace.run("check").out.splitlines()[3:5]
    assert len(source) <= 140
    assert underline.index("^") == source.index('"approve"') + source.count("請") * 3


def test_a_habit_is_explained_once(workspace):
    for name in "abcd":
        workspace.write(f"{name}.json", VERDICT_FIRST)
    out = workspace.run("check").out
    assert out.count("= help:") == 1
    assert all(f"{name}.json:4:5" in out for name in "abcd")
    assert "Found 4 warnings" in out


def test_several_targets_make_one_finding_for_a_node(workspace):
    workspace.write("a.json", closed(tags={"type": "array", "items": {"type": "string"}, "uniqueItems": True}))
    flags = ("check", "--target", "openai,anthropic,gemini")
    out = workspace.run(*flags).out
    assert out.count("-->") == 1
    assert all(target in out for target in ("openai", "anthropic", "gemini"))
    assert len(workspace.report(*flags)["findings"]) == 3


def test_late_evidence_that_nothing_reads_is_one_finding_in_text_and_two_in_json(workspace):
    workspace.write(
        "app.py",
        """
        from openai import OpenAI
        from pydantic import BaseModel

        class Review(BaseModel):
            approve: bool
            reason: str

        def approves(text):
            return OpenAI().responses.parse(model="gpt-5", input=text, text_format=Review).output_parsed.approve
        """,
    )
    out = workspace.run("check").out
    assert (out.count("-->"), "move it or drop it" in out) == (1, True)
    assert [f["rule"] for f in workspace.report("check")["findings"]] == ["conclusion-before-evidence", "unused-field"]


def test_a_narrow_terminal(workspace, monkeypatch):
    workspace.write("a.json", VERDICT_FIRST)
    monkeypatch.setenv("COLUMNS", "50")
    assert max(map(len, workspace.run("check").out.splitlines())) <= 50


@pytest.mark.parametrize(
    ("variables", "coloured"), [([], False), (["FORCE_COLOR"], True), (["FORCE_COLOR", "NO_COLOR"], False)]
)
def test_colour(workspace, monkeypatch, variables, coloured):
    workspace.write("a.json", VERDICT_FIRST)
    for name in variables:
        monkeypatch.setenv(name, "1")
    assert ("\x1b[" in workspace.run("check").out) == coloured
