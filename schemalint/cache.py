"""Plain data on disk, keyed by content and build. Losing or damaging it only costs time."""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from msgspec import Struct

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
    """The release, and a digest of its code: two commits installed from git can share a release number."""
    return f"{__version__}-{digest(sys.version, *sources(Path(__file__).parent))[:12]}"


def sources(folder: os.PathLike[str]) -> Iterator[bytes]:
    with os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.name.endswith((".py", ".toml", ".html", ".css")):
                with open(entry, "rb", buffering=0) as file:  # noqa: PTH123 (pathlib doubles the cost)
                    yield file.read()
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from sources(entry)


def encode(value: Any) -> bytes:
    """For containers, structs, dataclasses, named tuples and enums."""
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def decode(data: bytes) -> Any:
    return _DataOnly(io.BytesIO(data)).load()


class _DataOnly(pickle.Unpickler):
    """CI restores caches from elsewhere, so an entry may name our own data types and nothing that runs code."""

    def find_class(self, module: str, name: str) -> type:
        return _data_type(module, name)


@cache
def _data_type(module: str, name: str) -> type:
    is_ours = module.startswith("schemalint.") and "__" not in module
    found = getattr(import_module(module), name, None) if is_ours else None
    if (
        isinstance(found, type)
        and found.__module__ == module
        and (is_dataclass(found) or issubclass(found, tuple | Enum | Struct))
    ):
        return found
    raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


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
            return decode(body) if checksum == digest(key, body).encode() else None
        except (OSError, pickle.UnpicklingError):
            return None

    def put(self, kind: str, key: str, value: Any) -> None:
        if self.folder is None:
            return
        entry = self.folder / build_name() / kind / key
        draft = entry.with_name(f"{key}.{os.urandom(6).hex()}.tmp")
        body = encode(value)
        with suppress(OSError):
            entry.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(digest(key, body).encode() + b"\n" + body)
            draft.replace(entry)
