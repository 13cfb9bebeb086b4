"""Time an audit of a large Python project against `ast.parse` of its files.

Usage: python_audit.py PROJECT [FILE]

PROJECT should hold about 1,000 Python files or more; it is copied, never changed. FILE is the one to check warm,
relative to PROJECT; by default, the file with the most findings. Times are by the clock, and on Linux a cold audit uses
two cores; `taskset -c 0` gives the figure for one.
"""

import ast
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from installed import as_installed

REPEATS = 5
COLD_RATIO = 2.0
WARM_RATIO, WARM_SECONDS = 0.35, 0.8
MEMORY_MB = 500


def best_time(job: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(REPEATS):
        before()
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def parse_all(files: list[Path]) -> None:
    with warnings.catch_warnings(action="ignore"):
        for file in files:
            with suppress(SyntaxError, ValueError):
                ast.parse(file.read_bytes())


def check(project: Path, cache: Path, path: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "schemalint", "check", path, "--format", "json"]
    environment = as_installed(SCHEMALINT_CACHE_DIR=str(cache))
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return dict(json.loads(done.stdout))


def busiest_file(report: dict[str, Any]) -> str:
    counts = Counter(finding["path"] for finding in report["findings"] if finding["path"].endswith(".py"))
    if not counts:
        sys.exit("the audit has no finding in Python; name the file to check")
    return str(counts.most_common(1)[0][0])


def edit(file: Path) -> None:
    """Move every line, as most edits do."""
    file.write_bytes(b"# edited\n" + file.read_bytes())


def measure(project: Path, cache: Path, chosen: str | None) -> bool:
    files = list(project.rglob("*.py"))
    # This run compiles the bytecode, which would otherwise cost the cold audit one of its tries.
    report = check(project, cache, ".")
    baseline = best_time(lambda: parse_all(files))
    cold = best_time(lambda: check(project, cache, "."), before=lambda: shutil.rmtree(cache, ignore_errors=True))
    one = chosen or busiest_file(report)
    warm = best_time(lambda: check(project, cache, one))
    edited = best_time(lambda: check(project, cache, one), before=lambda: edit(project / one))
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)

    warm_limit = max(WARM_SECONDS, WARM_RATIO * baseline)
    rows = [
        ("cold audit", cold, COLD_RATIO * baseline),
        ("warm file", warm, warm_limit),
        ("edited file", edited, warm_limit),
    ]
    print(f"ast.parse of {len(files):,} files: {baseline:.2f} s; the one file is {one}")
    for label, seconds, limit in rows:
        print(f"{label}: {seconds:.2f} s, {seconds / baseline:.2f} times; the limit is {limit:.2f} s")
    print(f"peak memory: {memory:.0f} MB; the limit is {MEMORY_MB} MB")
    return memory < MEMORY_MB and all(seconds <= limit for _, seconds, limit in rows)


def main(source: Path, chosen: str | None = None) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, source.resolve().name)
        shutil.copytree(source, project, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        return measure(project, Path(folder, "cache"), chosen)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]), *sys.argv[2:]))
