"""A cell's text as the value of a field. What a spreadsheet made ambiguous is refused, never guessed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property

from schemalint.contracts.inputs import spelt
from schemalint.contracts.records import parse_output
from schemalint.schema.pointer import Json
from schemalint.verify.matching import folded
from schemalint.verify.model import NO_ANSWER
from schemalint.verify.slots import Slot

_NO_VALUE = ("null", NO_ANSWER)
# Each may mean that the input has no answer, or that nobody has looked.
_PLACEHOLDER = re.compile(r"n/?a|n\.a\.|nan|none|nil|\\n|[-\u2013\u2014?]+|#[a-z/0]+[!?]|#n/a|#{3,}")
_TRUTHS = dict.fromkeys(("true", "yes", "y", "t", "1", "wahr", "vrai", "verdadero"), True) | dict.fromkeys(
    ("false", "no", "n", "f", "0", "falsch", "faux", "falso"), False
)
_ROUNDED = re.compile(r"\d[.,]\d+E\+[1-9]\d")
_CURRENCY = re.compile(r"[$€£¥₹]\s*|\s+[$€£¥₹]")
# By the decimal mark.
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}([{others}])\d{{3}}(?:\1\d{{3}})*)(?:[{mark}]\d+)?(?<=\d)(?:[eE][-+]?\d\d?)?"
    )
    for mark, others in ((".", ", '\u2019"), (",", ". '\u2019"))
}
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
_MIDNIGHT = re.compile(r"[ T]0?0:00(?::00)?$")


class Unreadable(ValueError):
    """Says what is wrong with a cell, after the cell's own text."""


def truth(text: str) -> bool:
    if folded(text) not in _TRUTHS:
        raise Unreadable("is neither true nor false")
    return _TRUTHS[folded(text)]


def unrounded(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise Unreadable(
            "is a long number that a spreadsheet has rounded; format the column as text, and enter it anew"
        )
    return text


def number(text: str, marks: str = ".,", whole: bool = False) -> int | float:
    """`marks` are the decimal marks that the column may be using."""
    readings = _readings(text)
    values = {value for mark, value in readings.items() if mark in marks} or set(readings.values())
    if whole:
        values = {int(value) for value in values if value == int(value)} or values
    if len(values) > 1:
        low, high = sorted(values, key=abs)
        raise Unreadable(f"may be {low} or {high:.0f}; write {low:.4f} or {high:.0f}")
    if not values:
        raise Unreadable("is not a plain number; write it as 1234.5 is written, with no unit")
    return values.pop()


def _readings(text: str) -> dict[str, int | float]:
    bare = _CURRENCY.sub("", folded(text[:100]).replace("\u2212", "-"))
    found: dict[str, int | float] = {}
    for mark in (mark for mark, form in _NUMBERS.items() if form.fullmatch(bare)):
        digits = re.sub(rf"[^-+\de{mark}]", "", bare).replace(",", ".")
        found[mark] = int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    return found


class Cells:
    """Reads one column, whose other cells may show how it writes numbers and dates."""

    def __init__(self, slots: Sequence[Slot], column: Sequence[str], separator: str) -> None:
        self._slots = slots
        self._column = column
        self._separator = separator
        self._types = {name for slot in slots for node in slot.nodes for name in node.types} - {"null"}
        self._members = [member for slot in slots for member in (*(slot.members or ()), *slot.escapes)]

    def value(self, text: str) -> Json:
        """None where the input has no answer."""
        for spell in (str, folded):
            if alike := [member for member in self._members if spell(spelt(member)) == spell(text)]:
                return alike[0] if len(set(map(spelt, alike))) == 1 else text
        if folded(text) in _NO_VALUE:
            return None
        if _PLACEHOLDER.fullmatch(folded(text)):
            cure = f'write null if the input has no answer, nothing if it has no label, or "{text}" in quotation marks'
            raise Unreadable(f"may be a value or the lack of one; {cure}")
        with suppress(ValueError):
            value = parse_output(text)
            is_quoted = isinstance(value, str) and (_PLACEHOLDER.fullmatch(folded(value)) or folded(value) in _NO_VALUE)
            if is_quoted or not self._types or (isinstance(value, list | dict) and self._types != {"string"}):
                return value
        return self._typed(text)

    def _typed(self, text: str) -> Json:
        types = self._types
        if "string" in types or not types:
            return self._text(text)
        if "boolean" in types and (folded(text) in _TRUTHS or len(types) == 1):
            return truth(text)
        if types & {"integer", "number"}:
            return number(text if "number" in types else unrounded(text), self.decimal_marks, "number" not in types)
        items = [slot.item for slot in self._slots if slot.item and not slot.item.children]
        if items and not re.search(r"[,;|\n\[]", text):
            return [Cells(items, (), self._separator).value(text)]
        raise Unreadable('is not JSON; write a list as ["a", "b"], and an object as {"a": 1}')

    def _text(self, text: str) -> Json:
        if self._types & {"integer", "number"} and _readings(text) and not re.fullmatch(r"0\d+", text):
            return number(text, self.decimal_marks)
        formats = {slot.get("format") for slot in self._slots}
        if "date" in formats:
            return self._date(text).isoformat()
        if "date-time" in formats and not re.fullmatch(r"\d{4}-\d\d-\d\dT.*", text):
            raise Unreadable("is not a date and time as an output has it; write it as 2024-01-31T09:30:00Z is written")
        return unrounded(text)

    @cached_property
    def decimal_marks(self) -> str:
        """Where numbers have a decimal comma, spreadsheets do not separate cells with commas."""
        shown = {mark for readings in map(_readings, self._column) if len(readings) == 1 for mark in readings}
        if shown:
            return "".join(shown)
        return "." if self._separator == "," and not any("," in text for text in self._column) else ".,"

    @cached_property
    def _date_orders(self) -> list[str]:
        parts = [found for text in self._column if (found := _DAY_AND_MONTH.match(text))]
        orders = (("%d/%m/%Y", 2), ("%m/%d/%Y", 1))
        return [form for form, month in orders if all(int(found[month]) <= 12 for found in parts)]

    def _date(self, text: str) -> date:
        text, days = _MIDNIGHT.sub("", text), set()
        parts = _DAY_AND_MONTH.fullmatch(text)
        for form in self._date_orders if parts else _DATE_FORMS:
            with suppress(ValueError):
                days.add(datetime.strptime("/".join(parts.groups()) if parts else text, form).date())
        if len(days) != 1:
            cause = f"may be {min(days)} or {max(days)}" if days else "is not a date that can be read"
            raise Unreadable(f"{cause}; write dates as YYYY-MM-DD")
        return days.pop()
