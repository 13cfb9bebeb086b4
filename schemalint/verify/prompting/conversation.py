"""The messages that put a case to a model: instructions, worked examples, and then the input."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from schemalint.contracts.inputs import Input, Messages, messages_fault, question
from schemalint.errors import SchemalintError
from schemalint.schema.pointer import Json
from schemalint.verify.decoding.request import Message
from schemalint.verify.planning import Trial
from schemalint.verify.prompting.template import ASKING, Hole, Template, Turn
from schemalint.verify.slots import ROOT, Slot
from schemalint.wording import as_json

_REASON_FIRST = "Think this through step by step, in a few plain sentences. Do not write JSON yet."
_ANSWER_NOW = "Now give the answer in JSON."
_SCHEMA_SHOWN = "Answer in JSON that follows this schema:"


class Conversation:
    """A template filled in for one version. `rewrite` changes the words of both, and never those of a case."""

    def __init__(self, template: Template, trial: Trial, rewrite: Callable[[str], str] | None = None) -> None:
        self._template = template.rewritten(rewrite) if rewrite else template
        self._trial = trial
        self._ours = {
            "description": (rewrite or str)(trial.root.nodes[0].description),
            "fields": (rewrite or str)("\n".join(map(_describe, trial.root.fields()))),
            "schema": as_json(trial.document),
        }
        self._examples = tuple(message for shot in trial.shots.values() for message in self._example(*shot))

    def check(self) -> None:
        """Raises for the first case that leaves a hole unfilled."""
        for case in self._trial.cases:
            try:
                self.asking(case.input)
            except SchemalintError as error:
                if error.failure.path:
                    raise
                raise SchemalintError(error.failure.message, case.path, case.line) from None

    def _example(self, given: Input, answer: Json) -> Iterator[Message]:
        yield from self._turns(given) or self._filled([ASKING], given)
        yield _message("assistant", as_json(answer))

    def _filled(self, turns: Sequence[Turn], given: Input) -> Iterator[Message]:
        values, ours = self._template.values(given), {**self._ours, "input": question(given)}
        for turn in turns:
            match turn.parts:
                case [Hole(name)] if _is_history(values.get(name)):
                    yield from _verbatim(values[name])
                case _ if text := self._template.fill(turn, values, ours):
                    yield _message(turn.role, text)

    def _turns(self, given: Input) -> list[Message]:
        if isinstance(given, list):
            return _verbatim(given)[len(_instructions(given)) :]
        turns = self._template.turns
        return list(self._filled(turns, given)) or [Message("user", "")] * bool(turns)

    def _opening(self, given: Input) -> list[Message]:
        """Messages that bring their own instructions get no others."""
        opening = _instructions(given) or list(self._filled(self._template.opening, given))
        if not self._template.is_verbatim:
            opening = [Message(message.role, message.content.strip()) for message in opening]
        if not self._template.shows_schema:
            return opening
        shown = f"{_SCHEMA_SHOWN}\n{self._ours['schema']}"
        if opening and opening[0].role == "system":
            return [_message("system", f"{opening[0].content}\n\n{shown}"), *opening[1:]]
        return [_message("system", shown), *opening]

    def asking(self, given: Input) -> tuple[Message, ...]:
        opening, turns = self._opening(given), self._turns(given)
        # Where the instructions hold the input, it would otherwise be the last example that is answered.
        return (*opening, *self._examples, *(turns or self._filled([ASKING] * bool(self._examples), given)))

    def _turns_to_reason(self, given: Input) -> list[Message]:
        *earlier, last = self._turns(given) or [Message("user", "")]
        return [*earlier, Message("user", f"{last.content}\n\n{_REASON_FIRST}".removeprefix("\n\n"))]

    def asking_to_reason(self, given: Input) -> tuple[Message, ...]:
        """Without the worked examples, which would teach the model to answer at once."""
        return (*self._opening(given), *self._turns_to_reason(given))

    def asking_after(self, given: Input, reasoning: str) -> tuple[Message, ...]:
        reply = (Message("assistant", reasoning), Message("user", _ANSWER_NOW))
        return (*self._opening(given), *self._examples, *self._turns_to_reason(given), *reply)


def _message(role: str, text: str) -> Message:
    # A tokenizer refuses half of a surrogate pair, which JSON can hold.
    return Message(role, text.encode(errors="replace").decode())


def _is_history(value: Json) -> bool:
    return isinstance(value, list) and not messages_fault([*value, {"role": "user", "content": ""}])


def _verbatim(messages: Messages) -> list[Message]:
    return [_message(message["role"], message["content"]) for message in messages]


def _instructions(given: Input) -> list[Message]:
    messages = _verbatim(given) if isinstance(given, list) else []
    return list(takewhile(lambda message: message.role == "system", messages))


def _describe(slot: Slot) -> str:
    line = f"- {slot.own_path.removeprefix(ROOT) or 'the whole answer'}"
    if description := " ".join(slot.nodes[0].description.split()):
        line += f": {description}"
    if members := (slot.item or slot).members:
        choices = ", ".join(member if isinstance(member, str) else json.dumps(member) for member in members)
        line += f" ({'any' if slot.item else 'one'} of {choices})"
    return line
