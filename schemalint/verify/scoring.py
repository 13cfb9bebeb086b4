"""Judge one output against its case's label, and list what it wrote."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from schemalint.errors import SchemalintError
from schemalint.schema.pointer import Json
from schemalint.verify.labels import Absent, Label, Present, plain
from schemalint.verify.matching import appears_in, same, sort_key
from schemalint.verify.model import Mark, Written
from schemalint.verify.pairing import NO_VALUE, Key, Pairing
from schemalint.verify.slots import ROOT, Scorer, Slot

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
    if isinstance(label, Present):
        right = answer.given and not answer.abstained
        return [Mark(slot.path, None, answer.shown, False, right, answer.abstained, is_known=False)]
    if slot.scorer:
        right = answer.given and not answer.abstained and _scored(slot.scorer, plain(label), answer)
        return [Mark(slot.path, plain(label), answer.shown, False, right, answer.abstained)]
    if isinstance(label, dict) and slot.children:
        labelled = (child for child in answer.children if child.slot.name in label)
        return [found for child in labelled for found in mark(label[child.slot.name], child)]
    if isinstance(label, list):
        return _mark_list(label, answer)
    right = answer.given and same(label, answer.shown, slot.settings)
    return [Mark(slot.path, plain(label), answer.shown, False, right, answer.abstained and not right)]


def _scored(scorer: Scorer, expected: Json, answer: Answer) -> bool:
    verdict: object = scorer(expected, answer.shown)
    # Any grade above zero would otherwise count as right.
    if verdict not in (True, False):
        raise SchemalintError(f"the scorer of `{answer.slot.path}` gave {verdict!r:.40}; it must give True or False")
    return bool(verdict)


def _mark_list(label: list[Label], answer: Answer) -> list[Mark]:
    """A mark for the list as a whole, and then those of the fields of each expected item."""
    slot = answer.slot
    item_slot = slot.item or Slot("", "", f"{slot.own_path}[]", f"{slot.path}[]", slot.nodes, slot.settings)
    items = [Answer(item_slot, value) for value in answer.value] if isinstance(answer.value, list) else []

    @cache
    def marks(wanted: int, got: int) -> list[Mark]:
        return mark(label[wanted], items[got])

    def likeness(wanted: int, got: int) -> tuple[int, int]:
        return sum(found.right for found in marks(wanted, got)), len(marks(wanted, got))

    partners = {index: index for index in range(len(label))}
    complete = len(items) == len(label) and (isinstance(answer.value, list) or answer.abstained)
    right = complete and all(found.right for index in partners for found in marks(index, index))
    if not right:
        wanted_keys = [dict(_label_keys(wanted, item_slot)) for wanted in label]
        pairing = Pairing(wanted_keys, [dict(_answer_keys(item)) for item in items], likeness)
        partners = pairing.best()
        if complete and slot.settings.unordered and (exact := pairing.exact(partners)):
            partners, right = exact, True
    missed = len(label) - len(partners)
    whole = Mark(
        slot.path, plain(label), answer.shown, False, right, answer.abstained and not right, len(label), missed
    )
    rows = (
        marks(index, partners[index]) if index in partners else mark(wanted, Answer(item_slot, given=False))
        for index, wanted in enumerate(label)
    )
    return [whole, *(found for row in rows for found in row if found.field != item_slot.path)]


def _label_keys(label: Label, slot: Slot) -> Iterator[tuple[str, Key]]:
    if isinstance(label, dict) and slot.children:
        for child in slot.children.values():
            yield from _label_keys(label[child.name], child) if child.name in label else ()
    else:
        is_absent = isinstance(label, Absent) or label == []
        yield slot.path, NO_VALUE if is_absent else sort_key(plain(label), slot.settings)


def _answer_keys(answer: Answer) -> Iterator[tuple[str, Key]]:
    if not answer.abstained:
        yield answer.slot.path, sort_key(answer.shown, answer.slot.settings)
    for child in answer.children:
        yield from _answer_keys(child)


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
    if slot.is_own_work or (slot.is_computed and not isinstance(value, str | list)):
        return None
    if verdicts := [found for item in answer.items if (found := _is_in_input(item, text)) is not None]:
        return all(verdicts)
    is_copyable = type(value) in (int, float) or (isinstance(value, str) and 0 < len(value) <= _LONGEST_COPY)
    return appears_in(value, text) if is_copyable else None
