"""Find the schemas on both sides of a change, and pair each with its other version."""

from collections.abc import Callable, Iterable

from msgspec import Struct, field

from schemalint.calls.model import UnresolvedCall
from schemalint.diff.calls.matching import Call, with_schemas
from schemalint.diff.moved_schemas import follow, mere_parts, renumbered
from schemalint.diff.sides import Sides
from schemalint.discovery.model import Discovery, Scope
from schemalint.errors import Failure
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.tree.base import SOURCE_SUFFIXES, language_of

Versions = tuple[Schema | None, Schema | None]


class Pairing(Struct):
    pairs: list[Versions] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)
    unresolved: list[UnresolvedCall] = field(default_factory=list)
    # Of the old side and the new: the model calls, and the ids of the schemas that count in their own right.
    calls: tuple[list[Call], list[Call]] = ([], [])
    outputs: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())


class _Side:
    """The schemas that count on one side, and on demand those that do not."""

    def __init__(self, project: Project, files: dict[str, Scope], is_excluded: Callable[[str], bool]) -> None:
        self.project = project
        found = project.read({path: scope for path, scope in files.items() if project.tree.is_file(path)})
        self.counted = {schema.id: schema for schema in found.schemas}
        self.errors = set(found.errors)
        self.unresolved = found.unresolved
        self.calls = found.calls
        sent = {schema_id for call in found.calls for schema_id in call.schemas}
        homes = {schema_id: schema_id.partition("::")[0] for schema_id in sent - self.counted.keys()}
        self._fetch({schema_id: path for schema_id, path in sorted(homes.items()) if not is_excluded(path)})
        self.outputs = frozenset(self.counted)

    def everything_in(self, paths: Iterable[str]) -> Discovery:
        return self.project.read({path: Scope.EVERYTHING for path in paths if self.project.tree.is_file(path)})

    def recover(self, wanted: Iterable[Schema]) -> None:
        """A schema that is still declared was not removed, even if it is no longer traced to a call."""
        self._fetch({schema.id: schema.path for schema in wanted if schema.id not in self.counted})

    def _fetch(self, missing: dict[str, str]) -> None:
        found = self.everything_in(missing.values())
        self.counted.update((schema.id, schema) for schema in found.schemas if schema.id in missing)
        self.errors.update(error for error in found.errors if error.path in missing.values())


def pair_schemas(sides: Sides, request: Request, *, list_unchanged: bool = True) -> Pairing:
    files, missing = _files(sides, request)
    changed = set(sides.changed)
    # Code can read a file of any kind, and a `$ref` can name any file but code.
    is_document_touched = any(not language_of(path) for path in changed)
    touched = {path: scope for path, scope in files.items() if (changed if language_of(path) else is_document_touched)}

    def is_excluded(path: str) -> bool:
        return sides.old.is_excluded(path) and sides.new.is_excluded(path)

    old, new = (_Side(project, touched, is_excluded) for project in (sides.old, sides.new))
    successors = renumbered(old.counted.values(), new.counted.values())
    followed = set(successors.values())
    old.recover([one for one in new.counted.values() if one not in followed])
    new.recover([one for one in old.counted.values() if one not in successors])
    for one in old.counted.values():
        if one not in successors and (namesake := new.counted.get(one.id)) and namesake not in followed:
            successors[one] = namesake
    rest = {path: scope for path, scope in files.items() if list_unchanged and path not in touched}
    still = _Side(sides.new, rest, is_excluded)

    pairs: list[Versions] = [(one, one) for one in still.counted.values() if one.id not in new.counted]
    pairs += successors.items()
    pairs += _unpaired(old, new, successors, [path for path in sides.changed if not is_excluded(path)])

    errors = new.errors | still.errors | {in_old_version(error) for error in old.errors - new.errors}
    if sides.commit and errors:
        # A file that was broken before has not changed, unless a schema is in it or a changed file depends on it.
        involved = {*changed, *request.paths, *(one.path for side in (old, new) for one in side.counted.values())}
        edited = {path: files[path] for path in changed & files.keys() if sides.new.tree.is_file(path)}
        fresh = {*(new.errors - old.errors), *sides.new.read(edited).errors}
        errors = {error for error in errors if error.path in involved or error in fresh}
    outputs = old.outputs, new.outputs
    return Pairing(pairs, sorted({*missing, *errors}), new.unresolved, _calls(old, new, pairs), outputs)


def _calls(old: _Side, new: _Side, pairs: list[Versions]) -> tuple[list[Call], list[Call]]:
    """Less those of a file that is broken on either side. Both versions of a schema go by its new id."""
    broken = {error.path for error in old.errors | new.errors}
    old_keys = {name: f"old {name}" for name in old.counted} | {was.id: now.id for was, now in pairs if was and now}

    def whole(side: _Side, keys: dict[str, str]) -> list[Call]:
        return with_schemas([call for call in side.calls if call.location.path not in broken], side.counted, keys)

    return whole(old, old_keys), whole(new, {name: name for name in new.counted})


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


def _unpaired(old: _Side, new: _Side, paired: dict[Schema, Schema], changed: list[str]) -> list[Versions]:
    gone, come = _only_in(old, new, set(paired)), _only_in(new, old, set(paired.values()))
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


def _only_in(side: _Side, other: _Side, paired: set[Schema]) -> list[Schema]:
    """What a broken file on the other side would have held cannot be told."""
    broken = {error.path for error in other.errors}
    return [schema for schema in side.counted.values() if schema not in paired and schema.path not in broken]


def _elsewhere(sought: list[Schema], side: _Side, other: _Side, changed: list[str]) -> list[Schema]:
    """The schemas that do not count on `side`, exist there alone, and share a name or a file with one sought."""
    languages = {language_of(schema.path) for schema in sought}
    names, files = {schema.short_name for schema in sought}, {schema.path for schema in sought}
    found = side.everything_in(
        path for path in changed if path.lower().endswith(SOURCE_SUFFIXES) and language_of(path) in languages
    ).schemas
    near = [one for one in found if one.id not in side.counted and (one.short_name in names or one.path in files)]
    on_both = {schema.id for schema in other.everything_in({schema.path for schema in near}).schemas}
    return [schema for schema in near if schema.id not in on_both]
