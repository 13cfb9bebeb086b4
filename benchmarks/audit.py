"""Time audits and hooks on real projects, in units of `ast.parse` over the first project's Python files.

Usage: audit.py PYTHON_PROJECT [PROJECT ...]

Each is a git checkout; its files are copied, never changed. An audit's time is the better of two, by the clock.
Hooks and the editor are timed on an even sample of the files that define schemas, and on the file with most findings.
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
from functools import partial
from pathlib import Path
from statistics import median

from editor import answer_times
from installed import as_installed

REPEATS = 2
SAMPLE = 9
COLD_FIRST, COLD_OTHERS, WARM, HOOK, EDITOR = 1.5, 2.0, 0.25, 0.45, 0.1
MEMORY_MB = 500


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def best_time(job: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    times = []
    for _ in range(REPEATS):
        before()
        times.append(seconds(job))
    return min(times)


def parse_all(files: list[Path]) -> None:
    with warnings.catch_warnings(action="ignore"):
        for file in files:
            with suppress(SyntaxError, ValueError):
                ast.parse(file.read_bytes())


def git(project: Path, *arguments: str) -> None:
    identity = "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"
    subprocess.run(["git", *identity, *arguments], cwd=project, check=True, capture_output=True)


def schemalint(project: Path, cache: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "schemalint", *arguments, "--format", "json"]
    environment = as_installed(SCHEMALINT_CACHE_DIR=str(cache))
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return done.stdout


def busiest_file(report: str) -> str:
    counts = Counter(one["path"] for one in json.loads(report)["findings"] if one["path"].endswith((".py", ".ts")))
    if not counts:
        sys.exit("the audit has no finding in code, so there is no file to edit")
    return str(counts.most_common(1)[0][0])


def sampled_files(listing: str) -> list[str]:
    homes = {schema["id"].partition("::")[0] for schema in json.loads(listing)["schemas"]}
    paths = sorted(path for path in homes if path.endswith((".py", ".ts")))
    return sorted({paths[(2 * step + 1) * len(paths) // (2 * SAMPLE)] for step in range(SAMPLE)})


def edited(path: str, text: str) -> str:
    """Move every line and add a statement, so that nothing which read the file can be kept."""
    return ("# edited\n" if path.endswith(".py") else "// edited\n") + text + "\n0;\n"


def commit_times(project: Path, cache: Path, path: str) -> tuple[float, float]:
    """Those of the two hooks, on one commit."""
    (project / path).write_text(edited(path, (project / path).read_text("utf-8")), "utf-8")
    git(project, "add", path)
    run = partial(schemalint, project, cache)
    times = []
    for hook in ("check", "--hook", path), ("diff", "--hook", "--staged"):
        start, report = time.perf_counter(), run(*hook)
        times.append(time.perf_counter() - start)
        if report != run(*hook, "--no-cache"):
            sys.exit(f"`{hook[0]}` reports otherwise without the cache, after an edit to {path}")
    git(project, "commit", "-m", "Edit")
    return times[0], times[1]


def measure(project: Path, cache: Path, unit: float, cold_limit: float) -> bool:
    run = partial(schemalint, project, cache)
    # This run also compiles the bytecode, which would otherwise cost the cold audit one of its tries.
    busiest = busiest_file(run("check", "."))
    rows = [
        ("cold check", best_time(partial(run, "check", "."), partial(shutil.rmtree, cache)), cold_limit),
        ("warm check", best_time(partial(run, "check", ".")), WARM),
    ]
    paths = [*sampled_files(run("list", ".")), busiest]
    first = commit_times(project, cache, paths[0])
    checks, diffs = zip(*(commit_times(project, cache, path) for path in paths), strict=True)
    answers = answer_times(project, as_installed(SCHEMALINT_CACHE_DIR=str(cache)), paths, edited)
    edits = ("check hook", checks, HOOK), ("diff hook", diffs, HOOK), ("editor", answers, EDITOR)
    rows += [(f"{label}, median", median(times[:-1]), limit) for label, times, limit in edits]
    rows += [(f"{label}, {busiest}", times[-1], limit) for label, times, limit in edits]
    is_same = run("check", ".") == run("check", ".", "--no-cache")
    print(f"{project.name}: cached and uncached reports are {'the same' if is_same else 'DIFFERENT'}")
    for label, taken, limit in rows:
        print(f"  {label}: {taken:.2f} s, {taken / unit:.2f} units; the limit is {limit}", flush=True)
    print(f"  the first diff hook, which fills its own cache: {first[1]:.2f} s, {first[1] / unit:.2f} units")
    return is_same and all(taken / unit <= limit for _, taken, limit in rows)


def committed_copy(source: Path, folder: Path) -> Path:
    project = shutil.copytree(source, folder / source.name, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    for arguments in ("init", "-b", "main"), ("add", "."), ("commit", "-m", "Start"):
        git(project, *arguments)
    return project


def main(sources: list[Path]) -> bool:
    files = list(sources[0].rglob("*.py"))
    unit = best_time(partial(parse_all, files))
    print(f"one unit, ast.parse of {len(files):,} files: {unit:.2f} s")
    if ruff := shutil.which("ruff", path=Path(sys.executable).parent):
        command = [ruff, "check", "--isolated", "--no-cache", "--exit-zero", "--silent", str(sources[0])]
        print(f"ruff: {best_time(partial(subprocess.run, command, check=True)) / unit:.2f} units")
    with tempfile.TemporaryDirectory() as folder:
        held = [
            measure(committed_copy(source, Path(folder)), Path(folder, "cache"), unit, limit)
            for source, limit in zip(sources, [COLD_FIRST, *[COLD_OTHERS] * len(sources)], strict=False)
        ]
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    print(f"peak memory: {memory:.0f} MB; the limit is {MEMORY_MB} MB")
    return all(held) and memory < MEMORY_MB


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(not main([Path(path).resolve() for path in sys.argv[1:]]))
