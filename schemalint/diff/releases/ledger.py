"""The contracts on both sides of a change: which versions are settled, and which were recorded since."""

from collections.abc import Iterable, Sequence

from schemalint.config import Config
from schemalint.contracts.store import Contract, Contracts
from schemalint.contracts.versions import Version
from schemalint.diff.model import SchemaDiff
from schemalint.diff.releases.lineage import Lineage
from schemalint.records import replace
from schemalint.tree import Tree


class Ledger:
    def __init__(self, settled: Tree, current: Tree, config: Config) -> None:
        self.settled = Contracts(settled, config)
        self.current = Contracts(current, config)
        self.lineage = Lineage(self.current)

    def drafts(self, contract: Contract) -> list[Version]:
        """The versions recorded since the base."""
        settled = self.settled.named(contract.name).versions
        return [version for version in contract.versions if version not in settled]

    def anchor(self, contract: Contract) -> Version:
        """The version that stands for the base: the newest settled one or, for a new contract, the first."""
        settled = set(self.settled.named(contract.name).versions).intersection(contract.versions)
        return max(settled, default=contract.versions[0])

    def with_contracts(self, diffs: Sequence[SchemaDiff]) -> list[SchemaDiff]:
        """Name the contract of each schema. One that records the schema's id goes before one that only has its name."""
        names: dict[int, str] = {}
        taken: set[str] = set()
        for find in (self.current.recording, self.current.by_name):
            for index, diff in enumerate(diffs):
                found: Iterable[Contract | None] = (find(schema) for schema in diff.own_versions)
                if index not in names and (contract := next(filter(None, found), None)) and contract.name not in taken:
                    names[index] = contract.name
                    taken.add(contract.name)
        return [replace(diff, contract=names[index]) if index in names else diff for index, diff in enumerate(diffs)]
