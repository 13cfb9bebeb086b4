"""Which entries of `verify.fields` are for a schema, and the refusal of those that are for none."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from schemalint.config.verify import FieldSettings, SchemaSettings, VerifySettings
from schemalint.contracts.store import Contracts
from schemalint.errors import SchemalintError, unknown_name
from schemalint.meaning import words_for
from schemalint.project import Project
from schemalint.project.listing import Request, list_schemas
from schemalint.schema import Schema
from schemalint.verify.slots import Renames, Slot, SlotBuilder


def settings_for(schema: Schema, settings: VerifySettings) -> dict[str, FieldSettings]:
    """By path. An entry that names the schema wins over one for any schema."""
    split = [(*key.rpartition("::")[::2], entry) for key, entry in settings.fields.items()]
    general = {path: entry for owner, path, entry in split if not owner}
    return general | {path: entry for owner, path, entry in split if owner and _is_named(schema, owner)}


def schema_settings(schema: Schema, settings: VerifySettings) -> SchemaSettings:
    own = (entry for owner, entry in settings.schemas.items() if _is_named(schema, owner))
    return next(own, SchemaSettings())


def _is_named(schema: Schema, owner: str) -> bool:
    return owner in (schema.short_name, schema.id)


class SettingsCheck:
    """`verified` holds each schema of the run with the roots of its versions."""

    def __init__(self, project: Project, verified: Sequence[tuple[Schema, Sequence[Slot]]]) -> None:
        self._project = project
        self._verified = [(schema, [slot for root in roots for slot in root.fields()]) for schema, roots in verified]

    def run(self, settings: VerifySettings) -> None:
        for key, entry in settings.fields.items():
            if fault := self._fault(key, entry):
                raise SchemalintError(f"in `verify.fields`: {fault}", self._project.config_path)
        for owner in settings.schemas:
            if not any(_is_named(schema, owner) for schema, _ in self._verified) and (
                fault := self._unknown_owner(owner)
            ):
                raise SchemalintError(f"in `verify.schemas`: {fault}", self._project.config_path)

    def _fault(self, key: str, entry: FieldSettings) -> str | None:
        owner, _, path = key.rpartition("::")
        meant = [slots for schema, slots in self._verified if not owner or _is_named(schema, owner)]
        if not meant:
            return self._unknown_owner(owner)
        slots = [slot for group in meant for slot in group]
        if matching := [slot for slot in slots if slot.path == path]:
            return _unknown_escape(entry, matching) if owner or not self._is_elsewhere(path, entry) else None
        if not owner and any(slot.path == path for slot in self._other_slots):
            return None
        whole = (
            slot.path for slot in slots if not slot.children and path.startswith((f"{slot.path}.", f"{slot.path}["))
        )
        if holder := max(whole, key=len, default=None):
            return f"`{path}` matches no field; a setting on `{holder}` holds for everything inside it"
        return unknown_name("field", path, {slot.path for slot in slots})

    def _is_elsewhere(self, path: str, entry: FieldSettings) -> bool:
        """Whether the escapes that an entry names may be for another schema's field of the same name."""
        return bool(entry.escapes) and any(
            slot.path == path and not _unknown_escape(entry, [slot]) for slot in self._other_slots
        )

    def _unknown_owner(self, owner: str) -> str | None:
        project = self._project
        if owner in Contracts(project.tree, project.config).existing or project.tree.is_file(owner.partition("::")[0]):
            return None
        if any(_is_named(schema, owner) for schema in self._others):
            return None
        names = {schema.short_name for schema in (*self._others, *(schema for schema, _ in self._verified))}
        return unknown_name("schema", owner, names)

    @cached_property
    def _others(self) -> Sequence[Schema]:
        """One config serves every schema of the project, and this run may be of one."""
        return list_schemas(self._project, Request([""])).schemas

    @cached_property
    def _other_slots(self) -> list[Slot]:
        words = words_for(self._project.config)
        roots = (SlotBuilder(words, {}, Renames()).build(schema.document, None) for schema in self._others)
        return [slot for root in roots for slot in root.fields()]


def _unknown_escape(entry: FieldSettings, slots: Iterable[Slot]) -> str | None:
    listed = [slot.members for slot in slots]
    if not entry.escapes or None in listed:
        return None
    members = [member for group in listed for member in group or ()]
    if any(escape in members for escape in entry.escapes):
        return None
    return unknown_name("escape", str(entry.escapes[0]), set(map(str, members)))
