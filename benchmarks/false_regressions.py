"""Simulate how often `verify` calls a regression where there is none.

    python benchmarks/false_regressions.py [--trials N]

Both versions' outputs come from one imaginary model, and go through the verifier's own scoring and tests. For derived
cases the model is a function that samples, and `schemalint.verify` does everything else.
"""

import argparse
import json
import re
import sys
from dataclasses import dataclass
from random import Random
from typing import Any

import schemalint
from schemalint.config.verify import VerifySettings
from schemalint.contracts.cases import Case
from schemalint.project import Project
from schemalint.schema import Location, Schema
from schemalint.schema.location import TableMap
from schemalint.targets.delivery import Planner
from schemalint.tree import MemoryTree
from schemalint.verify.concluding import Measured, conclude
from schemalint.verify.decoding.request import Completion
from schemalint.verify.measuring import measure
from schemalint.verify.model import Output, Run
from schemalint.verify.planning import Preparer, Trial
from schemalint.verify.variants import Variant

LABELS = ("red", "green", "blue")


@dataclass(frozen=True)
class Scenario:
    name: str
    cases: int
    fields: int
    repeats: int = 1
    # Whether the labels are dealt to the wrong cases. The new version is then made worse, which they cannot show.
    shuffled: bool = False
    # How much less often the new version knows the answer.
    loss: float = 0.0
    # Whether the inputs have no labels. Its fields are then an address, a topic and a number, as far as it has any.
    derived: bool = False


NO_REGRESSION = (
    Scenario("itself, sampled", 12, 1),
    Scenario("itself, sampled", 64, 1),
    Scenario("itself, sampled", 64, 6),
    Scenario("itself, sampled", 32, 2, repeats=5),
    Scenario("itself, sampled", 400, 1),
    Scenario("shuffled labels", 64, 3, shuffled=True, loss=0.3),
    Scenario("itself, derived", 20, 1, derived=True),
    Scenario("itself, derived", 64, 1, derived=True),
    Scenario("itself, derived", 32, 3, derived=True),
    Scenario("itself, derived", 16, 2, repeats=3, derived=True),
)
REGRESSION = Scenario("a real loss", 64, 1, loss=0.6)
DERIVED_REGRESSION = Scenario("a loss, derived", 64, 1, loss=0.6, derived=True)


def share_called_worse(scenario: Scenario, trials: int, seed: int = 0) -> float:
    random, settings = Random(seed), VerifySettings()
    if scenario.derived:
        return sum(_is_called_worse_without_labels(scenario, random) for _ in range(trials)) / trials
    return sum(_is_called_worse(scenario, settings, random) for _ in range(trials)) / trials


def _is_called_worse_without_labels(scenario: Scenario, random: Random) -> bool:
    fields = {
        "email": {"type": ["string", "null"]},
        "topic": {"enum": [*LABELS, "other"]},
        "order_number": {"type": ["string", "null"]},
    }
    properties = dict(list(fields.items())[: scenario.fields])
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    # A case is as easy without its value as with it.
    ease = [random.betavariate(2, 1) for _ in range(scenario.cases)]
    cases = [
        {"input": f"Note {n}: please tell user{n}@shop.org that order {70000 + n} is {random.choice(LABELS)} today."}
        for n in range(scenario.cases)
    ]

    def model(messages: list[dict[str, str]], asked: Any) -> dict[str, str | None]:
        text = messages[-1]["content"]
        chance = ease[int(re.findall(r"\d+", text)[0])] * (1 - scenario.loss * (asked.get("title") == "New"))
        return {name: _read(name, text, field, chance, random) for name, field in asked["properties"].items()}

    versions = ({**schema, "title": title} for title in ("Old", "New"))
    result = schemalint.verify(*versions, cases=cases, model=model, repeats=scenario.repeats)
    [verification] = result.schemas
    if result.errors or not all(run.derived for run in verification.runs):
        raise RuntimeError("the simulation derived no cases, or failed")
    return bool(verification.regressions)


def _read(name: str, text: str, field: Any, chance: float, random: Random) -> str | None:
    """What the input holds, by this chance. Otherwise any answer, the escape included."""
    if "enum" in field:
        right, possible = next((one for one in field["enum"] if one in text), "other"), field["enum"]
    else:
        found = re.findall(r"\S+@\S+" if name == "email" else r"\d{5}", text)
        right, possible = next(iter(found), None), [None, "made up"]
    return right if random.random() < chance else random.choice(possible)


def _is_called_worse(scenario: Scenario, settings: VerifySettings, random: Random) -> bool:
    names = [f"field{number}" for number in range(scenario.fields)]
    truths = [{name: random.choice(LABELS) for name in names} for _ in range(scenario.cases)]
    labels = random.sample(truths, len(truths)) if scenario.shuffled else truths
    trial = _trial(names, [Case(str(number), "", label) for number, label in enumerate(labels)], settings)
    # An easy case is easy in every field and repeat, which a test that took them for independent would not survive.
    ease = [random.betavariate(2, 1) for _ in truths]

    def run(label: str, skill: float) -> Run:
        outputs = [
            Output(case, repeat, Completion(json.dumps(_answer(truth, skill * chance, random))))
            for case, truth, chance in zip(trial.cases, truths, ease, strict=True)
            for repeat in range(scenario.repeats)
        ]
        return measure(trial, "masked", label, outputs)

    [verification] = conclude([Measured([trial, trial], [[run("old", 1)], [run("new", 1 - scenario.loss)]])], settings)
    return bool(verification.regressions)


def _answer(truth: dict[str, str], chance: float, random: Random) -> dict[str, str]:
    return {name: value if random.random() < chance else random.choice(LABELS) for name, value in truth.items()}


def _trial(names: list[str], cases: list[Case], settings: VerifySettings) -> Trial:
    document = {"type": "object", "properties": {name: {"enum": list(LABELS)} for name in names}, "required": names}
    schema = Schema("colours.json", None, document, "json", TableMap({"": Location("colours.json")}))
    project = Project(MemoryTree({}))
    return Preparer(project, settings, Planner(project.tree, project.config)).trials([Variant("", schema)], cases)[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=400)
    trials, shares = parser.parse_args().trials, {}
    for scenario in (*NO_REGRESSION, REGRESSION, DERIVED_REGRESSION):
        shares[scenario] = share_called_worse(scenario, trials)
        size = f"{scenario.cases} cases, {scenario.fields} fields, {scenario.repeats} repeats"
        print(f"{scenario.name:16} {size:32} called worse in {shares[scenario]:.1%} of {trials}", flush=True)
    return int(any(shares[scenario] > VerifySettings().alpha for scenario in NO_REGRESSION))


if __name__ == "__main__":
    sys.exit(main())
