"""One recorded version: plain JSON Schema in field order, with its bookkeeping under `x-schemalint`."""

import json
from contextlib import suppress
from typing import Any, get_args

from msgspec import Struct, to_builtins

from schemalint.contracts.versions import Version
from schemalint.errors import SchemalintError, unreadable_version
from schemalint.languages.documents.document import DocumentMap
from schemalint.languages.documents.json_text import parse_json, read_json
from schemalint.schema import Location, Route, Schema, Send, Unknown
from schemalint.schema.keywords import SNAPSHOT_KEY
from schemalint.schema.pointer import Json
from schemalint.schema.unknown import Affects, Fingerprint
from schemalint.tree.conflicts import refuse_conflict

# Format 2 adds fingerprints. A snapshot that holds none is written as format 1, which every release can read.
FORMAT_VERSIONS = (1, 2)
# Starts an `imported` digest that covers fingerprints.
FINGERPRINTED = "behind:"


class Snapshot(Struct, frozen=True):
    """`source` is the id that the schema had. `schema` is None for the version that records its removal."""

    version: Version
    path: str
    schema: Schema | None
    source: str
    note: str = ""
    # Set when `--import` loaded the schema: a digest of what its source said then, read without running it.
    imported: str | None = None


def snapshot_text(snapshot: Snapshot) -> str:
    unknowns = snapshot.schema.unknowns if snapshot.schema else ()
    has_fingerprints = any(one.behind for one in unknowns) or (snapshot.imported or "").startswith(FINGERPRINTED)
    record: dict[str, Json] = {"format_version": 2 if has_fingerprints else 1, "source": snapshot.source}
    if snapshot.note:
        record["note"] = snapshot.note
    if snapshot.imported is not None:
        record["imported"] = snapshot.imported
    if snapshot.schema and snapshot.schema.tool_names:
        record["tools"] = sorted(snapshot.schema.tool_names)
    document = snapshot.schema.document if snapshot.schema else False
    if snapshot.schema is None:
        record["removed"] = True
    elif unknowns:
        record["unknowns"] = [
            {key: value for key, value in to_builtins(one).items() if value is not None} for one in unknowns
        ]
    keywords = document if isinstance(document, dict) else {} if document else {"not": {}}
    text = json.dumps({**keywords, SNAPSHOT_KEY: record}, indent=2, ensure_ascii=False)
    # A lone surrogate has no UTF-8 form, and this is how JSON writes it.
    return text.encode("utf-8", "backslashreplace").decode() + "\n"


def is_same_record(one: str, other: str) -> bool:
    """Layout does not count, so that a formatter may pass over a snapshot."""
    with suppress(SchemalintError):
        return one == other or json.dumps(parse_json(one, "")) == json.dumps(parse_json(other, ""))
    return False


def parse_snapshot(text: str, path: str, version: Version) -> Snapshot:
    refuse_conflict(text, path, "two branches recorded this version, and `schemalint release` keeps both")
    file = read_json(text, path)
    record = file.value.get(SNAPSHOT_KEY) if isinstance(file.value, dict) else None
    if not isinstance(record, dict):
        raise SchemalintError(f"this is not a recorded version: it has no `{SNAPSHOT_KEY}` object", path)
    if (found := record.get("format_version")) not in FORMAT_VERSIONS:
        raise SchemalintError(unreadable_version("snapshot format", found), path)
    source: Any = record.get("source")
    note, unknowns = record.get("note") or "", record.get("unknowns", [])
    tools = record.get("tools", [])
    is_text = isinstance(tools, list) and all(
        isinstance(value, str) for value in (source, note, record.get("imported") or "", *tools)
    )
    if not (is_text and isinstance(unknowns, list) and all(_is_unknown(one, found) for one in unknowns)):
        raise SchemalintError(f"the `{SNAPSHOT_KEY}` object is damaged; restore the file from git", path)
    document = {keyword: value for keyword, value in file.value.items() if keyword != SNAPSHOT_KEY}
    gaps = tuple(Unknown(**unknown | {"behind": _fingerprint(unknown.get("behind"))}) for unknown in unknowns)
    sends = tuple(Send("recorded as a tool", Location(path), Route(mode="tool"), tool=name) for name in tools)
    schema = Schema(path, None, document, "json", DocumentMap((("", file, ""),)), sends, unknowns=gaps, is_literal=True)
    return Snapshot(version, path, None if record.get("removed") else schema, source, note, record.get("imported"))


def _fingerprint(stored: Any) -> Fingerprint | None:
    return Fingerprint(stored["shape"], stored["text"], tuple(stored["arguments"])) if stored else None


def _is_unknown(value: Any, format_version: int) -> bool:
    if not _has_texts(value, {"pointer", "reason", "source", "affects"}, "behind"):
        return False
    if "behind" not in value:
        return value["affects"] in ("shape", "text")
    behind = value["behind"]
    return (
        format_version > 1
        and value["affects"] in get_args(Affects)
        and _has_texts(behind, {"shape", "text"}, "arguments")
        and isinstance(behind.get("arguments"), list)
        and all(isinstance(argument, str) for argument in behind["arguments"])
    )


def _has_texts(value: Any, keys: set[str], other: str) -> bool:
    return (
        isinstance(value, dict) and value.keys() - {other} == keys and all(isinstance(value[key], str) for key in keys)
    )
