"""The ways in which a schema lets a model say that there is no answer."""

import re
from functools import lru_cache

from schemalint.meaning.roles import owner_title
from schemalint.meaning.words import Tag, Words
from schemalint.schema import Field, Node
from schemalint.schema.pointer import Json

_CONDITION = re.compile(
    r"\b(?:if|when|unless|otherwise|else|where|for (?:none|unknown|missing|no)|means|(?:can|may) be)\b", re.I
)
_has_a_condition = lru_cache(maxsize=4096)(_CONDITION.search)
_QUOTED = re.compile(r"""(?<!\w)(["'`])([^"'`\n]{1,30})\1""")
_SENTINELS: tuple[tuple[re.Pattern[str], Json], ...] = (
    (re.compile(r"(?<![\w.])-1(?!\.?\d)|\bminus one\b", re.I), -1),
    (re.compile(r"""\b(?:empty|blank)\b|(?<!\S)(?:""|'')""", re.I), ""),
    (
        re.compile(
            r"\b(?:0(?:\.0)?|zero) (?:if|when|for|means)\b|\b(?:use|return|otherwise|else|to) (?:0|zero)\b(?!\.\d)",
            re.I,
        ),
        0,
    ),
    (re.compile(r"\bn/a\b", re.I), "N/A"),
    (re.compile(r"(?<!\bif )(?<!\bis )(?<!\bwhen )\bunknown\b", re.I), "unknown"),
)


def is_escape_value(value: Json, words: Words) -> bool:
    """Whether a member of an enum says "no answer": null, `other`, `not_stated`."""
    return value is None or (isinstance(value, str) and (not value or Tag.ESCAPE in words(value).anywhere))


def sentinels(node: Node, words: Words) -> list[Json]:
    """The values that a description sets aside for a missing answer, as in "-1 if there is none"."""
    text = node.description
    if not _has_a_condition(text):
        return []
    quoted = [match[2] for match in _QUOTED.finditer(text) if is_escape_value(match[2], words)]
    found = quoted + [value for pattern, value in _SENTINELS if pattern.search(text) and value not in quoted]
    if "string" in node.types:
        return list(map(str, found))
    return [value for value in found if not isinstance(value, str)]


def escape_values(node: Node, words: Words) -> list[Json]:
    """Every value by which a model abstains on this node, null first. Empty when it has to answer."""
    nulls: list[Json] = [None] if node.nullable else []
    if (members := node.members) is not None:
        return nulls + [member for member in members if member is not None and is_escape_value(member, words)]
    return nulls + sentinels(node, words)


def is_refusal_field(field: Field, words: Words) -> bool:
    """Whether a field reports that the task could not be done: `error`, `answerable`."""
    return Tag.REFUSAL in words(field.name).anywhere


def offers_refusal(union: Node, words: Words) -> bool:
    """Whether a value can be null, or an object that declines, in place of its usual branch."""
    if union.nullable:
        return True
    return len(union.branches) > 1 and any(_declines(branch, words) for branch in union.branches)


def _declines(branch: Node, words: Words) -> bool:
    tags = [member for field in branch.fields for member in field.node.members or () if isinstance(member, str)]
    names = [owner_title(branch), *tags, *(field.name for field in branch.fields if len(branch.fields) <= 2)]
    return any(not words(name).anywhere.isdisjoint((Tag.REFUSAL, Tag.ESCAPE)) for name in names)
