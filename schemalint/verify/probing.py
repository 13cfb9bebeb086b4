"""`check --probe --endpoint`: send each schema to a server as its call would, and ask for one token."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from schemalint.config.verify import VerifySettings
from schemalint.errors import Failure, SchemalintError
from schemalint.schema import Schema
from schemalint.targets.answers import ServerAnswer
from schemalint.targets.delivery import Delivery, Planner
from schemalint.targets.outcomes import assess, differs
from schemalint.verify.decoding.endpoint import EndpointDecoder
from schemalint.verify.decoding.request import Completion
from schemalint.wording import count, listing

# Their profiles are about APIs of their own. What their chat-completions layers accept says nothing of those.
_OTHER_APIS = ("anthropic", "bedrock", "cohere", "gemini", "gemini-openapi")
_NAME = "output"


class ServerProbe:
    def __init__(self, url: str, model: str | None, announce: Callable[[str], None]) -> None:
        self._url = url
        self._model = model
        self._announce = announce
        self._decoders: dict[str, EndpointDecoder] = {}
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
        sent, profile = count(len(answered), "schema"), deliveries[0].target
        self._announce(f"Probed {sent}; the server differs from the {profile} profile on {surprises:,}.")
        return [
            Failure(delivery.schema.path, f"the probe of `{delivery.schema.short_name}` failed: {answer.said}")
            for delivery, answer in answers
            if answer.verdict == "unknown"
        ]

    def _check_target(self, deliveries: Sequence[Delivery], without_target: bool) -> None:
        targets = sorted({delivery.target for delivery in deliveries})
        if len(targets) != 1 or without_target:
            known = "some schemas have no known target" if without_target else f"the schemas go to {listing(targets)}"
            raise SchemalintError(f"{known}; say what the server is with one --target")
        if deliveries[0].profile.provider in _OTHER_APIS:
            raise SchemalintError(f"--endpoint speaks OpenAI's chat completions, and {targets[0]} has another API")

    def _model_for(self, delivery: Delivery) -> str:
        sends = filter(None, (delivery.send, *delivery.schema.sends))
        called = (send.route.model for send in sends if send.route.target == delivery.target)
        if model := self._model or next(filter(None, called), None):
            return model
        raise SchemalintError(f"no call names a model for `{delivery.schema.short_name}`; name one with --model")

    def _ask(self, delivery: Delivery, model: str, settings: VerifySettings) -> ServerAnswer:
        if model not in self._decoders:
            decoder = EndpointDecoder(self._url, settings.model_copy(update={"model": model}))
            # Only if the request passes without a schema is a refusal the schema's fault.
            if (control := decoder.first_token({})[1]).ending == "error":
                raise SchemalintError(f"cannot probe `{model}`, which fails with no schema: {control.text}")
            self._decoders[model] = decoder
        parameters = _parameters(delivery)
        key = json.dumps([model, parameters])
        if key not in self._answers or self._answers[key].verdict == "unknown":
            self._answers[key] = _answer(*self._decoders[model].first_token(parameters), delivery)
        return self._answers[key]


def _parameters(delivery: Delivery) -> dict[str, Any]:
    if delivery.mode == "json-mode":
        return {"response_format": {"type": "json_object"}}
    strict = delivery.strict
    # Where the source does not say, the schema was judged as a strict one.
    if strict is None and delivery.profile.enforcement.get(delivery.mode) == "strict" and not delivery.may_fall_back:
        strict = True
    named = {"name": _NAME, **({} if strict is None else {"strict": strict})}
    if delivery.mode != "tool":
        return {"response_format": {"type": "json_schema", "json_schema": {**named, "schema": delivery.document}}}
    tools = {"tools": [{"type": "function", "function": {**named, "parameters": delivery.document}}]}
    is_forced = delivery.send is None or delivery.send.route.asks_for_answer
    return tools | ({"tool_choice": {"type": "function", "function": {"name": _NAME}}} if is_forced else {})


def _answer(is_refused: bool, completion: Completion, delivery: Delivery) -> ServerAnswer:
    if completion.ending == "error":
        return ServerAnswer("refused" if is_refused else "unknown", completion.text)
    start = completion.text.strip()
    is_object = delivery.mode == "output" and delivery.outline.root.types == {"object"}
    # A thought opens with a tag, and the mask starts after it.
    if is_object and completion.ending != "refused" and start and not start.startswith(("{", "<", "[THINK")):
        return ServerAnswer("unmasked", start[:40])
    return ServerAnswer("accepted")
