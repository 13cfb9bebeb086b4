"""The contracts in one tree, and which schema each belongs to."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from schemalint.cache import digest
from schemalint.config import Config
from schemalint.contracts.snapshot import Snapshot, parse_snapshot
from schemalint.contracts.versions import Version
from schemalint.errors import SchemalintError, unknown_name
from schemalint.schema import Schema
from schemalint.tree import Tree
from schemalint.tree.base import JSON_SUFFIXES, YAML_SUFFIXES

NOTHING_RECORDED = "no version is recorded yet; run `schemalint release --initial`"
_LONGEST_NAME = 60


class Contract:
    """The folder `contracts/<name>/`. It may not exist yet, or hold cases and no version."""

    def __init__(self, tree: Tree, folder: str) -> None:
        self.tree = tree
        self.folder = folder
        self.name = posixpath.basename(folder)
        self._snapshots: dict[Version, Snapshot] = {}
        self._assumed: dict[Version, str] = {}

    @cached_property
    def versions(self) -> list[Version]:
        """Oldest first."""
        names = (name.removesuffix(".json") for name in self.tree.entries(self.folder) if name.endswith(".json"))
        return sorted(filter(None, map(Version.parse, names)))

    def path(self, version: Version) -> str:
        return f"{self.folder}/{version}.json"

    def lacking(self, wanted: str) -> SchemalintError:
        recorded = ", ".join(map(str, self.versions)) or "none"
        return SchemalintError(f"`{self.name}` has no version {wanted}; it has {recorded}")

    def snapshot(self, version: Version) -> Snapshot:
        if version not in self._snapshots:
            self._snapshots[version] = parse_snapshot(self.text(version), self.path(version), version)
        return self._snapshots[version]

    def text(self, version: Version) -> str:
        if version not in self.versions:
            raise self.lacking(str(version))
        if not self.tree.holds(path := self.path(version)):
            raise SchemalintError("this is a link that leads outside the project", path)
        return self._assumed.get(version) or self.tree.read_text(path)

    def assume(self, version: Version, text: str) -> None:
        """Read this in place of a version's file."""
        self._assumed[version] = text

    @cached_property
    def source(self) -> str | None:
        """The id of the schema, from the newest version that can be read."""
        for version in reversed(self.versions):
            with suppress(SchemalintError):
                return self.snapshot(version).source
        return None


class Contracts:
    def __init__(self, tree: Tree, config: Config) -> None:
        self.tree = tree
        self.folder = posixpath.normpath(config.contracts)
        if self.folder == "." or not tree.holds(self.folder):
            raise SchemalintError(f"the contracts folder, `{config.contracts}`, must be a folder inside the project")
        self._contracts: dict[str, Contract] = {}
        self._claims: dict[str, str] = {}

    def named(self, name: str) -> Contract:
        """The contract of this name, whether or not it exists yet."""
        return self._contracts.setdefault(name, Contract(self.tree, f"{self.folder}/{name}"))

    @cached_property
    def existing(self) -> dict[str, Contract]:
        folders = map(self.named, self.tree.entries(self.folder))
        return {contract.name: contract for contract in folders if self.tree.is_folder(contract.folder)}

    @cached_property
    def recorded(self) -> dict[str, Contract]:
        return {name: contract for name, contract in self.existing.items() if contract.versions}

    def get(self, name: str) -> Contract:
        if name not in self.recorded:
            raise SchemalintError(unknown_name("contract", name, self.recorded))
        return self.recorded[name]

    @cached_property
    def _by_source(self) -> dict[str | None, Contract]:
        return {contract.source: contract for contract in self.recorded.values()}

    def of(self, schema: Schema) -> Contract | None:
        """The contract that records a schema, or else an unclaimed folder of its name, as for cases alone."""
        return self.recording(schema) or self.by_name(schema)

    def recording(self, schema: Schema) -> Contract | None:
        """Until its next release, a contract may hold the schema's former id."""
        former = self._by_source.get(schema.former_id) if schema.former_id else None
        return self._by_source.get(schema.id) or former

    def by_name(self, schema: Schema) -> Contract | None:
        if not self.existing:
            return None
        folders = (self.existing.get(name) for name in reversed(list(_names(schema))))
        return next((contract for contract in folders if contract and self._is_unclaimed(contract)), None)

    def _is_unclaimed(self, contract: Contract) -> bool:
        """A schema that moved file still finds its contract, whose source is then gone."""
        path, _, name = (contract.source or "").partition("::")
        if not self.tree.holds(path) or not self.tree.is_file(path):
            return True
        with suppress(SchemalintError):
            last = re.escape(name.rpartition(".")[2].partition("#")[0])
            declaration = rf"\bclass\s+{last}\b|\b{last}\s*[:=]|\b(?:def|function)\s+{last}\b"
            # `create_model("Name")` and its like declare a name by a string.
            declaration += rf"""|\(\s*(?:\w+\s*=\s*)?["']{last}["']"""
            is_code = not path.lower().endswith(JSON_SUFFIXES + YAML_SUFFIXES)
            return is_code and not re.search(declaration, self.tree.read_text(path))
        return False

    @cached_property
    def _taken(self) -> set[str]:
        return {name.casefold() for name in self.existing}

    def new_for(self, schema: Schema, rivals: Iterable[Schema] = ()) -> Contract:
        """Claim the shortest name that no folder has and no rival could want, on any file system."""
        if schema.id not in self._claims:
            wanted = {name.casefold() for rival in rivals if rival.id != schema.id for name in _names(rival)}
            *names, last_resort = _names(schema)
            free = (name for name in names if name.casefold() not in self._taken and name.casefold() not in wanted)
            self._claims[schema.id] = next(free, last_resort)
            self._taken.add(self._claims[schema.id].casefold())
        return self.named(self._claims[schema.id])


def _names(schema: Schema) -> Iterator[str]:
    """`Ticket`, then `models.Ticket`, `app.models.Ticket` and so on. Each is one harmless step of a path."""
    *folders, file = schema.path.split("/")
    qualifiers = [*folders, posixpath.splitext(file)[0]] if schema.name else folders
    steps = [re.sub(r"[^\w.-]+", "_", step).strip(".") or "_" for step in (*qualifiers, schema.short_name)]
    names = (".".join(steps[start:]) for start in reversed(range(len(steps))))
    yield from (name for name in names if len(name) <= _LONGEST_NAME)
    yield f"{steps[-1][: _LONGEST_NAME - 9]}-{digest(schema.id)[:8]}"
