"""The prompt of a CrewAI task that is written in its crew's YAML file."""

import ast
import posixpath

from schemalint.languages.python.nodes import assigned_to, keyword_of, last_name, text_of
from schemalint.languages.python.scopes import enclosing, locate
from schemalint.prompts.files import parsed
from schemalint.prompts.messages import Messages, formatted
from schemalint.prompts.model import Message
from schemalint.prompts.placeholders import format_names
from schemalint.prompts.text import written
from schemalint.prompts.values import Record
from schemalint.store import Store

_ATTRIBUTE, _USUAL_FILE = "tasks_config", "config/tasks.yaml"


def task_messages(call: ast.Call, store: Store) -> list[Message]:
    """For `Task(config=self.tasks_config["name"])`. `@CrewBase` replaces that attribute's path with the file's data."""
    config, crew, at = keyword_of(call, "config"), enclosing(call, ast.ClassDef), locate(call)
    parts = list(ast.walk(config)) if config else []
    names = [text_of(part.slice) for part in parts if isinstance(part, ast.Subscript) and text_of(part.slice)]
    if not (crew and names and any(last_name(part) == _ATTRIBUTE for part in parts)):
        return []
    lines = (line for line in crew.body if isinstance(line, ast.Assign | ast.AnnAssign) and line.value)
    stated = (text_of(line.value) for line in lines if last_name(assigned_to(line)) == _ATTRIBUTE)
    path = posixpath.normpath(posixpath.join(posixpath.dirname(at.path), next(stated, None) or _USUAL_FILE))
    tasks = parsed(store, written(path, at), at)
    task = tasks.get(names[0] or "") if isinstance(tasks, Record) else None
    return formatted(Messages(store).of_request(task, "Task"), format_names) if task else []
