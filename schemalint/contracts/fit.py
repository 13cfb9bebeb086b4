"""Whether a case fits the versions that it claims."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from schemalint.contracts.cases import CASES_FILE, Case, read_cases
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import FIRST_VERSION, VersionRange
from schemalint.errors import SchemalintError
from schemalint.schema import Node, Schema
from schemalint.schema.pointer import Json
from schemalint.wording import shown

if TYPE_CHECKING:
    from schemalint.schema.referee import Referee

_WHOLE_OUTPUT = "$"


class Misfit(Struct, frozen=True):
    """`field` is a path in the output. It is empty when the claim itself is at fault."""

    case: Case
    field: str
    problem: str


def misfits(contract: Contract, current: Schema) -> Iterator[Misfit]:
    """The first fault of each case. One with no range, or a range with no end, claims the current schema too."""
    if not contract.tree.is_file(path := f"{contract.folder}/{CASES_FILE}"):
        return
    now = _Judge(current, "the current schema")
    snapshots = (contract.snapshot(version) for version in contract.versions)
    judges = {one.version: _Judge(one.schema, f"version {one.version}") for one in snapshots if one.schema}
    for case in read_cases(contract.tree, path):
        if case.version is None:
            claimed = [now]
        else:
            wanted = _range(case, case.version)
            claimed = [judge for version, judge in (judges or {FIRST_VERSION: now}).items() if version in wanted]
            claimed += [now] if wanted.is_endless else []
        if not claimed:
            yield Misfit(case, "", f"claims the versions `{case.version}`, and no such version is recorded")
        elif fault := next((fault for judge in claimed for fault in judge.faults(case)), None):
            yield Misfit(case, *fault)


def _range(case: Case, text: str) -> VersionRange:
    try:
        return VersionRange.parse(text)
    except SchemalintError as error:
        raise SchemalintError(error.failure.message, case.path, case.line) from None


class _Judge(Struct, dict=True):
    """Holds partial outputs to one version: a case need not give every field."""

    schema: Schema
    label: str

    @cached_property
    def _referee(self) -> "Referee":
        from schemalint.schema.dialects import with_nullable
        from schemalint.schema.referee import Referee

        return Referee(with_nullable(self.schema.document))

    def faults(self, case: Case) -> Iterator[tuple[str, str]]:
        root = [self.schema.outline.root]
        for written in (*case.expected, *case.absent):
            nodes = root if written == _WHOLE_OUTPUT else self._find(root, written)
            if nodes is None:
                yield self._no_field(written)
            elif written in case.expected:
                yield from self._refusals(case.expected[written], nodes, written)

    def _no_field(self, path: str) -> tuple[str, str]:
        return path, f"names `{path}`, which {self.label} does not have"

    def _find(self, nodes: list[Node], path: str) -> list[Node] | None:
        """The nodes at a path such as `lines[].sku`: none if anything may stand there, None if nothing can."""
        fields = _fields(nodes)
        if path in fields:
            return fields[path]
        for key, inner in fields.items():
            if path.startswith(f"{key}."):
                return self._find(inner, path[len(key) + 1 :])
            if path.startswith(f"{key}[]."):
                return self._find(_items(inner), path[len(key) + 3 :])
        return [] if self._is_open(nodes) else None

    def _is_open(self, nodes: list[Node]) -> bool:
        """A map, a part that could not be read, and a value of any type can each hold any key."""
        branches = [branch for node in nodes for branch in node.branches if branch.types != {"null"}]
        return not nodes or any(
            branch.pointer in self.schema.unknown_shapes
            or any(extra.value is not False for extra in branch.under("additionalProperties", "patternProperties"))
            or (not _fields([branch]) and branch.types <= {"object", "null"})
            for branch in branches
        )

    def _refusals(self, value: Json, nodes: list[Node], path: str) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict) and _fields(nodes):
            for key, held in value.items():
                if (inner := self._find(nodes, key)) is None:
                    yield self._no_field(f"{path}.{key}")
                else:
                    yield from self._refusals(held, inner, f"{path}.{key}")
        elif isinstance(value, list) and _fields(items := _items(nodes)):
            for item in value:
                yield from self._refusals(item, items, f"{path}[]")
        elif nodes and all(self._referee.accepts(value, node.pointer) is False for node in nodes):
            yield path, f"expects `{path}` to be {shown(value, 80)}, which {self.label} refuses"


def _fields(nodes: list[Node]) -> dict[str, list[Node]]:
    """The fields of every alternative, and of the parts of its `allOf`."""
    found: dict[str, list[Node]] = {}
    for branch in (branch for node in nodes for branch in node.branches):
        parts = (inner for part in branch.under("allOf", "anyOf", "oneOf", "then", "else") for inner in part.branches)
        for field in (field for node in (branch, *parts) for field in node.fields):
            found.setdefault(field.name, []).append(field.node)
    return found


def _items(nodes: list[Node]) -> list[Node]:
    return [node.items for node in nodes if node.items]
