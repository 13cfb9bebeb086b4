"""The one way in which a user's file is written: whole, or not at all."""

import errno
import os
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from schemalint.errors import SchemalintError
from schemalint.tree.base import Tree
from schemalint.tree.encoding import encode_like
from schemalint.tree.folder import FolderTree

_DRAFTS = f".schemalint-{'[0-9a-f]' * 8}.tmp"
# A draft is locked before anything is written to it, so an empty one that is younger than this may be in use.
_SECONDS_TO_LOCK = 60
# When each folder was last changed by this process. Without it, writing n files would list their folder n times.
_tidy_at: dict[Path, int] = {}


def write_text(tree: Tree, path: str, text: str) -> None:
    """Create or replace a file under the tree's root, keeping its encoding and line ends."""
    if not tree.holds(path):
        raise SchemalintError("a link on this path leads outside the project", path)
    target = Path(os.path.realpath(tree.root / path))
    try:
        data = encode_like(FolderTree(tree.root).read_bytes(path) if target.exists() else b"", text, path)
        target.parent.mkdir(parents=True, exist_ok=True)
        replace_file(target, data)
    except OSError as error:
        raise SchemalintError(f"cannot write the file: {error.strerror}", path) from None


def replace_file(file: Path, data: bytes) -> None:
    """Keeps the file's owner, group, mode and access list, and any symbolic link to it. Raises `OSError`."""
    target = Path(os.path.realpath(file))
    folder, exists = target.parent, target.exists()
    # Replacing a file needs only its folder to be writable, but its own mode is what the user has asked for.
    if exists and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    if _tidy_at.get(folder) != folder.stat().st_mtime_ns:
        _clear_abandoned_drafts(folder)
    with _termination_deferred():
        try:
            _swap(target, data, exists)
        except OSError as error:
            if not exists or error.errno not in (errno.EPERM, errno.EACCES, errno.EBUSY, errno.EROFS, errno.EINVAL):
                raise
            _overwrite(target, data)
    _tidy_at[folder] = folder.stat().st_mtime_ns


def _swap(target: Path, data: bytes, exists: bool) -> None:
    draft = target.with_name(f".schemalint-{os.urandom(4).hex()}.tmp")
    file = draft.open("xb")
    try:
        with file:
            with suppress(OSError):  # not every file system has locks
                _lock(file)
            if exists:
                _copy_access(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(target: Path, draft: Path) -> None:
    old, new = target.stat(), draft.stat()
    if sys.platform != "win32" and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        os.chown(draft, old.st_uid, old.st_gid)
    shutil.copystat(target, draft)
    os.utime(draft)


def _overwrite(target: Path, data: bytes) -> None:
    """For a file that can be written and not replaced: another user's, a mount point, or one in a closed folder."""
    with target.open("r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            # The file grows first, so that a full disk leaves what it held.
            if file.write(data[size:]) < len(data) - size:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError:
            file.truncate(size)
            raise
        file.seek(0)
        file.write(data[:size])
        file.truncate(len(data))


def _lock(file: BinaryIO) -> None:
    """The lock ends with its process, however that ends. Windows needs none, as it will not remove an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _clear_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            status = draft.lstat()
            if draft.is_file() and (status.st_size or time.time() - status.st_mtime > _SECONDS_TO_LOCK):
                with draft.open("rb") as file:
                    _lock(file)
                draft.unlink()


@contextmanager
def _termination_deferred() -> Iterator[None]:
    """These signals end Python with no clean-up, which would leave the draft in the user's repository."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
