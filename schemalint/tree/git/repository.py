"""The one module that runs git.

Only GitPython's command wrapper is used. Its object model misreads newer index and ref formats, and ignores the
index that git hands to a hook.
"""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from subprocess import PIPE
from typing import TYPE_CHECKING, NamedTuple

from schemalint.errors import SchemalintError
from schemalint.tree.base import check_size
from schemalint.tree.paths import nearest_with, relative_path

if TYPE_CHECKING:
    from git import Git

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class NoRepository(SchemalintError):
    """The folder is not under git."""


class GitEntry(NamedTuple):
    """A file in a commit or the index."""

    mode: str
    object_id: str
    repository: "Repository"


def branch_name(ref: str) -> str:
    """`main`, for `refs/heads/main` and for that branch on any remote."""
    return ref.split("/", 3)[-1] if ref.startswith("refs/remotes/") else ref.removeprefix("refs/heads/")


class Repository:
    """Paths are relative to `top`, the root of the work tree."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self._batches: dict[int, Git.AutoInterrupt] = {}

    @staticmethod
    def around(folder: Path) -> "Repository":
        if found := nearest_with(folder, ".git"):
            return Repository(found)
        if (top := os.environ.get("GIT_WORK_TREE")) and folder.is_relative_to(Path(top).absolute()):
            return Repository(Path(top).absolute())
        raise NoRepository("this is not a git repository; run inside one, or compare files with --old and --new")

    @cached_property
    def _git(self) -> "Git":
        try:
            from git import Git
        except ImportError:
            raise SchemalintError("git is not on PATH; install it, or compare files with --old and --new") from None
        git = Git(self.top)
        git.update_environment(
            GIT_OPTIONAL_LOCKS="0", GIT_LITERAL_PATHSPECS="1", GIT_TERMINAL_PROMPT="0", **self._own_locations()
        )
        return git

    def _own_locations(self) -> dict[str, str]:
        """A hook inherits the location of its repository and index. Override them if they are another repository's."""
        folder = self.top / ".git"
        if folder.is_file():
            folder = self.top / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
        inherited = os.environ.get("GIT_DIR")
        if not inherited and (index := os.environ.get("GIT_INDEX_FILE")):
            beside = (self.top / index).parent
            inherited = str(beside) if (beside / "HEAD").exists() or not beside.is_dir() else None
        if not inherited or not folder.is_dir() or (self.top / inherited).resolve() == folder.resolve():
            return {}
        return {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(self.top), "GIT_INDEX_FILE": str(folder / "index")}

    def _run(self, *arguments: str) -> str | None:
        """The output, or None for exit status 1, which is how git answers "there is none"."""
        status, output, complaint = self._git.execute(
            ["git", *arguments], with_extended_output=True, with_exceptions=False, stdout_as_string=False
        )
        if status not in (0, 1):
            raise SchemalintError(f"`git {arguments[0]}` failed: {' '.join(complaint.split())}")
        return None if status else os.fsdecode(output)

    def _records(self, *arguments: str) -> list[str]:
        return (self._run(*arguments) or "").split("\0")[:-1]

    def resolve(self, ref: str) -> str | None:
        """The commit that a ref names, if this clone has it."""
        if not ref or ref.startswith(("-", "^")) or "\0" in ref:
            return None
        return self._run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def merge_base(self, commit: str, *heads: str) -> str | None:
        """The last commit that `commit` shares with a merge of `heads`."""
        return self._run("merge-base", commit, *heads)

    def heads(self) -> list[str]:
        """A merge in progress has two, and a repository with no commit has none."""
        return list(filter(None, map(self.resolve, ("HEAD", "MERGE_HEAD"))))

    def contains(self, commit: str, ancestor: str) -> bool:
        return self._run("merge-base", "--is-ancestor", ancestor, commit) is not None

    def last_commit_to(self, path: str) -> str | None:
        heads = self.heads()
        return (self._run("rev-list", "-1", *heads, "--", path) or None) if heads else None

    def last_commits_under(self, folder: str) -> dict[str, str]:
        """For each file that a folder has held, the last commit that changed it."""
        if not (heads := self.heads()):
            return {}
        listing = ("--format=/%H", "-z", "-c", "--name-only", "--root", "--no-renames", "--topo-order")
        commits: dict[str, str] = {}
        commit = ""
        for record in self._records("log", "--no-follow", "--no-show-signature", *listing, *heads, "--", folder):
            if (line := record.strip("\n")).startswith("/"):
                commit = line[1:]
            elif line:
                commits.setdefault(line, commit)
        return commits

    def path_of(self, file: Path) -> str:
        return relative_path(file, self.top)

    def setting(self, name: str) -> list[str]:
        """Each value that git's config gives it."""
        return self._records("config", "-z", "--get-all", name)

    def has_uncommitted_changes(self) -> bool:
        return bool(self._run("status", "--porcelain", "--untracked-files=no"))

    @cached_property
    def is_single_branch(self) -> bool:
        fetched = self.setting("remote.origin.fetch")
        return bool(fetched) and not any("*" in refspec for refspec in fetched)

    @property
    def is_partial(self) -> bool:
        """Whether the clone was made without some commits or branches."""
        return self.is_shallow or self.is_single_branch

    @cached_property
    def is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository") == "true"

    def branches(self) -> dict[str, str]:
        """Each local and remote branch by its full name, with the branch that it stands for if it is symbolic."""
        listing = self._run("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes") or ""
        return {name: target for name, _, target in (line.partition(" ") for line in listing.split("\n") if line)}

    def other_refs(self) -> list[str]:
        """Every tag, and every branch but the one being worked on and its own copies on remotes."""
        own = self._own_branch()
        pushed_to = own and self._run("for-each-ref", "--format=%(push)", own)
        branches = (
            branch
            for branch, target in self.branches().items()
            if not target and branch != pushed_to and branch_name(branch) != branch_name(own)
        )
        return [*(self._run("for-each-ref", "--format=%(refname)", "refs/tags") or "").split(), *branches]

    def _own_branch(self) -> str:
        """HEAD is detached while a branch is rebased."""
        for folder in ("rebase-merge", "rebase-apply"):
            if (file := self.top / (self._run("rev-parse", "--git-path", f"{folder}/head-name") or "")).is_file():
                return os.fsdecode(file.read_bytes()).strip()
        return self._run("symbolic-ref", "--quiet", "HEAD") or ""

    def committed(self, commit: str, folder: str) -> Iterator[tuple[str, GitEntry]]:
        for record in self._records("ls-tree", "-r", "-z", commit, "--", folder or "."):
            details, _, path = record.partition("\t")
            mode, _, object_id = details.split()
            yield path, GitEntry(mode, object_id, self)

    def staged(self, folder: str) -> Iterator[tuple[str, GitEntry]]:
        """What a commit made now would hold."""
        # `git add --intent-to-add` puts an empty stand-in in the index, which no commit gets.
        promised = set(self._records("diff-files", "-z", "--name-only", "--diff-filter=A", "--", folder or "."))
        for record in self._records("ls-files", "--stage", "-z", "--", folder or "."):
            details, _, path = record.partition("\t")
            mode, object_id, stage = details.split()
            if stage != "0":
                raise SchemalintError(f"the index has a merge conflict in `{path}`; resolve it first")
            if path not in promised:
                yield path, GitEntry(mode, object_id, self)

    def not_checked_out(self, root: Path) -> list[str]:
        """The tracked files under a folder, and relative to it, that a sparse checkout leaves out."""
        records = self._records("ls-files", "-t", "-z", "--", root.relative_to(self.top).as_posix())
        skipped = (self.top / record[2:] for record in records if record[0] == "S")
        return [file.relative_to(root).as_posix() for file in skipped if not file.exists()]

    @property
    def _batch(self) -> "Git.AutoInterrupt":
        """One process serves every read, and a fork starts its own. GitPython's own reader of it knows only SHA-1."""
        if os.getpid() not in self._batches:
            self._batches[os.getpid()] = self._git.cat_file("--batch", istream=PIPE, as_process=True)
        return self._batches[os.getpid()]

    def read(self, object_id: str, path: str) -> bytes:
        """`path` is for errors."""
        if (data := self._object(object_id, path)) is None:
            raise SchemalintError("this clone lacks the file's content at that commit; fetch it", path)
        return data

    def read_at(self, ref: str, path: str) -> bytes | None:
        """None if the commit has no such file."""
        return None if "\n" in path else self._object(f"{ref}:{path}", path)

    def _object(self, name: str, path: str) -> bytes | None:
        batch = self._batch
        try:
            batch.stdin.write(os.fsencode(f"{name}\n"))
            batch.stdin.flush()
            if (header := batch.stdout.readline()).endswith(b" missing\n"):
                return None
            size = int(header.split()[2])
            check_size(path, size)
        except (OSError, IndexError, SchemalintError) as error:
            # Whatever is left in the pipe would be taken for the next answer.
            del self._batches[os.getpid()]
            if isinstance(error, SchemalintError):
                raise
            raise SchemalintError("git could not read the file's content at that commit; fetch it", path) from None
        return bytes(batch.stdout.read(size + 1)[:-1])
