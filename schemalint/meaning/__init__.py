"""What a field is for, judged from its name, type, description and neighbours. The words are in `words.toml`."""

from schemalint.meaning.escapes import escape_values, is_escape_value
from schemalint.meaning.order import late_evidence
from schemalint.meaning.roles import is_conclusion, is_evidence, is_identifier, is_working
from schemalint.meaning.words import Tag, Words, words_for

__all__ = [
    "Tag",
    "Words",
    "escape_values",
    "is_conclusion",
    "is_escape_value",
    "is_evidence",
    "is_identifier",
    "is_working",
    "late_evidence",
    "words_for",
]
