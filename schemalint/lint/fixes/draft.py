"""The project's files with some edits made in memory, and what the rules say of the schemas in them."""

from collections.abc import Iterable, Mapping

from schemalint.errors import Failure
from schemalint.lint.context import Context
from schemalint.lint.registry import all_rules
from schemalint.lint.rule import Problem
from schemalint.project import Project
from schemalint.sources.base import Scope, TextEdit
from schemalint.targets.delivery import Planner
from schemalint.tree.memory import MemoryTree


class Draft:
    """Reads only the files that it is asked about. `checked` holds the ids of the schemas that the user named."""

    def __init__(
        self, original: Project, planner: Planner, pedantic: bool, checked: set[str], texts: Mapping[str, str]
    ) -> None:
        self._original = original
        self._planner = planner
        self._pedantic = pedantic
        self._checked = checked
        self.texts = texts
        self.project = original.over(MemoryTree(texts, original.tree)) if texts else original
        self.contexts: dict[str, Context] = {}
        self.errors: set[Failure] = set()
        self._loaded: set[str] = set()
        self._problems: dict[tuple[str, str], list[Problem]] = {}

    def edited(self, edits: Iterable[TextEdit]) -> "Draft":
        by_path: dict[str, list[TextEdit]] = {}
        for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
            by_path.setdefault(edit.path, []).append(edit)
        texts = {path: _spliced(self.project.tree.read_text(path), own) for path, own in by_path.items()}
        return Draft(self._original, self._planner, self._pedantic, self._checked, {**self.texts, **texts})

    def load(self, paths: set[str]) -> None:
        """Read the schemas in some files: those that were checked, and any other that reaches a model."""
        found = self.project.read(dict.fromkeys(sorted(paths - self._loaded), Scope.EVERYTHING))
        self._loaded |= paths
        self.errors.update(found.errors)
        for schema in found.schemas:
            if schema.id in self._checked or schema.sends:
                self.contexts.setdefault(schema.id, Context(schema, self.project, self._planner, self._pedantic))

    def problems(self, schema_id: str, rule_id: str) -> list[Problem]:
        """Whatever is selected, suppressed or in the baseline."""
        if (schema_id, rule_id) not in self._problems:
            rule = all_rules().get(rule_id)
            outcomes = rule.check(self.contexts[schema_id]) if rule and rule.check else ()
            self._problems[schema_id, rule_id] = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
        return self._problems[schema_id, rule_id]


def _spliced(text: str, edits: list[TextEdit]) -> str:
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join(pieces) + text[position:]
