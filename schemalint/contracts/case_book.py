"""Add cases and labels to a file of cases. No label is replaced, and no other line changes."""

import json
from collections import defaultdict

from schemalint.cache import digest
from schemalint.contracts.cases import Case, parse_case, parse_cases
from schemalint.contracts.inputs import input_key
from schemalint.contracts.records import read_records, record_lines
from schemalint.errors import SchemalintError
from schemalint.languages.documents.json_text import parse_json
from schemalint.schema.pointer import Json
from schemalint.tree import Tree
from schemalint.tree.base import check_size
from schemalint.tree.writing import write_text
from schemalint.wording import as_json


def has_label(case: Case, path: str) -> bool:
    """Whether a case says anything of a field, of what holds it, or of what it holds."""

    def touches(name: str, value: Json) -> bool:
        if path.startswith(f"{name}.") and isinstance(value, dict):
            return any(touches(f"{name}.{key}", held) for key, held in value.items())
        return name == path or path.startswith((f"{name}.", f"{name}[")) or name.startswith((f"{path}.", f"{path}["))

    return any(touches(name, value) for name, value in (*case.expected.items(), *dict.fromkeys(case.absent).items()))


class CaseBook:
    def __init__(self, tree: Tree, path: str) -> None:
        if not tree.holds(path):
            raise SchemalintError("cases are written only inside the project", path)
        self.path = path
        self._tree = tree
        self._saved = tree.read_text(path) if tree.is_file(path) else ""
        self._lines = self._saved.removesuffix("\n").split("\n") if self._saved else []
        records = list(read_records(tree, path)) if self._saved else []
        if not all(text.lstrip().startswith("{") and text.rstrip() != "{" for _, text in record_lines(self._lines)):
            raise SchemalintError("only a file with one case to a line can be added to; `jq -c` writes that", path)
        self.cases = {case.id: case for case in parse_cases(records, path)}
        self._by_input = defaultdict[str, list[str]](list)
        for case in self.cases.values():
            self._by_input[input_key(case.input)].append(case.id)

    def find(self, case: Case) -> Case | None:
        """The one with the same input and, if the case claims versions, the same claim."""
        alike = (self.cases[name] for name in self._by_input[input_key(case.input)])
        fitting = (one for one in alike if case.version in (None, one.version))
        return min(fitting, key=lambda one: (one.id != case.id, one.version != case.version), default=None)

    def add(self, case: Case) -> Case:
        """A case that was only numbered, or whose id is taken, is named after its input."""
        key = input_key(case.input)
        is_named = not case.id.startswith(("#", "line ")) and case.id not in self.cases
        record = {"id": case.id if is_named else digest(json.dumps([key, case.version]))[:10], "input": case.input}
        rest = {"expected": case.expected, "absent": list(case.absent), "shot": case.shot, "version": case.version}
        self._lines.append("")
        added = self._write(record | {name: value for name, value in rest.items() if value}, "", len(self._lines))
        self._by_input[key].append(added.id)
        return added

    def label(self, case: Case, path: str, value: Json) -> bool:
        """None is no answer. False if the field has a label already, which stays."""
        case = self.find(case) or self.add(case)
        if has_label(case, path):
            return False
        record = parse_json(self._lines[case.line - 1].lstrip("\ufeff"), self.path, case.line)
        if value is None:
            record["absent"] = [*case.absent, path]
        else:
            record["expected"] = {**case.expected, path: value}
        self._write(record, case.id, case.line)
        return True

    def _write(self, record: dict[str, Json], default_id: str, line: int) -> Case:
        case = parse_case(record, default_id, self.path, line)
        # JSON can hold half of a surrogate pair, and UTF-8 cannot.
        self._lines[line - 1] = as_json(record).encode(errors="backslashreplace").decode()
        self.cases[case.id] = case
        return case

    def save(self) -> None:
        tree = self._tree.reread()
        if (tree.read_text(self.path) if tree.is_file(self.path) else "") != self._saved:
            raise SchemalintError("the file was changed meanwhile, and is left as it is; run this again", self.path)
        if (text := "".join(f"{line}\n" for line in self._lines)).rstrip("\n") != self._saved.rstrip("\n"):
            check_size(self.path, len(text.encode()))
            write_text(tree, self.path, text)
            self._saved = text
