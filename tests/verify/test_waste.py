import pytest

from tests.samples import closed
from tests.verify.samples import STRING, enum, jsonl

SCHEMA = closed(kind=enum("ticket"), first={}, second={})


def verified(workspace, values, size=40, config="", **extra):
    workspace.write("schemalint.toml", config)
    workspace.write("ticket.json", SCHEMA)
    outputs = (dict(zip(SCHEMA["properties"], ("ticket", *values(n)), strict=True)) for n in range(size))
    workspace.write("outputs.jsonl", jsonl({"output": output, **extra} for output in outputs))
    return workspace.run("verify", "ticket.json", "--outputs", "outputs.jsonl", "--format", "json")


@pytest.mark.parametrize(
    ("values", "size", "found"),
    [
        (lambda n: (n, 0.95), 40, [("constant-field", "second")]),
        (lambda n: (n, 0.95), 29, []),
        (lambda n: (n, n == 7), 40, []),
        (lambda n: ("high" if n % 3 else "low", n % 3 > 0), 40, [("redundant-fields", "second")]),
        (lambda n: (f"t{n}", f"t{n}"), 40, [("redundant-fields", "second")]),
        (lambda n: (n % 2, n % 2 > 0), 29, []),
        (lambda n: (n % 2, n % 2 > 0 or n == 8), 40, []),
        (lambda n: (n % 4, n % 2), 40, []),
        (lambda n: (n, f"title {n}"), 40, []),
        (lambda n: (n < 2, "a" if n < 2 else "b"), 40, []),
    ],
)
def test_findings_need_evidence(workspace, values, size, found):
    run = verified(workspace, values, size)
    assert [(finding["rule"], finding["field"]) for finding in run.json["findings"]] == found
    assert run.code == len(found)


def test_a_constant_that_the_labels_confirm_is_not_reported(workspace):
    assert verified(workspace, lambda n: (n, "en"), expected={"second": "en"}).json["findings"] == []


@pytest.mark.parametrize(
    ("config", "severities"),
    [
        ('ignore = ["constant-field"]', []),
        ('[severity]\nconstant-field = "note"', ["note"]),
        ('[[suppress]]\nrule = "constant-field"\nschema = "ticket.json"\nreason = "one tenant"', []),
    ],
)
def test_the_config_is_honoured(workspace, config, severities):
    run = verified(workspace, lambda n: (n, 1), config=config)
    assert (run.code, [finding["severity"] for finding in run.json["findings"]]) == (0, severities)


def test_in_decoded_outputs_a_finding_is_a_note_at_the_fields_line(workspace, stub):
    workspace.write("ticket.json", closed(mood=STRING))
    workspace.write("cases.jsonl", jsonl({"input": f"text {n}"} for n in range(30)))
    stub.answer = lambda asked: {"mood": "calm"}
    run = workspace.run("verify", "ticket.json", "--cases", "cases.jsonl", *stub.flags)
    assert run.code == 0
    assert 'note[constant-field]: `mood` is "calm" in all 30 values' in run.out
    assert "ticket.json:4:5" in run.out
