"""Time the differ beside jsonschema-rs on labelled pairs, and measure how it grows with the size of a schema.

Usage: python benchmarks/inclusion.py PAIRS.jsonl
"""

import gc
import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jsonschema_rs

from schemalint.cli import collect_rarely
from schemalint.diff.compare import Comparer
from schemalint.languages.documents.document import DocumentMap
from schemalint.languages.documents.json_text import read_json
from schemalint.schema import Schema

MAX_SECONDS = 5
MAX_GROWTH = 12  # For ten times the properties.
SIZES = (200, 2000)
RUNS = 3
DIRECTIONS = (("old_in_new", "old", "new"), ("new_in_old", "new", "old"))

Pair = dict[str, Any]


def loaded(document: Any) -> Schema:
    file = read_json(json.dumps(document), "schema.json")
    return Schema(file.path, None, file.value, "json", DocumentMap((("", file, ""),)))


def with_schemalint(pair: Pair, semantics: Any = "standard") -> list[bool | None]:
    """The whole comparison: both inclusions, their witnesses and the named changes."""
    compared = Comparer(semantics=semantics).compare(loaded(pair["old"]), loaded(pair["new"]))
    return [compared.old_in_new, compared.new_in_old]


def with_library(pair: Pair) -> list[bool | None]:
    containment = jsonschema_rs.canonical.Containment
    try:
        forms = {side: jsonschema_rs.canonicalize(pair[side], offline=True) for side in ("old", "new")}
        answers = [forms[outer].covers(forms[inner]) for _, inner, outer in DIRECTIONS]
    except ValueError:
        return [None, None]
    return [True if answer == containment.YES else False if answer == containment.NO else None for answer in answers]


def score(name: str, decide: Callable[[Pair], list[bool | None]], pairs: list[Pair]) -> tuple[float, int]:
    """The seconds taken and the number of wrong answers."""
    start = time.perf_counter()
    answers = [answer for pair in pairs for answer in decide(pair)]
    seconds = time.perf_counter() - start
    labels = [pair[key] for pair in pairs for key, _, _ in DIRECTIONS]
    judged = [(answer, label) for answer, label in zip(answers, labels, strict=True) if label is not None]
    right = sum(answer is label for answer, label in judged)
    wrong = sum(answer is (not label) for answer, label in judged)
    print(f"{name}: {right} of {len(judged)} right, {wrong} wrong, {seconds:.2f} s")
    return seconds, wrong


def wide_pair(size: int) -> Pair:
    """Every field differs from the others and is loosened, so that nothing is settled by being equal."""

    def field(index: int, slack: int) -> Pair:
        text = {"type": "string", "maxLength": index + slack}
        number = {"type": "integer", "maximum": index + slack}
        nested = {"type": "object", "properties": {"x": number}, "required": ["x"]}
        return [text, {"anyOf": [number, {"type": "null"}]}, {"type": "array", "items": text}, nested][index % 4]

    def schema(slack: int) -> Pair:
        properties = {f"field_{index}": field(index, slack) for index in range(size)}
        return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}

    return {"old": schema(1), "new": schema(2)}


def cpu_seconds(job: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    job()
    return time.process_time() - start


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def time_growth(name: str, decide: Callable[[Pair], object]) -> float:
    # The sizes take turns, so that a busy moment of the machine does not fall on one alone.
    runs = [[cpu_seconds(partial(decide, wide_pair(size))) for size in SIZES] for _ in range(RUNS)]
    small, large = map(min, zip(*runs, strict=True))
    print(f"{name}: {SIZES[0]} properties {small:.3f} s, {SIZES[1]} properties {large:.3f} s, {large / small:.1f}x")
    return large / small


def main(path: str) -> bool:
    collect_rarely()  # As the command line does.
    pairs = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    seconds, wrong = score("schemalint", with_schemalint, pairs)
    library_seconds, _ = score("jsonschema-rs", with_library, pairs)
    print(f"schemalint takes {seconds / library_seconds:.1f}x the time of jsonschema-rs")

    generated = partial(with_schemalint, semantics="generated")
    decided = generated(wide_pair(SIZES[1])) == [True, False]
    growth = time_growth("schemalint", generated)
    time_growth("jsonschema-rs", with_library)
    small, large = (peak_bytes(partial(generated, wide_pair(size))) for size in SIZES)
    print(f"schemalint: peak Python memory {small / 1e6:.1f} MB and {large / 1e6:.1f} MB, {large / small:.1f}x")
    return decided and not wrong and seconds < MAX_SECONDS and max(growth, large / small) <= MAX_GROWTH


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
