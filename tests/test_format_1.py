"""Files as the first release wrote and read them. Users have these in their repositories: never edit the texts."""

import json
import tomllib

import pytest
from pydantic import TypeAdapter

from schemalint.config import Config
from schemalint.config.loading import load_config
from schemalint.contracts.snapshot import parse_snapshot, snapshot_text
from schemalint.contracts.versions import Version
from schemalint.schema import Unknown

CONFIG = """\
version = 1
exclude = ["examples/"]
targets = ["openai"]
via = "openai"
profiles = ["gateway.toml"]
select = ["escapes", "order"]
extend-select = ["deep-nesting"]
ignore = ["no-scratchpad"]
pedantic = true
fail-on = "error"
severity = { forced-field = "note" }
baseline = "accepted.json"
contracts = "records"

[[overrides]]
paths = ["claude/**"]
targets = ["anthropic"]
severity = { enum-without-escape = "off" }

[[suppress]]
rule = "forced-field"
schema = "invoice.json"
field = "total"
pointer = "/properties/total"
reason = "filtered out earlier"

[discovery]
calls = [{ callee = "ask", keyword = "shape", position = 1, target = "openai", via = "none" }]
attributes = ["answer_type"]
modules = ["outputs/*.py"]
readers = { "invoice.json" = ["load_invoice"] }

[words]
evidence = ["grund"]
conclusion = ["urteil"]
identifier = ["nummer"]
fact = ["betrag"]
composed = ["entwurf"]
escape = ["sonstiges"]
open-set = ["thema"]
closed-set = ["wochentag"]
ignore = ["score"]

[diff]
audiences = ["readers"]
fail-on = "left-behind"
semantics = "standard"
against = "develop"

[verify]
model = "models/small"
revision = "v2"
device = "cpu"
dtype = "float32"
batch-size = 4
feed-forced = false
prompt = "prompt.txt"
shared-shots = true
max-tokens = 100
temperature = 0.5
top-p = 0.9
top-k = 5
seed = 7
repeats = 2
concurrency = 3
retries = 1
timeout = 10.0
alpha = 0.1
floors = { parsed = 1.0, valid = 0.9, score = 0.8, accuracy = 0.7, abstention = 0.6 }

[verify.fields.total]
match = "exact"
tolerance = 0.01
relative-tolerance = 0.02
unordered = true
escapes = ["n/a", -1]
floor = 0.5
"""

BASELINE = """\
{
  "format_version": 1,
  "findings": [
    {"schema": "s.json", "pointer": "", "rule": "target-rejects", "target": "openai", "keyword": "additionalProperties"},
    {"schema": "s.json", "pointer": "/properties/verdict", "rule": "conclusion-before-evidence"}
  ]
}
"""  # noqa: E501

SNAPSHOT = """\
{
  "type": "object",
  "properties": {
    "total": {}
  },
  "x-schemalint": {
    "format_version": 1,
    "source": "billing.py::Invoice",
    "note": "Totals are Money",
    "imported": "0123abcd",
    "unknowns": [
      {
        "pointer": "/properties/total",
        "reason": "the type comes from another package",
        "source": "Money",
        "affects": "shape"
      }
    ]
  }
}
"""

REMOVAL = """\
{
  "not": {},
  "x-schemalint": {
    "format_version": 1,
    "source": "billing.py::Invoice",
    "removed": true
  }
}
"""


def only_keys_of(model, value):
    if isinstance(model, dict):
        return {key: only_keys_of(inner, value[key]) for key, inner in model.items()}
    return [only_keys_of(*pair) for pair in zip(model, value, strict=True)] if isinstance(model, list) else value


def test_config(workspace):
    config = load_config(workspace.write("schemalint.toml", CONFIG))
    as_read = TypeAdapter(Config).dump_python(config, mode="json", by_alias=True)
    assert only_keys_of(written := tomllib.loads(CONFIG), as_read) == written


def test_baseline(workspace):
    fields = {"verdict": {"type": "boolean"}, "reasoning": {"type": "string"}}
    workspace.write("s.json", {"type": "object", "properties": fields, "required": [*fields]})
    workspace.write("schemalint-baseline.json", BASELINE)
    assert len(workspace.report("check", "--target", "openai", "--no-baseline")["findings"]) == 2
    assert workspace.report("check", "--target", "openai")["findings"] == []


def test_snapshots(workspace):
    workspace.write("contracts/Invoice/1.0.0.json", SNAPSHOT)
    workspace.write("contracts/Invoice/2.0.0.json", REMOVAL)
    first, last = (
        parse_snapshot(text, f"contracts/Invoice/{version}.json", Version.parse(version))
        for version, text in (("1.0.0", SNAPSHOT), ("2.0.0", REMOVAL))
    )
    assert (first.source, first.note, first.imported) == ("billing.py::Invoice", "Totals are Money", "0123abcd")
    assert first.schema.document == {"type": "object", "properties": {"total": {}}}
    assert first.schema.unknowns == (Unknown("/properties/total", "the type comes from another package", "Money"),)
    assert last.schema is None
    assert (snapshot_text(first), snapshot_text(last)) == (SNAPSHOT, REMOVAL)
    assert "Totals are Money" in workspace.run("log").out


# The first release named these after the code around them: `judge` is now `weigh`, and `obj` is each of its calls.
RENAMED = {
    "shapes.py": """\
def obj(properties):
    return {"type": "object", "properties": properties, "required": ["verdict"]}
""",
    "app.py": """\
from openai import OpenAI
from shapes import obj

def ask(name, schema):
    form = {"type": "json_schema", "json_schema": {"name": name, "schema": schema}}
    return OpenAI().chat.completions.create(model="gpt-5", messages=[], response_format=form)

def judge():
    ask(name="weigh", schema={"type": "object", "properties": {"score": {"type": "integer"}}})
    ask("plain", {"type": "object", "properties": {"verdict": {"type": "boolean"}}})

def review():
    return ask("review", obj({"verdict": {"type": "boolean"}}))

def sort():
    return ask("sort", obj({"verdict": {"type": "integer"}}))
""",
    "schemalint-baseline.json": """\
{
  "format_version": 1,
  "findings": [
    {"schema": "app.py::judge", "pointer": "", "rule": "target-ignores", "target": "openai", "keyword": "strict"},
    {"schema": "shapes.py::obj", "pointer": "", "rule": "target-ignores", "target": "openai", "keyword": "strict"}
  ]
}
""",
    "contracts/judge/1.0.0.json": """\
{
  "type": "object",
  "properties": {
    "score": {
      "type": "integer"
    }
  },
  "x-schemalint": {
    "format_version": 1,
    "source": "app.py::judge"
  }
}
""",
    "contracts/judge_2/1.0.0.json": """\
{
  "type": "object",
  "properties": {
    "verdict": {
      "type": "boolean"
    }
  },
  "x-schemalint": {
    "format_version": 1,
    "source": "app.py::judge#2"
  }
}
""",
    "contracts/obj/1.0.0.json": """\
{
  "type": "object",
  "required": [
    "verdict"
  ],
  "x-schemalint": {
    "format_version": 1,
    "source": "shapes.py::obj",
    "unknowns": [
      {
        "pointer": "",
        "reason": "`properties` is a parameter",
        "source": "properties  # 82d8c7a15297e7f1",
        "affects": "shape"
      }
    ]
  }
}
""",
}


@pytest.fixture
def renamed(workspace):
    for path, text in RENAMED.items():
        workspace.write(path, text)
    workspace.commit()
    return workspace


def at_fault(workspace, *flags):
    return {finding["schema"].partition("::")[2] for finding in workspace.report("check", *flags)["findings"]}


def test_a_baseline_with_former_ids(renamed):
    assert at_fault(renamed, "--no-baseline") - at_fault(renamed) == {"weigh", "review", "sort"}
    renamed.run("baseline", "--prune")
    entries = json.loads(renamed.read("schemalint-baseline.json"))["findings"]
    # The helper's dict is still a schema when its file is named.
    kept = ["app.py::review", "app.py::sort", "app.py::weigh", "shapes.py::obj"]
    assert [entry["schema"] for entry in entries] == kept


def test_a_suppression_with_a_former_id(renamed):
    before = at_fault(renamed, "--no-baseline")
    renamed.write(
        "schemalint.toml", '[[suppress]]\nrule = "target-ignores"\nschema = "app.py::judge"\nreason = "known"'
    )
    assert at_fault(renamed, "--no-baseline") == before - {"weigh"}


def test_contracts_with_former_ids(renamed):
    assert renamed.run("diff", "--all-versions").code == 0
    renamed.write("app.py", RENAMED["app.py"].replace('"score"', '"mark"'))
    assert renamed.run("diff", "--old", "judge@1.0.0").code == 1
    assert renamed.run("diff", "--old", "judge_2@1.0.0").code == 0
    renamed.run("release")
    later = {
        f"{file.parent.name} {file.stem}": json.loads(file.read_text())["x-schemalint"]["source"]
        for file in renamed.root.glob("contracts/*/*.json")
        if file.stem != "1.0.0"
    }
    assert later == {"judge 2.0.0": "app.py::weigh", "obj 1.0.1": "app.py::review"}
    assert renamed.run("diff").code == 0
