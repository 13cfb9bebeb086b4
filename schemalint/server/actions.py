"""Fixes and suppressions as code actions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from lsprotocol import types

from schemalint.config.loading import OWN_FILE
from schemalint.errors import SchemalintError
from schemalint.lint.finding import Finding
from schemalint.lint.fixes.draft import Draft
from schemalint.lint.fixes.fixer import Fixer
from schemalint.lint.fixes.outcome import Fix
from schemalint.lint.suppressing import with_comment, with_entry
from schemalint.project import Project
from schemalint.server.buffer import Buffer
from schemalint.server.session import Session
from schemalint.tree import Tree
from schemalint.tree.notebooks import is_notebook

FIX_ALL = "source.fixAll.schemalint"
_REASON = "TODO: say why this is intended"


def quick_fixes(session: Session, path: str, asked: types.Range) -> Iterator[types.CodeAction]:
    buffer = session.buffer(path)
    same: dict[object, list[Finding]] = {}
    for finding in session.result.findings:
        if finding.location.path == path and asked.start.line < finding.location.line <= asked.end.line + 1:
            same.setdefault((finding.location, finding.rule), []).append(finding)
    for findings in () if buffer.fault else same.values():
        fixes, texts = _fixed(session, session.project.tree, tuple(findings), unsafe=True)
        if fixes and (edit := _edit(session, texts)):
            risk = next((fix.reason for fix in fixes if fix.reason), "")
            title = fixes[0].action[0].upper() + fixes[0].action[1:] + (f" (unsafe: {risk})" if risk else "")
            title += "".join(f"; then, by hand, {task}" for _, task in fixes[0].by_hand[:1])
            yield types.CodeAction(title, types.CodeActionKind.QuickFix, is_preferred=not risk, edit=edit)
        yield from _suppression(session, buffer, findings[0])


def fix_all(session: Session, path: str) -> Iterator[types.CodeAction]:
    """What `check --fix` would do, so an editor can run it on each save."""
    findings = tuple(finding for finding in session.result.findings if finding.location.path == path)
    if edit := _edit(session, _fixed(session, session.project.tree, findings, unsafe=False)[1]):
        yield types.CodeAction("Make all safe fixes", FIX_ALL, edit=edit)


# Editors ask again whenever the cursor moves. The tree tells one version of the files from the next.
@lru_cache(maxsize=4)
def _fixed(
    session: Session, _tree: Tree, findings: Sequence[Finding], *, unsafe: bool
) -> tuple[list[Fix], Mapping[str, str]]:
    if not (repairable := [finding for finding in findings if finding.repair]):
        return [], {}
    schemas = {schema.id: schema for schema in session.result.schemas}
    fixer = Fixer(Draft(session.project, session.options, schemas, {}), (), unsafe=unsafe)
    fixer.run(repairable)
    return [fix for fix in fixer.fixes.values() if fix.status == "fixed"], fixer.draft.texts


def _suppression(session: Session, buffer: Buffer, finding: Finding) -> Iterator[types.CodeAction]:
    if finding.rule.endswith("-suppression"):
        return
    commented = with_comment(buffer.text, finding, _REASON)
    if commented and not buffer.edited(commented).fault:
        where, texts = "here", {buffer.path: commented}
    else:
        config = session.project.config_path or OWN_FILE
        where, texts = f"in {config}", _in_config(session.project, config, finding)
    if edit := _edit(session, texts):
        yield types.CodeAction(f"Suppress {finding.rule} {where}", types.CodeActionKind.QuickFix, edit=edit)


def _in_config(project: Project, config: str, finding: Finding) -> dict[str, str]:
    try:
        return {config: with_entry(project.tree.text_or_nothing(config), config, finding, _REASON)}
    except SchemalintError:
        return {}


def _edit(session: Session, texts: Mapping[str, str]) -> types.WorkspaceEdit | None:
    """None unless every file still holds the text that the edits were worked out on."""
    changes: list[types.TextDocumentEdit | types.CreateFile] = []
    disk = session.disk.reread()
    for path, text in texts.items():
        opened, uri = session.files.get(path), session.uri(path)
        buffer = opened.buffer if opened else Buffer(path, disk.text_or_nothing(path), session.codec)
        # A notebook is edited as its code, which is not what the editor would open.
        if is_notebook(path) or buffer.text != session.project.tree.text_or_nothing(path):
            return None
        if not (opened or disk.is_file(path)):
            changes.append(types.CreateFile(uri, options=types.CreateFileOptions(ignore_if_exists=True)))
        document = types.OptionalVersionedTextDocumentIdentifier(uri, opened.version if opened else None)
        changes.append(types.TextDocumentEdit(document, [buffer.edit_to(text)]))
    return types.WorkspaceEdit(document_changes=changes) if changes else None
