"""From what a caller hands to `verify` to the verifier's own options."""

import json
import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from schemalint.errors import SchemalintError
from schemalint.project import Project
from schemalint.verify.decoding.function import ModelFunction
from schemalint.verify.paths import Source
from schemalint.verify.prompting.files import PromptText

_FILE_NAME = re.compile(r"[\w./\\-]+\.\w{1,8}")


def source_of(given: Any) -> Source:
    if isinstance(given, str | os.PathLike):
        return Path(given)
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise SchemalintError("cases and outputs are a file, or a list of dicts")
    return [dict(row) if isinstance(row, Mapping) else row for row in given]


def logs_of(given: Any) -> tuple[Source, ...]:
    """One log, or a list with one for each version."""
    if given is None:
        return ()
    source = source_of(given)
    if isinstance(source, Path) or not source or any(isinstance(row, dict) for row in source):
        return (source,)
    return tuple(map(source_of, source))


def models_of(given: Any) -> tuple[str | ModelFunction, ...]:
    if given is None:
        return ()
    listed = given if isinstance(given, list | tuple) else [given]
    models = tuple(os.fspath(one) if isinstance(one, os.PathLike) else one for one in listed)
    if not all(isinstance(one, str) or callable(one) for one in models):
        raise SchemalintError("`model` is a name, a function of the messages and the schema, or a list of those")
    return models


def names_a_file(prompt: object, project: Project) -> bool:
    """Whether a string is the `prompt` setting, a path from the config's folder, and not a prompt's own text."""
    if not isinstance(prompt, str) or len(prompt) > 200 or not prompt.isprintable():
        return False
    path = posixpath.normpath(posixpath.join(posixpath.dirname(project.config_path), prompt))
    return bool(_FILE_NAME.fullmatch(prompt)) or project.tree.is_file(path)


def prompts_of(given: Any) -> tuple[Path | PromptText, ...]:
    if given is None:
        return ()
    if isinstance(given, str):
        return (PromptText(given),)
    if isinstance(given, os.PathLike):
        return (Path(given),)
    try:
        return (PromptText(json.dumps([dict(message) for message in given]), "<prompt>.json"),)
    except (TypeError, ValueError):
        raise SchemalintError("`prompt` is text, a path, or a list of messages with `role` and `content`") from None
