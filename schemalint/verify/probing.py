"""`check --probe --endpoint`: send each schema to a server as its call would, and ask for one token."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from schemalint.config.verify import VerifySettings
from schemalint.errors import Failure, SchemalintError
from schemalint.records import replace
from schemalint.schema import Schema
from schemalint.targets.answers import ServerAnswer
from schemalint.targets.delivery import Delivery, Planner
from schemalint.targets.outcomes import assess, differs
from schemalint.targets.sdk.google_genai import OPENAPI
from schemalint.verify.decoding.endpoint import EndpointDecoder
from schemalint.verify.decoding.native import AnthropicEndpoint, GeminiEndpoint, NativeEndpoint
from schemalint.verify.decoding.request import Completion
from schemalint.verify.probe_requests import for_anthropic, for_chat_completions, for_gemini
from schemalint.wording import count, listing

# Their profiles are about APIs of their own. What their chat-completions layers accept says nothing of those.
_UNSPOKEN = ("bedrock", "cohere")
_NATIVE: dict[str, tuple[type[NativeEndpoint], Callable[[Delivery], dict[str, Any]]]] = {
    "anthropic": (AnthropicEndpoint, for_anthropic),
    "gemini": (GeminiEndpoint, for_gemini),
    OPENAPI: (GeminiEndpoint, for_gemini),
}


class ServerProbe:
    def __init__(self, url: str, model: str | None, announce: Callable[[str], None]) -> None:
        self._url = url
        self._model = model
        self._announce = announce
        self._decoders: dict[tuple[type | None, str], EndpointDecoder | NativeEndpoint] = {}
        # A fix or a watch checks again, and a request is paid for once.
        self._answers: dict[str, ServerAnswer] = {}

    def __call__(self, planner: Planner, schemas: Sequence[Schema]) -> list[Failure]:
        """Fills in `planner.answers`. A server that cannot be used costs none of the other findings."""
        deliveries = [delivery for schema in schemas for delivery in planner.deliveries(schema)]
        sendable = [one for one in deliveries if not (one.is_too_large or (one.draft and one.draft.refusals))]
        try:
            self._check_target(deliveries, not all(map(planner.deliveries, schemas)))
            models = [self._model_for(delivery) for delivery in sendable]
            for delivery, model in zip(sendable, models, strict=True):
                planner.answers[delivery] = self._ask(delivery, model, planner.config.verify)
        except SchemalintError as error:
            return [error.failure]
        answers = planner.answers.items()
        surprises = len({one.schema for one, answer in answers if differs(list(assess(one, planner)), one, answer)})
        answered = {delivery.schema for delivery, answer in answers if answer.verdict != "unknown"}
        sent, profile = count(len(answered), "schema"), listing(sorted({one.target for one in deliveries}))
        self._announce(f"Probed {sent}; the server differs from the {profile} profile on {surprises:,}.")
        return [
            Failure(delivery.schema.path, f"the probe of `{delivery.schema.short_name}` failed: {answer.said}")
            for delivery, answer in answers
            if answer.verdict == "unknown"
        ]

    def _check_target(self, deliveries: Sequence[Delivery], without_target: bool) -> None:
        targets = sorted({delivery.target for delivery in deliveries})
        if len(set(map(_server_of, deliveries))) != 1 or without_target:
            known = "some schemas have no known target" if without_target else f"the schemas go to {listing(targets)}"
            raise SchemalintError(
                f"{known}; name the files that go to this server, or say what it is with one --target"
            )
        if deliveries[0].profile.provider in _UNSPOKEN:
            raise SchemalintError(f"--endpoint speaks the APIs of OpenAI, Anthropic and Gemini, and not {targets[0]}'s")

    def _model_for(self, delivery: Delivery) -> str:
        sends = filter(None, (delivery.send, *delivery.schema.sends))
        called = (send.route.model for send in sends if send.route.target == delivery.target)
        if model := self._model or next(filter(None, called), None):
            return model
        raise SchemalintError(f"no call names a model for `{delivery.schema.short_name}`; name one with --model")

    def _ask(self, delivery: Delivery, model: str, settings: VerifySettings) -> ServerAnswer:
        native, parameters_for = _NATIVE.get(delivery.profile.provider, (None, for_chat_completions))
        if (native, model) not in self._decoders:
            named = replace(settings, model=model)
            decoder = native(self._url, model, settings) if native else EndpointDecoder(self._url, named)
            # Only if the request passes without a schema is a refusal the schema's fault.
            if (control := decoder.first_token({})[1]).ending == "error":
                raise SchemalintError(f"cannot probe `{model}`, which fails with no schema: {control.text}")
            self._decoders[native, model] = decoder
        parameters = parameters_for(delivery)
        key = json.dumps([model, parameters])
        if key not in self._answers or self._answers[key].verdict == "unknown":
            self._answers[key] = _answer(*self._decoders[native, model].first_token(parameters), delivery)
        return self._answers[key]


def _server_of(delivery: Delivery) -> str:
    """Gemini's two dialects go to one."""
    return "gemini" if delivery.profile.provider == OPENAPI else delivery.target


def _answer(is_refused: bool, completion: Completion, delivery: Delivery) -> ServerAnswer:
    if completion.ending == "error":
        return ServerAnswer("refused" if is_refused else "unknown", completion.text)
    start = completion.text.strip()
    is_object = delivery.mode == "output" and delivery.outline.root.types == {"object"}
    # A thought opens with a tag, and the mask starts after it.
    if is_object and completion.ending != "refused" and start and not start.startswith(("{", "<", "[THINK")):
        return ServerAnswer("unmasked", start[:40])
    return ServerAnswer("accepted")
