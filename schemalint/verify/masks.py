"""The mask that stands in for a target's on a local model."""

import json

from schemalint.config.verify import VerifySettings
from schemalint.schema import Outline
from schemalint.schema.pointer import Json
from schemalint.targets.judge import judge
from schemalint.verify.planning import Trial

# These allow any whitespace unless told otherwise, and vLLM and SGLang leave it so.
_FREE_WHITESPACE_ENGINES = ("xgrammar", "llguidance")
# Each narrows a value, and can be taken out without changing the shape around it.
_BOUNDS = {
    *("const", "enum", "format", "pattern", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minItems", "maxItems", "minProperties", "maxProperties"),
}


def has_free_whitespace(trial: Trial, settings: VerifySettings) -> bool:
    if settings.whitespace != "auto":
        return settings.whitespace == "free"
    return trial.delivery is not None and trial.delivery.profile.engine in _FREE_WHITESPACE_ENGINES


def enforced_document(trial: Trial) -> Json:
    """Without the bounds that the target is known to ignore, which would make outputs valid here and not there."""
    if trial.delivery is None:
        return trial.document
    # Through text, so that a node that stands in two places becomes two.
    document = json.loads(json.dumps(trial.document))
    for ruling in judge(Outline(document), trial.delivery.profile, trial.delivery.mode):
        is_ignored = ruling.fact.verdict == "ignored" and not ruling.fact.disputed
        if is_ignored and not ruling.check and ruling.keyword in _BOUNDS:
            ruling.node.value.pop(ruling.keyword, None)
    return document
