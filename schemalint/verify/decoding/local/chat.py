"""Set a conversation out with a model's chat template, up to the very place where its answer starts."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from typing import Any

from jinja2 import TemplateError

from schemalint.errors import SchemalintError
from schemalint.verify.decoding.request import Message

# For templates that put today's date in the prompt, which would change the outputs from one day to the next.
_TODAY = datetime(2025, 1, 1)
_DATE = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_ANSWER = "schemalint0answer0starts0here"
_OPEN_THOUGHT = re.compile(r"<([\w:]*(?:think|thought|reason)\w*)>\s*$", re.IGNORECASE)


def chat_text(tokenizer: Any, messages: Sequence[Message]) -> str:
    try:
        asking = _render(tokenizer, messages, add_generation_prompt=True)
    except TemplateError as error:
        if len(messages) < 2 or messages[0].role != "system":
            raise SchemalintError(f"the model's chat template refuses the prompt: {error}") from None
        # Some templates have no system turn.
        system, first, *rest = messages
        return chat_text(tokenizer, [Message(first.role, f"{system.content}\n\n{first.content}"), *rest])
    # Some templates stop inside the turn's header or inside a thought. A finished turn shows what is missing.
    with suppress(TemplateError):
        before, found, _ = _render(tokenizer, [*messages, Message("assistant", _ANSWER)]).rpartition(_ANSWER)
        if found and before.startswith(asking) and before[len(asking) :].strip():
            return before
    if thought := _OPEN_THOUGHT.search(asking):
        return f"{asking}\n</{thought[1]}>\n\n"
    return asking


def _render(tokenizer: Any, messages: Sequence[Message], add_generation_prompt: bool = False) -> str:
    # transformers lets only plain data into a template, so its clock cannot be replaced by an argument.
    template = _DATE.sub(lambda call: repr(_TODAY.strftime(call[2])), tokenizer.get_chat_template())
    return str(
        tokenizer.apply_chat_template(
            list(map(asdict, messages)),
            tokenize=False,
            add_generation_prompt=add_generation_prompt,
            enable_thinking=False,
            chat_template=template,
        )
    )
