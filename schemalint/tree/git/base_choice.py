"""Which commit a change is judged against."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from schemalint.errors import SchemalintError
from schemalint.tree.git.repository import Repository

_USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk")
# Where GitHub, GitLab, Bitbucket, Azure Pipelines, Buildkite and Jenkins name the target of a pull request.
_TARGET_BRANCH_VARIABLES = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CHANGE_TARGET",
)
_SHALLOW_CURE = (
    "this clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
)


@dataclass(frozen=True)
class Base:
    """`commit` is None before a repository's first commit. `label` says how it was chosen."""

    commit: str | None
    label: str
    # The commit whose recorded versions can no longer change. It is older than `commit` when a branch is pushed again.
    settled: str | None


def choose_base(repository: Repository, against: str | None = None, head: str | None = None) -> Base:
    """The merge base of `head` (by default HEAD) with `against`, or else with what the environment points to."""
    # A merge in progress has two heads, and what the second brings in is not this change.
    heads = [head] if head else list(filter(None, map(repository.resolve, ("HEAD", "MERGE_HEAD"))))
    if against is not None:
        if not heads and against == "HEAD":
            return Base(None, "an empty repository", None)
        return _fork_point(repository, [against], heads)
    if not heads:
        return Base(None, "an empty repository", None)
    pushed_from = _set("PRE_COMMIT_FROM_REF")
    if not pushed_from and (target := list(_pull_request_target())):
        return _fork_point(repository, target, heads)
    default = _default_branch(repository)
    if before := pushed_from or _commit_before_push(repository):
        base = _fork_point(repository, [before], heads)
        trunk = default and repository.resolve(default)
        settled = trunk and base.commit and repository.merge_base(trunk, base.commit)
        return replace(base, settled=settled or base.commit)
    return _fork_point(repository, [default or "HEAD"], heads)


def pushed_commit(repository: Repository) -> str | None:
    """The end of the range that pre-commit is judging, when it is judging one."""
    ref = _set("PRE_COMMIT_FROM_REF") and _set("PRE_COMMIT_TO_REF")
    return _first_known(repository, [ref])[1] if ref else None


def _fork_point(repository: Repository, refs: list[str], heads: list[str]) -> Base:
    ref, commit = _first_known(repository, refs)
    shared = repository.merge_base(commit, *heads) if heads else commit
    if shared is None and repository.is_shallow:
        raise SchemalintError(f"cannot find where HEAD left `{ref}`; {_SHALLOW_CURE}")
    shared = shared or commit
    name = ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")
    if shared.startswith(name):
        return Base(shared, shared[:7], shared)
    return Base(
        shared, f"{name} ({shared[:7]})" if shared == commit else f"the merge base with {name} ({shared[:7]})", shared
    )


def _first_known(repository: Repository, refs: list[str]) -> tuple[str, str]:
    for ref in refs:
        if commit := repository.resolve(ref):
            return ref, commit
    if repository.is_shallow:
        raise SchemalintError(f"cannot find the ref `{refs[0]}`; {_SHALLOW_CURE}")
    if repository.resolve(remote := f"origin/{refs[0]}"):
        raise SchemalintError(f"cannot find the ref `{refs[0]}`; did you mean `{remote}`?")
    raise SchemalintError(f"cannot find the ref `{refs[0]}`; fetch it, or name another with --against")


def _pull_request_target() -> Iterator[str]:
    """Every way to name the target, since a CI checkout may hold only one of them."""
    if commit := _set("CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        yield commit
    for branch in filter(None, map(_set, _TARGET_BRANCH_VARIABLES)):
        yield f"origin/{branch.removeprefix('refs/heads/')}"
        yield branch
    yield from filter(None, (_from_event("pull_request", "base", "sha"), _from_event("merge_group", "base_sha")))


def _commit_before_push(repository: Repository) -> str | None:
    before = _from_event("before") or _set("CI_COMMIT_BEFORE_SHA")
    # After a forced push no branch holds that commit, so even a full clone lacks it.
    return before if before and (repository.is_shallow or repository.resolve(before)) else None


def _default_branch(repository: Repository) -> str | None:
    branches = repository.branches()
    named = _set("CI_DEFAULT_BRANCH") or _from_event("repository", "default_branch")
    names = (named,) if named else _USUAL_DEFAULT_BRANCHES
    candidates = [
        branches.get("refs/remotes/origin/HEAD"),
        *(f"refs/{place}/{name}" for place in ("remotes/origin", "heads") for name in names),
    ]
    found = next((branch for branch in candidates if branch in branches), None)
    # In CI nothing is uncommitted, so falling back on HEAD would pass every change.
    return found or (f"origin/{named}" if named else None)


def _set(variable: str) -> str | None:
    return _unless_blank(os.environ.get(variable))


def _unless_blank(value: object) -> str | None:
    """CI services write a commit of zeros for "none"."""
    return value if isinstance(value, str) and value.strip("0") else None


def _from_event(*keys: str) -> str | None:
    """A value from the event that started a GitHub workflow."""
    try:
        value: Any = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        for key in keys:
            value = value[key]
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return _unless_blank(value)
