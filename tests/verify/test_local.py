"""The command on a local model."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.version import Version

from schemalint.verify.data.case_files import CaseFile
from schemalint.verify.decoding.local.locating import locate
from schemalint.verify.options import VerifyOptions
from schemalint.verify.run import verify
from schemalint.verify.subjects import between
from tests.samples import closed
from tests.verify.samples import CLOSED, MODEL, STRING, TICKETS, counts, jsonl, write_pair

pytestmark = [pytest.mark.model, pytest.mark.xdist_group("model"), pytest.mark.usefixtures("one_thread")]


@pytest.fixture(scope="module")
def base_model(tmp_path_factory):
    """A folder with a tiny random model that has no chat template."""
    import transformers

    folder = tmp_path_factory.mktemp("model")
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate(MODEL, None, print).folder)
    tokenizer.chat_template = None
    tokenizer.save_pretrained(folder)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_embd=16, n_layer=1, n_head=2, eos_token_id=2)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


def test_masked_decoding_and_then_a_cached_run_that_never_imports_torch(workspace):
    command = *write_pair(workspace, cases=TICKETS[:3] + TICKETS[3::6]), "--model", MODEL, "--trace", "x2"
    run = workspace.spawn(*command, "--format", "json")
    old, new = run.json["runs"]
    assert counts(old["valid"]) == counts(new["valid"]) == (4, 4)
    assert (counts(old["abstention"]["topic"]), len(run.json["model"]["revision"])) == ((0, 1), 40)
    assert (
        new["fields"]["topic"]["escape_probability"]["absent"] > old["fields"]["topic"]["escape_probability"]["absent"]
    )
    [choice] = (step for step in old["outputs"][-1]["trace"] if not step["forced"])
    assert choice["probability"] <= choice["kept"] < 1 - choice["vetoed"][0][1] + 1e-3
    assert all(line.startswith(("Loading", "[")) for line in run.err.splitlines()), "no library may write to stderr"
    assert "Trace of x2 in v1" in workspace.run(*command).out

    program = "import sys, atexit; atexit.register(lambda: print('torch' in sys.modules, file=sys.stderr))"
    program += "; from schemalint.cli import main; main()"
    again = subprocess.run(
        [sys.executable, "-c", program, *command, "--format", "json"], capture_output=True, text=True
    )
    assert (again.stdout, again.stderr) == (run.out, "False\n")


def test_an_interrupted_run_resumes(workspace, base_model):
    write_pair(workspace)
    totals = []

    def interrupt(label, done, total):
        if done == 10:
            raise KeyboardInterrupt

    def run(progress):
        options = VerifyOptions({"model": str(base_model)}, progress=progress)
        return verify(*between("v1.json", "v2.json", cases=CaseFile(workspace.root / "cases.jsonl")), options)

    with pytest.raises(KeyboardInterrupt):
        run(interrupt)
    result = run(lambda label, done, total: done or totals.append(total))
    assert totals == [14, 24]
    assert [one.valid.hits for one in result.schemas[0].runs] == [24, 24]


def test_what_the_grammar_misses_or_refuses_is_reported_and_hides_nothing_else(workspace, base_model):
    twins = {"type": "array", "items": {"const": 1}, "minItems": 2, "maxItems": 2, "uniqueItems": True}
    workspace.write("twins.json", closed(pair=twins))
    workspace.write("refused.json", closed(code={**STRING, "pattern": r"^(a)\1$"}))
    workspace.write("cases.jsonl", jsonl([{"input": "Hi"}, {"input": "word " * 2000}]))
    report = workspace.report("verify", "refused.json", "twins.json", "--cases", "cases.jsonl", "--model", base_model)
    assert counts(report["runs"][0]["forbidden"]) == (1, 1)
    refused, too_long = report["errors"]
    assert (refused["path"], too_long["path"], too_long["line"]) == ("refused.json", "cases.jsonl", 2)
    assert "xgrammar cannot compile the schema" in refused["message"]
    assert "the model's context holds 1,024" in too_long["message"]


def test_the_mask_allows_the_whitespace_that_the_target_does(workspace):
    workspace.write("place.json", closed(city=STRING))
    workspace.write("cases.jsonl", jsonl([{"input": "I live in Rome."}]))
    command = "verify", "place.json", "--cases", "cases.jsonl", "--model", MODEL, "--max-tokens", 24
    fixed, free = (workspace.report(*command, *flags)["runs"][0] for flags in ((), ("--target", "vllm")))
    assert fixed["outputs"][0]["text"].startswith('{"city": "')
    assert free["outputs"][0]["text"].startswith("{\n")
    assert (fixed["whitespace"], free["whitespace"]) == ("fixed", "free")
    workspace.write("schemalint.toml", '[verify]\nwhitespace = "fixed"')
    assert "with fixed whitespace" in workspace.run(*command, "--target", "vllm").out


def test_a_bound_that_the_target_ignores_is_not_enforced_by_the_mask(workspace):
    workspace.write("place.json", closed(city={**STRING, "pattern": "^zq[0-9]$"}))
    workspace.write("cases.jsonl", jsonl([{"input": "I live in Rome."}]))
    command = "verify", "place.json", "--cases", "cases.jsonl", "--model", MODEL, "--max-tokens", 24
    runs = [workspace.report(*command, "--target", target)["runs"][0] for target in ("openai", "gemini")]
    assert [(run["parsed"]["hits"], run["valid"]["hits"]) for run in runs] == [(1, 1), (1, 0)]


def test_the_declared_torch_is_one_that_transformers_uses():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    declared = project["optional-dependencies"]["verify"]

    def least_torch(requirements):
        return max(Version(found[1]) for one in requirements if (found := re.match(r"torch>=([\d.]+)", one)))

    assert least_torch(declared) >= max(Version("2.6"), least_torch(requires("transformers")))


def test_a_models_own_code_is_never_run(workspace, base_model):
    folder = shutil.copytree(base_model, workspace.root / "custom")
    classes = {"AutoConfig": "custom.Config", "AutoModelForCausalLM": "custom.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": classes}))
    (folder / "custom.py").write_text("import os; os.environ['CUSTOM_CODE_RAN'] = '1'")
    run = workspace.run(*write_pair(workspace, CLOSED, CLOSED), "--model", "custom")
    assert (run.code, os.environ.get("CUSTOM_CODE_RAN")) == (2, None)
    assert "needs code from its own repository" in run.err
