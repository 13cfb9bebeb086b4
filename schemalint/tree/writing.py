"""The one way in which a user's file is written: whole, or not at all."""

import os
import shutil
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree.base import Tree
from schemalint.tree.encoding import encode_like


def write_text(tree: Tree, path: str, text: str) -> None:
    """Create or replace a file under the tree's root, keeping its encoding, line ends, mode and any link to it."""
    target = Path(os.path.realpath(tree.root / path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        exists = target.exists()
        data = encode_like(target.read_bytes() if exists else b"", text, path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                os.fsync(file.fileno())
            if exists:
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SchemalintError(f"cannot write the file: {error.strerror}", path) from None
