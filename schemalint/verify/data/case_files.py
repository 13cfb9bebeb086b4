"""A file that the user names as cases, which is read once the schema that it is for is known."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from schemalint.contracts.cases import CASE_KEYS, Case, parse_cases
from schemalint.contracts.inputs import input_key
from schemalint.contracts.records import parse_output
from schemalint.errors import SchemalintError
from schemalint.meaning import words_for
from schemalint.project import Project
from schemalint.prompts.model import Prompt
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.verify.data.exchanges import decoded
from schemalint.verify.data.layout import Layout
from schemalint.verify.data.reading import Data, read_data
from schemalint.verify.paths import Source, opened
from schemalint.verify.variants import Variant
from schemalint.wording import count

# What a record says of its output, which a case has no use for.
_OF_OUTPUT = ("output", "truncated", "refused", "error", "finish_reason", "tokens", "input_tokens", "output_tokens")


def layout_for(
    project: Project, schemas: Sequence[Schema], columns: Mapping[str, str], variants: Sequence[Variant] = ()
) -> Layout:
    """`schemas` are the versions of one, oldest first. A log may have been written with any of `variants`' prompts."""
    earlier = [(one.project, one.schema) for one in reversed(variants) if one.project]
    return Layout(schemas, words_for(project.config), lambda: _prompts((project, schemas[-1]), *earlier), columns)


def _prompts(*versions: tuple[Project, Schema]) -> list[Prompt]:
    found = (project.prompt(call) for project, schema in versions for call in project.calls_of(schema))
    return [one for prompt in found if prompt for one in (prompt, prompt.taking())]


@dataclass(frozen=True)
class CaseFile:
    source: Source
    columns: Mapping[str, str] = field(default_factory=dict)
    # Whether a logged output is taken for the right one.
    trusts_outputs: bool = False
    # The versions that it is read for, once they are known.
    variants: Sequence[Variant] = ()

    def read(self, project: Project, schemas: Sequence[Schema]) -> tuple[list[Case], list[str]]:
        """The cases, and remarks on what was left out."""
        path, data = self._data(project, schemas)
        lines = [(line, self._as_case(value, data.is_log)) for line, value in data.lines]
        if data.is_log:
            # Calls with one input are not independent evidence.
            unique = {input_key(value.get("input", "")): (line, value) for line, value in reversed(lines)}
            if repeated := len(lines) - len(unique):
                data.remarks.append(f"Left out of the log: {count(repeated, 'repeat')} of an input.")
            lines = sorted(unique.values(), key=lambda pair: pair[0])
            whole = sum(isinstance(value.get("input"), list) for _, value in lines)
            if whole and _prompts((project, schemas[-1])):
                data.remarks.append(
                    f"The messages of {count(whole, 'logged call')} do not fit the call's prompt and are kept as they "
                    "are, so they cannot show a change to the prompt."
                )
        if not lines:
            raise SchemalintError("the file holds no cases", path)
        return parse_cases(lines, path), data.remarks

    def fit(self, project: Project, schema: Schema) -> int:
        """How many of a schema's fields the file labels, or has outputs for. -1 if it cannot be read for it."""
        try:
            records = [value for _, value in self._data(project, [schema])[1].lines if isinstance(value, dict)]
        except SchemalintError:
            return -1
        held = (decoded(record.get(key)) for record in records for key in ("expected", "absent", "output"))
        named = {name for one in held if isinstance(one, dict | list) for name in one if isinstance(name, str)}
        return len(named.intersection(field.path for field in schema.outline.fields))

    def _data(self, project: Project, schemas: Sequence[Schema]) -> tuple[str, Data]:
        layout = layout_for(project, schemas, self.columns, self.variants)
        tree, path = opened(project.tree, self.source, "case")
        return path, read_data(tree, path, layout, "input")

    def _as_case(self, value: Json, is_log: bool) -> Json:
        if is_log and not isinstance(value, dict):
            return {}
        if not isinstance(value, dict) or not (is_log or value.keys() & _OF_OUTPUT):
            return value
        case = {key: held for key, held in value.items() if key in CASE_KEYS}
        if self.trusts_outputs and not (value.get("truncated") or value.get("refused") or case.get("expected")):
            with suppress(ValueError, KeyError):
                output = parse_output(value["output"]) if isinstance(value["output"], str) else value["output"]
                case["expected"] = output if isinstance(output, dict) else {"$": output}
        return case
