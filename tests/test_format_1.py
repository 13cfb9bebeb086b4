"""Files as the first release wrote and read them. Users have these in their repositories: never edit the texts."""

import tomllib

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


def test_config(workspace):
    config = load_config(workspace.write("schemalint.toml", CONFIG))
    assert config.model_dump(mode="json", by_alias=True, exclude_unset=True) == tomllib.loads(CONFIG)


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
