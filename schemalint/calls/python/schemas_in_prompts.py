"""Find the JSON Schemas that are written into text that asks for JSON."""

import ast
from collections.abc import Iterator

from schemalint.calls.python.links import Handover
from schemalint.languages.python.evaluator import Evaluator
from schemalint.languages.python.nodes import last_name, name_words, text_of
from schemalint.languages.python.scopes import Module, parent_of
from schemalint.languages.python.variables import holder_uses
from schemalint.schema import Route

_ASKING = frozenset({"answer", "respond", "response", "reply", "return", "output", "extract"})
_SHOWING = frozenset({"print", "debug", "info", "warning", "error", "echo"})
_IN_PROMPT = (Route(via="none", mode="json-mode"),)
_MAX_HOLDERS = 30


def schemas_in_prompts(evaluator: Evaluator, module: Module) -> Iterator[Handover]:
    for mention in module.mentions("model_json_schema"):
        if isinstance(mention, ast.Attribute):
            texts = map(name_words, _texts_around(evaluator, parent_of(mention)))
            if any("json" in words and not words.isdisjoint(_ASKING) for words in texts):
                yield Handover(mention.value, None, "written into a prompt", _IN_PROMPT, "nothing")


def _texts_around(evaluator: Evaluator, schema: ast.AST) -> Iterator[str]:
    """The f-strings and templates that a value fills, directly or through `dumps` and variables."""
    reached = [schema]
    for node in reached:
        match parent := parent_of(node):
            case ast.JoinedStr(parts):
                if last_name(parent_of(parent)) not in _SHOWING:
                    yield " ".join(text_of(part) or "" for part in parts)
            case ast.Call(ast.Attribute(template, "format")):
                yield from map(str, evaluator.constants(template) or ())
            case ast.Call(ast.Attribute(template, "replace"), [_, given]) if given is node:
                yield from map(str, evaluator.constants(template) or ())
            case ast.Call(args=[template, *_]) if isinstance(node, ast.keyword):
                # A helper that fills the template which it is given.
                yield from map(str, evaluator.constants(template) or ())
            case ast.FormattedValue() | ast.keyword():
                reached.append(parent)
            case ast.Call() if last_name(parent) in ("dumps", "str"):
                reached.append(parent)
            case _ if len(reached) < _MAX_HOLDERS:
                reached += [use for use in holder_uses(node) if use not in reached]
