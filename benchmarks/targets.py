"""Time `check` against three targets beside schemafit, on a folder of JSON Schemas.

Usage: python benchmarks/targets.py FOLDER SCHEMAFIT

FOLDER is `data/Glaiveai2K` of guidance-ai/jsonschemabench, and SCHEMAFIT is that program, installed elsewhere.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from installed import as_installed

TARGETS = "openai,anthropic,gemini"
MAX_RATIO = 2
RUNS = 7


def timed(command: list[str], folder: Path) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=as_installed(), capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{command[0]} exited with {done.returncode}: {done.stderr.decode()[-500:]}")
    return seconds, done.stdout


def main(folder: Path, schemafit: Path) -> bool:
    files = sorted(file.name for file in folder.glob("*.json"))
    ours = [sys.executable, "-m", "schemalint", "check", "--target", TARGETS, "--no-cache", "--format", "json", *files]
    theirs = [str(schemafit.absolute()), "lint", "--provider", TARGETS, "--format", "json", *files]
    runs = [(timed(ours, folder), timed(theirs, folder)) for _ in range(RUNS)]
    our_time, their_time = (min(seconds for seconds, _ in side) for side in zip(*runs, strict=True))
    findings = len(json.loads(runs[0][0][1])["findings"])
    print(f"{len(files):,} schemas, {findings:,} findings, best of {RUNS} runs")
    print(f"schemalint {our_time:.2f} s, schemafit {their_time:.2f} s")
    print(f"ratio {our_time / their_time:.2f} (at most {MAX_RATIO})")
    return our_time <= MAX_RATIO * their_time


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]), Path(sys.argv[2])))
