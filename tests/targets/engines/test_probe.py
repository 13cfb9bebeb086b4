"""`check --probe` and `show --grammar`, on the real engines."""

import json
import re

import jsonschema
import pytest

from schemalint.targets.engines import process
from schemalint.targets.engines.process import EngineProcess, shared_engine
from tests.samples import closed
from tests.targets.engines.constructs import INTEGER, STRING, array, integer, string

pytestmark = pytest.mark.xdist_group("engines")

SET = closed(z=STRING, v=array(items=INTEGER, uniqueItems=True), a=STRING)
# A finite automaton needs a state for each count.
ENDLESS = closed(v=array(items=array(items=STRING, maxItems=5000), maxItems=5000))


def probe(workspace, document, *flags):
    workspace.write("a.json", document)
    return workspace.run("check", "a.json", "--probe", "--select", "targets", "--format", "json", *flags)


def shown_output(finding):
    return re.search(r"in the probe, the mask [a-z ]+ `(.*)`$", finding["message"])[1]


@pytest.mark.parametrize(
    ("target", "document", "keyword"),
    [
        ("xgrammar", SET, "uniqueItems"),
        ("sglang", closed(v=string(pattern="^a+$", maxLength=2)), "maxLength"),
        ("xgrammar", closed(v={"oneOf": [integer(minimum=1), INTEGER]}), "oneOf"),
        ("xgrammar", closed(v={"allOf": [integer(minimum=1), integer(maximum=3)]}), "allOf"),
        ("outlines", closed(v=array(items=closed(z=INTEGER, a=integer(minimum=1)))), "minimum"),
    ],
)
def test_the_probe_prints_an_invalid_value_that_gets_through(workspace, target, document, keyword):
    (finding,) = probe(workspace, document, "--target", target).json["findings"]
    assert (finding["rule"], finding["keyword"]) == ("target-ignores", keyword)
    output = shown_output(finding)
    assert not jsonschema.Draft202012Validator(document).is_valid(json.loads(output))
    assert shared_engine("outlines" if target == "outlines" else "xgrammar").trial(document, [output]).admitted == [
        True
    ]


def test_the_probe_prints_a_valid_value_that_is_shut_out(workspace):
    (finding,) = probe(workspace, closed(v=string(pattern="[0-9]")), "--target", "xgrammar").json["findings"]
    text = json.loads(shown_output(finding))["v"]
    assert re.search("[0-9]", text)
    assert not re.fullmatch("[0-9]", text)


@pytest.mark.parametrize("target", ["xgrammar", "llguidance", "outlines"])
def test_a_sound_schema_stays_clean(workspace, target):
    run = probe(workspace, closed(a=string(maxLength=3), b=array(items={"type": "number"})), "--target", target)
    assert (run.code, run.json["findings"]) == (0, [])


def test_a_refusal_is_quoted(workspace):
    (finding,) = probe(workspace, SET, "--target", "vllm").json["findings"]
    assert (finding["severity"], finding["pointer"]) == ("error", "/properties/v")
    assert 'refused the schema (Unimplemented keys: ["uniqueItems"])' in finding["message"]


@pytest.mark.parametrize(
    ("engine", "verdict", "expected"),
    [
        ("llguidance", "enforced", [("target-rejects", "error", "")]),
        ("outlines", "enforced", [("target-ignores", "warning", "/properties/v")]),
        (
            "outlines",
            "rejected",
            [("target-ignores", "warning", "/properties/v"), ("target-rejects", "note", "/properties/v")],
        ),
    ],
)
def test_the_engine_has_the_last_word_over_a_profile(workspace, engine, verdict, expected):
    workspace.write("schemalint.toml", 'profiles = ["own.toml"]')
    facts = f'facts = [{{ keywords = ["uniqueItems"], verdict = "{verdict}" }}]'
    workspace.write("own.toml", f'format-version = 1\nname = "{engine}"\n{facts}')
    document = closed(v=array(items={"enum": [1]}, minItems=2, uniqueItems=True))
    found = probe(workspace, document, "--target", engine).json["findings"]
    assert sorted((one["rule"], one["severity"], one["pointer"]) for one in found) == expected


def test_an_engine_that_hangs_costs_one_schema(workspace, monkeypatch):
    monkeypatch.setattr(shared_engine("outlines"), "seconds", 2)
    workspace.write("b.json", closed(v=integer(minimum=1)))
    stuck, later = probe(workspace, ENDLESS, "b.json", "--target", "outlines").json["findings"]
    assert "may never start" in stuck["message"]
    assert json.loads(shown_output(later))["v"] < 1


def test_an_engine_that_dies_is_started_again():
    engine = EngineProcess("llguidance")
    assert engine.trial(INTEGER, ["1"]).admitted == [True]
    engine._worker.kill()
    assert engine.trial(INTEGER, ["1"]).failure == "crashed"
    assert engine.trial(INTEGER, ["1", "x"]).admitted == [True, False]
    engine.close()


def test_the_worker_imports_nothing_from_the_users_folder(workspace):
    workspace.write("llguidance.py", "open('ran', 'w')")
    engine = EngineProcess("llguidance")
    assert engine.trial(INTEGER, ["1"]).admitted == [True]
    engine.close()
    assert not (workspace.root / "ran").exists()


@pytest.mark.parametrize("flags", [(), ("--target", "openai")])
def test_the_probe_needs_an_engine_target(workspace, flags):
    run = probe(workspace, SET, *flags)
    assert run.code == 2
    assert "pass --target with one of llguidance" in run.json["errors"][0]["message"]


def test_only_the_probe_needs_the_engine_installed(workspace, monkeypatch):
    monkeypatch.setattr(process, "find_spec", lambda module: None)
    monkeypatch.setattr("schemalint.targets.engines.evidence.shared_engine", EngineProcess)
    run = probe(workspace, SET, "--target", "outlines")
    assert run.code == 2
    assert "pip install outlines-core" in run.json["errors"][0]["message"]
    assert workspace.run("check", "a.json", "--target", "outlines").code == 1


@pytest.mark.parametrize(
    ("target", "part"), [("xgrammar", "root ::= "), ("outlines", '"v"[ ]?:'), ("llguidance", '"json_schema"')]
)
def test_show_prints_the_grammar(workspace, target, part):
    workspace.write("a.json", closed(v=INTEGER))
    run = workspace.run("show", "a.json", "--grammar", "--target", target)
    assert run.code == 0
    assert part in run.out
    assert workspace.report("show", "a.json", "--grammar", "--target", target)["grammar"].strip() == run.out.strip()


@pytest.mark.parametrize(
    ("targets", "code", "complaint"),
    [("llguidance", 1, "Unimplemented keys"), ("openai", 2, "local engine"), ("xgrammar,outlines", 2, "one target")],
)
def test_show_says_why_there_is_no_grammar(workspace, targets, code, complaint):
    workspace.write("a.json", SET)
    run = workspace.run("show", "a.json", "--grammar", "--target", targets)
    assert (run.code, run.out) == (code, "")
    assert complaint in run.err
