"""Scoring, through `--outputs`, which needs no model."""

import pytest

from tests.samples import closed
from tests.verify.samples import NULLABLE, OPEN, STRING, array, counts, enum, jsonl

NUMBER = {"type": "number"}
LINES = closed(lines=array(closed(sku=STRING, price={"type": ["number", "null"]})))


def scored(workspace, schema, *rows, config=""):
    workspace.write("schemalint.toml", config)
    workspace.write("order.json", schema)
    workspace.write("outputs.jsonl", jsonl(rows))
    report = workspace.report("verify", "order.json", "--outputs", "outputs.jsonl")
    assert report["errors"] == []
    return report["runs"][0]


@pytest.mark.parametrize(
    ("node", "settings", "expected", "actual", "right"),
    [
        (STRING, "", "New York", " new  york", True),
        (STRING, "", "Straße", "STRASSE", True),
        (STRING, "", "007", "7", False),
        (STRING, 'match = "exact"', "New York", "new york", False),
        (STRING, "", 4, "4", True),
        ({}, 'match = "exact"', 4, "4", False),
        (NUMBER, "", 3, 3.0, True),
        (NUMBER, "", 3, 3.01, False),
        (NUMBER, "", 10**400, 10**400 + 1, False),
        (NUMBER, "tolerance = 0.1", 1, 1.1, True),
        (NUMBER, "tolerance = 0.1", 1, 1.11, False),
        (NUMBER, "relative-tolerance = 0.05", -200, -210, True),
        ({}, "", 1, True, False),
        ({"type": "boolean"}, "", False, False, True),
        (array(STRING), "", ["a", "b"], ["b", "a"], False),
        (array(STRING), "unordered = true", ["a", "b"], ["B", "a"], True),
        (array(STRING), "unordered = true", ["a", "a", "b"], ["a", "b", "b"], False),
        (array(STRING), "", ["a"], ["a", "b"], False),
        (array(STRING), "", [], [], True),
        (array(array(NUMBER)), "tolerance = 1", [[1, 2], [3]], [[2, 2], [3]], True),
        (array(enum("red", "other")), "", ["other"], ["other"], True),
        (enum("mW", "MW"), "", "mW", "MW", False),
        (array(enum("mW", "MW")), "unordered = true", ["mW", "MW"], ["MW", "MW"], False),
        (array(NUMBER), "unordered = true\ntolerance = 1", [1, 2], [2, 0], True),
        ({"type": "object"}, "unordered = true\ntolerance = 1", {"k": [1, 2]}, {"k": [2, 0]}, True),
        ({"type": "object"}, "", {"k": "V"}, {"k": "v"}, True),
    ],
)
def test_matching(workspace, node, settings, expected, actual, right):
    row = {"expected": {"value": expected}, "output": {"value": actual}}
    run = scored(workspace, closed(value=node), row, config=f'[verify.fields."order::value"]\n{settings}')
    assert counts(run["accuracy"]["value"]) == (right, 1)


@pytest.mark.parametrize(
    ("schema", "output", "abstains"),
    [
        (closed(city=NULLABLE), {"city": None}, True),
        (closed(city=NULLABLE), {"city": "Oslo"}, False),
        (closed(city=STRING), {"city": None}, False),
        (closed(city=STRING), {"city": ""}, False),
        (closed(city=STRING), {}, False),
        (closed(city={**STRING, "description": "Use 'unknown' if none is named"}), {"city": "Unknown"}, True),
        (closed(city=enum("rome", "other")), {"city": "other"}, True),
        (closed(city={"type": ["array", "string"]}), {"city": []}, True),
        ({"properties": {"city": STRING}}, {}, True),
        ({"properties": {"city": {**STRING, "default": "Oslo"}}}, {}, False),
        ({"anyOf": [closed(city=STRING), closed(error=STRING)]}, {"error": "no booking"}, True),
        ({"anyOf": [closed(city=STRING), {"type": "null"}]}, None, True),
    ],
)
def test_only_the_schemas_own_escape_is_an_abstention(workspace, schema, output, abstains):
    rows = {"absent": ["city"], "output": output}, {"expected": {"city": "Rome"}, "output": output}
    run = scored(workspace, schema, *rows)
    assert counts(run["abstention"]["city"]) == counts(run["false_abstention"]["city"]) == (abstains, 1)
    assert counts(run["score"]["city"]) == (abstains, 2)


def test_the_config_can_name_the_escape(workspace):
    rows = [{"absent": ["pet"], "output": {"pet": pet}} for pet in ("stray", "stray", "other")]
    config = '[verify.fields.pet]\nescapes = ["stray"]'
    assert counts(scored(workspace, closed(pet=enum("stray", "other")), *rows, config=config)["abstention"]["pet"]) == (
        2,
        3,
    )


def test_an_expected_escape_counts_as_absent(workspace):
    run = scored(workspace, OPEN, {"expected": {"topic": "other"}, "output": {"topic": "other"}})
    assert (run["accuracy"], counts(run["abstention"]["topic"])) == ({}, (1, 1))


def test_nested_fields_are_scored_through_references_and_null_parents(workspace):
    schema = closed(guest={"anyOf": [{"$ref": "#/$defs/Guest"}, {"type": "null"}]})
    schema["$defs"] = {"Guest": closed(name=STRING, friend={"anyOf": [{"$ref": "#/$defs/Guest"}, {"type": "null"}]})}
    run = scored(
        workspace,
        schema,
        {"expected": {"guest": {"name": "Al"}}, "output": {"guest": {"name": "Al", "friend": None}}},
        {"expected": {"guest.name": "Bo"}, "absent": ["guest.friend"], "output": {"guest": None}},
        {"absent": ["guest"], "output": {"guest": {"name": "Cy", "friend": None}}},
    )
    assert counts(run["accuracy"]["guest.name"]) == counts(run["false_abstention"]["guest.name"]) == (1, 2)
    assert {path: counts(rate) for path, rate in run["abstention"].items()} == {"guest": (0, 1), "guest.friend": (1, 1)}


def test_items_are_paired_before_their_fields_are_scored(workspace):
    expected = [{"sku": "a", "price": 1}, {"sku": "b", "price": 2}, {"sku": "c", "price": None}]
    output = [{"sku": "c", "price": None}, {"sku": "b", "price": 9}]
    run = scored(workspace, LINES, {"expected": {"lines": expected}, "output": {"lines": output}})
    assert counts(run["missed_items"]["lines"]) == (1, 3)
    assert {path: counts(rate) for path, rate in run["accuracy"].items()} == {
        "lines": (0, 1),
        "lines[].sku": (2, 3),
        "lines[].price": (0, 2),
    }
    assert counts(run["abstention"]["lines[].price"]) == (1, 1)


def test_a_field_with_settings_of_its_own_keeps_those_of_its_list(workspace):
    row = {"expected": {"lines": [{"price": 1}]}, "output": {"lines": [{"sku": "a", "price": 1.5}]}}
    config = '[verify.fields.lines]\ntolerance = 1\n[verify.fields."lines[].price"]\nfloor = 0.5'
    assert counts(scored(workspace, LINES, row, config=config)["score"]["lines[].price"]) == (1, 1)


def test_an_output_that_is_a_list_is_one_field(workspace):
    run = scored(workspace, array(STRING), {"expected": {"$": ["a", "b"]}, "output": ["a"]}, ["c"])
    assert (counts(run["missed_items"]["$"]), counts(run["valid"])) == ((1, 2), (2, 2))


def test_unparsed_forbidden_and_truncated_outputs_are_told_apart(workspace):
    outputs = ['{"topic": "billing"}', '{"topic": "billing",}', "Sure!", {"topic": "billing", "extra": 1}]
    rows = [{"output": output} for output in outputs] + [{"output": '{"top', "truncated": True}]
    run = scored(workspace, OPEN, *({**row, "expected": {"topic": "billing"}} for row in rows))
    assert [run[name]["hits"] for name in ("parsed", "valid", "forbidden", "truncated")] == [2, 1, 1, 1]
    assert (counts(run["accuracy"]["topic"]), counts(run["score"]["topic"])) == ((2, 4), (2, 5))


def test_an_enum_gets_a_confusion_table_a_baseline_and_escape_examples(workspace):
    pairs = [("billing", "billing"), ("billing", "other"), ("shipping", "billing"), (None, "other")]
    rows = ({"input": f"text {n}", "expected": {"topic": a}, "output": {"topic": b}} for n, (a, b) in enumerate(pairs))
    field = scored(workspace, OPEN, *rows)["fields"]["topic"]
    assert field["confusion"] == {
        "billing": {"billing": 1, "(no answer)": 1},
        "shipping": {"billing": 1},
        "(no answer)": {"(no answer)": 1},
    }
    assert (field["baseline"]["answer"], counts(field["baseline"])) == ("billing", (2, 3))
    assert [example["input"] for example in field["in_escape"]["examples"]] == ["text 1", "text 3"]


def test_values_that_are_not_in_the_input_are_found_without_labels(workspace):
    schema = closed(reasoning=STRING, city=NULLABLE, total=NUMBER)
    outputs = [("OSLO", 1200.5), ("Rome", 12), (None, 1200.50)]
    rows = (
        {"id": n, "input": f"Oslo: 1,200.50 ({n})", "output": {"reasoning": "Hm.", "city": city, "total": total}}
        for n, (city, total) in enumerate(outputs)
    )
    fields = scored(workspace, schema, *rows)["fields"]
    assert [counts(field["not_in_input"]) for field in fields.values()] == [(0, 0), (1, 2), (1, 3)]
    assert fields["city"]["not_in_input"]["examples"][0]["values"] == ["Rome"]


@pytest.mark.parametrize(
    "outputs",
    [
        [{"id": "b", "output": {"topic": "other"}}, {"id": "a", "output": '{"topic": "billing"}'}],
        [{"input": "two", "output": {"topic": "other"}, "ms": 5}, {"input": "one", "output": {"topic": "billing"}}],
        [{"id": "b", "text": '{"topic": "other"}'}, {"id": "a", "text": '{"topic": "billing"}'}],
        [{"topic": "billing"}, {"topic": "other"}],
    ],
)
def test_recorded_outputs_find_their_cases(workspace, outputs):
    cases = [
        {"id": "a", "input": "one", "expected": {"topic": "billing"}},
        {"id": "b", "input": "two", "absent": ["topic"]},
    ]
    workspace.write("contracts/order/cases.jsonl", jsonl(cases))
    assert counts(scored(workspace, OPEN, *outputs)["score"]["topic"]) == (2, 2)


def test_a_schema_may_have_fields_named_like_a_record(workspace):
    run = scored(workspace, closed(id=STRING, output=STRING, text=STRING), {"id": "1", "output": "x", "text": "y"})
    assert counts(run["valid"]) == (1, 1)


def test_outputs_that_name_no_case_are_measured_without_labels(workspace):
    workspace.write("contracts/order/cases.jsonl", jsonl([{"input": "one", "expected": {"topic": "billing"}}]))
    run = scored(workspace, OPEN, {"topic": "other"}, {"topic": "other"})
    assert (counts(run["valid"]), run["score"]) == ((2, 2), {})
    assert "1 of 1 cases have no output" in workspace.run("verify", "order.json", "--outputs", "outputs.jsonl").out


def test_an_empty_file_of_cases_is_an_error(workspace):
    scored(workspace, OPEN, {"topic": "other"})
    workspace.write("cases.jsonl", "")
    run = workspace.run("verify", "order.json", "--outputs", "outputs.jsonl", "--cases", "cases.jsonl")
    assert (run.code, run.err) == (2, "error: cases.jsonl: the file holds no cases\n")
