"""Find a call on which the model gets to read nothing of the schema."""

import re
from typing import NamedTuple

from schemalint.lint import Context
from schemalint.prompts.model import Prompt
from schemalint.schema import Location

_MAY_HOLD_SCHEMA = re.compile(r"schema|format|instruction|prompt|template|system|json|dump|field|spec|example", re.I)


class BlindCall(NamedTuple):
    target: str
    location: Location
    # All that its prompt is known to say.
    text: str
    source: str | None


def blind_call(context: Context) -> BlindCall | None:
    blind = [delivery for delivery in context.deliveries if delivery.is_shown is False]
    # To write the schema into a prompt is a route of its own.
    if not blind or any(send.route.mode == "json-mode" for send in context.schema.sends):
        return None
    for delivery in blind:
        for call in context.calls:
            prompt = context.prompts.get(call.id)
            if delivery.send and delivery.send.route in call.routes and prompt and not _may_show(prompt, context):
                text = "\n".join(piece.text for piece in prompt.pieces if not piece.is_hole)
                sources = delivery.profile.backing["shows-schema"].sources
                address = next((source for source in sources if source.startswith("http")), None)
                return BlindCall(delivery.target, call.location, text, address)
    return None


def _may_show(prompt: Prompt, context: Context) -> bool:
    name = context.schema.short_name.rpartition(".")[2].casefold()
    return not prompt.has_text or any(
        message.role != "user" or _MAY_HOLD_SCHEMA.search(piece.text) or piece.text.casefold() in (name, "value")
        for message in prompt.messages
        for piece in message.pieces
        if piece.is_hole
    )
