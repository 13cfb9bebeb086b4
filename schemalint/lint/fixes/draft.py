"""The project's files with some edits made in memory, and what the rules say of the schemas in them."""

from collections.abc import Iterable, Mapping

from schemalint.discovery.model import Scope
from schemalint.errors import Failure
from schemalint.languages.editing.patch import TextEdit
from schemalint.lint.context import Context
from schemalint.lint.options import CheckOptions
from schemalint.lint.registry import all_rules
from schemalint.lint.rule import Problem
from schemalint.project import Project
from schemalint.schema import Schema
from schemalint.targets.delivery import Planner
from schemalint.tree.memory import MemoryTree


def requests(schema: Schema) -> set[str]:
    """Schemas that travel in one request share its limits, so a fix to one can break another."""
    return {send.request for send in schema.sends if send.request}


class Draft:
    """Reads only the files that it is asked about. `checked` holds the schemas that the user named, by id."""

    def __init__(
        self, original: Project, options: CheckOptions, checked: Mapping[str, Schema], texts: Mapping[str, str]
    ) -> None:
        self._original = original
        self._options = options
        self.checked = checked
        self.texts = texts
        self.project = original.over(MemoryTree(texts, original.tree)) if texts else original
        self.contexts: dict[str, Context] = {}
        self.errors: set[Failure] = set()
        self._loaded: set[str] = set()
        self._problems: dict[tuple[str, str], list[Problem]] = {}
        self._pointers: dict[tuple[str, str], set[str]] = {}

    def edited(self, edits: Iterable[TextEdit]) -> "Draft":
        by_path: dict[str, list[TextEdit]] = {}
        for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end)):
            by_path.setdefault(edit.path, []).append(edit)
        texts = {path: _spliced(self.project.tree.read_text(path), own) for path, own in by_path.items()}
        return Draft(self._original, self._options, self.checked, {**self.texts, **texts})

    def load(self, paths: set[str]) -> None:
        """Read the schemas in some files, and those that share a request with them."""
        if not (fresh := self._read(paths)):
            return
        shared = {request for schema in fresh.values() for request in requests(schema)}
        fresh |= self._read({schema.path for schema in self.checked.values() if shared & requests(schema)})
        schemas = fresh | {schema_id: context.schema for schema_id, context in self.contexts.items()}
        project, options = self.project, self._options
        planner = Planner(
            project.tree, project.config, options.targets, options.via, [schemas[i] for i in sorted(schemas)]
        )
        pedantic = options.pedantic or project.config.pedantic
        self.contexts = {schema.id: Context(schema, project, planner, pedantic) for schema in schemas.values()}
        self._problems.clear()
        self._pointers.clear()

    def _read(self, paths: set[str]) -> dict[str, Schema]:
        """Those that were checked, and any other that reaches a model."""
        found = self.project.read(dict.fromkeys(sorted(paths - self._loaded), Scope.EVERYTHING))
        self._loaded |= paths
        self.errors.update(found.errors)
        return {schema.id: schema for schema in found.schemas if schema.id in self.checked or schema.sends}

    def problems(self, schema_id: str, rule_id: str) -> list[Problem]:
        """Whatever is selected, suppressed or in the baseline."""
        if (schema_id, rule_id) not in self._problems:
            check = all_rules()[rule_id].check
            outcomes = check(self.contexts[schema_id]) if check else ()
            self._problems[schema_id, rule_id] = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
        return self._problems[schema_id, rule_id]

    def faulted(self, schema_id: str, rule_id: str) -> set[str]:
        """The pointers of those problems, and of the nodes that they name beside."""
        if (schema_id, rule_id) not in self._pointers:
            problems = self.problems(schema_id, rule_id)
            beside = {at for problem in problems for at, _ in problem.related if isinstance(at, str)}
            self._pointers[schema_id, rule_id] = {problem.pointer for problem in problems} | beside
        return self._pointers[schema_id, rule_id]


def _spliced(text: str, edits: list[TextEdit]) -> str:
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join(pieces) + text[position:]
