"""Intervals and tests. The unit of evidence is always the case, however many outputs or list items it has."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist

# Up to here the paired test enumerates its distribution. Past it, the normal curve is close.
_EXACT_UP_TO = 100
# Differences are counted in these steps, which is exact for up to six repeats or list items.
_STEPS = 60


def _z(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


def wilson_interval(share: float, cases: int, alpha: float = 0.05) -> tuple[float, float]:
    if not cases:
        return 0.0, 1.0
    spread = _z(alpha) ** 2 / cases
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half))


def paired_interval(differences: Sequence[float], alpha: float) -> tuple[float, float]:
    """Agresti and Min's interval for a mean difference. Its two imaginary cases keep it from collapsing to a point."""
    size = len(differences) + 2
    centre = sum(differences) / size
    variance = (sum(difference**2 for difference in differences) + 1) / size - centre**2
    half = _z(alpha) * math.sqrt(variance / size)
    return max(-1.0, centre - half), min(1.0, centre + half)


def paired_p_value(differences: Sequence[float]) -> float:
    """The two-sided chance of so large a sum if each case were as likely to have moved the other way.

    For outcomes of 0 or 1 this is McNemar's exact test.
    """
    # Where all are small, as when one item in hundreds goes wrong, finer steps keep them from rounding to nothing.
    scale = _STEPS * int(1 / (max(map(abs, differences), default=0) or 1))
    steps = [step for difference in differences if (step := round(difference * scale))]
    observed = abs(sum(steps))
    if not observed:
        return 1.0
    if len(steps) > _EXACT_UP_TO:
        corrected = observed - math.gcd(*steps)
        return min(1.0, 2 * NormalDist().cdf(-corrected / math.hypot(*steps)))
    ways = Counter({0: 1})
    for step in steps:
        before, ways = ways, Counter[int]()
        for total, number in before.items():
            ways[total + step] += number
            ways[total - step] += number
    return sum(number for total, number in ways.items() if abs(total) >= observed) / (1 << len(steps))


def cases_needed(alpha: float) -> int:
    """The fewest cases that can be significant at a level, which takes all of them moving the same way."""
    return math.ceil(math.log2(2 / alpha))


def chance_of_at_most(share: float, cases: int, rate: float) -> float:
    """The binomial chance of observing this share or less, when the true rate is `rate`."""
    hits = math.ceil(round(share * cases, 9))
    if hits >= cases or rate <= 0:
        return 1.0
    if rate >= 1:
        return 0.0
    log_ways = (math.lgamma(cases + 1) - math.lgamma(k + 1) - math.lgamma(cases - k + 1) for k in range(hits + 1))
    return sum(math.exp(ways + k * math.log(rate) + (cases - k) * math.log1p(-rate)) for k, ways in enumerate(log_ways))
