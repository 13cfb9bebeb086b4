"""Cases: inputs for a model, with what is known of the right output."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from schemalint.contracts.inputs import Input, messages_fault
from schemalint.contracts.records import read_records
from schemalint.errors import SchemalintError, unknown_name, unreadable_version
from schemalint.schema.pointer import Json
from schemalint.tree import Tree

CASES_FILE = "cases.jsonl"
FORMAT_VERSION = 1

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "id": ((str, int), "a string"),
    "input": ((str, dict, list), "a string, an object that fills the prompt's holes, or a list of messages"),
    "expected": ((dict,), "an object of fields and their right values"),
    "absent": ((list,), "a list of field names"),
    "shot": ((bool,), "true or false"),
    "version": ((str, int), 'a range such as ">=2"'),
    "format_version": ((int,), "a whole number"),
}
# For the user's own remarks and bookkeeping, as is any key that begins with `x-`.
_FREE_KEYS = ("note", "meta")
CASE_KEYS = tuple(_KEYS)


@dataclass(frozen=True)
class Case:
    """`absent` names the fields for which the input has no answer. A `shot` is a worked example, never scored."""

    id: str
    input: Input = field(hash=False)
    expected: dict[str, Json] = field(default_factory=dict, hash=False)
    absent: tuple[str, ...] = ()
    shot: bool = False
    # The range of contract versions that the case is for; None is all of them.
    version: str | None = None
    path: str = ""
    line: int = 0

    @property
    def origin(self) -> str:
        """The id of the input that it stands for as evidence."""
        return self.id


def read_cases(tree: Tree, path: str) -> list[Case]:
    """Raises `SchemalintError` at the first bad line."""
    return parse_cases(read_records(tree, path), path)


def parse_cases(records: Iterable[tuple[int, Json]], path: str) -> list[Case]:
    cases: dict[str, Case] = {}
    for number, (line, record) in enumerate(records, 1):
        case = parse_case(record, f"#{number}", path, line)
        if case.id in cases:
            raise SchemalintError(f"duplicate id `{case.id}`; line {cases[case.id].line} has it too", path, line)
        cases[case.id] = case
    return list(cases.values())


def parse_case(record: Json, default_id: str, path: str = "", line: int = 0) -> Case:
    if fault := _fault(record):
        raise SchemalintError(fault, path, line)
    given = {key: value for key, value in record.items() if value is not None}
    return Case(
        id=str(given.get("id", default_id)),
        input=given["input"],
        expected=given.get("expected", {}),
        absent=tuple(dict.fromkeys(given.get("absent", ()))),
        shot=given.get("shot", False),
        version=str(given["version"]) if "version" in given else None,
        path=path,
        line=line,
    )


def _fault(record: Json) -> str | None:
    if not isinstance(record, dict):
        return 'a case should be an object, such as {"input": "..."}'
    # First, since a later format may have keys that this one would call misspelt.
    if (found := record.get("format_version")) not in (None, FORMAT_VERSION):
        return unreadable_version("case format", found)
    for key, value in record.items():
        if key in _KEYS:
            types, wording = _KEYS[key]
            # Exports from tables write null for an empty cell.
            if value is not None and type(value) not in types:
                return f"`{key}` should be {wording}"
        elif key not in _FREE_KEYS and not str(key).startswith("x-"):
            return unknown_name("key", str(key), [*_KEYS, *_FREE_KEYS])
    if record.get("input") is None:
        return "`input` is required"
    if isinstance(record["input"], list) and (fault := messages_fault(record["input"])):
        return f"in `input`, {fault}"
    expected = record.get("expected") or {}
    for name in record.get("absent") or ():
        if not isinstance(name, str):
            return "`absent` should be a list of field names"
        if expected.get(name) not in (None, []):
            return f"`{name}` is both expected and absent"
    return None
