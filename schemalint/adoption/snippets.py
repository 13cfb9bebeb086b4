"""Hook and CI configuration to paste, pinned to the source that this copy was installed from."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from schemalint.adoption.origin import Origin, origin_of
from schemalint.project import Project
from schemalint.tree.base import SOURCE_SUFFIXES
from schemalint.tree.paths import nearest_with, relative_path
from schemalint.wording import as_json

_PACKAGE = "llm-schemalint"
_SOURCES = r"(?i){}\.(" + "|".join(suffix[1:] for suffix in SOURCE_SUFFIXES) + ")$"
_FROM_REPOSITORY = """\
repos:
  - repo: {url}
    rev: {commit}
    hooks:
      - id: schemalint
{check}      - id: schemalint-diff
{diff}"""
_FROM_ELSEWHERE = """\
repos:
  - repo: local
    hooks:
      - id: schemalint
        name: schemalint
        entry: schemalint check --hook
        language: {language}
        require_serial: true
        stages: [pre-commit, pre-merge-commit, pre-push, manual]
{check}      - id: schemalint-diff
        name: schemalint diff
        entry: schemalint diff --hook --staged
        language: {language}
        always_run: true
        pass_filenames: false
        stages: [pre-commit, pre-merge-commit, pre-push, manual]
{diff}"""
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
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: |
          {install}
      - run: |
          {review} --format github --also markdown="$GITHUB_STEP_SUMMARY"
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
    - |
      {install}
    - |
      {review} --also gitlab=gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
"""


@dataclass(frozen=True)
class Snippet:
    """`file` is relative to the top of the repository."""

    file: str
    text: str


class Snippets:
    """`rule_folders` and `rule_packages` hold a team's own rules, which the hook and the job must load too."""

    def __init__(
        self, project: Project, config_path: str, rule_folders: Sequence[Path] = (), rule_packages: Sequence[str] = ()
    ) -> None:
        root = project.tree.root
        self._top = nearest_with(root, ".git") or root
        # Hooks and jobs start at the top of the repository, which may hold several projects.
        self._folder = [] if root == self._top else [self._typed(root)]
        self._config = ["--config", self._typed(root / config_path)] if self._folder else []
        self._rules = [word for folder in rule_folders for word in ("--rules", self._typed(folder))]
        self._origins = {package: origin_of(package) for package in (_PACKAGE, *rule_packages)}
        self._known = [origin for origin in self._origins.values() if origin]
        self._unknown = [package for package, origin in self._origins.items() if not origin]

    def _typed(self, path: Path) -> str:
        typed = relative_path(path, self._top)
        return f"./{typed}" if typed.startswith("-") else typed

    def hooks(self) -> Snippet:
        own, needs = self._origins[_PACKAGE], [] if self._unknown else self._known
        is_repository = own and own.commit and not own.subdirectory and not self._unknown
        check = _settings(needs[1:] if is_repository else needs, [*self._config, *self._rules])
        if self._folder or not is_repository:
            inside = "".join(f"^{re.escape(folder)}/.*" for folder in self._folder)
            check += f"        files: {as_json(_SOURCES.format(inside))}\n"
        diff = _settings([] if is_repository else needs[:1], [*self._config, *self._folder])
        if own and is_repository:
            text = _FROM_REPOSITORY.format(url=as_json(own.url), commit=as_json(own.commit), check=check, diff=diff)
        else:
            text = _FROM_ELSEWHERE.format(language="system" if self._unknown else "python", check=check, diff=diff)
        return Snippet(".pre-commit-config.yaml", text)

    def job(self) -> Snippet:
        needs = [origin.requirement if origin else f"<where {name} is>" for name, origin in self._origins.items()]
        install = shlex.join(["pip", "install", *needs])
        review = shlex.join(["schemalint", "review", *self._folder, *self._rules])
        if (self._top / ".gitlab-ci.yml").is_file():
            return Snippet(".gitlab-ci.yml", _GITLAB.format(install=install, review=review))
        return Snippet(".github/workflows/schemalint.yml", _GITHUB.format(install=install, review=review))

    def cautions(self) -> Iterator[str]:
        for package in self._unknown:
            yield (
                f"Nothing records where {package} was installed from, so the hooks run the `schemalint` on your PATH, "
                "and a CI job needs the address filled in."
            )
        for package, origin in self._origins.items():
            if origin and origin.is_local:
                yield (
                    f"{package} was installed from a path on this machine. For other machines, install it from a git "
                    "URL that they can reach, and run `schemalint init` again."
                )


def _settings(needs: Sequence[Origin], arguments: Sequence[str]) -> str:
    settings = {"additional_dependencies": [origin.requirement for origin in needs], "args": list(arguments)}
    return "".join(f"        {key}: {as_json(value)}\n" for key, value in settings.items() if value)
