"""Hold `check --target xgrammar` against the real engine, on real schemas with valid and invalid instances.

Usage: python benchmarks/engines.py FOLDER [--sample N] [--probe N] [--cache FILE]

FOLDER is `maskbench/data` of guidance-ai/jsonschemabench. Its files are shuffled with a fixed seed and cut into
samples. The profile was tuned on sample 0, and the default is sample 1. A schema is faulty if the engine refuses it,
gives no answer, or admits an invalid instance. `--cache` keeps what the engine said between runs.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from schemalint.targets.engines.process import as_output, shared_engine

SEED = 0
SAMPLE_SIZE = 2000
MIN_RECALL = 0.9
MAX_OTHERS_FLAGGED = 0.3
SOUND = "sound"
PROOF = "in the probe, the mask"


def sample(folder: Path, number: int) -> dict[str, dict]:
    files = sorted(folder.glob("*.json"))
    random.Random(SEED).shuffle(files)
    chosen = files[number * SAMPLE_SIZE : (number + 1) * SAMPLE_SIZE]
    return {file.name: json.loads(file.read_text("utf-8")) for file in chosen}


def ask_engine(case: dict) -> str:
    invalid = [as_output(test["data"]) for test in case.get("tests", ()) if not test["valid"]]
    trial = shared_engine("xgrammar").trial(case["schema"], invalid)
    if trial.refusal or trial.failure:
        return "refused" if trial.refusal else "no answer"
    return "admits an invalid instance" if any(trial.admitted) else SOUND


def ground_truth(cases: dict[str, dict], cache: Path | None) -> dict[str, str]:
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}
    truth = {name: known.get(name) or ask_engine(case) for name, case in cases.items()}
    if cache:
        cache.write_text(json.dumps(known | truth))
    return truth


def findings(cases: dict[str, dict], *flags: str) -> list[dict]:
    """The errors and warnings of the `target-*` rules."""
    with tempfile.TemporaryDirectory() as folder:
        for name, case in cases.items():
            Path(folder, name).write_text(json.dumps(case["schema"]))
        rules = ["--target", "xgrammar", "--select", "target-rejects,target-ignores"]
        command = [sys.executable, "-m", "schemalint", "check", *rules, "--no-cache", "--format", "json", *flags]
        report = json.loads(subprocess.run([*command, *cases], cwd=folder, capture_output=True).stdout)
    return [finding for finding in report["findings"] if finding["severity"] != "note"]


def place(finding: dict) -> tuple[str, str, str]:
    return finding["path"], finding["pointer"], finding["keyword"]


def main(folder: Path, number: int, to_probe: int, cache: Path | None) -> bool:
    cases = sample(folder, number)
    truth = ground_truth(cases, cache)
    foretold = set(map(place, findings(cases)))
    flagged = {path for path, *_ in foretold}
    faulty = [name for name in cases if truth[name] != SOUND]
    caught = flagged.intersection(faulty)
    others = [name for name in cases if truth[name] == SOUND and name in flagged]
    recall, others_share = len(caught) / len(faulty), len(others) / (len(cases) - len(faulty))
    print(f"{len(cases):,} schemas on xgrammar {shared_engine('xgrammar').version}: {dict(Counter(truth.values()))}")
    print(f"faulty and flagged: {len(caught)} of {len(faulty)}, {recall:.1%} (at least {MIN_RECALL:.0%})")
    print(f"others flagged: {len(others)}, {others_share:.1%} (at most {MAX_OTHERS_FLAGGED:.0%})")
    if probed := {name: cases[name] for name in others[:to_probe]}:
        borne_out = [finding for finding in findings(probed, "--probe") if PROOF in finding["message"]]
        proven = {path for path, *_ in foretold.intersection(map(place, borne_out))}
        print(f"of {len(probed)} of those, the probe finds a value that proves a finding for {len(proven)}")
    return recall >= MIN_RECALL and others_share <= MAX_OTHERS_FLAGGED


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, default=1)
    parser.add_argument("--probe", type=int, default=100)
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    sys.exit(not main(arguments.folder, arguments.sample, arguments.probe, arguments.cache))
