"""The job behind `show`: a schema as declared, as one target gets it, or in a form that several accept."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from schemalint.errors import SchemalintError
from schemalint.records import replace
from schemalint.result import Result
from schemalint.schema import Schema
from schemalint.schema.pointer import Json
from schemalint.targets.delivery import Delivery, Planner
from schemalint.targets.model import Outcome
from schemalint.targets.outcomes import assess
from schemalint.targets.remarks import Remark, RemarkKind, merged
from schemalint.tree import Tree

_REMARK_KINDS: dict[str, RemarkKind] = {"rejects": "obstacle", "ignores": "unenforced", "weakens": "lost"}


@dataclass(frozen=True, kw_only=True)
class ShowResult(Result):
    """`document` is None when there is nothing to show: the SDK or the engine refuses, or no form is portable."""

    command: ClassVar[str] = "show"

    schema: Schema | None = None
    form: Literal["declared", "sent", "portable"] = "declared"
    targets: tuple[str, ...] = ()
    via: str | None = None
    document: Json = None
    # The grammar that the target's engine compiles the document to, where one was asked for.
    grammar: str | None = None
    remarks: tuple[Remark, ...] = ()

    @property
    def failed(self) -> bool:
        return self.document is None


def show(tree: Tree, schema: Schema, planner: Planner) -> ShowResult:
    """The form follows from the planner's flags: no target, one, or several."""
    result = _declared(tree, schema)
    if len(planner.targets) > 1:
        return _portable(result, schema, planner)
    if not (planner.targets or planner.via):
        return result
    deliveries = planner.deliveries(schema) or _to_own_vendor(schema, planner)
    return _sent(result, deliveries[0], planner)


def show_grammar(tree: Tree, schema: Schema, planner: Planner) -> ShowResult:
    """The schema as one local engine gets it, with the grammar that the installed engine makes of it."""
    from schemalint.targets.engines.evidence import engine_for, no_engine_target

    if len(planner.targets) > 1:
        raise SchemalintError("a grammar belongs to one engine; name one target")
    if (delivery := next((one for one in planner.deliveries(schema) if one.profile.engine), None)) is None:
        raise no_engine_target("--grammar", planner)
    sent = _sent(_declared(tree, schema), delivery, planner)
    if sent.failed:
        return sent
    if (engine := engine_for(delivery)) is None:
        raise SchemalintError(f"{delivery.target} compiles no grammar for this schema in the mode in which it is sent")
    trial = engine.trial(delivery.document, grammar=True)
    if trial.refusal or trial.failure:
        cause = f"{engine.name} {engine.version} {trial.failure or f'refused the schema ({trial.refusal})'}"
        return replace(sent, document=None, remarks=(*sent.remarks, Remark("obstacle", "", None, cause)))
    return replace(sent, grammar=trial.grammar)


def _declared(tree: Tree, schema: Schema) -> ShowResult:
    unread = tuple(Remark("unchecked", unknown.pointer, None, unknown.reason) for unknown in schema.unknowns)
    return ShowResult(tree=tree, schema=schema, document=schema.document, remarks=unread)


def _to_own_vendor(schema: Schema, planner: Planner) -> list[Delivery]:
    vendor = {"google-genai": "gemini-openapi", "mistralai": "mistral", "openai-agents": "openai"}
    target = vendor.get(planner.via or "", planner.via or "")
    if planner.catalog.find(target) is None:
        raise SchemalintError(f"what `--via {planner.via}` sends depends on the target; name one with --target")
    return planner.deliveries_to(schema, target)


def _sent(declared: ShowResult, delivery: Delivery, planner: Planner) -> ShowResult:
    is_refused = delivery.draft is not None and delivery.draft.refusals
    return replace(
        declared,
        form="sent",
        targets=(delivery.target,),
        via=delivery.via,
        document=None if is_refused else delivery.document,
        remarks=(*declared.remarks, *merged(map(_remark, assess(delivery, planner)))),
    )


def _remark(outcome: Outcome) -> Remark:
    is_doubt = outcome.kind == "rejects" and outcome.severity == "note"
    kind = "unchecked" if is_doubt else _REMARK_KINDS.get(outcome.kind, "unchecked")
    return Remark(kind, outcome.pointer, outcome.keyword, outcome.message, (outcome.target,) if outcome.target else ())


def _portable(declared: ShowResult, schema: Schema, planner: Planner) -> ShowResult:
    from schemalint.targets.portable.search import make_portable

    if planner.via not in (None, "none"):
        raise SchemalintError("a portable schema is meant to be sent as it stands; drop --via, or name one target")
    portable = make_portable(schema.outline, {name: planner.catalog.get(name) for name in planner.targets})
    remarks = (*declared.remarks, *portable.remarks)
    return replace(declared, form="portable", targets=planner.targets, document=portable.document, remarks=remarks)
