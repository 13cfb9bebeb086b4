"""What `--old` and `--new` name: a file, a schema in a file, or a recorded version."""

import os
from pathlib import Path

from schemalint.contracts.store import Contract, Contracts
from schemalint.contracts.versions import Version, VersionRange
from schemalint.diff.moved_schemas import follow, mere_parts, renamed_tools
from schemalint.diff.pairing import Versions
from schemalint.discovery.model import Discovery, Scope
from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.schema import Schema
from schemalint.tree.paths import relative_path


def is_recorded_version(name: str) -> bool:
    """`Ticket@1.0.0`, unless a file is called that."""
    return "@" in name and not os.path.lexists(name.partition("::")[0]) and "/" not in name


def recorded_version(name: str, project: Project) -> tuple[Contract, Version]:
    """A short number, as in `Ticket@1`, is the newest version that starts with it."""
    contract_name, _, wanted = name.rpartition("@")
    contract = Contracts(project.tree, project.config).get(contract_name)
    accepted = VersionRange.parse("*" if wanted == "latest" else wanted)
    if not (versions := [version for version in contract.versions if version in accepted]):
        raise contract.lacking(wanted)
    return contract, versions[-1]


def current_schema(contract: Contract, project: Project) -> Schema:
    """The schema that a contract records, as it is now."""
    last = contract.snapshot(contract.versions[-1])
    # A tool's id is its name, which may be the very thing that changed.
    is_tool, path = last.schema and last.schema.tool_names, last.source.partition("::")[0]
    if not is_tool and project.tree.holds(path) and project.tree.is_file(path):
        return project.find(last.source)
    contracts, schemas = Contracts(project.tree, project.config), project.discover().schemas
    renamed = renamed_tools(contracts, schemas)
    for schema in schemas:
        if (found := contracts.of(schema) or renamed.get(schema)) and found.name == contract.name:
            return schema
    raise SchemalintError(f"cannot find the schema that `{contract.name}` records; name it with --new")


def schemas_in(project: Project, name: str) -> Discovery:
    """`name` is a file or a schema id."""
    try:
        if "::" in name:
            return Discovery([project.find(name)])
        found = project.discover([name], Scope.EVERYTHING)
        found.schemas = [schema for schema in found.schemas if schema.path == name]
        if not (found.schemas or found.errors):
            raise SchemalintError("the file holds no schema", name)
    except SchemalintError as error:
        return Discovery(errors=[error.failure])
    return found


def pair_by_name(old: list[Schema], new: list[Schema]) -> list[Versions]:
    """The schemas of two files, whose paths say nothing."""
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    by_name = {schema.name: schema for schema in new}
    successors = {schema: by_name.pop(schema.name) for schema in old if schema.name in by_name}
    successors |= follow([schema for schema in old if schema not in successors], list(by_name.values()))
    parts, followed = mere_parts(old), set(successors.values())
    return [
        *((schema, successors.get(schema)) for schema in old if schema in successors or schema not in parts),
        *((None, schema) for schema in new if schema not in followed),
    ]


def relocated(path: str, source: Path, destination: Path) -> str:
    """A path under one root, as seen from another."""
    return relative_path(source / path, destination) if path else path
