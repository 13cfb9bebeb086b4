"""Ten times the findings cost about ten times the steps."""

import cProfile
import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "fixing.py"))


def calls(case, size):
    with cProfile.Profile() as profile:
        BENCHMARK["run"](case, size)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("case", BENCHMARK["CASES"])
def test_fixing_grows_with_the_findings(case):
    BENCHMARK["run"](case, 20)  # what is loaded once would flatter the ratio
    assert calls(case, 200) <= BENCHMARK["MAX_RATIO"] * calls(case, 20)
