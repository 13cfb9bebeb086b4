"""Time `check --fix --unsafe-fixes` on one schema with 20 findings, and on one with 200.

Usage: python benchmarks/fixing.py
"""

import json
import sys
import time
from collections.abc import Callable

from schemalint.cli import collect_rarely
from schemalint.lint.fixes.run import fix
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.tree.memory import MemoryTree

# Ten times, with room for the noise of one run.
MAX_RATIO = 13

HEAD = "from typing import Literal\nfrom pydantic import BaseModel\n"


def repeated(template: str, size: int) -> str:
    return "".join(template.replace("#", str(n)) for n in range(size))


def prices(size: int) -> str:
    return HEAD + "class M(BaseModel):\n" + repeated("    item#_price: float\n", size)


def labels(size: int) -> str:
    return HEAD + "class M(BaseModel):\n" + repeated("    item#_category: Literal['tax', 'law', 'art#']\n", size)


def verdicts(size: int) -> str:
    nested = repeated("class M#(BaseModel):\n    approve: bool\n    reasoning: str\n", size)
    return HEAD + nested + "class M(BaseModel):\n" + repeated("    m#: M#\n", size)


def zod(size: int) -> str:
    return (
        'import { z } from "zod";\nexport const M = z.object({\n'
        + repeated("  item#_price: z.number(),\n", size)
        + "});"
    )


def document(size: int) -> str:
    fields = {f"item{n}_price": {"type": "number"} for n in range(size)}
    return json.dumps({"type": "object", "properties": fields, "required": list(fields)}, indent=2)


# Each has the file's name, its text at a size, and the targets.
CASES: dict[str, tuple[str, Callable[[int], str], tuple[str, ...]]] = {
    "Nullable fields of a class": ("m.py", prices, ()),
    "The same, past Anthropic's limit on unions": ("m.py", prices, ("anthropic",)),
    "Enums of a class": ("m.py", labels, ()),
    "Moves in nested classes": ("m.py", verdicts, ()),
    "Nullable fields in Zod": ("m.ts", zod, ()),
    "Nullable fields in JSON": ("m.json", document, ()),
}


def run(case: str, size: int) -> None:
    path, text, targets = CASES[case]
    project = Project(MemoryTree({path: text(size)}))
    result = fix(project, Request((path,)), CheckOptions(targets), unsafe=True, preview=True)
    assert len(result.fixes) == size and result.changes


def seconds(case: str, size: int) -> float:
    start = time.process_time()
    run(case, size)
    return time.process_time() - start


def main() -> bool:
    collect_rarely()
    ratios = []
    for case in CASES:
        small, large = (min(seconds(case, size) for _ in range(3)) for size in (20, 200))
        ratios.append(large / small)
        print(f"{case}: {small:.3f} s, {large:.3f} s, ratio {ratios[-1]:.1f} (at most {MAX_RATIO})")
    return max(ratios) <= MAX_RATIO


if __name__ == "__main__":
    sys.exit(not main())
