"""Judge one output against its case's label, and list what it wrote."""

from collections.abc import Iterator
from dataclasses import dataclass

from schemalint.schema.pointer import Json
from schemalint.verify.labels import Absent, Label
from schemalint.verify.matching import appears_in, same
from schemalint.verify.model import Mark, Written
from schemalint.verify.slots import ROOT, Slot

# Longer text is a summary or an explanation, which nobody expects to find in the input.
_LONGEST_COPY = 80


@dataclass(frozen=True)
class Answer:
    """What an output holds at a slot. It is not `given` when the key, or the whole output, is missing."""

    slot: Slot
    value: Json = None
    given: bool = True
    abstained: bool = False

    @staticmethod
    def of(slot: Slot, value: Json) -> "Answer":
        return Answer(slot, value, abstained=slot.is_escape(value))

    @staticmethod
    def whole(root: Slot, value: Json) -> "Answer":
        return Answer.of(root, {ROOT: value} if ROOT in root.children else value)

    def child(self, slot: Slot) -> "Answer":
        if not isinstance(self.value, dict):
            return Answer(slot, given=False, abstained=self.abstained)
        if slot.key in self.value:
            return Answer.of(slot, self.value[slot.key])
        # The program that reads the output will see the default.
        if not slot.required and slot.get("default") is not None:
            return Answer.of(slot, slot.get("default"))
        return Answer(slot, given=False, abstained=not slot.required)

    @property
    def children(self) -> Iterator["Answer"]:
        return map(self.child, self.slot.children.values())

    @property
    def items(self) -> list["Answer"]:
        item = self.slot.item
        return [Answer(item, value) for value in self.value] if item and isinstance(self.value, list) else []

    @property
    def shown(self) -> Json:
        """The value in the newest version's words."""
        if self.slot.children and isinstance(self.value, dict):
            return {child.slot.name: child.shown for child in self.children if child.given}
        if items := self.items:
            return [item.shown for item in items]
        return self.slot.spelling.get(self.value, self.value) if isinstance(self.value, str) else self.value


def mark(label: Label, answer: Answer) -> list[Mark]:
    slot = answer.slot
    if isinstance(label, Absent):
        right = answer.abstained or (label.spelt is not None and same(label.spelt, answer.shown, slot.settings))
        return [Mark(slot.path, None, answer.shown, True, right, right)]
    if isinstance(label, dict) and slot.children:
        labelled = (child for child in answer.children if child.slot.name in label)
        return [found for child in labelled for found in mark(label[child.slot.name], child)]
    if isinstance(label, list):
        return _mark_list(label, answer)
    right = answer.given and same(label, answer.shown, slot.settings)
    return [Mark(slot.path, _plain(label), answer.shown, False, right, answer.abstained and not right)]


def _mark_list(label: list[Label], answer: Answer) -> list[Mark]:
    """A mark for the list as a whole, and then those of the fields of each expected item."""
    slot = answer.slot
    item_slot = slot.item or Slot("", "", f"{slot.own_path}[]", f"{slot.path}[]", slot.nodes, slot.settings)
    items = [Answer(item_slot, value) for value in answer.value] if isinstance(answer.value, list) else []
    table = [[mark(wanted, item) for item in items] for wanted in label]
    partners = _pair(table)
    placed = partners if slot.settings.unordered else {index: index for index in range(len(label))}
    complete = len(items) == len(label) == len(placed) and (isinstance(answer.value, list) or answer.abstained)
    right = complete and all(found.right for wanted, got in placed.items() for found in table[wanted][got])
    missed = len(label) - len(partners)
    whole = Mark(
        slot.path, _plain(label), answer.shown, False, right, answer.abstained and not right, len(label), missed
    )
    rows = (
        table[index][partners[index]] if index in partners else mark(wanted, Answer(item_slot, given=False))
        for index, wanted in enumerate(label)
    )
    return [whole, *(found for row in rows for found in row if found.field != item_slot.path)]


def _pair(table: list[list[list[Mark]]]) -> dict[int, int]:
    """For each expected item, the output's item that is most like it, if half of its labelled values are right."""
    likeness = [
        (-right / len(marks) if marks else -1, -right, abs(wanted - got), wanted, got)
        for wanted, row in enumerate(table)
        for got, marks in enumerate(row)
        if 2 * (right := sum(found.right for found in marks)) >= len(marks)
    ]
    partners: dict[int, int] = {}
    for *_, wanted, got in sorted(likeness):
        if wanted not in partners and got not in partners.values():
            partners[wanted] = got
    return partners


def _plain(label: Label) -> Json:
    if isinstance(label, dict):
        return {name: _plain(held) for name, held in label.items()}
    if isinstance(label, list):
        return list(map(_plain, label))
    return label.spelt if isinstance(label, Absent) else label


def written(answer: Answer, text: str) -> Iterator[Written]:
    """Each list and single value in an output. `text` is the input, which is empty if it was not recorded."""
    for child in answer.children:
        if not child.slot.children and (child.given or child.abstained):
            yield Written(child.slot.path, child.shown, child.abstained, _is_in_input(child, text))
        yield from written(child, text)
    for item in answer.items:
        yield from written(item, text)


def _is_in_input(answer: Answer, text: str) -> bool | None:
    slot, value = answer.slot, answer.value
    if not text or answer.abstained or slot.is_working or slot.members is not None or slot.get("format"):
        return None
    if verdicts := [found for item in answer.items if (found := _is_in_input(item, text)) is not None]:
        return all(verdicts)
    is_copyable = type(value) in (int, float) or (isinstance(value, str) and 0 < len(value) <= _LONGEST_COPY)
    return appears_in(value, text) if is_copyable else None
