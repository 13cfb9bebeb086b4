"""Find the rules by walking `schemalint.rules`, so that adding a file adds a rule."""

import importlib
import pkgutil
from functools import cache

from schemalint.errors import SchemalintError, unknown_name
from schemalint.lint.rule import Rule

_PACKAGE = "schemalint.rules"


@cache
def all_rules() -> dict[str, Rule]:
    names = pkgutil.walk_packages(importlib.import_module(_PACKAGE).__path__, f"{_PACKAGE}.")
    declared = (value for found in names for value in vars(importlib.import_module(found.name)).values())
    return dict(sorted({value.id: value for value in declared if isinstance(value, Rule)}.items()))


def get_rule(rule_id: str) -> Rule:
    if rule_id not in all_rules():
        raise SchemalintError(unknown_name("rule", rule_id, all_rules()))
    return all_rules()[rule_id]
