"""Read the schema that an example in a prompt stands for."""

import json
import re
from contextlib import suppress

from schemalint.languages.json_examples import Example, example_in
from schemalint.languages.python.constants.code import Code, Unreadable
from schemalint.languages.python.nodes import template_of
from schemalint.notations.python.reading import Reading
from schemalint.schema import Location
from schemalint.schema.pointer import Json, join

_QUOTED = r""""((?:[^"\\]|\\.)*)"|'([^']*)\'"""
_CHOICES = re.compile(rf"(?:(?:{_QUOTED}|null)\s*(?:\||/|\bor\b)\s*)+(?:{_QUOTED}|null)")
_LABELS = re.compile(r"<?([\w-]+(?: ?\| ?[\w-]+)+)>?")
_TYPES = {
    "boolean": r"true|false|bool(?:ean)?",
    "integer": r"int(?:eger)?",
    "number": r"-?\d[\d.]*|float|number",
    "string": r"str(?:ing)?",
    "array": r"list|array",
}
_TYPE = re.compile("<?(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _TYPES.items()) + r")\b", re.IGNORECASE)


def read_example(code: Code) -> Reading:
    if (example := example_in(template_of(code.node))) is None:
        raise Unreadable("the text shows no JSON")
    reading = Reading(locations={"": code.location}, paths={code.module.path}, library="prompt")
    is_schema = {"type", "properties"} <= {member.key for member in example.members}
    reading.document = _as_json(example) if is_schema else _Shape(code, reading).of(example, "")
    return reading


class _Shape:
    def __init__(self, code: Code, reading: Reading) -> None:
        self._code, self._reading = code, reading
        self._at, self._end = code.module.span(code.node)

    def of(self, example: Example, pointer: str) -> Json:
        self._reading.subjects[pointer] = [(self._code, example)]
        if example.text == "[":
            items = {"items": self.of(example.members[0], join(pointer, "items"))} if example.members else {}
            node = {"type": "array", **items}
        elif example.text == "{":
            fields = {
                str(one.key): self._field(one, join(pointer, "properties", str(one.key))) for one in example.members
            }
            required = [name for name, one in fields.items() if "optional" not in one.get("description", "").lower()]
            node = {"type": "object", "properties": fields, "required": required} if fields else {"type": "object"}
        else:
            node = _scalar(example.text, example.remark)
        said = " ".join(filter(None, [str(node.get("description", "")), example.remark]))
        return node | {"description": said} if said else node

    def _field(self, member: Example, pointer: str) -> Json:
        """Escapes keep the text apart from its source, in which the keys still come in the same order."""
        text, name = self._code.module.text, str(member.key)
        if key := re.compile(rf"""{re.escape(name)}\\?["']?\??\s*:""").search(text, self._at, self._end):
            self._at, start = key.end(), key.start()
            line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
            self._reading.locations[pointer] = Location(self._code.module.path, line, column, len(name))
        return self.of(member, pointer)


def _scalar(written: str, remark: str) -> dict[str, Json]:
    quoted = re.fullmatch(_QUOTED, written)
    text = written[1:-1] if quoted else written
    typed = (_TYPE.fullmatch if quoted else _TYPE.match)(text)
    node: dict[str, Json] = {} if typed and typed[0] == text else {"description": text}
    if _CHOICES.fullmatch(written) and len(choices := re.findall(_QUOTED, written)) > 1:
        node = {"type": "string", "enum": list(dict.fromkeys(map("".join, choices)))}
    elif typed and not (quoted and typed[0][-1].isdigit()):
        node["type"] = typed.lastgroup
    elif (labels := _LABELS.fullmatch(text)) and not _TYPE.match(text):
        node = {
            "type": "string",
            "enum": [one for one in dict.fromkeys(re.split(r" ?\| ?", labels[1])) if one != "null"],
        }
    elif written[:1] in ('"', "'"):
        node["type"] = "string"
    if "type" in node and re.search(r"\bnull\b", f"{written} {remark}"):
        node |= {"type": [node["type"], "null"], **({"enum": [*node["enum"], None]} if "enum" in node else {})}
    return node


def _as_json(example: Example) -> Json:
    if example.text == "{":
        return {member.key: _as_json(member) for member in example.members}
    if example.text == "[":
        return [*map(_as_json, example.members)]
    with suppress(ValueError):
        return json.loads(example.text)
    return example.text.strip("'")
