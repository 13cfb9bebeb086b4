"""Find the rules: ours by walking `schemalint.rules`, so that adding a file adds a rule, and then a team's own."""

import importlib
import pkgutil
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path

from schemalint.errors import Failure, SchemalintError, unknown_name
from schemalint.lint.rule import OUR_PACKAGE, Rule
from schemalint.rule_folders import rule_folders

_GROUP = "schemalint.rules"


def rule_packages() -> EntryPoints:
    return entry_points(group=_GROUP)


@lru_cache(maxsize=1)
def _loaded(folders: tuple[Path, ...]) -> tuple[dict[str, Rule], tuple[Failure, ...]]:
    names = pkgutil.walk_packages(importlib.import_module(OUR_PACKAGE).__path__, f"{OUR_PACKAGE}.")
    declared = (value for found in names for value in vars(importlib.import_module(found.name)).values())
    rules = {value.id: value for value in declared if isinstance(value, Rule)}
    failures: list[Failure] = []
    if (packages := rule_packages()) or folders:
        from schemalint.lint.team_rules import add_team_rules

        failures = add_team_rules(rules, packages, folders)
    return dict(sorted(rules.items())), tuple(failures)


def all_rules() -> dict[str, Rule]:
    return _loaded(rule_folders())[0]


def loading_failures() -> tuple[Failure, ...]:
    """A rule that did not load has checked nothing, so no run is clean while there are any."""
    return _loaded(rule_folders())[1]


def get_rule(rule_id: str) -> Rule:
    if rule_id not in all_rules():
        raise unknown_rule(rule_id, list(all_rules()))
    return all_rules()[rule_id]


def unknown_rule(name: str, known: Sequence[str], origin: str = "") -> SchemalintError:
    causes = "".join(f"; {failure.message}" for failure in loading_failures())
    message = unknown_name("rule", name, known)
    if not (causes or message.endswith("?")):
        causes = "; if it is your team's, install its package here or pass --rules"
    return SchemalintError(message + causes, origin)
