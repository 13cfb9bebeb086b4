"""The one way in which a user's file is written: whole, or not at all."""

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree.base import Tree
from schemalint.tree.encoding import encode_like
from schemalint.tree.folder import FolderTree


def write_text(tree: Tree, path: str, text: str) -> None:
    """Create or replace a file under the tree's root, keeping its encoding, line ends, mode and any link to it."""
    if not tree.holds(path):
        raise SchemalintError("a link on this path leads outside the project", path)
    target = Path(os.path.realpath(tree.root / path))
    try:
        exists = target.exists()
        # Replacing a file needs only its folder to be writable, but its own mode is what the user has asked for.
        if exists and not target.stat().st_mode & 0o222:
            raise SchemalintError("cannot write the file: it is read-only", path)
        data = encode_like(FolderTree(tree.root).read_bytes(path) if exists else b"", text, path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _termination_deferred():
            _replace(target, data, keep_mode=exists)
    except OSError as error:
        raise SchemalintError(f"cannot write the file: {error.strerror}", path) from None


def _replace(target: Path, data: bytes, *, keep_mode: bool) -> None:
    draft = target.with_name(f".schemalint-{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if keep_mode:
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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
