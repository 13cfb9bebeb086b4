"""What to verify: which schemas, in which versions, on which cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from schemalint.config.loading import find_config
from schemalint.contracts.cases import CASES_FILE, Case, read_cases
from schemalint.contracts.store import Contract, Contracts
from schemalint.diff.explicit import current_schema, is_recorded_version, pair_by_name, recorded_version
from schemalint.errors import SchemalintError, unknown_name
from schemalint.project import Project, open_project
from schemalint.project.listing import Imports, Request, list_schemas, outermost
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.verify.data.case_files import CaseFile
from schemalint.verify.paths import paths_as_typed
from schemalint.verify.variants import Variant, history, named_pair, recorded, since


@dataclass(frozen=True)
class Subject:
    """Its variants come oldest first. `cases` is None when no file of cases was given or found."""

    variants: tuple[Variant, ...]
    cases: Sequence[Case] | None = None
    warnings: tuple[str, ...] = ()
    # Whether the user named the cases for this run, and so expects them to be used.
    cases_were_named: bool = False


def in_project(
    project: Project,
    paths: Sequence[str] = (),
    cases: CaseFile | None = None,
    against: str | None = None,
    imports: Imports | None = None,
) -> list[Subject]:
    """Schemas with their recorded versions, or with their version at a git ref. With no paths, all that have cases."""
    with paths_as_typed(project.tree):
        contracts = Contracts(project.tree, project.config)
        groups = [_schemas_at(project, Request([path])) for path in paths or ([] if imports else [""])]
        groups += [[one] for one in _schemas_at(project, Request([], imports=imports))] if imports else []
        schemas = {schema.id: schema for group in groups for schema in _narrowed(group, cases, project, contracts)}
        subjects = []
        for schema in schemas.values():
            contract = contracts.of(schema)
            variants = since(against, schema, project, contract) if against else history(schema, project, contract)
            is_new = against and len(variants) == 1
            warnings = (f"The schema does not exist at `{against}`, so nothing is compared.",) if is_new else ()
            subjects.append(with_cases(variants, cases, project, contract, warnings))
        return subjects


def between(
    old: str,
    new: str,
    names: Sequence[str] = (),
    cases: CaseFile | None = None,
    config_file: Path | None = None,
    use_cache: bool = True,
) -> tuple[Project, list[Subject]]:
    """Two files, ids, folders or recorded versions. The project is the new side's; `names` picks among its schemas."""
    nearest = find_config(Path(new.partition("::")[0]).absolute()) or find_config(Path.cwd())
    old_project, earlier = _side(old, config_file, use_cache)
    project, later = _side(new, config_file or nearest, use_cache)
    with paths_as_typed(project.tree):
        contracts = Contracts(project.tree, project.config)
        partners = {now: was for was, now in pair_by_name(list(earlier), list(later))}
        subjects = []
        for schema in [_named(list(later), name) for name in names] or _narrowed(
            list(later), cases, project, contracts
        ):
            if (partner := partners.get(schema)) is None:
                raise SchemalintError(f"`{old}` has no schema to compare with `{schema.short_name}`; name it by its id")
            before, after = named_pair((old, partner), (new, schema))
            if known := earlier[partner]:
                before, after = known, history(schema, project, contracts.of(schema))[-1]
            variants = _distinct(replace(before, project=old_project), later[schema] or after)
            subjects.append(with_cases(variants, cases, project, contracts.of(schema)))
        return project, subjects


def _distinct(old: Variant, new: Variant) -> tuple[Variant, Variant]:
    return (replace(old, label="old"), replace(new, label="new")) if old.label == new.label else (old, new)


def _side(name: str, config_file: Path | None, use_cache: bool) -> tuple[Project, dict[Schema, Variant | None]]:
    """The schemas that `--old` or `--new` names, each with the recorded version that it is, if it is named as one."""
    is_recorded = is_recorded_version(name)
    project, [path] = open_project([] if is_recorded else [name], config_file=config_file, use_cache=use_cache)
    with paths_as_typed(project.tree):
        if not is_recorded:
            return project, dict.fromkeys(_schemas_at(project, Request([path])))
        contract, version = recorded_version(name, project)
        for variant in recorded(current_schema(contract, project), contract):
            if variant.number == version:
                return project, {variant.schema: variant}
        raise SchemalintError(f"version {version} of `{contract.name}` records its removal")


def _schemas_at(project: Project, request: Request) -> list[Schema]:
    if len(request.paths) == 1 and _is_bare_name(project, request.paths[0]):
        return [project.find(request.paths[0])]
    listed = list_schemas(project, request)
    if listed.errors and not (request.is_whole_project and _all_cases_are_claimed(listed.schemas, project)):
        raise SchemalintError(listed.errors[0].message, listed.errors[0].path, listed.errors[0].line)
    return outermost(listed.schemas)


def _all_cases_are_claimed(found: Sequence[Schema], project: Project) -> bool:
    """Whether every contract with cases has its schema, so that a file that could not be read hides none."""
    contracts = Contracts(project.tree, project.config)
    return bool(found) and not any(map(cases_path, {*contracts.existing.values()} - {*map(contracts.of, found)}))


def _is_bare_name(project: Project, path: str) -> bool:
    return path.rpartition("/")[2].isidentifier() and not project.tree.is_folder(path)


def _narrowed(schemas: list[Schema], cases: CaseFile | None, project: Project, contracts: Contracts) -> list[Schema]:
    """Of the schemas in one file or folder, those that have cases, or the one that the given cases are for."""
    if len(schemas) == 1:
        return schemas
    if cases is None:
        chosen = [schema for schema in schemas if cases_path(contracts.of(schema))]
        cure = f"none has cases in {contracts.folder}/<name>/{CASES_FILE}; name one and pass --cases"
    else:
        fits = [cases.fit(project, schema) for schema in schemas]
        if max(fits) < 0:
            cases.read(project, schemas[:1])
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


def with_cases(
    variants: tuple[Variant, ...],
    cases: CaseFile | None,
    project: Project,
    contract: Contract | None,
    warnings: tuple[str, ...] = (),
) -> Subject:
    """With no `cases`, those of the contract."""
    if cases is None:
        return Subject(variants, _own_cases(contract), warnings)
    given, remarks = replace(cases, variants=variants).read(project, [variant.schema for variant in variants])
    return Subject(variants, given, (*warnings, *remarks), cases_were_named=True)


def cases_path(contract: Contract | None) -> str | None:
    return path if contract and contract.tree.is_file(path := f"{contract.folder}/{CASES_FILE}") else None


def _own_cases(contract: Contract | None) -> list[Case] | None:
    if contract is None or (path := cases_path(contract)) is None:
        return None
    if not contract.tree.holds(path):
        raise SchemalintError("this is a link that leads outside the project", path)
    return read_cases(contract.tree, path)
