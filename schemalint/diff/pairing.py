"""Find the schemas on both sides of a change, and pair each with its other version."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from schemalint.calls.model import UnresolvedCall
from schemalint.diff.moved_schemas import follow, mere_parts
from schemalint.diff.sides import Sides
from schemalint.discovery.model import Discovery, Scope
from schemalint.errors import Failure
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.schema import Schema
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES

Versions = tuple[Schema | None, Schema | None]


@dataclass
class Pairing:
    pairs: list[Versions] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)
    unresolved: list[UnresolvedCall] = field(default_factory=list)


def _language(path: str) -> tuple[str, ...]:
    return next((group for group in (PYTHON_SUFFIXES, SCRIPT_SUFFIXES) if path.lower().endswith(group)), ())


class _Side:
    """The schemas that count on one side, and on demand those that do not."""

    def __init__(self, project: Project, files: dict[str, Scope]) -> None:
        self.project = project
        found = project.read({path: scope for path, scope in files.items() if project.tree.is_file(path)})
        self.counted = {schema.id: schema for schema in found.schemas}
        self.errors = set(found.errors)
        self.unresolved = found.unresolved

    def everything_in(self, paths: Iterable[str]) -> Discovery:
        return self.project.read({path: Scope.EVERYTHING for path in paths if self.project.tree.is_file(path)})

    def recover(self, wanted: Iterable[Schema]) -> None:
        """A schema that is still declared was not removed, even if it is no longer traced to a call."""
        missing = {schema.id: schema.path for schema in wanted if schema.id not in self.counted}
        found = self.everything_in(missing.values())
        self.counted.update((schema.id, schema) for schema in found.schemas if schema.id in missing)
        self.errors.update(error for error in found.errors if error.path in missing.values())


def pair_schemas(sides: Sides, request: Request, *, list_unchanged: bool = True) -> Pairing:
    files, missing = _files(sides, request)
    changed = set(sides.changed)
    touched = set(map(_language, changed))
    old, new = (
        _Side(project, {path: scope for path, scope in files.items() if _language(path) in touched})
        for project in (sides.old, sides.new)
    )
    old.recover(list(new.counted.values()))
    new.recover(list(old.counted.values()))
    still = _Side(sides.new, {path: files[path] for path in files if list_unchanged and _language(path) not in touched})

    pairs: list[Versions] = [(schema, schema) for schema in still.counted.values()]
    pairs += [(schema, new.counted[schema.id]) for schema in old.counted.values() if schema.id in new.counted]
    pairs += _unpaired(old, new, [path for path in sides.changed if not sides.new.is_excluded(path)])

    errors = new.errors | still.errors | {in_old_version(error) for error in old.errors - new.errors}
    if sides.commit:
        # A file that nobody touched, and that yields no schema on either side, has not changed.
        involved = {*changed, *request.paths, *(one.path for side in (old, new) for one in side.counted.values())}
        errors = {error for error in errors if error.path in involved}
    named, unknown = _only_named(pairs, request)
    return Pairing(named, sorted({*missing, *errors, *([] if errors else unknown)}), new.unresolved)


def in_old_version(error: Failure) -> Failure:
    return replace(error, message=f"in the old version: {error.message}")


def _files(sides: Sides, request: Request) -> tuple[dict[str, Scope], list[Failure]]:
    """A path need exist on one side only."""
    paths = list(dict.fromkeys(named.partition("::")[0] for named in request.paths))
    files = sides.old.scopes(paths, request.scope) | sides.new.scopes(paths, request.scope)
    missing = [
        Failure(path, "no such file or folder, in either version")
        for path in paths
        if not (path in files or sides.old.has(path) or sides.new.has(path) or (sides.new.tree.root / path).exists())
    ]
    return {path: scope for path, scope in files.items() if path not in sides.absent}, missing


def _unpaired(old: _Side, new: _Side, changed: list[str]) -> list[Versions]:
    gone, come = _only_in(old, new), _only_in(new, old)
    successors = follow(gone, come)
    followed = set(successors.values())
    gone, come = [one for one in gone if one not in successors], [one for one in come if one not in followed]
    # The other end of a move may lie outside the paths that were asked for, or not be traced to a call.
    successors |= follow(gone, _elsewhere(gone, new, old, changed))
    successors |= {was: now for now, was in follow(come, _elsewhere(come, old, new, changed)).items()}
    followed = set(successors.values())
    accounted_for = mere_parts(old.counted.values()) | successors.keys()
    # `Name#1` is a class that a later one of the same name shadows. Deleting it leaves that name declared.
    removed = (one for one in gone if one not in accounted_for and one.id.rpartition("#")[0] not in new.counted)
    return [
        *successors.items(),
        *((None, schema) for schema in come if schema not in followed),
        *((schema, None) for schema in removed),
    ]


def _only_in(side: _Side, other: _Side) -> list[Schema]:
    """What a broken file on the other side would have held cannot be told."""
    broken = {error.path for error in other.errors}
    return [schema for schema in side.counted.values() if schema.id not in other.counted and schema.path not in broken]


def _elsewhere(sought: list[Schema], side: _Side, other: _Side, changed: list[str]) -> list[Schema]:
    """The schemas that do not count on `side`, exist there alone, and share a name or a file with one sought."""
    languages = {_language(schema.path) for schema in sought}
    names, files = {schema.short_name for schema in sought}, {schema.path for schema in sought}
    found = side.everything_in(path for path in changed if _language(path) in languages).schemas
    near = [one for one in found if one.id not in side.counted and (one.short_name in names or one.path in files)]
    on_both = {schema.id for schema in other.everything_in({schema.path for schema in near}).schemas}
    return [schema for schema in near if schema.id not in on_both]


def _only_named(pairs: list[Versions], request: Request) -> tuple[list[Versions], list[Failure]]:
    """`path::Name` asks for one schema of a file."""
    ids = [named for named in request.paths if "::" in named]
    if not ids:
        return pairs, []
    whole = replace(request, paths=[named for named in request.paths if "::" not in named])
    known = {schema.id for pair in pairs for schema in pair if schema}
    kept = [pair for pair in pairs if any(one and (one.id in ids or whole.covers(one.path)) for one in pair)]
    unknown = (named.partition("::") for named in ids if named not in known)
    return kept, [Failure(path, f"neither version holds a schema named `{name}`") for path, _, name in unknown]
