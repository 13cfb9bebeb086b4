"""The parts of a schema that the syntax does not settle."""

from dataclasses import dataclass

from schemalint.languages.typescript.syntax import Syntax
from schemalint.languages.typescript.values import Choice, Lazy, Opaque
from schemalint.schema.unknown import Affects


@dataclass(frozen=True)
class UnreadPart:
    """Something about a schema that only running the code would tell."""

    reason: str
    # The code that decides it, so that a differ can tell whether it was edited.
    sites: tuple[Syntax, ...]
    affects: Affects = "shape"
    # The function whose callers supply the missing schema.
    parameter_of: Syntax | None = None


def sites_of(given: Lazy) -> tuple[Syntax, ...]:
    """The expression as it is written, and the one at which its value was lost."""
    pair, value = given.site.under("pair", "key"), given.value
    written = (pair.field("value") if pair else None) or given.site
    return (written, value.site) if isinstance(value, Opaque | Choice) else (written,)


def computed(what: str, argument: Lazy, affects: Affects = "shape") -> UnreadPart:
    return UnreadPart(f"{what} computed at run time", sites_of(argument), affects)
