"""Hook and CI configuration to paste, pinned to the source that this copy was installed from."""

import json
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit

from schemalint.tree import Tree

_HOOKS = """\
repos:
  - repo: {url}
    rev: {revision}
    hooks:
      - id: schemalint
      - id: schemalint-diff
"""
_GITHUB = """\
name: schemalint
on: pull_request
permissions:
  contents: read
jobs:
  schemalint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: pipx install "git+{url}@{revision}"
      - run: schemalint review --format github --also markdown="$GITHUB_STEP_SUMMARY"
"""
_GITLAB = """\
schemalint:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # Code Quality compares a merge request with the report of its target branch.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
  script:
    - pip install "git+{url}@{revision}"
    - schemalint review --also gitlab=gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
"""


@dataclass(frozen=True)
class Snippet:
    file: str
    text: str


def snippets(tree: Tree) -> tuple[Snippet, ...]:
    url, revision = _origin()
    on_gitlab = tree.is_file(".gitlab-ci.yml")
    ci = (".gitlab-ci.yml", _GITLAB) if on_gitlab else (".github/workflows/schemalint.yml", _GITHUB)
    templates = ((".pre-commit-config.yaml", _HOOKS), ci)
    return tuple(Snippet(file, text.format(url=url, revision=revision)) for file, text in templates)


def _origin() -> tuple[str, str]:
    """The git URL and commit that the installer recorded (PEP 610), or placeholders."""
    with suppress(PackageNotFoundError, ValueError, KeyError):
        recorded = json.loads(distribution("llm-schemalint").read_text("direct_url.json") or "")
        if urlsplit(recorded["url"]).password is None:
            return recorded["url"], recorded["vcs_info"]["commit_id"]
    return "<schemalint-git-url>", "<tag-or-commit>"
