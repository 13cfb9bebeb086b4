"""Check what arrives on standard input as if it were a file of the project."""

import sys
from pathlib import Path

from schemalint.cli.requests import open_request
from schemalint.errors import SchemalintError
from schemalint.limits import MAX_FILE_BYTES
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.tree import MemoryTree
from schemalint.tree.encoding import as_saved

_NAME_IT = "name the file that it stands for with --stdin-filename, as in `--stdin-filename app/models.py`"


def open_piped(
    name: str | None, config: Path | None, no_cache: bool, *, everything: bool, hook: bool
) -> tuple[Project, Request]:
    """The name gives the language, the config and the imports. The file need not exist."""
    if not name:
        raise SchemalintError(f"standard input has no language or project; {_NAME_IT}")
    if "::" in name or Path(name).is_dir():
        raise SchemalintError(f"`{name}` cannot be a file; {_NAME_IT}")
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""
    if len(data) > MAX_FILE_BYTES:
        raise SchemalintError(f"standard input is over the limit of {MAX_FILE_BYTES:,} bytes", name)
    project, request = open_request([name], config, no_cache, everything=everything, hook=hook, compares=False)
    project.refresh(MemoryTree({request.paths[0]: as_saved(data, name)}, project.tree))
    return project, request
