"""Where a value stands in relation to a model's output."""

from typing import NamedTuple

from schemalint.calls.typescript.requests import Chain
from schemalint.consumers.model import EACH, Keys
from schemalint.languages.typescript.values import is_index

# Other properties of an SDK's result that lead to the same output: the one they replace, and the steps they add.
_ALIASES: dict[str, tuple[str, tuple[str, ...]]] = {
    "experimental_output": ("output", ()),
    "partialOutputStream": ("output", (EACH,)),
    "partialObjectStream": ("object", (EACH,)),
}


class Carried(NamedTuple):
    """The part of the output at `keys`, inside containers that are opened by the steps in `wrap`.

    The last `foreign` of those are an SDK's. `chain` holds the calls that a `return` goes back to, innermost first.
    """

    keys: Keys = ()
    wrap: tuple[str, ...] = ()
    foreign: int = 0
    chain: Chain = ()
    # It has passed a `??`, so it is not null.
    is_present: bool = False
    # Made of the value, as a dump or a template is.
    is_text: bool = False
    # It came into a tool's own function as the model's arguments.
    is_argument: bool = False

    @property
    def is_foreign(self) -> bool:
        return 0 < len(self.wrap) <= self.foreign

    def inside(self, step: str) -> "Carried":
        return self._replace(wrap=(step, *self.wrap))

    def at(self, step: str) -> "Carried | None":
        """What a property or an index leads to; None if that is some other part of a container."""
        if not self.wrap:
            return self if self.is_text else self._replace(keys=(*self.keys, step), is_present=False)
        first, rest = self.wrap[0], self.wrap[1:]
        if self.is_foreign and step in _ALIASES and _ALIASES[step][0] == first:
            rest = _ALIASES[step][1] + rest
            return self._replace(wrap=rest, foreign=len(rest))
        is_element = (step == EACH and is_index(first)) or (first == EACH and is_index(step))
        return self._replace(wrap=rest, foreign=min(self.foreign, len(rest))) if step == first or is_element else None
