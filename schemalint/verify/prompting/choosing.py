"""Choose each version's prompt: the one that was given, else the one in the settings, the call's own, or ours."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from schemalint.config.verify import SchemaSettings, VerifySettings
from schemalint.errors import SchemalintError, unknown_name
from schemalint.project import Project
from schemalint.records import replace
from schemalint.targets.delivery import Delivery
from schemalint.verify.field_settings import schema_settings
from schemalint.verify.paths import inside
from schemalint.verify.planning import Trial
from schemalint.verify.prompting.files import PromptText, parse_template
from schemalint.verify.prompting.own import own_template
from schemalint.verify.prompting.template import GENERIC, Template

# Stands for a file's name, where there is no such file.
_GENERIC = "generic"


@dataclass(frozen=True)
class Chooser:
    """For the versions of one schema, oldest first."""

    project: Project
    settings: VerifySettings
    trials: Sequence[Trial]
    # The server is the provider, so it shows the schema or not by itself.
    is_provider: bool = False

    def templates(self, given: Path | PromptText | None = None) -> list[Template]:
        chosen = [replace(template, fixed=self._own_settings.holes) for template in self._choose(given)]
        if all(one == chosen[0] for one in chosen) or len({one.origin.name for one in chosen}) > 1:
            return chosen
        return [replace(one, origin=one.origin.adding(", as each version has it")) for one in chosen]

    @property
    def _own_settings(self) -> SchemaSettings:
        return schema_settings(self.trials[-1].variant.schema, self.settings)

    @property
    def _keys(self) -> set[str]:
        inputs = (case.input for trial in self.trials for case in trial.cases)
        return {key for one in inputs for key in (one if isinstance(one, dict) else ())} | {*self._own_settings.holes}

    def _choose(self, given: Path | PromptText | None) -> list[Template]:
        tree = self.project.tree
        if isinstance(given, PromptText):
            return [parse_template(given, tree, self._keys)] * len(self.trials)
        if given is not None:
            return self._from_file(inside(tree, given), str(given))
        if (configured := self._own_settings.prompt or self.settings.prompt) is None:
            return self._from_calls()
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.project.config_path), configured))
        # Otherwise a config could have any file on the machine sent to an endpoint.
        if not tree.holds(path):
            raise SchemalintError("`verify.prompt` must be a file inside the project", self.project.config_path)
        return self._from_file(path, configured)

    def _from_file(self, path: str, typed: str) -> list[Template]:
        """A version whose tree lacks the file gets it as it is now."""
        if typed == _GENERIC and not self.project.tree.is_file(path):
            return [GENERIC] * len(self.trials)
        trees = (self._project_of(trial).tree for trial in self.trials)
        holders = (tree if tree.holds(path) and tree.is_file(path) else self.project.tree for tree in trees)
        return [parse_template(PromptText(tree.read_text(path), path), tree, self._keys) for tree in holders]

    def _project_of(self, trial: Trial) -> Project:
        return trial.variant.project or self.project

    def _from_calls(self) -> list[Template]:
        """Of several calls, the first whose prompt has changed. A version with no known prompt gets the newest's."""
        found = [self._by_call(trial) for trial in self.trials]
        if wanted := self._own_settings.call:
            named = {call: one for call, one in found[-1].items() if wanted in (call, call.partition("::")[2])}
            if not named:
                cause = unknown_name("call with a known prompt", wanted, found[-1])
                raise SchemalintError(f"in `verify.schemas`: {cause}", self.project.config_path)
            found[-1] = named
        if not (newest := found[-1]):
            return [GENERIC] * len(self.trials)
        earlier = found[max(len(found) - 2, 0)]
        call = min(newest, key=lambda call: earlier.get(call, newest[call]) == newest[call])
        return [own.get(call) or next(iter(own.values()), newest[call]) for own in found]

    def _by_call(self, trial: Trial) -> dict[str, Template]:
        project, found = self._project_of(trial), {}
        showing = _showing(trial.delivery)
        for call in project.calls_of(trial.variant.schema):
            if not (prompt := project.prompt(call)):
                continue
            template = own_template(prompt, call, project.tree, self._keys)
            # With no words of its own a call may still be whole: a bare input and a schema, or cases that fill it.
            holes = set(template.open_holes)
            if prompt.has_text or (showing and len(holes) == 1) or (len(holes) > 1 and holes <= self._keys):
                adds_schema = bool(showing) and not self.is_provider
                found[call.id] = replace(template, origin=template.origin.adding(showing), shows_schema=adds_schema)
        return dict(sorted(found.items(), key=lambda pair: "test" in pair[0].partition("::")[0].lower()))


def _showing(delivery: Delivery | None) -> str:
    """Words for a report, if the model reads the schema. A hosted provider that does not say is taken to show it."""
    if delivery and delivery.is_shown:
        return f" (and the schema, which {delivery.target} shows)"
    if delivery and delivery.is_shown is None and delivery.mode != "json-mode" and not delivery.profile.engine:
        return f" (and the schema, which {delivery.target} is assumed to show)"
    return ""
