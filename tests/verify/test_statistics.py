import pytest

from benchmarks.false_regressions import Scenario, share_called_worse
from schemalint.verify.statistics import (
    cases_needed,
    chance_of_at_most,
    paired_interval,
    paired_p_value,
    wilson_interval,
)


@pytest.mark.parametrize(
    ("hits", "total", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))]
)
def test_wilson_intervals(hits, total, interval):
    assert wilson_interval(hits / total, total) == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("differences", "p_value"),
    [
        ([0] * 50, 1),
        ([-1] * 5 + [0] * 50, 2 / 2**5),
        ([1] * 9 + [-1], 2 * 11 / 2**10),
        ([1, 1, -0.5], 4 / 8),
        # Past the exact range; the binomial gives 0.00569.
        ([1] * 120 + [-1] * 80, pytest.approx(0.0057, abs=2e-4)),
    ],
)
def test_the_paired_test(differences, p_value):
    assert paired_p_value(differences) == p_value


def test_agreement_on_few_cases_leaves_a_wide_interval():
    assert paired_interval([0] * 8, 0.05) == pytest.approx((-0.196, 0.196), abs=1e-3)


@pytest.mark.parametrize("level", [0.05, 0.05 / 3, 0.001])
def test_the_cases_needed_are_just_enough(level):
    assert paired_p_value([-1] * cases_needed(level)) <= level < paired_p_value([-1] * (cases_needed(level) - 1))


def test_the_binomial_tail():
    assert chance_of_at_most(0.2, 10, 0.5) == pytest.approx(56 / 1024)
    assert (chance_of_at_most(0.9, 10, 1), chance_of_at_most(1, 10, 1)) == (0, 1)


@pytest.mark.parametrize(
    "scenario",
    [
        Scenario("itself", 30, 4),
        Scenario("repeats", 12, 1, repeats=4),
        Scenario("shuffled", 30, 2, shuffled=True, loss=0.5),
    ],
    ids=lambda scenario: scenario.name,
)
def test_noise_is_called_a_regression_no_more_often_than_the_level(scenario):
    assert share_called_worse(scenario, trials=100) <= 0.05


def test_a_real_loss_is_called_a_regression():
    assert share_called_worse(Scenario("loss", 64, 1, loss=0.9), trials=20) >= 0.9


def test_a_small_fall_in_every_case_is_not_rounded_away():
    assert paired_p_value([-1 / 300] * 20) == 2 / 2**20
