"""Find a model's files, in a folder or the Hugging Face cache, and download them if need be. Needs no torch."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.utils import disable_progress_bars

from schemalint.cache import digest
from schemalint.errors import SchemalintError

_SMALL_FILES = (".json", ".txt", ".model", ".jinja", ".tiktoken")
_WEIGHTS = (".safetensors", ".bin")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    revision: str


def locate(name: str, revision: str | None, announce: Callable[[str], None]) -> Checkpoint:
    """A model that is already on this machine is used as it is, without asking the hub for a newer one."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise SchemalintError(f"the folder `{name}` holds no model: it has no config.json")
        return Checkpoint(folder, _fingerprint(folder))
    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if not isinstance(config, str) or not _is_whole(folder := Path(config).parent):
            folder = _download(name, revision, announce)
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise SchemalintError(f"`{name}` is not a folder, and cannot be fetched from Hugging Face: {cause}") from None
    return Checkpoint(folder, folder.name)


def _fingerprint(folder: Path) -> str:
    files = sorted(file for file in folder.iterdir() if file.name.endswith(_SMALL_FILES + _WEIGHTS) and file.is_file())
    return "folder-" + digest(*(f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files))[:12]


def _is_whole(folder: Path) -> bool:
    """An interrupted download leaves some files without the others."""
    weights = [file.stem for file in folder.iterdir() if file.suffix in _WEIGHTS]
    shards = {int(count) for stem in weights if (count := stem.rpartition("-of-")[2]).isdigit()}
    return len(weights) >= max(shards, default=1) and any(folder.glob("tokenizer*"))


def _download(name: str, revision: str | None, announce: Callable[[str], None]) -> Path:
    with disable_progress_bars():
        listed = snapshot_download(name, revision=revision, dry_run=True, ignore_patterns="*/*")
    safe = any(file.filename.endswith(".safetensors") for file in listed)
    files = [file for file in listed if file.filename.endswith((*_SMALL_FILES, ".safetensors" if safe else ".bin"))]
    size = sum(file.file_size for file in files if file.will_download)
    announce(f"Downloading {name} ({size / 1e9:.2f} GB) into the Hugging Face cache")
    return Path(snapshot_download(name, revision=revision, allow_patterns=[file.filename for file in files]))
