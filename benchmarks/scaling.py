"""Time `check` and `diff` on a generated project, and on one with ten times the files.

Usage: python benchmarks/scaling.py [UNITS]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from installed import as_installed

MAX_RATIO = 10

MODELS = """\
from pydantic import BaseModel


class Review{n}(BaseModel):
    approve: bool
    reason: str
    {extra}: str
"""
CALLER = """\
from app.llm import ask
from app.models{n} import Review{n}


def approves{n}(text):
    return ask(text, Review{n}).approve
"""
WRAPPER = """\
from openai import OpenAI


def ask(text, shape):
    return OpenAI().responses.parse(model="gpt-5", input=text, text_format=shape).output_parsed
"""
ZOD = """\
import {{ generateObject }} from "ai";
import {{ z }} from "zod";

export async function review{n}(model, prompt) {{
  const schema = z.object({{ approve: z.boolean(), {extra}: z.string() }});
  return (await generateObject({{ model, prompt, schema }})).object.approve;
}}
"""


def write_project(root: Path, units: int, extra: str) -> None:
    """Each unit is a Pydantic class, its caller, a JSON schema and a Zod schema."""
    (root / "app").mkdir(parents=True, exist_ok=True)
    (root / "app/llm.py").write_text(WRAPPER)
    for n in range(units):
        document = {"type": "object", "properties": {f"id{n}": {"type": "string"}, extra: {"type": "string"}}}
        (root / f"app/models{n}.py").write_text(MODELS.format(n=n, extra=extra))
        (root / f"app/caller{n}.py").write_text(CALLER.format(n=n))
        (root / f"app/review{n}.ts").write_text(ZOD.format(n=n, extra=extra))
        (root / f"app/schema{n}.json").write_text(json.dumps(document))


def measure(units: int) -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        write_project(root, units, "before")
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
        for arguments in (("init", "-q"), ("add", "-A"), (*identity, "commit", "-q", "-m", "Base")):
            subprocess.run(["git", *arguments], cwd=root, check=True)
        write_project(root, units, "after")
        for command in ("check", "diff"):
            start = time.perf_counter()
            done = subprocess.run(
                [sys.executable, "-m", "schemalint", command, "--no-cache"],
                cwd=root,
                env=as_installed(),
                capture_output=True,
            )
            seconds[command] = time.perf_counter() - start
            if done.returncode != 1 or f"{3 * units:,} schemas".encode() not in done.stdout:
                sys.exit(f"`{command}` exited with {done.returncode}: {(done.stdout + done.stderr).decode()[-500:]}")
    return seconds


def main(units: int) -> bool:
    measure(1)  # Compiling the bytecode would flatter the ratio.
    small, large = measure(units), measure(10 * units)
    for command in small:
        times = f"{4 * units:,} files {small[command]:.2f} s, {40 * units:,} files {large[command]:.2f} s"
        print(f"{command}: {times}, ratio {large[command] / small[command]:.1f} (at most {MAX_RATIO})")
    return all(large[command] <= MAX_RATIO * small[command] for command in small)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100))
