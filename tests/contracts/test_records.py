"""Cases and stored outputs, however they were saved."""

import json

import pytest

from tests.samples import closed

OUTPUTS = [json.dumps({"topic": topic}, ensure_ascii=False) for topic in ("billing", "retour\u2028é")]
# Each with the line on which the second output starts.
LAYOUTS = {
    "lines": ("\n".join(OUTPUTS), 2),
    "comments and blanks": (f"{OUTPUTS[0]}\n// from March\n\n{OUTPUTS[1]}\n", 4),
    "joined files": (f"{OUTPUTS[0]}\n\ufeff{OUTPUTS[1]}\n", 2),
    "array": (f"[\n{OUTPUTS[0]},\n{OUTPUTS[1]},\n]\n", 3),
    "jq": ("\n\n".join(json.dumps(json.loads(line), indent=2) for line in OUTPUTS), 5),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_diff_and_verify_see_every_output(workspace, layout, encoding, line_end):
    text, line = LAYOUTS[layout]
    workspace.write("old.json", closed(topic={"type": "string"}))
    workspace.write("new.json", closed(topic={"enum": ["billing"]}))
    workspace.write("outputs.jsonl", text.replace("\n", line_end).encode(encoding))
    replayed = workspace.run("diff", "--old", "old.json", "--new", "new.json", "--outputs", "outputs.jsonl").out
    assert "refuses 1 of 2 outputs" in replayed
    assert f"line {line}" in replayed
    (run,) = workspace.report("verify", "new.json", "--outputs", "outputs.jsonl")["runs"]
    assert (run["valid"]["hits"], run["valid"]["total"]) == (1, 2)
