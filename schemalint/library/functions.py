"""The public functions. Each imports what it needs when called, since the command line imports this package too."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from schemalint.errors import SchemalintError
from schemalint.records import replace

if TYPE_CHECKING:
    from schemalint.diff.model import DiffResult
    from schemalint.lint.finding import CheckResult
    from schemalint.result import Result
    from schemalint.schema import Schema
    from schemalint.verify.decoding.function import ModelFunction
    from schemalint.verify.model import VerifyResult
    from schemalint.verify.slots import Scorer

FilePath: TypeAlias = "str | os.PathLike[str]"
# A file or a schema's id, a JSON Schema as a dict, a Pydantic class, dataclass or TypedDict, or what `load` returned.
SchemaLike: TypeAlias = "FilePath | Mapping[str, Any] | type | Schema"
# A file of cases or outputs, or what its lines would hold.
Rows: TypeAlias = "FilePath | Iterable[Mapping[str, Any]]"


def load(subject: SchemaLike, *, config: FilePath | None = None) -> Schema:
    """Read one schema. A Python file is read without being run. Raises `SchemalintError` for bad input."""
    from schemalint.library.subjects import opened

    return opened(subject, _path(config))[1]


def check(
    *subjects: SchemaLike,
    targets: str | Iterable[str] = (),
    via: str | None = None,
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    pedantic: bool = False,
    config: FilePath | None = None,
) -> CheckResult:
    """Lint schemas, or files and folders as `schemalint check` does. With no subject, the current folder."""
    from schemalint.lint import engine
    from schemalint.lint.options import CheckOptions
    from schemalint.project import open_project
    from schemalint.project.listing import Request

    options = CheckOptions(_names(targets), via, _names(select), _names(ignore), pedantic)
    paths = [subject for subject in subjects if isinstance(subject, str | os.PathLike)]
    if len(paths) == len(subjects):
        project, inside = open_project(paths, config_file=_path(config))
        return engine.audit(project, Request(inside), options)
    from schemalint.library.subjects import opened_together

    return engine.check(*opened_together(subjects, _path(config)), options)


def diff(
    old: SchemaLike | None = None,
    new: SchemaLike | None = None,
    *,
    against: str | None = None,
    semantics: Literal["generated", "standard"] | None = None,
    config: FilePath | None = None,
) -> DiffResult:
    """Compare two schemas, files or folders. With neither, compare the current folder with a git ref."""
    from schemalint.diff import between, run
    from schemalint.diff.options import DiffOptions
    from schemalint.library.subjects import opened
    from schemalint.project import open_project
    from schemalint.project.listing import Request

    if semantics not in (None, "generated", "standard"):
        raise SchemalintError('`semantics` is "generated" or "standard"')
    options = DiffOptions(against, semantics=semantics)
    if old is None and new is None:
        project, inside = open_project(config_file=_path(config))
        return run.diff(project, Request(inside), options)
    if old is None or new is None or against:
        raise SchemalintError("give both `old` and `new`, or neither and perhaps `against`")
    if isinstance(old, str | os.PathLike) and isinstance(new, str | os.PathLike):
        return between.diff_between(os.fspath(old), os.fspath(new), options, config_file=_path(config))
    (old_project, before), (project, after) = opened(old, _path(config)), opened(new, _path(config))
    return replace(run.diff_schemas(project, [(before, after)], options), old_tree=old_project.tree)


def verify(
    *versions: SchemaLike,
    cases: Rows | None = None,
    outputs: Rows | Sequence[Rows] | None = None,
    columns: Mapping[str, str] | None = None,
    fixes: bool = False,
    prompt: FilePath | Sequence[Mapping[str, str]] | None = None,
    model: str | ModelFunction | Sequence[str | ModelFunction] | None = None,
    scorers: Mapping[str, Scorer] | None = None,
    endpoint: str | None = None,
    target: str | None = None,
    config: FilePath | None = None,
    **settings: object,
) -> VerifyResult:
    """Decode cases against each version of a schema, oldest first, or score their recorded `outputs`.

    The versions count as 1, 2 and so on. `settings` are keys of the config's `verify` table, such as `max_tokens`.
    """
    from schemalint.contracts.store import Contracts
    from schemalint.contracts.versions import Version
    from schemalint.library import verifying
    from schemalint.library.subjects import opened
    from schemalint.verify import run
    from schemalint.verify.data.case_files import CaseFile
    from schemalint.verify.options import VerifyOptions
    from schemalint.verify.subjects import with_cases
    from schemalint.verify.variants import Variant

    if not versions:
        raise SchemalintError("give at least one version of a schema")
    projects, schemas = zip(*(opened(version, _path(config)) for version in versions), strict=True)
    project = projects[-1]
    variants = tuple(
        Variant(f"v{n}", schema, Version(n, 0, 0), project=projects[n - 1]) for n, schema in enumerate(schemas, 1)
    )
    is_setting = verifying.names_a_file(prompt, project)
    options = VerifyOptions(
        {**settings, "prompt": prompt} if is_setting else settings,
        models=verifying.models_of(model),
        prompts=() if is_setting else verifying.prompts_of(prompt),
        target=target,
        fixes=fixes,
        outputs=verifying.logs_of(outputs),
        columns=columns or {},
        scorers=scorers or {},
        endpoint=endpoint,
    )
    given = None if cases is None else CaseFile(verifying.source_of(cases), options.columns)
    contract = None if given else Contracts(project.tree, project.config).of(schemas[-1])
    return run.verify(project, [with_cases(variants, given, project, contract)], options)


def render(result: Result, output_format: str = "text") -> str:
    """A result as the command line prints it: text, json, markdown, html, github, sarif, gitlab or junit."""
    from schemalint import report

    return report.render(result, output_format)


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _path(given: FilePath | None) -> Path | None:
    return None if given is None else Path(given)
