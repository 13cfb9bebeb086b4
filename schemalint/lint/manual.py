"""The job behind `rule`, and the parts of a rule's explanation."""

import re
from dataclasses import dataclass
from typing import ClassVar

from schemalint.lint.rule import Rule
from schemalint.result import Result

_EXAMPLE = re.compile(r"^## (Bad|Good)\n.*?^```(\w+)([^\n]*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_FENCE_FLAGS = re.compile(r"^```(\w+) +(\S[^\n]*)$", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class RuleResult(Result):
    command: ClassVar[str] = "rule"

    rules: tuple[Rule, ...] = ()
    # Whether to explain the rules, or only list them.
    in_full: bool = False


@dataclass(frozen=True)
class Example:
    is_bad: bool
    language: str
    flags: tuple[str, ...]
    code: str


def examples(rule: Rule) -> list[Example]:
    found = _EXAMPLE.findall(rule.explanation)
    return [Example(kind == "Bad", language, tuple(flags.split()), code) for kind, language, flags, code in found]


def as_markdown(rule: Rule) -> str:
    """The explanation, with the flags that an example needs said in words."""
    return _FENCE_FLAGS.sub(r"With `\2`:\n\n```\1", rule.explanation)


def default_of(rule: Rule) -> str:
    return "pedantic" if rule.pedantic else rule.severity
