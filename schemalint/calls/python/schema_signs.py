"""Whether a name, a parameter or a literal stands for a schema, going by how it is written."""

import ast
import re

from schemalint.calls.spellings import catalog
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import is_class_name, last_name, name_words, text_of
from schemalint.languages.python.scopes import parent_of
from schemalint.languages.python.values import Instance
from schemalint.languages.type_words import leading_type
from schemalint.schema.keywords import APPLICATORS

_PLAIN_TYPES = frozenset({"str", "int", "float", "bool", "bytes", "path", "list"})
_NAMES_A_TYPE = re.compile(r"\b(?:[Tt]ype|BaseModel)\b")


def suggests_schema(name: str) -> bool:
    return not name_words(name).isdisjoint(catalog().words["schema"])


def names_a_schema(name: str) -> bool:
    last = name.rpartition(".")[2]
    is_named = is_class_name(last) or (last.isupper() and "schema" in name_words(last))
    return is_named and last.isidentifier() and last not in catalog().words["signals"]


def may_take_schema(evaluator: Evaluator, parameter: ast.arg) -> bool:
    if parameter.annotation is None:
        return True
    written = ast.unparse(parameter.annotation)
    if _NAMES_A_TYPE.search(written):
        return True
    words = name_words(written) - {"optional", "union", "none", "typing"}
    is_object = any(isinstance(value, Instance) for value in evaluator.instances(parameter.annotation))
    is_named = suggests_schema(parameter.arg) or words == {"any"} or "schema" in words
    return is_named and not is_object and not words <= _PLAIN_TYPES


def is_placeholder(literal: ast.expr) -> bool:
    """Whether a literal is the empty schema that stands in for a missing one: `given or {"properties": {}}`."""
    parent = parent_of(literal)
    is_fallback = isinstance(parent, ast.BoolOp | ast.IfExp | ast.Lambda) or last_name(parent) == "get"
    return is_fallback and "'properties': {}" in ast.unparse(literal)


def is_field_table(node: ast.AST) -> bool:
    """Whether most entries of a dict give a type, in words or as a schema: `{"score": "float (0 to 1)", ...}`."""
    if not isinstance(node, ast.Dict):
        return False
    keys = set(map(text_of, node.keys))
    if not all(keys) or not keys.isdisjoint(APPLICATORS | catalog().words["envelope-keys"]):
        return False
    typed = sum(map(_gives_a_type, node.values))
    return typed > 1 and 2 * typed > len(node.values)


def _gives_a_type(value: ast.expr) -> bool:
    return bool(leading_type(_words(value))) or "type" in map(text_of, getattr(value, "keys", ()))


def _words(value: ast.expr) -> str:
    return text_of(value.values[0] if isinstance(value, ast.JoinedStr) and value.values else value) or ""
