"""Which commit a change is judged against. Where that cannot be told, HEAD is never compared with itself."""

from msgspec import Struct

from schemalint.errors import SchemalintError
from schemalint.records import replace
from schemalint.tree.git import environment
from schemalint.tree.git.environment import Push
from schemalint.tree.git.repository import Repository, branch_name

_USUAL_DEFAULT_BRANCHES = ("main", "master", "trunk")
_CI_CURE = "set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
_NAME_IT = "name the base with --against, or with `against` in the config"


class Base(Struct, frozen=True):
    """`commit` is None before a repository's first commit. `label` says how it was chosen."""

    commit: str | None
    label: str
    # The commit whose recorded versions can no longer change. It is older than `commit` for a range within a branch.
    settled: str | None


def choose_base(repository: Repository, against: str | None = None, head: str | None = None) -> Base:
    """The merge base of `head` (by default HEAD) with `against`, or else with what the environment points to."""
    heads = [head] if head else repository.heads()
    if not heads and against in (None, "HEAD"):
        return Base(None, "an empty repository", None)
    if against is not None:
        return _named(repository, against, heads)
    if start := environment.range_start():
        return _start_of_range(repository, start, heads)
    if target := list(environment.pull_request_target()):
        base = _fork_point(repository, target, heads)
        _require_pull_request(repository, base, heads)
        return base
    default, push = _default_branch(repository), environment.push()
    if push and _is_onto(repository, push, default, heads):
        return _before(repository, push)
    base = _fork_point(repository, [default or "HEAD"], heads)
    if base.commit == heads[0]:
        _require_default_branch(repository, default)
    return base


def pushed_commit(repository: Repository) -> str | None:
    """The end of the range that pre-commit is judging, when it is judging one."""
    ref = environment.range_end()
    return _first_known(repository, [ref])[1] if ref else None


def _named(repository: Repository, against: str, heads: list[str]) -> Base:
    if (push := environment.push()) and push.branch == branch_name(against).removeprefix("origin/"):
        return _before(repository, push)
    base = _fork_point(repository, [against], heads)
    # A job may also work on a repository that the event is not about.
    is_about_this = any(map(repository.resolve, list(environment.pull_request_target())[-1:]))
    if environment.checks_out_the_target() and is_about_this and heads and against != "HEAD":
        _require_pull_request(repository, base, heads)
    return base


def _start_of_range(repository: Repository, start: str, heads: list[str]) -> Base:
    base = _fork_point(repository, [start], heads)
    trunk = repository.resolve(_default_branch(repository) or "")
    settled = trunk and base.commit and repository.merge_base(trunk, base.commit)
    return replace(base, settled=settled or base.commit)


def _is_onto(repository: Repository, push: Push, default: str | None, heads: list[str]) -> bool:
    """Any branch but the default is judged whole, so that a further push cannot turn it green."""
    if default is None:
        return not repository.is_partial
    if push.branch:
        return push.branch == branch_name(default)
    trunk = repository.resolve(default)
    return trunk is not None and repository.contains(trunk, heads[0])


def _before(repository: Repository, push: Push) -> Base:
    """Not a merge base: what a forced push takes back is a change to those who had it."""
    if commit := repository.resolve(push.before):
        return Base(commit, f"the commit before the push ({commit[:7]})", commit)
    cure = f"a forced push leaves it on no branch: run `git fetch origin {push.before}`, or {_NAME_IT}"
    cause = _fetch_cure(repository) if repository.is_shallow else cure
    raise SchemalintError(f"cannot find the commit before the push, {push.before[:7]}; {cause}")


def _require_pull_request(repository: Repository, base: Base, heads: list[str]) -> None:
    tip = environment.pull_request_head()
    if tip and (commit := repository.resolve(tip)) and any(repository.contains(head, commit) for head in heads):
        return
    if sum((bool(tip), base.commit == heads[0], environment.checks_out_the_target())) > 1:
        raise SchemalintError(
            "the checkout does not hold the pull request, so nothing of it would be compared; "
            "run on `pull_request`, and not on `pull_request_target`, with the default `ref`"
        )


def _require_default_branch(repository: Repository, default: str | None) -> None:
    """HEAD is the base on the default branch, and in a repository that has no other."""
    if default is None and repository.is_partial:
        raise SchemalintError(f"cannot find the default branch; {_fetch_cure(repository)}; or {_NAME_IT}")
    if default is None:
        is_doubtful = [name.startswith("refs/heads/") for name in repository.branches()] != [True]
    else:
        # A clone of somebody's working copy takes the branch that was checked out there for the default.
        is_doubtful = repository.is_partial and branch_name(default) not in _default_names(repository)
    if is_doubtful and not repository.has_uncommitted_changes():
        fetch = f"{_fetch_cure(repository)}; then " if repository.is_partial else ""
        cure = f"{fetch}name it with `git remote set-head origin BRANCH`; or {_NAME_IT}"
        raise SchemalintError(f"cannot tell the default branch, so HEAD would be compared with itself; {cure}")


def _default_names(repository: Repository) -> list[str]:
    named = environment.default_branch_name()
    return [named] if named else [*_USUAL_DEFAULT_BRANCHES, *repository.setting("init.defaultBranch")]


def _default_branch(repository: Repository) -> str | None:
    branches, names = repository.branches(), _default_names(repository)
    usual = [f"refs/{place}/{name}" for place in ("remotes/origin", "heads") for name in names]
    if named := environment.default_branch_name():
        return next((branch for branch in usual if branch in branches), f"refs/remotes/origin/{named}")
    on_other_remotes = [
        *(target for branch, target in branches.items() if branch.endswith("/HEAD")),
        *(branch for name in names for branch in branches if branch_name(branch) == name),
    ]
    candidates = (branches.get("refs/remotes/origin/HEAD"), *usual, *on_other_remotes)
    return next((branch for branch in candidates if branch in branches), None)


def _fork_point(repository: Repository, refs: list[str], heads: list[str]) -> Base:
    ref, commit = _first_known(repository, refs)
    shared = repository.merge_base(commit, *heads) if heads else commit
    name = _short(ref)
    if shared is None and repository.is_shallow:
        raise SchemalintError(f"cannot find where HEAD left `{name}`; {_fetch_cure(repository)}")
    shared = shared or commit
    if shared.startswith(name):
        return Base(shared, shared[:7], shared)
    return Base(
        shared, f"{name} ({shared[:7]})" if shared == commit else f"the merge base with {name} ({shared[:7]})", shared
    )


def _first_known(repository: Repository, refs: list[str]) -> tuple[str, str]:
    for ref in refs:
        if commit := repository.resolve(ref):
            return ref, commit
    name = _short(refs[0])
    if repository.resolve(remote := f"origin/{name}"):
        raise SchemalintError(f"cannot find the ref `{name}`; did you mean `{remote}`?")
    cure = _fetch_cure(repository) if repository.is_partial else "fetch it, or name another with --against"
    raise SchemalintError(f"cannot find the ref `{name}`; {cure}")


def _short(ref: str) -> str:
    return ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")


def _fetch_cure(repository: Repository) -> str:
    widen = "git remote set-branches origin '*' && " if repository.is_single_branch else ""
    if repository.is_shallow:
        return f"this clone is shallow: run `{widen}git fetch --unshallow`, or {_CI_CURE}"
    return f"this clone has a single branch: run `{widen}git fetch`, or {_CI_CURE}"
