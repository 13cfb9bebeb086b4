"""Where a package was installed from, as the installer recorded it (PEP 610)."""

import json
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from schemalint.errors import SchemalintError
from schemalint.records import replace
from schemalint.tree.git.repository import Repository


@dataclass(frozen=True)
class Origin:
    url: str
    # Set for a git repository, and not for an archive or a plain folder.
    commit: str = ""
    subdirectory: str = ""

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file:")

    @property
    def requirement(self) -> str:
        """What to give pip."""
        address = f"git+{self.url}@{self.commit}" if self.commit else self.url
        return address + (f"#subdirectory={self.subdirectory}" if self.subdirectory else "")


def origin_of(package: str) -> Origin | None:
    """None for a package that came from an index, which leaves no record."""
    try:
        recorded = json.loads(distribution(package).read_text("direct_url.json") or "")
        commit = recorded["vcs_info"]["commit_id"] if "vcs_info" in recorded else ""
        origin = Origin(_without_secret(recorded["url"]), commit, recorded.get("subdirectory", ""))
    except (PackageNotFoundError, ValueError, KeyError):
        return None
    if not origin.is_local:
        return origin
    place = Path(url2pathname(urlsplit(origin.url).path))
    if (place / ".git").exists():
        with suppress(SchemalintError, ValueError):
            return _of_checkout(origin, Repository(place))
    return origin if place.exists() else None


def _of_checkout(origin: Origin, repository: Repository) -> Origin:
    """Its remote, which other machines can reach, if that has the commit."""
    commit = origin.commit or repository.resolve("HEAD") or ""
    pushed = (branch for branch in repository.branches() if branch.startswith("refs/remotes/origin/"))
    if commit and any(repository.contains(branch, commit) for branch in pushed):
        for remote in repository.setting("remote.origin.url"):
            return replace(origin, url=_as_url(remote, repository.top), commit=commit)
    return replace(origin, commit=commit)


def _as_url(remote: str, top: Path) -> str:
    if "://" in remote:
        return _without_secret(remote)
    host, colon, path = remote.partition(":")
    is_ssh = colon and len(host) > 1 and "/" not in host
    return f"ssh://{host}/{path.lstrip('/')}" if is_ssh else (top / remote).resolve().as_uri()


def _without_secret(url: str) -> str:
    """Snippets get committed. Over HTTP even a user name may be a token, and so may a query."""
    parts = urlsplit(url)
    user, _, host = parts.netloc.rpartition("@")
    kept = f"{user.partition(':')[0]}@" if user and parts.scheme == "ssh" else ""
    return f"{parts.scheme}://{kept}{host}{parts.path}"
