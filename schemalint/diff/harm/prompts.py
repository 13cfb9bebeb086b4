"""The prompts that still name a field or a member that is gone."""

import re
from collections.abc import Iterable, Iterator

from schemalint.calls.model import ModelCall
from schemalint.diff.harm.search import as_word, is_distinctive
from schemalint.diff.model import LeftBehind
from schemalint.project import Project
from schemalint.schema import Schema


def stale_prompts(project: Project, calls: Iterable[ModelCall], name: str, schema: Schema) -> Iterator[LeftBehind]:
    sent = [schema, *(one for call in calls for one in _sent_by(call, project))]
    if any(name in _vocabulary(one) for one in sent):
        return
    pattern = _as_name(name)
    for call in calls:
        prompt = project.prompt(call)
        pieces = prompt.pieces if prompt else []
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            for found in () if piece.is_hole else pattern.finditer(piece.text):
                is_label = following and following.is_hole and not piece.text[found.end() :].strip("\"'`*:= ")
                if not is_label:
                    yield LeftBehind(piece.locate(found.start(), len(name)), f"prompt still names `{name}`")


def stale_descriptions(name: str, schema: Schema) -> Iterator[LeftBehind]:
    """A description is sent to the model as a prompt is."""
    if name in _vocabulary(schema):
        return
    for field in schema.outline.fields:
        if _as_name(name).search(field.node.description):
            yield LeftBehind(schema.locate(field.pointer), f"has a description that still names `{name}`")


def _as_name(name: str) -> re.Pattern[str]:
    """Everyday words count only where they are set apart as a name: in quotes, in bold or as a heading in capitals."""
    if is_distinctive(name) and " " not in name:
        return re.compile(as_word(name))
    word = re.escape(name)
    marked = rf"""(?<=[`"']){word}(?=[.,]?[`"'])|(?<=\*\*){word}(?=:?\*\*)|\b{word}(?= (?:field|key|property)\b)"""
    return re.compile(rf"(?m){marked}|^{word.upper()}(?= ?[:-])" if is_distinctive(name) else marked)


def _sent_by(call: ModelCall, project: Project) -> list[Schema]:
    found = project.discover(sorted({schema_id.partition("::")[0] for schema_id in call.schemas})).schemas
    return [schema for schema in found if schema.id in call.schemas]


def _vocabulary(schema: Schema) -> set[str]:
    members = (member for node in schema.outline.nodes.values() for member in node.members or ())
    return {field.name for field in schema.outline.fields} | set(map(str, members))
