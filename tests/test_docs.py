"""The docs are current, their links lead somewhere, and their examples run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from docs.generate import PAGES
from schemalint.config import Config
from schemalint.config.loading import load_config

CHECKOUT = Path(__file__).parent.parent
DOCUMENTS = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def blocks(page, language):
    pattern = rf"^(```+){language}\n(.*?)^\1$"
    return [block for _, block in re.findall(pattern, (CHECKOUT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)]


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_a_generated_page_is_not_stale(file):
    assert file.read_text("utf-8") == PAGES[file](), "run `make docs`"


@pytest.mark.parametrize("page", DOCUMENTS, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"^(```+).*?^\1$|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (CHECKOUT / "README.md").read_text("utf-8")
    assert [page.name for page in DOCUMENTS[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("session", blocks("README.md", "console"), ids=lambda session: session.split()[2])
def test_the_readme_shows_what_the_commands_print(workspace, session):
    shutil.copytree(CHECKOUT / "fixtures/helpdesk", workspace.root / "fixtures/helpdesk")
    command, _, shown = session.partition("\n")
    printed = workspace.run(*shlex.split(command)[2:]).out
    assert re.fullmatch(".*".join(map(re.escape, shown.split("[...]\n"))), printed, re.DOTALL), printed


def test_the_readme_walkthrough(workspace):
    shutil.copytree(CHECKOUT / "fixtures/helpdesk/v1", workspace.root, dirs_exist_ok=True)
    workspace.commit()
    (walkthrough,) = (block for block in blocks("README.md", "sh") if "schemalint release" in block)
    commands = [shlex.split(line, comments=True)[1:] for line in walkthrough.splitlines()]
    assert [workspace.run(*command).code for command in commands] == [1, 0, 1, 0, 1]
    assert "No release accepts a broken reader" in workspace.run("diff").out


def test_every_config_example_is_valid(workspace):
    shown = [block for page in DOCUMENTS for block in blocks(page, "toml") if "[tool.schemalint" in block]
    assert shown
    for block in shown:
        assert load_config(workspace.write("pyproject.toml", block)) != Config()


def test_the_library_example(workspace):
    workspace.write("test_example.py", "\n".join(blocks("docs/library.md", "python")))
    assert pytest.main(["-q", "-p", "no:cacheprovider", "test_example.py"]) == 0
