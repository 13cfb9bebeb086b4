"""The prompts that a user gives: text with placeholders, Jinja, or a list of messages."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from schemalint.contracts.inputs import ROLES
from schemalint.errors import SchemalintError, unknown_name
from schemalint.languages.documents.json_text import parse_json
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.verify.prompting.jinja_text import JinjaText
from schemalint.verify.prompting.origin import Origin
from schemalint.verify.prompting.template import ASKING, OUR_NAMES, Hole, Ours, Part, Rendered, Template, Turn

# Doubled braces are how Jinja and Mustache write a placeholder. Single ones may be the prompt's own.
_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}|\{(\w+)\}")
_JINJA = re.compile(r"\{%[-+]? *\w|\{\{-? *\w+ *[|.\[]")
_JINJA_SUFFIXES = (".jinja", ".jinja2", ".j2")
_PASSED = Origin("argument", "the prompt that was passed")


@dataclass(frozen=True)
class PromptText:
    """What a prompt's file would hold. A `path` that ends in `.json` marks a list of messages."""

    text: str
    path: str = "<prompt>"


def parse_template(prompt: PromptText, tree: Tree, keys: Collection[str]) -> Template:
    """A text is the user's turn if a case goes into it, and else the system message. `keys` are those of the cases."""
    text, path = prompt.text, prompt.path
    if not text.strip():
        raise SchemalintError("the prompt is empty", path)
    shown = tree.display(path)
    origin = _PASSED if path.startswith("<") else Origin("file", f"the prompt in `{shown}`", shown, 1)
    if not path.lower().endswith(".json"):
        parts = _parts(text, path, tree, keys)
        if _takes_case(parts):
            return Template(origin, (), (Turn("user", parts),))
        return Template(origin, (Turn("system", parts),), (ASKING,))
    *opening, last = (Turn(one["role"], _parts(one["content"], path, tree, keys)) for one in _messages(text, path))
    if last.role != "user" or not _takes_case(last.parts):
        raise SchemalintError("the last message must be the user's, and hold `{input}` or another hole", path)
    return Template(origin, tuple(opening), (last,))


def _messages(text: str, path: str) -> list[dict[str, str]]:
    def is_message(entry: Json) -> bool:
        return isinstance(entry, dict) and entry.get("role") in ROLES and isinstance(entry.get("content"), str)

    listed = parse_json(text, path)
    if not (isinstance(listed, list) and listed and all(map(is_message, listed))):
        raise SchemalintError(
            f"a JSON prompt is a list of objects with `role` ({', '.join(ROLES)}) and `content`", path
        )
    return listed


def _takes_case(parts: tuple[Part, ...]) -> bool:
    inner = (name for part in parts if isinstance(part, Rendered) for name, _ in part.known)
    return bool(Turn("user", parts).holes) or Ours("input") in parts or "input" in inner


def _parts(text: str, path: str, tree: Tree, keys: Collection[str]) -> tuple[Part, ...]:
    if not (path.lower().endswith(_JINJA_SUFFIXES) or _JINJA.search(text)):
        return tuple(_placeholders(text, path, keys))
    jinja = JinjaText.read(text, path, tree)
    return (Rendered(jinja, tuple((name, (Ours(name),)) for name in OUR_NAMES if name in jinja.variables)),)


def _placeholders(text: str, path: str, keys: Collection[str]) -> Iterator[Part]:
    end = 0
    for match in _PLACEHOLDER.finditer(text):
        yield text[end : match.start()]
        name, end = match[1] or match[2], match.end()
        if name in OUR_NAMES:
            yield Ours(name)
        elif name not in keys and get_close_matches(name, OUR_NAMES, cutoff=0.8):
            raise SchemalintError(unknown_name("placeholder", name, OUR_NAMES), path)
        else:
            yield Hole(name) if match[1] or name in keys else Hole(name, match[0])
    yield text[end:]
