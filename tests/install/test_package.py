"""The package, installed outside the checkout with only its own dependencies."""

import json
import subprocess
import sys

import pytest

from schemalint.lint.registry import all_rules

pytestmark = [pytest.mark.install, pytest.mark.xdist_group("install")]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, environment, published, tmp_path_factory):
    source = f"git+file://{published}"
    if request.param == "wheel":
        built = tmp_path_factory.mktemp("dist")
        subprocess.run([sys.executable, "-m", "build", "--outdir", built, published], check=True, capture_output=True)
        (source,) = built.glob("*.whl")
    for arguments in (("uninstall", "--yes", "llm-schemalint"), ("install", "--no-compile", source)):
        subprocess.run([environment / "bin/pip", "--quiet", *arguments], check=True)
    return lambda *arguments: subprocess.run(
        [environment / "bin/schemalint", *arguments], capture_output=True, text=True
    )


def test_it_has_the_same_rules_and_its_commands_work(installed, published, workspace):
    old, new = (published / "fixtures/helpdesk" / version for version in ("v1", "v2"))
    assert [rule["id"] for rule in json.loads(installed("rule", "--format", "json").stdout)["rules"]] == list(
        all_rules()
    )
    audit = installed("check", old, "--target", "xgrammar", "--format", "html")
    assert (audit.returncode, "enum-without-escape" in audit.stdout) == (1, True)
    compared = installed("diff", "--old", old, "--new", new)
    assert (compared.returncode, "enum-value-added" in compared.stdout) == (1, True)
    verified = installed("verify", "--old", old, "--new", new, "--cases", old.parent / "cases.jsonl")
    assert (verified.returncode, "[verify]" in verified.stderr + verified.stdout) == (2, True)
