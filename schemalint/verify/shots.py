"""Write a worked example's answer as one version would have it."""

from schemalint.schema.pointer import Json
from schemalint.verify.labels import Absent, Label
from schemalint.verify.slots import ROOT, Slot


class Inexpressible(Exception):
    """The version has no way to say what the label does, or requires what the label does not say."""


def worked_answer(label: Label, root: Slot) -> Json:
    answer = _value(label, root)
    return answer.get(ROOT, answer) if ROOT in root.children else answer


def _value(label: Label, slot: Slot) -> Json:
    if isinstance(label, Absent):
        if not slot.escapes:
            raise Inexpressible
        spelt = _value(label.spelt, slot)
        return spelt if slot.is_escape(spelt) else slot.escapes[0]
    if isinstance(label, dict):
        return _object(label, slot) if slot.children else {name: _value(held, slot) for name, held in label.items()}
    if isinstance(label, list):
        return [_value(item, slot.item or slot) for item in label]
    return next(
        (own for own, newest in slot.spelling.items() if newest == label and own in (slot.members or ())), label
    )


def _object(label: dict[str, Label], slot: Slot) -> dict[str, Json]:
    answer = {}
    for key, child in slot.children.items():
        is_left_out = isinstance(label.get(child.name), Absent) and not child.escapes and not child.required
        if child.name in label and not is_left_out:
            answer[key] = _value(label[child.name], child)
        elif child.required:
            if child.members is None or len(child.members) != 1:
                raise Inexpressible
            answer[key] = child.members[0]
    return answer
