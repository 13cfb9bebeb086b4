"""`--endpoint` against a real server. `make test-ollama` starts one."""

import os
import shutil
import subprocess

import pytest

from schemalint.verify.decoding.local.locating import locate
from tests.verify.samples import MODEL, TICKETS, counts, write_pair

OLLAMA = os.environ.get("TEST_OLLAMA")
pytestmark = pytest.mark.skipif(not OLLAMA, reason="run by `make test-ollama`")

MODELFILE = """FROM ./weights
TEMPLATE \"\"\"{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
\"\"\"
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
PARAMETER num_ctx 512
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ollama")
    # Ollama does not follow the links of the Hugging Face cache.
    shutil.copytree(locate(MODEL, None, print).folder, folder / "weights")
    (folder / "Modelfile").write_text(MODELFILE)
    subprocess.run([OLLAMA, "create", "smol"], cwd=folder, check=True, capture_output=True)
    shutil.rmtree(folder)
    return "--endpoint", f"http://{os.environ['OLLAMA_HOST']}/v1"


def test_the_server_masks_each_version_and_gives_token_counts(workspace, served):
    report = workspace.report(*write_pair(workspace), *served, "--model", "smol")
    assert report["errors"] == []
    old, new = report["runs"]
    assert counts(old["valid"]) == counts(new["valid"]) == (24, 24)
    assert counts(old["abstention"]["topic"]) == (0, 8)
    assert 3 < new["fields"]["topic"]["tokens"] <= new["tokens"]
    assert 0 < new["fields"]["topic"]["escape_probability"]["all"] < 1
    assert report["unavailable"] == ["the probability of a forbidden escape", "the mask trace"]


def test_a_reply_cut_at_the_limit_is_a_truncation(workspace, served):
    report = workspace.report(*write_pair(workspace), *served, "--model", "smol", "--max-tokens", 2)
    assert "every output was truncated" in report["errors"][0]["message"]
    assert [counts(run["truncated"]) for run in report["runs"]] == [(24, 24)] * 2


@pytest.mark.parametrize("shot", [True, False], ids=["an example", "the input"])
def test_a_prompt_that_the_server_would_cut_is_an_error(workspace, served, shot):
    long = {"input": "My parcel is late. " * 200, "expected": {"topic": "shipping"}, "shot": shot}
    run = workspace.run(*write_pair(workspace, cases=[long, TICKETS[3]]), *served, "--model", "smol")
    assert (run.code, "Ollama cuts the longest prompt" in run.err) == (2, True), run.err


def test_a_top_k_that_the_server_would_ignore_is_an_error(workspace, served):
    run = workspace.run(*write_pair(workspace), *served, "--model", "smol", "--temperature", 1, "--top-k", 1)
    assert (run.code, "Ollama ignores `top_k`" in run.err) == (2, True)


def test_a_model_that_the_server_lacks_is_an_error(workspace, served):
    run = workspace.run(*write_pair(workspace), *served, "--model", "missing")
    assert run.code == 2
    assert "cannot use `missing`" in run.err
    assert "HTTP 404" in run.err
