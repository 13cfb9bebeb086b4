"""The prompt that a DSPy signature stands for, without the markers that DSPy's adapter adds."""

import ast

from schemalint.languages.python.nodes import last_name
from schemalint.languages.python.scopes import locate
from schemalint.prompts.model import Mark, Message
from schemalint.prompts.python.context import Context
from schemalint.prompts.python.evaluation import Evaluation
from schemalint.prompts.text import Text, hole, joined, written
from schemalint.prompts.values import as_text


def signature_messages(lineage: list[ast.ClassDef], evaluation: Evaluation) -> list[Message]:
    """Its docstring is the instruction, and each input field a hole. Any other class gives nothing."""
    fields = [field for cls in reversed(lineage) for line in cls.body if (field := _field(line))]
    if not any(kind == "OutputField" for _, kind in fields):
        return []
    docstrings = [cls.body[0] for cls in lineage if ast.get_docstring(cls)]
    texts = [as_text(evaluation.value(one.value, Context())) for one in docstrings[:1] if isinstance(one, ast.Expr)]
    given = [_line_for(name) for name, kind in fields if kind == "InputField"]
    turns = [*(("system", text) for text in texts), ("user", joined(given))]
    return [Message(role, text.pieces) for role, text in turns if text.pieces]


def _line_for(name: ast.Name) -> Text:
    at = locate(name)
    return joined([written(f"{name.id}: ", at, [Mark(0, at.line, at.column)]), hole(name.id, at), written("\n", at)])


def _field(line: ast.stmt) -> tuple[ast.Name, str] | None:
    match line:
        case ast.AnnAssign(ast.Name() as name, _, ast.Call(maker)) | ast.Assign([ast.Name() as name], ast.Call(maker)):
            return name, last_name(maker)
    return None
