"""Everything that a rule may look at."""

from dataclasses import dataclass
from functools import cached_property

from schemalint.config import Config
from schemalint.consumers.model import Usage
from schemalint.project import Project
from schemalint.schema import Outline, Schema
from schemalint.targets.delivery import Delivery, Planner


@dataclass
class Context:
    schema: Schema
    project: Project
    planner: Planner
    pedantic: bool = False
    # Whether to try the schema on the installed grammar engines.
    probe: bool = False

    @property
    def outline(self) -> Outline:
        return self.schema.outline

    @property
    def config(self) -> Config:
        return self.project.config

    @cached_property
    def deliveries(self) -> list[Delivery]:
        """The schema as each of its targets gets it; empty when no target is known."""
        return self.planner.deliveries(self.schema)

    @cached_property
    def usage(self) -> Usage:
        return self.project.usage(self.schema)
