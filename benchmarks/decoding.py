"""Time the verifier's decoder beside one `generate()` call per case with xgrammar's logits processor.

    python benchmarks/decoding.py FOLDER [--cases N] [--prompt short|long]

FOLDER holds `v2.json` and `cases.jsonl`. Loading the model is in neither timing. A shared machine's speed drifts, so
the verifier is timed before, amid and after `generate()`, and its median counts. The last row has a prompt of about
1,500 tokens, for which `generate()` is timed on the first few cases and scaled.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from statistics import median

import torch
import transformers
import xgrammar

from schemalint.config.verify import VerifySettings
from schemalint.project import open_project
from schemalint.records import replace
from schemalint.targets.delivery import Planner
from schemalint.verify.data.case_files import CaseFile
from schemalint.verify.decoding.local.engine import Engine
from schemalint.verify.decoding.local.loading import load_engine
from schemalint.verify.decoding.local.locating import locate
from schemalint.verify.decoding.request import Completion, Request
from schemalint.verify.generating import Questions
from schemalint.verify.measuring import measure
from schemalint.verify.model import Output
from schemalint.verify.planning import Preparer, Trial
from schemalint.verify.prompting.template import GENERIC
from schemalint.verify.subjects import in_project

LEAST_SPEEDUP = 10
MOST_BYTES = 4e9
LONG_TOKENS = 1500
LONG_SAMPLE = 2

Timed = tuple[float, list[str]]


def prepare(folder: Path, limit: int | None, settings: VerifySettings) -> Trial:
    project, paths = open_project([folder / "v2.json"], use_cache=False)
    [subject] = in_project(project, paths, CaseFile(folder / "cases.jsonl"))
    preparer = Preparer(project, settings, Planner(project.tree, project.config))
    [trial] = preparer.trials(subject.variants, subject.cases or ())
    return replace(trial, cases=trial.cases[:limit])


def timed(decode: Callable[[], list[str]]) -> Timed:
    start = time.perf_counter()
    texts = decode()
    return time.perf_counter() - start, texts


def with_the_verifier(engine: Engine, requests: list[Request], feed_forced: bool = True) -> Timed:
    """From nothing: the prefix of an earlier run is forgotten."""
    engine.feed_forced, engine.passes, engine.tokens_fed = feed_forced, 0, 0
    engine.runner.share([])
    seconds, texts = timed(lambda: [completion.text for _, completion in sorted(engine.decode(requests))])
    print(f"forced tokens fed: {feed_forced}; {engine.passes} passes over {engine.tokens_fed} tokens, {seconds:.1f} s")
    return seconds, texts


def lengthened(folder: Path, requests: list[Request]) -> tuple[list[Request], int]:
    """With rules before the instructions, and how many tokens the first prompt then has."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def with_rules(request: Request, count: int) -> Request:
        rules = "".join(f"Rule {n}: copy each value as the customer wrote it, and add nothing.\n" for n in range(count))
        first, *others = request.messages
        return replace(request, messages=(replace(first, content=rules + first.content), *others))

    def length(count: int) -> int:
        return len(
            tokenizer.apply_chat_template(list(map(asdict, with_rules(requests[0], count).messages)))["input_ids"]
        )

    count = next(count for count in range(LONG_TOKENS) if length(count) >= LONG_TOKENS)
    return [with_rules(request, count) for request in requests], length(count)


def generating(folder: Path, requests: list[Request]) -> Callable[[list[Request]], Timed]:
    """What times `generate()` on some of the requests."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    info = xgrammar.TokenizerInfo.from_huggingface(tokenizer, vocab_size=model.config.vocab_size)
    grammar = xgrammar.GrammarCompiler(info).compile_json_schema(requests[0].schema, any_whitespace=False)

    def generate(request: Request) -> str:
        messages = list(map(asdict, request.messages))
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
        processors = [xgrammar.contrib.hf.LogitsProcessor(grammar)]
        [tokens] = model.generate(
            **prompt, do_sample=False, max_new_tokens=request.max_tokens, logits_processor=processors
        )
        return str(tokenizer.decode(tokens[prompt["input_ids"].shape[1] :], skip_special_tokens=True))

    generate(replace(requests[0], max_tokens=1))
    return lambda some: timed(lambda: list(map(generate, some)))


def right_values(trial: Trial, texts: list[str]) -> int:
    outputs = [Output(case, 0, Completion(text)) for case, text in zip(trial.cases, texts, strict=True)]
    fields = measure(trial, "masked", "", outputs).fields.values()
    return sum(field.rates["accuracy"].hits for field in fields if "accuracy" in field.rates)


def short_rows(engine: Engine, folder: Path, requests: list[Request], trial: Trial) -> bool:
    unforced, runs = with_the_verifier(engine, requests, feed_forced=False), [with_the_verifier(engine, requests)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"the verifier's peak memory: {peak / 1e9:.2f} GB")
    generate, halves = generating(folder, requests), []
    for half in (requests[: len(requests) // 2], requests[len(requests) // 2 :]):
        halves.append(generate(half))
        runs.append(with_the_verifier(engine, requests))
    baseline = sum(seconds for seconds, _ in halves), [text for _, texts in halves for text in texts]
    forced = median(seconds for seconds, _ in runs), runs[0][1]
    for name, (seconds, texts) in (("generate()", baseline), ("without forced tokens", unforced), ("verifier", forced)):
        differing = sum(ours != theirs for ours, theirs in zip(texts, baseline[1], strict=True))
        speed = f"{seconds:6.1f} s {baseline[0] / seconds:5.1f}x"
        print(f"{name:22} {speed}  {differing} outputs differ  {right_values(trial, texts)} values right")
    is_fast = baseline[0] / forced[0] >= LEAST_SPEEDUP and peak <= MOST_BYTES
    return is_fast and unforced[1] == baseline[1] and right_values(trial, forced[1]) >= right_values(trial, baseline[1])


def long_row(engine: Engine, folder: Path, requests: list[Request]) -> bool:
    requests, tokens = lengthened(folder, requests)
    seconds, texts = with_the_verifier(engine, requests)
    sampled, expected = generating(folder, requests)(requests[:LONG_SAMPLE])
    speedup = sampled / len(expected) * len(requests) / seconds
    differing = sum(ours != theirs for ours, theirs in zip(texts, expected, strict=False))
    name = f"{tokens:,}-token prompt"
    print(f"{name:22} {seconds:6.1f} s {speedup:5.1f}x  {differing} of {len(expected)} outputs differ")
    return speedup >= LEAST_SPEEDUP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, metavar="N", help="decode only the first N cases")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--dtype", default="auto")
    parser.add_argument("--prompt", choices=("short", "long"), help="time only this one")
    arguments = parser.parse_args()

    settings = VerifySettings(device="cpu", dtype=arguments.dtype)
    trial = prepare(arguments.folder, arguments.cases, settings)
    requests = Questions(trial, GENERIC, settings).masked()
    folder = locate(arguments.model, None, print).folder
    engine, passed = load_engine(folder, folder.name, settings), True
    print(f"{len(requests)} cases, {torch.get_num_threads()} threads")
    if arguments.prompt != "long":
        passed &= short_rows(engine, folder, requests, trial)
    if arguments.prompt != "short":
        passed &= long_row(engine, folder, requests)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
