"""The job behind `rule`, and a rule's explanation as Markdown."""

import re
from dataclasses import dataclass
from typing import ClassVar

from schemalint.lint.rule import Rule
from schemalint.result import Result

_FENCE_FLAGS = re.compile(r"^```(\w+) +(\S[^\n]*)$", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class RuleResult(Result):
    command: ClassVar[str] = "rule"

    rules: tuple[Rule, ...] = ()
    # Whether to explain the rules, or only list them.
    in_full: bool = False


def as_markdown(rule: Rule) -> str:
    """The explanation, with the flags that an example needs said in words."""
    return _FENCE_FLAGS.sub(r"With `\2`:\n\n```\1", rule.explanation)


def default_of(rule: Rule) -> str:
    return "pedantic" if rule.pedantic else rule.severity
