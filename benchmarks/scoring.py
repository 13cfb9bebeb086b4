"""Time `verify --outputs` on a list with ten times the items, and on a contract with ten times the versions.

Usage: python benchmarks/scoring.py

The figures are CPU time within this process, so start-up does not flatter the ratios.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from schemalint.project import open_project
from schemalint.verify.options import VerifyOptions
from schemalint.verify.run import verify
from schemalint.verify.subjects import in_project

# Ten times, with room for sorting and the noise of one run.
MAX_RATIO = 13
RECORDS = 20
LINE = {"type": "object", "properties": {"sku": {"type": "string"}, "price": {"type": "number"}}}
ORDER = {"type": "object", "properties": {"lines": {"type": "array", "items": LINE}}}


def write_items(root: Path, items: int) -> None:
    """Each output lacks its first line and has a wrong price in every third."""
    lines = [{"sku": f"s{n}", "price": n} for n in range(items)]
    output = [line if n % 3 else {**line, "price": -1} for n, line in enumerate(lines[1:])]
    record = {"input": json.dumps(lines), "expected": {"lines": lines}, "output": {"lines": output}}
    (root / "order.json").write_text(json.dumps(ORDER))
    (root / "outputs.jsonl").write_text("".join(json.dumps({"id": n, **record}) + "\n" for n in range(RECORDS)))


def write_versions(root: Path, versions: int) -> None:
    write_items(root, 3)
    (root / "contracts/order").mkdir(parents=True)
    for number in range(versions):
        record = {"description": f"Order {number}", "x-schemalint": {"format_version": 1, "source": "order.json"}}
        (root / f"contracts/order/1.0.{number}.json").write_text(json.dumps(ORDER | record))


def seconds(write: Callable[[Path, int], None], size: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "schemalint.toml").touch()
        write(root, size)
        start = time.process_time()
        project, paths = open_project([root / "order.json"], use_cache=False)
        result = verify(project, in_project(project, paths), VerifyOptions(outputs=(root / "outputs.jsonl",)))
        if result.errors or result.schemas[0].runs[0].valid.hits != RECORDS:
            sys.exit(f"the outputs were not scored: {result.errors}")
        return time.process_time() - start


def main() -> bool:
    seconds(write_versions, 2)  # Imports would flatter the ratios too.
    ratios = []
    for name, write, size in (("items", write_items, 30), ("versions", write_versions, 20)):
        small, large = (min(seconds(write, count) for _ in range(3)) for count in (size, 10 * size))
        ratios.append(large / small)
        print(f"{size} {name} {small:.2f} s, {10 * size} {name} {large:.2f} s, ratio {ratios[-1]:.1f}")
    return max(ratios) <= MAX_RATIO


if __name__ == "__main__":
    sys.exit(not main())
