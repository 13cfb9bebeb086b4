import inspect
from typing import Literal

import pytest
from pydantic import BaseModel

import schemalint
from tests.samples import REASON_FIRST, REVIEW_CLASS, STRING, VERDICT_FIRST, closed


class Ticket(BaseModel):
    category: Literal["billing", "shipping", "returns"]


class OpenTicket(BaseModel):
    category: Literal["billing", "shipping", "returns", "other"]


def test_a_live_class_is_checked_at_its_source_line():
    (finding,) = schemalint.check(Ticket, targets="openai").findings
    assert (finding.rule, finding.field) == ("enum-without-escape", "category")
    assert finding.location.line == inspect.getsourcelines(Ticket)[1] + 1
    assert not schemalint.check(OpenTicket).failed


def test_dicts_are_told_apart(workspace):
    result = schemalint.check(REASON_FIRST, VERDICT_FIRST)
    assert [finding.schema for finding in result.findings] == [result.schemas[1].id]
    assert result.schemas[0].id != result.schemas[1].id
    assert "conclusion-before-evidence" in schemalint.render(result)


def test_a_loaded_schema_keeps_its_own_project(workspace, tmp_path, monkeypatch):
    workspace.write("schemalint.toml", 'severity = { order = "error" }')
    workspace.write("models.py", "raise SystemExit\n" + inspect.cleandoc(REVIEW_CLASS))
    schema = schemalint.load("models.py::Review")
    monkeypatch.chdir(tmp_path)
    assert list(schema.document["properties"]) == ["approve", "reason"]
    assert [finding.severity for finding in schemalint.check(schema).findings] == ["error"]


def test_diff_takes_classes_dicts_files_and_refs(workspace):
    assert [change.kind for change in schemalint.diff(Ticket, OpenTicket).schemas[0].changes] == ["enum-value-added"]
    assert not schemalint.diff(Ticket, Ticket.model_json_schema()).failed
    file = workspace.write("a.json", closed(name=STRING))
    workspace.commit()
    workspace.write("a.json", closed(name=STRING, city=STRING))
    assert schemalint.diff(against="main").bump == schemalint.diff(closed(name=STRING), file).bump == "major"


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: schemalint.load("missing.json"), "no such file"),
        (lambda: schemalint.load(object()), "has no JSON Schema"),
        (lambda: schemalint.diff(Ticket), "give both"),
        (lambda: schemalint.verify(Ticket, cases=[{"inptu": "x"}]), "did you mean `input`"),
        (lambda: schemalint.render(schemalint.check(Ticket), "xml"), "unknown format"),
    ],
)
def test_bad_input(workspace, call, complaint):
    with pytest.raises(schemalint.SchemalintError, match=complaint):
        call()


@pytest.mark.model
@pytest.mark.xdist_group("model")
def test_verify_decodes_live_classes_and_every_format_reports_it():
    cases = [
        {"input": "Where is my parcel?", "expected": {"category": "shipping"}},
        {"input": "Hi", "absent": ["category"]},
    ]
    result = schemalint.verify(Ticket, OpenTicket, cases=cases, model="HuggingFaceTB/SmolLM2-135M-Instruct")
    assert [(run.valid.hits, run.valid.total) for run in result.schemas[0].runs] == [(2, 2), (2, 2)]
    assert "2/2" in schemalint.render(result, "markdown")
    assert "<circle" in schemalint.render(result, "html")
    assert 'failures="0"' in schemalint.render(result, "junit")
