"""Draw outputs through a mask at random, as a model with no preferences would. The seeds are fixed."""

import string
from random import Random

from schemalint.targets.engines.masks import END, Mask

_LONGEST_OUTPUT = 3000
_CLOSERS = frozenset(b'"]}')
# Plain characters are preferred, so that a person can read the result.
_PLAIN = frozenset((string.ascii_lowercase + string.digits + '"{}[],:.-@').encode())
_LAST_RESORT = frozenset(b" \t\r\n\\") | frozenset(range(0x7F, END))
_CLOSING_RATES = (0.7, 0.4, 0.2)


def samples(mask: Mask, count: int) -> list[str]:
    """Fewer than `count` where walks repeat themselves, run too long or reach a dead end."""
    walks = (_walk(mask, Random(seed), _CLOSING_RATES[seed % len(_CLOSING_RATES)]) for seed in range(count))
    return list(dict.fromkeys(filter(None, walks)))


def _walk(mask: Mask, random: Random, closing_rate: float) -> str | None:
    steps, output = mask.steps(), bytearray()
    allowed = next(steps)
    while allowed and len(output) < _LONGEST_OUTPUT:
        if END in allowed:
            return output.decode("utf-8", "replace")
        closers = [token for token in allowed if token in _CLOSERS] if random.random() < closing_rate else []
        plain = [token for token in allowed if token in _PLAIN]
        output.append(random.choice(closers or plain or [t for t in allowed if t not in _LAST_RESORT] or allowed))
        allowed = steps.send(output[-1])
    return None
