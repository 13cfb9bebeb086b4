"""A cache of JSON values on disk, keyed by content and build. Losing or damaging it only costs time."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from schemalint.version import __version__


def digest(*parts: str | bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        hasher.update(len(data).to_bytes(8))
        hasher.update(data)
    return hasher.hexdigest()[:32]


@cache
def build_name() -> str:
    """The release, and a digest of its files' sizes: two commits installed from git can share a release number."""
    return f"{__version__}-{digest(str(sorted(_source_sizes(Path(__file__).parent))))[:12]}"


def _source_sizes(folder: os.PathLike[str]) -> Iterator[tuple[str, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".toml")):
                yield entry.name, entry.stat().st_size
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _source_sizes(entry)


def default_folder() -> Path | None:
    """Outside the project, so that no run changes the user's repository."""
    if chosen := os.environ.get("SCHEMALINT_CACHE_DIR"):
        return Path(chosen)
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "schemalint"
    except RuntimeError:  # A container may run as a user who has no home.
        return None


class Cache:
    """With no folder, nothing is stored."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder

    def get(self, kind: str, key: str) -> Any:
        """The stored value, or None when it is missing or fails its checksum."""
        if self.folder is None:
            return None
        try:
            checksum, _, body = (self.folder / build_name() / kind / key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(body) if checksum == digest(key, body).encode() else None

    def put(self, kind: str, key: str, value: Any) -> None:
        if self.folder is None:
            return
        entry = self.folder / build_name() / kind / key
        draft = entry.with_name(f"{key}.{os.urandom(6).hex()}.tmp")
        body = json.dumps(value, separators=(",", ":")).encode()
        with suppress(OSError):
            entry.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(digest(key, body).encode() + b"\n" + body)
            draft.replace(entry)
