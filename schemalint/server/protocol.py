"""The Language Server Protocol, over standard input and output."""

import asyncio
import sys
from contextlib import redirect_stdout
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from schemalint.lint.options import CheckOptions
from schemalint.server.actions import FIX_ALL, fix_all, quick_fixes
from schemalint.server.buffer import Buffer
from schemalint.server.editor import Editor
from schemalint.server.hover import hover
from schemalint.server.session import OpenFile
from schemalint.tree.base import SOURCE_SUFFIXES
from schemalint.tree.notebooks import is_notebook
from schemalint.version import __version__

# Keystrokes that queued up behind a check are read in this time, and cost one more check between them.
_PAUSE_SECONDS = 0.02
_ACTION_KINDS = (types.CodeActionKind.QuickFix.value, FIX_ALL)


class Server(LanguageServer):
    def __init__(self, options: CheckOptions) -> None:
        # pygls misplaces a partial change after a form feed or a line separator, so whole texts are asked for.
        super().__init__("schemalint", __version__, types.TextDocumentSyncKind.Full)
        self.editor = Editor(options)
        self._timer: asyncio.TimerHandle | None = None
        self._must_reread = False
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}

    def check_soon(self, *, reread: bool = False) -> None:
        self._must_reread |= reread
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self.catch_up)

    def catch_up(self) -> None:
        if self._timer is None:
            return
        self._timer.cancel()
        self._timer = None
        try:
            if self._must_reread:
                uris = [*self.workspace.folders, self.workspace.root_uri or ""]
                self.editor.reread(list(filter(None, map(_file, uris))), self.workspace.position_codec)
                self._must_reread = False
            self._publish(self.editor.diagnostics())
        except Exception as error:
            message = f"the open files could not be checked ({error!r:.300}); this is a bug in schemalint"
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    def _publish(self, found: dict[str, list[types.Diagnostic]]) -> None:
        before, files = self._published, self.editor.files
        self._published = {uri: (files[uri].version if uri in files else None, own) for uri, own in found.items()}
        for uri in dict.fromkeys([*found, *before]):
            version, own = now = self._published.get(uri, (None, []))
            if now != before.get(uri):
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, own, version))


def _file(uri: str) -> Path | None:
    return Path(path) if uri.startswith("file:") and (path := to_fs_path(uri)) else None


def _initialized(ls: Server, _: types.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
        # Prompts are read from files of any kind.
        watchers = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
        ls.client_register_capability(types.RegistrationParams([registration]))


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if (file := _file(document.uri)) and file.name.lower().endswith(SOURCE_SUFFIXES) and not is_notebook(file.name):
        buffer = Buffer(file.name, document.text, ls.workspace.position_codec)
        ls.editor.files[document.uri] = OpenFile(document.uri, file, buffer, document.version)
        ls.check_soon(reread=True)


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.editor.edit(uri, ls.workspace.get_text_document(uri).source, params.text_document.version)
    ls.check_soon()


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.editor.files.pop(params.text_document.uri, None)
    ls.check_soon(reread=True)


def _saved(ls: Server, _: types.DidSaveTextDocumentParams) -> None:
    ls.check_soon(reread=True)


def _changed_on_disk(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    if any(ls.editor.is_affected_by(file) for change in params.changes if (file := _file(change.uri))):
        ls.check_soon(reread=True)


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    ls.catch_up()
    home = ls.editor.home_of(params.text_document.uri)
    return hover(*home, params.position) if home else None


def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    ls.catch_up()
    if not (home := ls.editor.home_of(params.text_document.uri)):
        return []
    asked = [getattr(kind, "value", kind) for kind in params.context.only or _ACTION_KINDS[:1]]
    wants_quick, wants_all = (any(f"{kind}.".startswith(f"{one}.") for one in asked) for kind in _ACTION_KINDS)
    return [*(quick_fixes(*home, params.range) if wants_quick else ()), *(fix_all(*home) if wants_all else ())]


def serve(options: CheckOptions) -> None:
    server = Server(options)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_changed_on_disk)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(list(_ACTION_KINDS)))(_actions)
    wire = sys.stdout.buffer
    # What a team's rule prints must not reach the protocol's stream.
    with redirect_stdout(sys.stderr):
        server.start_io(stdout=wire)
