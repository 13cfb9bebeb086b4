"""Which rules run, and the severity of what they report."""

from collections.abc import Iterable

from schemalint.config import Config
from schemalint.config.lint import Level
from schemalint.lint.options import CheckOptions
from schemalint.lint.registry import all_rules, unknown_rule
from schemalint.lint.rule import Rule
from schemalint.tree.ignore import globs


def expand(names: Iterable[str], origin: str = "") -> set[str]:
    """The rule ids that some ids and family names stand for. `origin` is the file to blame for a wrong one."""
    rules = all_rules()
    ids: set[str] = set()
    for name in names:
        matched = {rule.id for rule in rules.values() if name in (rule.id, rule.family)}
        if not matched:
            raise unknown_rule(name, [*rules, *{rule.family for rule in rules.values()}], origin)
        ids |= matched
    return ids


class Selection:
    def __init__(self, config: Config, options: CheckOptions, config_path: str = "") -> None:
        self.pedantic = options.pedantic or config.pedantic
        self._levels = [
            (globs(paths) if paths else None, rule_id, level)
            for paths, table in (((), config.severity), *((entry.paths, entry.severity) for entry in config.overrides))
            for name, level in table.items()
            for rule_id in expand([name], config_path)
        ]
        expand((entry.rule for entry in config.suppress), config_path)
        defaults = {rule.id for rule in all_rules().values() if self.pedantic or not rule.pedantic}
        configured = (expand(config.select, config_path) or defaults) | expand(config.extend_select, config_path)
        configured -= expand(config.ignore, config_path)
        chosen = (expand(options.select) or configured) - expand(options.ignore)
        self.rules: list[Rule] = [rule for rule in all_rules().values() if rule.id in chosen]

    def level(self, rule: Rule, path: str) -> Level:
        """The last setting that speaks of this rule and path wins."""
        for paths, rule_id, level in reversed(self._levels):
            if rule_id == rule.id and (paths is None or paths.match(path)):
                return level
        return rule.severity
