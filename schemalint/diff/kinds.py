"""The kinds of change, a public interface, each with the safe way to make it."""

from enum import StrEnum


class Kind(StrEnum):
    SCHEMA_REMOVED = "schema-removed"
    TOOL_RENAMED = "tool-renamed"
    FIELD_REMOVED = "field-removed"
    FIELD_RENAMED = "field-renamed"
    REQUIRED_FIELD_ADDED = "required-field-added"
    OPTIONAL_FIELD_ADDED = "optional-field-added"
    BECAME_REQUIRED = "became-required"
    BECAME_OPTIONAL = "became-optional"
    BECAME_NULLABLE = "became-nullable"
    BECAME_NON_NULLABLE = "became-non-nullable"
    TYPE_WIDENED = "type-widened"
    TYPE_NARROWED = "type-narrowed"
    TYPE_CHANGED = "type-changed"
    ENUM_VALUE_ADDED = "enum-value-added"
    ENUM_VALUE_REMOVED = "enum-value-removed"
    ENUM_VALUE_RENAMED = "enum-value-renamed"
    VARIANT_ADDED = "variant-added"
    VARIANT_REMOVED = "variant-removed"
    CONSTRAINT_LOOSENED = "constraint-loosened"
    CONSTRAINT_TIGHTENED = "constraint-tightened"
    CONSTRAINT_CHANGED = "constraint-changed"
    EXTRA_KEYS_ALLOWED = "extra-keys-allowed"
    EXTRA_KEYS_FORBIDDEN = "extra-keys-forbidden"
    SHAPE_CHANGED = "shape-changed"
    ENFORCEMENT_LOST = "enforcement-lost"
    UNDECIDED = "undecided"
    ESCAPE_LOST = "escape-lost"
    FIELDS_REORDERED = "fields-reordered"
    ENUM_REORDERED = "enum-reordered"
    DESCRIPTION_CHANGED = "description-changed"
    DEFAULT_CHANGED = "default-changed"
    ANNOTATION_CHANGED = "annotation-changed"


# These say how generation is steered, and nothing of which outputs are valid.
STEERING = frozenset(
    {
        Kind.ESCAPE_LOST,
        Kind.FIELDS_REORDERED,
        Kind.ENUM_REORDERED,
        Kind.DESCRIPTION_CHANGED,
        Kind.DEFAULT_CHANGED,
        Kind.ANNOTATION_CHANGED,
    }
)
# These alter what the model is asked to write, so they are changes of shape even when they break nobody.
DECLARING = frozenset(
    {
        Kind.FIELD_REMOVED,
        Kind.FIELD_RENAMED,
        Kind.REQUIRED_FIELD_ADDED,
        Kind.OPTIONAL_FIELD_ADDED,
        Kind.EXTRA_KEYS_ALLOWED,
        Kind.EXTRA_KEYS_FORBIDDEN,
    }
)

_MEASURE = "measure the effect on the outputs with `schemalint verify`"
_READERS_FIRST = "make the readers handle the new values first, and change the schema after that"
_MIGRATE = "migrate the stored outputs and examples that no longer fit, or keep reading them with the old version"
_BOTH_WAYS = "accept both forms for one release, move the readers and stored outputs over, then drop the old form"

ADVICE = {
    Kind.SCHEMA_REMOVED: "remove its readers first, and keep a recorded version to read stored outputs with",
    Kind.TOOL_RENAMED: "offer the tool under both names until its prompts and clients use the new one",
    Kind.FIELD_REMOVED: "stop reading the field first, and remove it after that",
    Kind.FIELD_RENAMED: "update every reader in the same change, and rename the key in stored outputs",
    Kind.REQUIRED_FIELD_ADDED: "make the field optional, or fill it in for stored outputs and examples",
    Kind.OPTIONAL_FIELD_ADDED: "read the field with a fallback, and let readers that forbid extra keys accept it first",
    Kind.BECAME_REQUIRED: "fill the field in for stored outputs and examples that lack it",
    Kind.BECAME_OPTIONAL: "make the readers handle a missing field first",
    Kind.BECAME_NULLABLE: "make the readers test for null first",
    Kind.BECAME_NON_NULLABLE: "replace the nulls in stored outputs and examples, or keep the field nullable",
    Kind.TYPE_WIDENED: _READERS_FIRST,
    Kind.TYPE_NARROWED: _MIGRATE,
    Kind.TYPE_CHANGED: _BOTH_WAYS,
    Kind.ENUM_VALUE_ADDED: "give every branch on this value a case for the new member, or a default",
    Kind.ENUM_VALUE_REMOVED: "map the member to one that remains in stored outputs, and drop the tests for it",
    Kind.ENUM_VALUE_RENAMED: "update every comparison in the same change, and rewrite the value in stored outputs",
    Kind.VARIANT_ADDED: "make the readers handle the new alternative first",
    Kind.VARIANT_REMOVED: _MIGRATE,
    Kind.CONSTRAINT_LOOSENED: _READERS_FIRST,
    Kind.CONSTRAINT_TIGHTENED: _MIGRATE,
    Kind.CONSTRAINT_CHANGED: _BOTH_WAYS,
    Kind.EXTRA_KEYS_ALLOWED: "make the readers ignore keys that they do not know",
    Kind.EXTRA_KEYS_FORBIDDEN: "strip undeclared keys from stored outputs",
    Kind.SHAPE_CHANGED: _BOTH_WAYS,
    Kind.ENFORCEMENT_LOST: "validate every reply and handle the ones that fail, or keep the earlier route",
    Kind.UNDECIDED: "review this change yourself; `schemalint diff --outputs FILE` tries it on stored outputs",
    Kind.ESCAPE_LOST: "keep a way to say that there is no answer, or the model will make one up",
    Kind.FIELDS_REORDERED: f"field order is generation order: {_MEASURE}",
    Kind.ENUM_REORDERED: _MEASURE,
    Kind.DESCRIPTION_CHANGED: _MEASURE,
    Kind.DEFAULT_CHANGED: "check the readers that rely on the default when the field is left out",
    Kind.ANNOTATION_CHANGED: _MEASURE,
}

GONE_FIELD = (Kind.FIELD_REMOVED, Kind.FIELD_RENAMED)
GONE_MEMBER = (Kind.ENUM_VALUE_REMOVED, Kind.ENUM_VALUE_RENAMED, Kind.VARIANT_REMOVED)
NEW_FIELD = (Kind.REQUIRED_FIELD_ADDED, Kind.OPTIONAL_FIELD_ADDED)
NEEDED_FIELD = (Kind.REQUIRED_FIELD_ADDED, Kind.BECAME_REQUIRED)
RETYPED = (Kind.TYPE_CHANGED, Kind.TYPE_WIDENED)
