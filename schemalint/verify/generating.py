"""Put a version's cases to a decoder, in one of the modes."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from schemalint.cache import digest
from schemalint.config.verify import VerifySettings
from schemalint.contracts.cases import Case
from schemalint.records import replace
from schemalint.verify.decoding.cached import CachedDecoder
from schemalint.verify.decoding.escapes import Watch
from schemalint.verify.decoding.request import Completion, Request, Sampling
from schemalint.verify.masks import enforced_document, has_free_whitespace
from schemalint.verify.model import Mode, Output
from schemalint.verify.planning import Trial
from schemalint.verify.prompting.conversation import Conversation
from schemalint.verify.prompting.template import Template
from schemalint.verify.slots import Slot
from schemalint.wording import as_json

# What a model tries to write in an enum that has no escape. Anywhere else it tries null.
_WISHED_FOR = ("other", "none", "unknown")


@dataclass(frozen=True)
class Questions:
    """The requests that a version's cases make."""

    trial: Trial
    template: Template
    settings: VerifySettings
    traced: Sequence[str] = ()
    # A server gets the schema whole, and makes its own mask.
    is_served: bool = False
    rewrite: Callable[[str], str] | None = None

    @property
    def draws(self) -> list[tuple[Case, int]]:
        return [(case, repeat) for case in self.trial.cases for repeat in range(self.settings.repeats)]

    @property
    def prompt(self) -> Conversation:
        return Conversation(self.template, self.trial, self.rewrite)

    def masked(self) -> list[Request]:
        prompt, watches = self.prompt, tuple(_watches(self.trial.root))
        schema = json.dumps(self.trial.document if self.is_served else enforced_document(self.trial))
        return [
            Request(
                prompt.asking(case.input),
                schema,
                self.settings.max_tokens,
                self._sampling(case, repeat),
                watches,
                traced=case.id in self.traced and not repeat,
                strict=self.trial.strict,
                free_whitespace=has_free_whitespace(self.trial, self.settings),
            )
            for case, repeat in self.draws
        ]

    def _sampling(self, case: Case, repeat: int) -> Sampling:
        """Every version draws the same random numbers for a case, which takes noise out of their difference."""
        settings = self.settings
        if not settings.temperature:
            return Sampling(seed=repeat)
        seed = int(digest(str(settings.seed), case.id, str(repeat))[:7], 16)
        return Sampling(settings.temperature, settings.top_p, settings.top_k, seed)


def generate(questions: Questions, mode: Mode, decoder: CachedDecoder, label: str) -> list[Output]:
    if mode == "reasoning":
        return _after_reasoning(questions, decoder, label)
    requests = [request if mode == "masked" else replace(request, schema=None) for request in questions.masked()]
    completions = decoder.complete(requests, label)
    return [Output(*draw, completion) for draw, completion in zip(questions.draws, completions, strict=True)]


def _after_reasoning(questions: Questions, decoder: CachedDecoder, label: str) -> list[Output]:
    prompt, draws, requests = questions.prompt, questions.draws, questions.masked()
    free = [
        replace(request, messages=prompt.asking_to_reason(case.input), schema=None, watches=(), traced=False)
        for (case, _), request in zip(draws, requests, strict=True)
    ]
    thoughts = decoder.complete(free, f"{label}, first step")
    # Reasoning that ran to the limit is still used. A refusal or an error is the case's result.
    answerable = {
        index: replace(requests[index], messages=prompt.asking_after(draws[index][0].input, thought.text))
        for index, thought in enumerate(thoughts)
        if thought.ending in ("complete", "truncated")
    }
    outputs = [Output(*draw, thought) for draw, thought in zip(draws, thoughts, strict=True)]
    for index, answer in zip(answerable, decoder.complete(list(answerable.values()), label), strict=True):
        outputs[index] = Output(*draws[index], _costing_both(thoughts[index], answer), reasoning=thoughts[index].text)
    return outputs


def _costing_both(thought: Completion, answer: Completion) -> Completion:
    tokens = None if answer.tokens is None else answer.tokens + (thought.tokens or 0)
    return replace(answer, tokens=tokens, reused=answer.reused or thought.reused)


def _watches(root: Slot) -> Iterator[Watch]:
    for slot in root.fields():
        members = slot.members or []
        if slot.escapes or not (slot.children or len(members) == 1):
            wished = [None, *(word for word in _WISHED_FOR if members and word not in members)]
            rivals = [member for member in members if not slot.is_escape(member)]
            yield Watch(slot.own_path, _as_text(slot.escapes or wished), _as_text(rivals), bool(slot.escapes))


def _as_text(values: Sequence[object]) -> tuple[str, ...]:
    return tuple(as_json(value).encode(errors="replace").decode() for value in values)
