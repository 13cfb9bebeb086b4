"""Take logged messages apart into the values that filled a prompt's holes, for other versions of it."""

from collections.abc import Sequence

from schemalint.contracts.inputs import Input, Messages
from schemalint.prompts.model import Message, Prompt


def as_input(messages: Messages, prompts: Sequence[Prompt]) -> Input:
    """Messages that no prompt explains stay as they are, unless the user's is the only one."""
    for prompt in prompts:
        if prompt.has_text and (values := _fillings(messages, prompt)):
            return values
    return messages[0]["content"] if [one["role"] for one in messages] == ["user"] else messages


def _fillings(messages: Messages, prompt: Prompt) -> dict[str, str] | None:
    templates = list(prompt.messages)
    if all(one["role"] != "system" for one in messages):
        templates = [one for one in templates if one.role != "system" or any(piece.is_hole for piece in one.pieces)]
    if len(templates) != len(messages):
        return None
    values: dict[str, str] = {}
    for template, message in zip(templates, messages, strict=True):
        is_same_role = template.role.replace("developer", "system") == message["role"]
        if not is_same_role or not _fill(template, message["content"], values):
            return None
    return values


def _fill(template: Message, text: str, values: dict[str, str]) -> bool:
    """False unless the text is the template with exactly one choice of values."""
    texts, names = [""], []
    for piece in template.pieces:
        if piece.is_hole:
            names.append(piece.text)
            texts.append("")
        else:
            texts[-1] += piece.text
    if not names:
        return text.split() == texts[0].split()
    first, *between, last = texts
    text, first, last = text.strip(), first.lstrip(), last.rstrip()
    if not (text.startswith(first) and text[len(first) :].endswith(last)) or "" in between:
        return False
    rest = text[len(first) : len(text) - len(last)]
    found = _split(rest, between)
    from_the_end = _split(rest[::-1], [part[::-1] for part in reversed(between)])
    if not found or found != [value[::-1] for value in reversed(from_the_end)]:
        return False
    return all(values.setdefault(name, value) == value for name, value in zip(names, found, strict=True))


def _split(text: str, separators: Sequence[str]) -> list[str]:
    values = []
    for separator in separators:
        value, found, text = text.partition(separator)
        if not found:
            return []
        values.append(value)
    return [*values, text]
