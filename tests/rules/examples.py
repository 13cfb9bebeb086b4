"""The bad and the good example in a rule's explanation."""

import re
from dataclasses import dataclass

from schemalint.lint.rule import Rule

_EXAMPLE = re.compile(r"^## (Bad|Good)\n.*?^```(\w+)([^\n]*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Example:
    is_bad: bool
    language: str
    flags: tuple[str, ...]
    code: str


def examples(rule: Rule) -> list[Example]:
    found = _EXAMPLE.findall(rule.explanation)
    return [Example(kind == "Bad", language, tuple(flags.split()), code) for kind, language, flags, code in found]
