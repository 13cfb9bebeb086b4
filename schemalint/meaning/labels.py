"""Whether a set of labels is complete, or is a list about the world that some input will fall outside."""

import re
from collections.abc import Iterable, Sequence

from schemalint.meaning.task import task_of
from schemalint.meaning.words import Phrase, Tag, Words
from schemalint.schema import Field, Schema

_CODE = re.compile("[a-z]{1,2}")
_CATEGORY_OF = re.compile(r"(?:the )?(?:category|classification|topic) (?:of|for)\b", re.I)
_ANSWERS = (("answer",), ("choice",), ("result",), ("outcome",), ("name",))
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "non", "dis")


def is_open_ended(
    field: Field, labels: Sequence[str], schema: Schema, words: Words, *, classifies: bool = False
) -> bool:
    """For labels among which none is an escape. `classifies` says that to choose among them is the whole task."""
    name, members = words(field.name), [words(label) for label in labels]
    named_open = is_a_classification(field, words)
    is_just_the_answer = classifies and name.words[-1:] in _ANSWERS
    if (Tag.CLOSED_SET in name.anywhere and not (named_open or is_just_the_answer)) or _are_complete(members):
        return False
    if Tag.TAXONOMY in name.anywhere or (
        (not named_open or name.words == ("classification",)) and _are_the_programs(members)
    ):
        return False
    if len(labels) == 2:
        # Most pairs split the world in two. Two units or two currencies do not.
        return (named_open and (Tag.CONCLUSION not in name.head or is_an_intent(field, words))) or all(
            Tag.UNIT in member.whole for member in members
        )
    task = task_of(field.owner, schema, words)
    return named_open or classifies or not (task.is_request or task.is_fiction)


def is_a_classification(field: Field, words: Words) -> bool:
    """By its name, or by a description such as "Category of habit"."""
    name = words(field.name)
    is_described = Tag.CLOSED_SET not in name.anywhere and bool(_CATEGORY_OF.match(field.node.description))
    return Tag.OPEN_SET in name.head or is_described


def is_an_intent(field: Field, words: Words) -> bool:
    """People write whatever they like, so no list of what they may want is complete."""
    return words(field.name).words[-1:] == ("intent",)


def _are_complete(labels: Sequence[Phrase]) -> bool:
    if any(Tag.CATCH_ALL in label.whole or Tag.WIDENING in label.first for label in labels):
        return True
    spelt = {"".join(label.words) for label in labels}
    if any(prefix + label in spelt for label in spelt for prefix in _NEGATING_PREFIXES):
        return True
    return _most(map(_belongs_to_complete_set, labels))


def _are_the_programs(labels: Sequence[Phrase]) -> bool:
    """Commands, letters and two-letter codes. Under a name such as `intent` or `country`, they describe the world."""
    return _most(
        Tag.COMMAND in label.first
        or (_CODE.fullmatch("".join(label.words)) is not None and Tag.UNIT not in label.whole)
        for label in labels
    )


def _most(answers: Iterable[bool]) -> bool:
    counted = list(answers)
    return sum(counted) * 3 >= len(counted) * 2


def _belongs_to_complete_set(label: Phrase) -> bool:
    """A step of a scale, a weekday, or a numbered code such as `p1`, `3` or `18-25`."""
    if not label.words or label.words[0].isdigit() or (len(label.words[0]) == 1 and label.words[-1].isdigit()):
        return True
    return Tag.SCALE in label.first or Tag.COMPLETE in label.whole
