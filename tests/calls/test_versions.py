"""The version of an SDK, from each kind of file that gives one."""

import json

import pytest

from schemalint.calls.versions import with_version
from schemalint.schema import Route
from schemalint.store import Store
from schemalint.tree.memory import MemoryTree

APP = """
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

class Scores(BaseModel):
    by_name: dict[str, int]

ChatOpenAI(model="gpt-4o").with_structured_output(Scores)
"""


def version(files, via="litellm", target=None, path="app/main.py"):
    return with_version(Route(target, via), Store(MemoryTree(files)), path).via_version


def locked(name, release):
    return f'[[package]]\nname = "{name}"\nversion = "{release}"\n'


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("litellm==1.80.5", "1.80.5"),
        ("LiteLLM[proxy] == 1.80 ; python_version < '3.13'  # 2.0 breaks", "1.80.0"),
        ("litellm==1.80.5 \\\r\n    --hash=sha256:1234", "1.80.5"),
        ("litellm==1.80.5.post1", "1.80.5"),
        ("litellm==1.80.*", "1.80"),
        ("litellm~=1.80.1", "1.80"),
        ("litellm>=1.2,<1.81.0", "1.80"),
        ("litellm>=1.2,!=1.5", None),
        ("litellm", None),
        ("# litellm==1.0.0", None),
        ("litellm-enterprise==0.1.0", None),
        ("litellm @ git+https://example.com/litellm@v1", None),
    ],
)
def test_a_requirement(line, expected):
    assert version({"requirements.txt": f"rich==13.0.0\n{line}\n"}) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("uv.lock", locked("litellm-proxy", "0.1.0") + locked("litellm", "1.80.5")),
        ("poetry.lock", locked("litellm", "1.80.5")),
        ("Pipfile.lock", json.dumps({"default": {"litellm": {"hashes": ["a"], "version": "==1.80.5"}}}, indent=4)),
        ("requirements-dev.txt", "litellm==1.80.5"),
        ("requirements/base.txt", "litellm==1.80.5"),
        ("pyproject.toml", '[project]\ndependencies = ["litellm (==1.80.5)"]'),
        ("pyproject.toml", '[tool.poetry.dependencies]\nlitellm = { version = "1.80.5", extras = ["proxy"] }'),
    ],
)
def test_each_python_file(name, text):
    assert version({name: text}) == "1.80.5"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package-lock.json", json.dumps({"packages": {"node_modules/ai": {"version": "6.0.9"}}})),
        ("pnpm-lock.yaml", "packages:\n\n  ai@6.0.9:\n    resolution: {}\n  ai@7.1.0:\n  openai@6.5.0:\n"),
        ("yarn.lock", 'ai@^6.0.0:\n  version "6.0.9"\n\nopenai@^6.0.0:\n  version "6.5.0"\n'),
        ("yarn.lock", '"ai@npm:^6.0.0":\n  version: 6.0.9\n'),
        ("bun.lock", '{"packages": {"ai": ["ai@6.0.9", ""]}}'),
    ],
)
def test_each_lock_file_of_a_workspace(name, text):
    assert version({name: text, "app/package.json": '{"dependencies": {"ai": "^6.0.0"}}'}, "ai-sdk") == "6.0.9"


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [("^6.0.0", "6"), ("~5.0.3", "5.0"), ("5.x", "5"), ("^5 || ^6", "6"), (">=5", None), ("catalog:", None)],
)
def test_a_range_in_a_manifest(wanted, expected):
    assert version({"package.json": json.dumps({"dependencies": {"ai": wanted}})}, "ai-sdk") == expected


def test_a_range_in_a_pnpm_catalog():
    files = {
        "package.json": '{"dependencies": {"ai": "catalog:"}}',
        "pnpm-workspace.yaml": "catalog:\n  'ai': ^5.0.1 # SDK",
    }
    assert version(files, "ai-sdk") == "5"


def test_the_nearest_pin_wins_and_a_lock_file_settles_a_range():
    lock = {"uv.lock": locked("litellm", "1.80.5"), "pyproject.toml": "not = [toml"}
    assert version({**lock, "app/requirements.txt": "litellm==1.90.0"}) == "1.90.0"
    assert (
        version({**lock, "app/requirements.txt": "litellm<2", "other/requirements.txt": "litellm==1.0.0"}) == "1.80.5"
    )


def test_langchain_has_a_version_for_each_provider():
    files = {"requirements.txt": "langchain==1.0.0\nlangchain_openai==0.2.14\nlangchain-google-genai==4.1.0"}
    found = [version(files, "langchain", target) for target in ("azure", "gemini", "anthropic")]
    assert found == ["0.2.14", "4.1.0", None]


def test_a_finding_follows_the_pin_and_says_when_there_is_none(workspace):
    def errors():
        return workspace.report("check", "--select", "target-rejects")["findings"]

    workspace.write("app.py", APP)
    assert "assumes the newest langchain" in errors()[0]["help"]
    workspace.write("requirements.txt", "langchain-openai==0.2.14")
    assert errors() == []
    workspace.write("requirements.txt", "langchain-openai==1.0.0")
    assert "assumes" not in errors()[0]["help"]
