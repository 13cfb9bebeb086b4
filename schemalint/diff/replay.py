"""Try stored outputs on the new version of a schema."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from schemalint.contracts.records import as_record, output_text, parse_output, read_records, record_lines
from schemalint.diff.model import Refusal, Replay
from schemalint.errors import SchemalintError
from schemalint.languages.documents.json_text import parse_json
from schemalint.limits import MAX_FILE_BYTES
from schemalint.schema import Schema
from schemalint.schema.dialects import with_nullable
from schemalint.schema.model import Semantics
from schemalint.schema.pointer import Json, split
from schemalint.schema.validation import UNCHECKED, BulkValidator, Violation
from schemalint.schema.values import json_type
from schemalint.tree import FolderTree
from schemalint.tree.paths import relative_path
from schemalint.wording import shown

# Free text can give every output a reason of its own, and memory must not grow with the file.
_MAX_REASONS = 200
_UNDECODED = re.compile("[\udc80-\udcff]")


def replay(old: Schema | None, new: Schema, file: Path, root: Path, semantics: Semantics) -> Replay:
    """`root` is the folder to which paths in results are relative."""
    path = relative_path(file, root)
    validator = _validator(new, semantics)
    earlier = _validator(old, semantics) if old else None
    counts: Counter[tuple[str, str]] = Counter()
    first_lines: dict[tuple[str, str], int] = {}
    total = refused = already_refused = 0
    for line, record in _records(file, FolderTree(root), path, "array" in new.outline.root.types):
        total += 1
        output = _output(record, new)
        if not (problems := validator.problems(output)):
            continue
        if all(problem.keyword == UNCHECKED for problem in problems):
            raise SchemalintError(f"cannot judge this output: {problems[0].message}", path, line)
        refused += 1
        if earlier and earlier.accepts(output) is False:
            already_refused += 1
            continue
        for field, reason in dict.fromkeys(_reason(problem, output) for problem in problems):
            is_counted = (field, reason) in counts or len(counts) < _MAX_REASONS
            key = (field, reason) if is_counted else ("", "other reasons")
            counts[key] += 1
            first_lines.setdefault(key, line)
    if not total:
        raise SchemalintError("the file holds no outputs", path)
    reasons = tuple(Refusal(*key, count, first_lines[key]) for key, count in counts.most_common())
    return Replay(path, total, refused, already_refused, reasons)


def _validator(schema: Schema, semantics: Semantics) -> BulkValidator:
    return BulkValidator(with_nullable(schema.document), formats=semantics == "generated")


def _records(file: Path, tree: FolderTree, path: str, holds_lists: bool) -> Iterator[tuple[int, Json]]:
    """JSON Lines is streamed. Any other layout or encoding is read whole, within the limit on a file's size."""
    try:
        with file.open(encoding="utf-8", errors="surrogateescape") as stream:
            lines = record_lines(iter(lambda: stream.readline(MAX_FILE_BYTES), ""))
            head = list(islice(lines, 2))
            if _is_json_lines(head, path, holds_lists):
                yield from _parsed(chain(head, lines), path)
                return
    except OSError as error:
        raise SchemalintError(f"cannot read the file: {error.strerror}", path) from None
    yield from read_records(tree, path)


def _is_json_lines(head: list[tuple[int, str]], path: str, holds_lists: bool) -> bool:
    try:
        first = [value for _, value in _parsed(head[:1], path)]
    except SchemalintError:
        return False
    return len(head) != 1 or holds_lists or not isinstance(first[0], list)


def _parsed(lines: Iterable[tuple[int, str]], path: str) -> Iterator[tuple[int, Json]]:
    for number, line in lines:
        if not line.isascii() and _UNDECODED.search(line):
            raise SchemalintError("the file is not valid UTF-8", path, number)
        yield number, parse_json(line.strip(), path, number)


def _output(line: Json, schema: Schema) -> Json:
    """Text that is not JSON is judged as the string that it is."""
    record = as_record(line, schema)
    if isinstance(output := record["output"], str):
        with suppress(ValueError):
            return parse_output(output_text(record, schema))
    return output


def _reason(problem: Violation, output: Json) -> tuple[str, str]:
    """The field and the cause, worded so that outputs refused for one cause fall together."""
    field, value = "", output
    for key in split(problem.pointer):
        field += "[]" if isinstance(value, list) else f".{key}"
        value = value[int(key)] if isinstance(value, list) else value[key]
    if problem.keyword in ("required", "additionalProperties"):
        cause = problem.message
    elif problem.keyword in ("enum", "const"):
        cause = f"{shown(value)} is not one of the choices"
    elif problem.keyword == "type":
        cause = f"a value of type {json_type(value)} is not allowed"
    else:
        cause = f"the value fails `{problem.keyword}`"
    return field.removeprefix("."), cause
