"""Test a rule, from pytest or any other runner."""

import re
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence

from msgspec import Struct

from schemalint.config import Config
from schemalint.discovery.model import Scope
from schemalint.lint.context import Context
from schemalint.lint.finding import Finding
from schemalint.lint.options import CheckOptions
from schemalint.lint.rule import Rule, Unchecked
from schemalint.lint.runner import to_finding
from schemalint.lint.selection import Selection
from schemalint.project import Project
from schemalint.project.listing import Request, list_schemas, outermost
from schemalint.targets.delivery import Planner
from schemalint.tree import MemoryTree

__all__ = ["assert_examples", "findings"]

_SECTION = re.compile(r"^## (Bad|Good)\n(.*?)(?=^## (?:Bad|Good)\n|\Z)", re.DOTALL | re.MULTILINE)
_BLOCK = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_SUFFIXES = {"python": "py", "typescript": "ts", "javascript": "js"}


class Example(Struct, frozen=True):
    is_bad: bool
    language: str
    flags: tuple[str, ...]
    code: str

    @property
    def path(self) -> str:
        return f"example.{_SUFFIXES.get(self.language, self.language)}"


def examples(rule: Rule) -> list[Example]:
    """Each code block under `## Bad` or `## Good` in a rule's explanation."""
    return [
        Example(kind == "Bad", language, tuple(flags.split()), code)
        for kind, section in _SECTION.findall(rule.explanation)
        for language, flags, code in _BLOCK.findall(section)
    ]


def findings(
    rule: Rule, files: Mapping[str, str], *, targets: Sequence[str] = (), via: str | None = None, pedantic: bool = False
) -> list[Finding]:
    """What one rule reports in a project of these texts, by path. It fails if they hold no schema that can be read."""
    __tracebackhide__ = True
    project = Project(MemoryTree(files))
    listed = list_schemas(project, Request(scope=Scope.EVERYTHING))
    if listed.errors:
        raise AssertionError(f"the example for `{rule.id}` cannot be checked: {listed.errors[0]}")
    schemas = outermost(listed.schemas)
    planner = Planner(project.tree, project.config, targets, via, schemas)
    selection = Selection(Config(), CheckOptions())
    found = (
        to_finding(outcome, rule, schema, selection)
        for schema in schemas
        for outcome in (rule.check(Context(schema, project, planner, pedantic or rule.pedantic)) if rule.check else ())
        if not isinstance(outcome, Unchecked)
    )
    return list(filter(None, found))


def assert_examples(rule: Rule) -> None:
    """Each bad example in the rule's docstring must fire, and no good one. There must be one of each."""
    __tracebackhide__ = True
    if {example.is_bad for example in examples(rule)} != {True, False}:
        raise AssertionError(f"the docstring of `{rule.id}` needs a code block under `## Bad`, and one under `## Good`")
    flags = ArgumentParser(f"an example of `{rule.id}`", add_help=False)
    flags.add_argument("--target", dest="targets", action="append", default=[])
    flags.add_argument("--via")
    flags.add_argument("--pedantic", action="store_true")
    for example in examples(rule):
        found = findings(rule, {example.path: example.code}, **vars(flags.parse_args(example.flags)))
        if example.is_bad and not found:
            raise AssertionError(f"`{rule.id}` reports nothing in its bad example:\n{example.code}")
        if found and not example.is_bad:
            raise AssertionError(f"`{rule.id}` reports its good example ({found[0].message}):\n{example.code}")
