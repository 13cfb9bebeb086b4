"""What a CI service or pre-commit says about the change that is being judged."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# Where GitHub, GitLab, Bitbucket, Azure Pipelines, Buildkite and Jenkins name the target of a pull request.
_TARGET_BRANCH_VARIABLES = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "CHANGE_TARGET",
)


class Push(NamedTuple):
    """`before` is where the branch stood. `branch` is None if nothing names it."""

    before: str
    branch: str | None


def push() -> Push | None:
    if branch := _set("PRE_COMMIT_REMOTE_BRANCH"):
        before = _set("PRE_COMMIT_FROM_REF")
    else:
        before = _from_event("before") or _set("CI_COMMIT_BEFORE_SHA")
        branch = _from_event("ref") or _set("GITHUB_REF") or _set("CI_COMMIT_BRANCH") or _set("CI_COMMIT_REF_NAME")
    return Push(before, branch and branch.removeprefix("refs/heads/")) if before else None


def range_start() -> str | None:
    """The ref given to `pre-commit run --from-ref`. The range of a push is git's, and says nothing of the base."""
    return None if _set("PRE_COMMIT_REMOTE_BRANCH") else _set("PRE_COMMIT_FROM_REF")


def range_end() -> str | None:
    return _set("PRE_COMMIT_FROM_REF") and _set("PRE_COMMIT_TO_REF")


def pull_request_target() -> Iterator[str]:
    """Every way to name the target, since a CI checkout may hold only one of them."""
    # GitLab sets the first only where it builds a merge, and the second is then older than that merge's parent.
    if commit := _set("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or _set("CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        yield commit
    for branch in filter(None, map(_set, _TARGET_BRANCH_VARIABLES)):
        yield f"origin/{branch.removeprefix('refs/heads/')}"
        yield branch
    yield from filter(None, (_from_event("pull_request", "base", "sha"), _from_event("merge_group", "base_sha")))


def pull_request_head() -> str | None:
    return _from_event("pull_request", "head", "sha")


def checks_out_the_target() -> bool:
    """Whether the default checkout of this GitHub event leaves the pull request out."""
    return _set("GITHUB_EVENT_NAME") == "pull_request_target"


def default_branch_name() -> str | None:
    return _set("CI_DEFAULT_BRANCH") or _from_event("repository", "default_branch")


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
