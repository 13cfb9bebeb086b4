"""What to verify: which schemas, in which versions, on which cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from schemalint.config.loading import find_config
from schemalint.contracts.cases import CASES_FILE, Case, read_cases
from schemalint.contracts.store import Contract, Contracts
from schemalint.contracts.versions import FIRST_VERSION, Version
from schemalint.diff.compare import Comparer, is_identical
from schemalint.errors import SchemalintError, unknown_name
from schemalint.lint.finding import Finding
from schemalint.project import Project, open_project
from schemalint.project.listing import Imports, Request, list_schemas
from schemalint.schema import Schema
from schemalint.verify.paths import inside, paths_as_typed

_NUMBERED = re.compile(r"v?(\d{1,9})(?:\.(\d{1,9}))?(?:\.(\d{1,9}))?")
_WORKING_TREE = "working tree"


@dataclass(frozen=True)
class Variant:
    """One version of a schema. `number` is what the ranges in cases are held against."""

    label: str
    schema: Schema
    number: Version = FIRST_VERSION
    # The findings whose repairs were made to it in memory.
    fixes: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Subject:
    """Its variants come oldest first. `cases` is None when no file of cases was given or found."""

    variants: tuple[Variant, ...]
    cases: Sequence[Case] | None = None
    warnings: tuple[str, ...] = ()


def in_project(
    project: Project,
    paths: Sequence[str] = (),
    cases: Path | None = None,
    against: str | None = None,
    imports: Imports | None = None,
) -> list[Subject]:
    """Schemas with their recorded versions, or with their version at a git ref. With no paths, all that have cases."""
    with paths_as_typed(project.tree):
        given = read_cases(project.tree, inside(project.tree, cases)) if cases else None
        contracts = Contracts(project.tree, project.config)
        groups = [_schemas_at(project, Request([path])) for path in paths or ([] if imports else [""])]
        groups += [[one] for one in _schemas_at(project, Request([], imports=imports))] if imports else []
        schemas = {schema.id: schema for group in groups for schema in _narrowed(group, given, contracts)}
        base = _base(project, against) if against else None
        subjects = []
        for schema in schemas.values():
            contract = contracts.of(schema)
            subject = _since(schema, base, against or "", contract) if base else _history(schema, project, contract)
            subjects.append(replace(subject, cases=given if given is not None else _own_cases(contract)))
        return subjects


def between(
    old: str,
    new: str,
    names: Sequence[str] = (),
    cases: Path | None = None,
    config_file: Path | None = None,
    use_cache: bool = True,
) -> tuple[Project, list[Subject]]:
    """Two files, schema ids or folders, anywhere. The project is the new side's; `names` picks among its schemas."""
    nearest = find_config(Path(new.partition("::")[0]).absolute()) or find_config(Path.cwd())
    old_project, [old_path] = open_project([old], config_file=config_file, use_cache=use_cache)
    project, [new_path] = open_project([new], config_file=config_file or nearest, use_cache=use_cache)
    with paths_as_typed(old_project.tree):
        earlier = _schemas_at(old_project, Request([old_path]))
    with paths_as_typed(project.tree):
        given = read_cases(project.tree, inside(project.tree, cases)) if cases else None
        contracts = Contracts(project.tree, project.config)
        later = _schemas_at(project, Request([new_path]))
        chosen = [_named(later, name) for name in names] or _narrowed(later, given, contracts)
        subjects = []
        for schema in chosen:
            partner = earlier[0] if len(earlier) == len(later) == 1 else _counterpart(schema, earlier)
            if partner is None:
                raise SchemalintError(f"`{old}` has no schema to compare with `{schema.short_name}`; name it by its id")
            own = given if given is not None else _own_cases(contracts.of(schema))
            subjects.append(Subject(_pair((old, partner), (new, schema)), own))
        return project, subjects


def _schemas_at(project: Project, request: Request) -> list[Schema]:
    """A class that is only a part of another is not asked of a model by itself."""
    if len(request.paths) == 1 and _is_bare_name(project, request.paths[0]):
        return [project.find(request.paths[0])]
    listed = list_schemas(project, request)
    if listed.errors and not (listed.schemas and request.is_whole_project):
        raise SchemalintError(listed.errors[0].message, listed.errors[0].path, listed.errors[0].line)
    parts = {(part.path, part.name) for one in listed.schemas for part in one.parts if part.name != one.name}
    return [one for one in listed.schemas if one.sends or (one.path, one.name) not in parts] or list(listed.schemas)


def _is_bare_name(project: Project, path: str) -> bool:
    return path.rpartition("/")[2].isidentifier() and not project.tree.is_folder(path)


def _narrowed(schemas: list[Schema], cases: Sequence[Case] | None, contracts: Contracts) -> list[Schema]:
    """Of the schemas in one file or folder, those that have cases, or the one that the given cases are for."""
    if len(schemas) == 1:
        return schemas
    if cases is None:
        chosen = [schema for schema in schemas if _cases_path(contracts.of(schema))]
        cure = f"none has cases in {contracts.folder}/<name>/{CASES_FILE}; name one and pass --cases"
    else:
        labelled = {name for case in cases for name in (*case.expected, *case.absent)}
        fits = [len(labelled.intersection(field.path for field in schema.outline.fields)) for schema in schemas]
        chosen = [schemas[fits.index(max(fits))]] if fits.count(max(fits)) == 1 else []
        cure = "name the one that the cases are for"
    if not chosen:
        names = ", ".join(schema.short_name for schema in schemas[:5]) + (", ..." if len(schemas) > 5 else "")
        raise SchemalintError(f"there are {len(schemas)} schemas ({names}): {cure}")
    return chosen


def _named(schemas: list[Schema], name: str) -> Schema:
    if found := next((s for s in schemas if name in (s.short_name, s.id) or s.id.endswith(f"/{name}")), None):
        return found
    raise SchemalintError(unknown_name("schema", name, (schema.short_name for schema in schemas)))


def _counterpart(schema: Schema, candidates: Sequence[Schema]) -> Schema | None:
    """The same schema elsewhere: the one of its name whose path ends most like its own."""
    namesakes = (other for other in candidates if other.short_name == schema.short_name)
    steps = schema.path.split("/")[::-1]
    return max(namesakes, key=lambda other: sum(map(str.__eq__, steps, other.path.split("/")[::-1])), default=None)


def _cases_path(contract: Contract | None) -> str | None:
    return path if contract and contract.tree.is_file(path := f"{contract.folder}/{CASES_FILE}") else None


def _own_cases(contract: Contract | None) -> list[Case] | None:
    if contract is None or (path := _cases_path(contract)) is None:
        return None
    if not contract.tree.holds(path):
        raise SchemalintError("this is a link that leads outside the project", path)
    return read_cases(contract.tree, path)


def _pair(*sides: tuple[str, Schema]) -> tuple[Variant, ...]:
    """Sides named as versions, such as `v2.json` or `1.3.0.json`, have those numbers. Others are 1 and 2."""
    typed = [re.sub(r"\.[A-Za-z]+$", "", path.rstrip("/")) for path, _ in sides]
    steps = [re.split(r"/|(?:\.\w+)?::", path) for path in typed]
    labels = next((names for names in zip(*steps, strict=False) if names[0] != names[1]), ("old", "new"))
    if len(steps[0]) != len(steps[1]) and steps[0][-1] != steps[1][-1]:
        labels = (steps[0][-1], steps[1][-1])
    named = [match for label in labels if (match := _NUMBERED.fullmatch(label))]
    numbers = [Version(*(int(part or 0) for part in match.groups())) for match in named]
    if len(numbers) < 2:
        labels, numbers = ("old", "new"), [FIRST_VERSION, FIRST_VERSION.bumped("major")]
    return tuple(map(Variant, labels, (schema for _, schema in sides), numbers))


def _recorded(schema: Schema, contract: Contract | None) -> list[Variant]:
    """A snapshot holds the document alone, so it is sent the way that the schema is sent now."""
    snapshots = map(contract.snapshot, contract.versions) if contract else ()
    return [
        Variant(
            str(one.version), replace(schema, document=one.schema.document, unknowns=one.schema.unknowns), one.version
        )
        for one in snapshots
        if one.schema
    ]


def _number(schema: Schema, recorded: Sequence[Variant], project: Project) -> Version:
    """The recorded version that a schema is, or else the one that `release` would give it."""
    if same := next((variant for variant in reversed(recorded) if is_identical(variant.schema, schema)), None):
        return same.number
    if not recorded:
        return FIRST_VERSION
    return recorded[-1].number.bumped(Comparer(project.config).compare(recorded[-1].schema, schema).bump)


def _history(schema: Schema, project: Project, contract: Contract | None) -> Subject:
    recorded = _recorded(schema, contract)
    if recorded and is_identical(recorded[-1].schema, schema):
        return Subject((*recorded[:-1], replace(recorded[-1], schema=schema)))
    return Subject((*recorded, Variant(_WORKING_TREE, schema, _number(schema, recorded, project))))


def _base(project: Project, against: str) -> Project:
    from schemalint.tree.git import GitTree, Repository, choose_base

    repository = Repository.around(project.tree.root)
    return project.over(GitTree.at(project.tree, repository, choose_base(repository, against).commit))


def _since(schema: Schema, base: Project, ref: str, contract: Contract | None) -> Subject:
    found = base.discover([schema.path] if base.tree.is_file(schema.path) else [])
    if found.errors:
        raise SchemalintError(f"at `{ref}`: {found.errors[0].message}", found.errors[0].path, found.errors[0].line)
    old = _counterpart(schema, found.schemas) or _counterpart(schema, base.discover().schemas)
    recorded = _recorded(schema, contract)
    if old is None:
        alone = Variant(_WORKING_TREE, schema, _number(schema, recorded, base))
        return Subject(
            (alone,), warnings=(f"The schema does not exist at `{ref}`, so there is nothing to compare with.",)
        )
    before = Variant(ref, old, _number(old, recorded, base))
    return Subject((before, Variant(_WORKING_TREE, schema, _number(schema, recorded or [before], base))))
