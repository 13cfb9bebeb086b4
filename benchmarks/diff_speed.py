"""Time `diff` on labelled pairs beside jsonschema-rs, and check that it scales with the number of properties.

Usage: python benchmarks/diff_speed.py PAIRS.jsonl    (each line has an `old` and a `new` schema)
"""

import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import jsonschema_rs

from schemalint.diff.compare import compare
from schemalint.schema import Schema
from schemalint.sources.documents.document import DocumentMap
from schemalint.sources.documents.json_text import read_json

PAIRS_SECONDS = 5.0
SMALL, LARGE = 200, 2_000
MOST_GROWTH = 13.0

Texts = list[tuple[str, str]]


def loaded(text: str) -> Schema:
    file = read_json(text, "schema.json")
    return Schema(file.path, None, file.value, "json", DocumentMap((("", file, ""),)))


def ours(pairs: Texts, semantics: Any = "standard") -> int:
    """The number of directions decided. Each pair is also parsed, and gets its witnesses and named changes."""
    diffs = (compare(loaded(old), loaded(new), semantics) for old, new in pairs)
    return sum((diff.old_in_new is not None) + (diff.new_in_old is not None) for diff in diffs)


def peer(pairs: Texts) -> None:
    for pair in pairs:
        with suppress(ValueError):
            old, new = (jsonschema_rs.canonicalize(json.loads(text)) for text in pair)
            old.covers(new)
            new.covers(old)


def wide(properties: int) -> Texts:
    """A mix of types, nested objects and shared definitions, in which one field in ten is edited."""

    def document(edited: bool) -> str:
        fields = {}
        for index in range(properties):
            bound = index + (edited and index % 10 == 0)
            fields[f"field_{index}"] = [
                {"type": "integer", "maximum": bound},
                {"anyOf": [{"type": "string"}, {"type": "null"}], "description": f"Number {index}."},
                {"enum": ["low", "high", f"level_{index}"]},
                {"type": "array", "items": {"$ref": "#/$defs/Item"}},
                {"type": "object", "properties": {"inner": {"type": "boolean"}}, "required": ["inner"]},
            ][index % 5]
        item = {"type": "object", "properties": {"total": {"type": "integer" if edited else "number"}}}
        return json.dumps({"type": "object", "properties": fields, "required": list(fields), "$defs": {"Item": item}})

    return [(document(False), document(True))]


def seconds(job: Callable[[], object], runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def main(pairs_file: str) -> bool:
    records = [json.loads(line) for line in Path(pairs_file).read_text("utf-8").split("\n") if line.strip()]
    pairs = [(json.dumps(record["old"]), json.dumps(record["new"])) for record in records]
    own, theirs = seconds(partial(ours, pairs)), seconds(partial(peer, pairs))
    print(f"{len(pairs)} pairs: {own:.2f} s of CPU, {own / theirs:.0f} times jsonschema-rs ({theirs:.3f} s)")

    small, large = (partial(ours, wide(size), "generated") for size in (SMALL, LARGE))
    decided = small() + large()
    time_growth, memory_growth = seconds(large, 3) / seconds(small, 3), peak_bytes(large) / peak_bytes(small)
    print(f"{SMALL:,} to {LARGE:,} properties: {time_growth:.1f} times the time, {memory_growth:.1f} times the memory")
    print(f"directions decided at those sizes: {decided} of 4")
    return own < PAIRS_SECONDS and max(time_growth, memory_growth) <= MOST_GROWTH and decided == 4


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
