"""From what a caller hands over (a path, an id, a class, a dict or a Schema) to schemas in a project."""

import inspect
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from schemalint.discovery.live.objects import NO_FILE, from_object
from schemalint.errors import SchemalintError
from schemalint.project import Project, open_project
from schemalint.records import replace
from schemalint.schema import Schema


def opened(subject: object, config: Path | None = None) -> tuple[Project, Schema]:
    if isinstance(subject, Schema):
        return open_project([subject.root or "."], config_file=config)[0], subject
    if isinstance(subject, str | os.PathLike):
        project, (schema_id,) = open_project([subject], config_file=config)
        schema = project.find(schema_id)
    else:
        project, _ = open_project(_file_of(subject), config_file=config)
        schema = project.with_sends(from_object(subject, project.tree))
    return project, replace(schema, root=project.tree.root)


def opened_together(subjects: Sequence[object], config: Path | None = None) -> tuple[Project, list[Schema]]:
    """One project's config judges them all. Dicts belong to no project, and may come with anything."""
    pairs = [opened(subject, config) for subject in subjects]
    homes = {project.tree.root: project for project, schema in pairs if schema.path != NO_FILE}
    if len(homes) > 1:
        raise SchemalintError("these schemas are in different projects; check one project at a time")
    uses: Counter[str] = Counter()
    schemas = []
    for _, schema in pairs:
        uses[schema.id] += 1
        schemas.append(
            schema if uses[schema.id] == 1 else replace(schema, name=f"{schema.short_name}-{uses[schema.id]}")
        )
    return next(iter(homes.values()), pairs[0][0]), schemas


def _file_of(subject: object) -> list[str]:
    with suppress(TypeError, OSError):
        file = inspect.getsourcefile(subject) if isinstance(subject, type) else None
        if file and Path(file).is_file() and "site-packages" not in Path(file).parts:
            return [file]
    return []
