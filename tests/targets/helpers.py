"""Build schemas in memory and judge them, without the command line."""

from pathlib import Path

from schemalint.config import Config
from schemalint.config.tables import validated
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap
from schemalint.targets.delivery import Planner
from schemalint.targets.outcomes import outcomes_of
from schemalint.tree import FolderTree

STRING, INTEGER, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))
STRINGS = {"type": "array", "items": STRING}
RULES = "target-rejects,target-ignores,sdk-weakens"


def schema_of(source, *sends, path="schema.json", **details):
    """From a document, which is judged as it stands, or from a Pydantic class."""
    is_literal = not isinstance(source, type)
    document, language = (source, "json") if is_literal else (source.model_json_schema(), "python")
    return Schema(
        path, None, document, language, TableMap({"": Location(path)}), sends, is_literal=is_literal, **details
    )


def planner(*targets, via=None, schemas=(), **config):
    return Planner(FolderTree(Path.cwd()), validated(Config, config), targets, via, schemas)


def delivery(source, target, *sends, via=None):
    return planner(target, via=via).deliveries(schema_of(source, *sends))[0]


def outcomes(source, target, *sends, via=None):
    return outcomes_of(planner(target, via=via), schema_of(source, *sends))


def findings(source, target, *sends, via=None):
    """Each as (kind, keyword, lowered severity)."""
    found = outcomes(source, target, *sends, via=via)
    return [(one.kind, one.keyword, one.severity) for one in found if one.kind != "unchecked"]
