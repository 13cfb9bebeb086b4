"""The versions of one schema that are decoded, each with a label and a number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from schemalint.contracts.cases import Case
from schemalint.contracts.store import Contract
from schemalint.contracts.versions import FIRST_VERSION, Version, VersionRange
from schemalint.diff.compare import Comparer, is_identical
from schemalint.diff.pairing import pair_schemas
from schemalint.diff.sides import git_sides
from schemalint.errors import SchemalintError
from schemalint.lint.finding import Finding
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.schema import Schema

_NUMBERED = re.compile(r"(?:.*[-_.]v|v?)(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?")
_COMMIT = re.compile(r"[0-9a-f]{40,64}")
_WORKING_TREE = "working tree"


@dataclass(frozen=True)
class Variant:
    """`number` is what the ranges in cases are held against."""

    label: str
    schema: Schema
    number: Version = FIRST_VERSION
    # The findings whose repairs were made to it in memory.
    fixes: tuple[Finding, ...] = ()
    # The files that hold its prompt, where those are not the project's own.
    project: Project | None = field(default=None, compare=False, repr=False)

    @property
    def described(self) -> str:
        return f"version {self.number}" + ("" if self.label == str(self.number) else f" ({self.label})")

    def is_claimed_by(self, case: Case) -> bool:
        try:
            return case.version is None or self.number in VersionRange.parse(case.version)
        except SchemalintError as error:
            raise SchemalintError(error.failure.message, case.path, case.line) from None


def recorded(schema: Schema, contract: Contract | None) -> list[Variant]:
    """A snapshot holds the document alone, so it is sent the way that the schema is sent now."""
    snapshots = map(contract.snapshot, contract.versions) if contract else ()
    return [
        Variant(str(one.version), replace(schema, document=was.document, unknowns=was.unknowns), one.version)
        for one in snapshots
        if (was := one.schema)
    ]


def history(schema: Schema, project: Project, contract: Contract | None) -> tuple[Variant, ...]:
    """Every recorded version, and then the schema itself if it has changed since the last."""
    versions = recorded(schema, contract)
    if versions and is_identical(versions[-1].schema, schema):
        return (*versions[:-1], replace(versions[-1], schema=schema))
    return (*versions, Variant(_WORKING_TREE, schema, _number(schema, versions, project)))


def since(ref: str, schema: Schema, project: Project, contract: Contract | None) -> tuple[Variant, ...]:
    """The schema where this branch left a ref, if it was there, and as it is now."""
    sides = git_sides(project, ref)
    pairing = pair_schemas(sides, Request([schema.id]))
    if pairing.errors:
        raise SchemalintError(pairing.errors[0].message, pairing.errors[0].path, pairing.errors[0].line)
    versions = recorded(schema, contract)
    label = ref[:8] if _COMMIT.fullmatch(ref) else ref
    partners = [was for was, now in pairing.pairs if was and now and now.id == schema.id]
    earlier = [Variant(label, was, _number(was, versions, project), project=sides.old) for was in partners[:1]]
    return (*earlier, Variant(_WORKING_TREE, schema, _number(schema, versions or earlier, project)))


def _number(schema: Schema, versions: Sequence[Variant], project: Project) -> Version:
    """The recorded version that a schema is, or else the one that `release` would give it."""
    if same := next((variant for variant in reversed(versions) if is_identical(variant.schema, schema)), None):
        return same.number
    if not versions:
        return FIRST_VERSION
    return versions[-1].number.bumped(Comparer(project.config).compare(versions[-1].schema, schema).bump)


def named_pair(old: tuple[str, Schema], new: tuple[str, Schema]) -> tuple[Variant, ...]:
    """Paths that differ in a version, as `v2.json` or `1.3.0/model.py` do, have those numbers. Others are 1 and 2."""
    steps = (re.split("/|::", re.sub(r"(?:\.[A-Za-z]+)+(?=::|$)", "", path))[::-1] for path, _ in (old, new))
    for labels in zip(*([step for step in side if step] for side in steps), strict=False):
        found = [match for label in labels if (match := _NUMBERED.fullmatch(label))]
        if len(found) == 2 and labels[0] != labels[1]:
            numbers = (Version(*(int(part or 0) for part in match.groups())) for match in found)
            return tuple(map(Variant, labels, (old[1], new[1]), numbers))
    return Variant("old", old[1]), Variant("new", new[1], FIRST_VERSION.bumped("major"))
