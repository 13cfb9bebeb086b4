import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# What a hook or a CI service sets, and a test must not inherit.
AMBIENT = ("GIT_", "GITHUB_", "CI_", "PRE_COMMIT", "SCHEMALINT_", "FORCE_COLOR", "NO_COLOR", "COLUMNS")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path_factory):
    for name in list(os.environ):
        if name.startswith(AMBIENT) and not name.startswith("GIT_SSL"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SCHEMALINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Workspace:
    """A scratch project that is the current folder."""

    def __init__(self, root: Path):
        self.root = root

    def write(self, path, content):
        """Write bytes as they are, text dedented, and anything else as JSON."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2) + "\n"
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return file

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def run(self, *arguments):
        """Run the command line in this process, which is far quicker than `spawn`."""
        from click.testing import CliRunner

        from schemalint.cli import app

        words = list(map(str, arguments))
        done = CliRunner().invoke(app, words, prog_name="schemalint", catch_exceptions=False)
        return Run(done.exit_code, done.stdout, done.stderr)

    def report(self, *arguments):
        return self.run(*arguments, "--format", "json").json

    def spawn(self, *arguments, **options):
        command = [sys.executable, "-m", "schemalint", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        return Run(done.returncode, done.stdout, done.stderr)

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout.strip()

    def commit(self, message="change"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Workspace(root)


@pytest.fixture
def scripts():
    """A project in memory. One text is `a.ts`, after a first line that imports Zod and the AI SDK."""
    from schemalint.config import Config
    from schemalint.config.tables import validated
    from schemalint.project import Project
    from schemalint.tree.memory import MemoryTree

    imports = 'import { z } from "zod"; import { generateObject, generateText, Output, tool } from "ai";\n'

    def build(main="", others=None, **config):
        texts = {"a.ts": imports + textwrap.dedent(main).lstrip("\n")} if main else {}
        texts |= {path: textwrap.dedent(text).lstrip("\n") for path, text in (others or {}).items()}
        return Project(MemoryTree(texts), validated(Config, config))

    return build
