"""What a command line or a caller can change about a check. Each option that is set wins over the config."""

from dataclasses import dataclass

from schemalint.config.lint import FailOn


@dataclass(frozen=True)
class CheckOptions:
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
    # How many processes may share a large project. More than one forks, which only the program's owner can allow.
    processes: int = 1
