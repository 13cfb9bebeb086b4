"""What a command line or a caller can change about a check. Each option that is set wins over the config."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from schemalint.config.lint import FailOn
from schemalint.errors import Failure

if TYPE_CHECKING:
    from schemalint.schema import Schema
    from schemalint.targets.delivery import Planner


class CheckOptions(Struct, frozen=True):
    targets: tuple[str, ...] = ()
    via: str | None = None
    # Rule ids or family names. `ignore` adds to the config's list.
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    pedantic: bool = False
    probe: bool = False
    fail_on: FailOn | None = None
    use_baseline: bool = True
    # Also judge every schema against every target, for a schema-by-target matrix.
    survey: bool = False
    # Sends the schemas to a real server before the rules run. Returns what could not be done.
    ask_server: "Callable[[Planner, Sequence[Schema]], Iterable[Failure]] | None" = None
