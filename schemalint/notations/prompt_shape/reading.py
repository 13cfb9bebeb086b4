"""Read the schema that an example in a prompt stands for."""

import json
import re
from contextlib import suppress

from schemalint.languages.example_sources import ShownExample
from schemalint.languages.json_examples import Example
from schemalint.languages.type_words import TYPE_WORDS
from schemalint.schema import Location
from schemalint.schema.location import line_and_column
from schemalint.schema.pointer import Json, join

_QUOTED = r""""((?:[^"\\]|\\.)*)"|'([^']*)\'"""
_CHOICES = re.compile(rf"(?:(?:{_QUOTED}|null)\s*(?:\||/|\bor\b)\s*)+(?:{_QUOTED}|null)")
_LABELS = re.compile(r"<?([\w-]+(?: ?\| ?[\w-]+)+)>?")
_VALUES = {"boolean": "true|false|", "number": r"-?\d[\d.]*|"}
_TYPES = {name: _VALUES.get(name, "") + words for name, words in TYPE_WORDS.items()}
_TYPE = re.compile("<?(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _TYPES.items()) + r")\b", re.IGNORECASE)


class ExampleShape:
    """The schema, the place of each field, and the part of the example behind each node."""

    def __init__(self, shown: ShownExample) -> None:
        self.shown = shown
        self.locations: dict[str, Location] = {}
        self.parts: dict[str, Example] = {}
        self._at, self._end = shown.span
        is_schema = {"type", "properties"} <= {member.key for member in shown.example.members}
        self.document = _as_json(shown.example) if is_schema else self._node(shown.example, "")

    def _node(self, example: Example, pointer: str) -> Json:
        self.parts[pointer] = example
        if example.text == "[":
            items = {"items": self._node(example.members[0], join(pointer, "items"))} if example.members else {}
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
        text, name = self.shown.source, str(member.key)
        if key := re.compile(rf"""{re.escape(name)}\\?["']?\??\s*:""").search(text, self._at, self._end):
            self._at, start = key.end(), key.start()
            line, column = line_and_column(text, start)
            self.locations[pointer] = Location(self.shown.path, line, column, len(name))
        return self._node(member, pointer)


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
