"""The messages that put a case to a model: instructions, worked examples, and then the input."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile

from schemalint.contracts.inputs import ROLES, Input, Messages, question, spelt
from schemalint.errors import SchemalintError, unknown_name
from schemalint.languages.documents.json_text import parse_json
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.decoding.request import Message
from schemalint.verify.slots import ROOT, Slot
from schemalint.wording import as_json

_NAMES = ("input", "description", "fields", "schema")
# Doubled braces are how Jinja and Mustache write a placeholder. Any other braces are the prompt's own.
_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}|\{(\w+)\}")
_REASON_FIRST = "Think this through step by step, in a few plain sentences. Do not write JSON yet."
_ANSWER_NOW = "Now give the answer in JSON."


@dataclass(frozen=True)
class Template:
    """`turn` is the user's message for each worked example and for the case."""

    opening: tuple[Message, ...] = (Message("system", "{description}\nAnswer in JSON with these fields:\n{fields}"),)
    turn: str = "{input}"


@dataclass(frozen=True)
class PromptText:
    """What a prompt's file would hold. A `path` that ends in `.json` marks a list of messages."""

    text: str
    path: str = "<prompt>"


def read_template(tree: Tree, path: str) -> Template:
    return parse_template(PromptText(tree.read_text(path), path))


def parse_template(prompt: PromptText) -> Template:
    """A text is the user's turn if it holds `{input}`, and else the system message. A JSON file lists messages."""
    text, path = prompt.text, prompt.path
    if not text.strip():
        raise SchemalintError("the prompt is empty", path)
    for name in _placeholders(text):
        if name not in _NAMES and get_close_matches(name, _NAMES, cutoff=0.8):
            raise SchemalintError(unknown_name("placeholder", name, _NAMES), path)
    if path.lower().endswith(".json"):
        return _from_messages(parse_json(text, path), path)
    return Template((), text) if "input" in _placeholders(text) else Template((Message("system", text),))


def _placeholders(text: str) -> list[str]:
    return [doubled or single for doubled, single in _PLACEHOLDER.findall(text)]


def _from_messages(listed: Json, path: str) -> Template:
    def is_message(entry: Json) -> bool:
        return isinstance(entry, dict) and entry.get("role") in ROLES and isinstance(entry.get("content"), str)

    if not (isinstance(listed, list) and listed and all(map(is_message, listed))):
        raise SchemalintError(
            f"a JSON prompt is a list of objects with `role` ({', '.join(ROLES)}) and `content`", path
        )
    *opening, last = (Message(entry["role"], entry["content"]) for entry in listed)
    if last.role != "user" or "input" not in _placeholders(last.content):
        raise SchemalintError("the last message must be the user's, and hold `{input}`", path)
    return Template(tuple(opening), last.content)


class Prompt:
    """A template filled in for one version. Each shot is an input and its answer."""

    def __init__(self, template: Template, root: Slot, document: Json, shots: Sequence[tuple[Input, Json]]) -> None:
        self._template = template
        self._values = {
            "description": root.nodes[0].description,
            "fields": "\n".join(map(_describe, root.fields())),
            "schema": as_json(document),
        }
        self._examples = tuple(message for given, answer in shots for message in self._example(given, answer))

    def _example(self, given: Input, answer: Json) -> Iterator[Message]:
        yield from self._turns(given)
        yield Message("assistant", _fill(as_json(answer), {}))

    def _values_with(self, given: Input) -> dict[str, str]:
        named = {name: spelt(value) for name, value in given.items()} if isinstance(given, dict) else {}
        return {**self._values, "input": question(given), **named}

    def _turns(self, given: Input) -> list[Message]:
        if isinstance(given, list):
            return _verbatim(given)[len(_instructions(given)) :]
        return [Message("user", _fill(self._template.turn, self._values_with(given)))]

    def _opening(self, given: Input) -> list[Message]:
        """Messages that bring their own instructions get no others."""
        values = self._values_with(given)
        filled = [Message(message.role, _fill(message.content, values).strip()) for message in self._template.opening]
        return _instructions(given) or filled

    def asking(self, given: Input) -> tuple[Message, ...]:
        return (*self._opening(given), *self._examples, *self._turns(given))

    def _turns_to_reason(self, given: Input) -> list[Message]:
        *earlier, last = self._turns(given)
        return [*earlier, Message("user", f"{last.content}\n\n{_REASON_FIRST}")]

    def asking_to_reason(self, given: Input) -> tuple[Message, ...]:
        """Without the worked examples, which would teach the model to answer at once."""
        return (*self._opening(given), *self._turns_to_reason(given))

    def asking_after(self, given: Input, reasoning: str) -> tuple[Message, ...]:
        reply = (Message("assistant", reasoning), Message("user", _ANSWER_NOW))
        return (*self._opening(given), *self._examples, *self._turns_to_reason(given), *reply)


def _verbatim(messages: Messages) -> list[Message]:
    return [Message(message["role"], _fill(message["content"], {})) for message in messages]


def _instructions(given: Input) -> list[Message]:
    messages = _verbatim(given) if isinstance(given, list) else []
    return list(takewhile(lambda message: message.role == "system", messages))


def _fill(text: str, values: Mapping[str, str]) -> str:
    filled = _PLACEHOLDER.sub(lambda match: values.get(match[1] or match[2], match[0]), text)
    # A tokenizer refuses half of a surrogate pair, which JSON can hold.
    return filled.encode(errors="replace").decode()


def _describe(slot: Slot) -> str:
    line = f"- {slot.own_path.removeprefix(ROOT) or 'the whole answer'}"
    if description := " ".join(slot.nodes[0].description.split()):
        line += f": {description}"
    if members := (slot.item or slot).members:
        choices = ", ".join(member if isinstance(member, str) else json.dumps(member) for member in members)
        line += f" ({'any' if slot.item else 'one'} of {choices})"
    return line
