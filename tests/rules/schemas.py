"""Short ways to write a schema, and to run one rule on it."""

from schemalint.lint.engine import check
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap
from schemalint.tree.memory import MemoryTree

TEXT, INTEGER, NUMBER, FLAG = ({"type": name} for name in ("string", "integer", "number", "boolean"))
NULL = {"type": "null"}


def obj(optional=(), about=None, **properties):
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required} | (about or {})


def enum(*members):
    return {"type": "string", "enum": list(members)}


def many(items, **keywords):
    return {"type": "array", "items": items, **keywords}


def said(schema, description):
    return {**schema, "description": description}


def findings(rule, document, *, targets=(), pedantic=False, config=None, **about):
    about = {"language": "json", "is_literal": True} | about
    schema = Schema("out.json", None, document, source_map=TableMap({"": Location("out.json")}), **about)
    options = CheckOptions(select=(rule,), targets=targets, pedantic=pedantic)
    result = check(Project(MemoryTree({"out.json": "{}"}), config), [schema], options)
    assert not result.errors
    return result.findings


def reported(rule, document, **options):
    return [finding.field for finding in findings(rule, document, **options)]
