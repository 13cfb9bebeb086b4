"""How a rule is declared, and what it yields."""

import sys
from collections.abc import Callable, Iterable
from typing import get_args

from msgspec import Struct

from schemalint.config.lint import Severity
from schemalint.lint.context import Context
from schemalint.schema import Location
from schemalint.schema.repair import Repair

OUR_PACKAGE = "schemalint.rules"


class Problem(Struct):
    """A fault at one node. `message` says what will go wrong in the output, and `help` how to repair it."""

    pointer: str
    message: str
    help: str
    # What else the reader should see, each with a label: a node by its pointer, or a place in a prompt or in code.
    related: tuple[tuple[str | Location, str], ...] = ()
    repair: Repair | None = None
    # Set to lower the rule's own severity, as for a disputed fact.
    severity: Severity | None = None
    target: str | None = None
    keyword: str | None = None
    # What is at fault, where a node can have several such faults. The baseline accepts each by itself.
    subjects: tuple[str, ...] = ()
    # The address of the page or the code on which a claim about a target rests.
    source: str | None = None
    # Where it speaks of several keywords, all of them. The baseline accepts each by itself.
    keywords: tuple[str, ...] = ()
    # What the repair leaves for the user to edit, each place with what to do there.
    by_hand: tuple[tuple[Location, str], ...] = ()
    # The field to point at, where an object's fault is mended in its fields. The baseline still goes by `pointer`.
    shown_at: str | None = None


class Unchecked(Struct):
    """A node about which a rule could not tell."""

    pointer: str
    reason: str
    target: str | None = None


Check = Callable[[Context], Iterable[Problem | Unchecked]]


class Rule(Struct, frozen=True):
    id: str
    family: str
    severity: Severity
    pedantic: bool
    # The docstring of the rule's file: a summary line, then Markdown with `## Bad` and `## Good` examples.
    explanation: str
    # None for a rule that the engine or `verify` reports, because its evidence is not in the schema.
    check: Check | None
    # Where a team's own rule is written; empty for ours.
    file: str = ""

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(severity: Severity = "warning", *, pedantic: bool = False) -> Callable[[Check], Rule]:
    """Declare the rule of this file. The file's name gives its id, and its folder the family."""
    if severity not in get_args(Severity):
        raise ValueError('write `@rule("warning")`, with a severity of "error", "warning" or "note"')
    return lambda check: declare(check.__module__, severity, pedantic=pedantic, check=check)


def declare(module: str, severity: Severity, *, pedantic: bool = False, check: Check | None = None) -> Rule:
    source = sys.modules[module]
    file = "" if module.startswith(f"{OUR_PACKAGE}.") else getattr(source, "__file__", module)
    return Rule(*identity_of(module), severity, pedantic, (source.__doc__ or "").strip(), check, file)


def identity_of(module: str) -> tuple[str, str]:
    """The id and the family. A module in no package is a family of its own."""
    steps = module.replace("_", "-").split(".")
    return steps[-1], steps[-2:][0]
