"""The rule engine. The names exported here are the published interface of a rule."""

from schemalint.calls.model import ModelCall
from schemalint.consumers.model import FieldUsage, State, Usage
from schemalint.lint.context import Context
from schemalint.lint.passages import Passage
from schemalint.lint.rule import Problem, Rule, Unchecked, rule
from schemalint.prompts.model import Prompt
from schemalint.schema import Field, Location, Node, Route, Schema
from schemalint.schema.repair import AddMember, Describe, MakeNullable, MoveField

__all__ = [
    "AddMember",
    "Context",
    "Describe",
    "Field",
    "FieldUsage",
    "Location",
    "MakeNullable",
    "ModelCall",
    "MoveField",
    "Node",
    "Passage",
    "Problem",
    "Prompt",
    "Route",
    "Rule",
    "Schema",
    "State",
    "Unchecked",
    "Usage",
    "rule",
]
