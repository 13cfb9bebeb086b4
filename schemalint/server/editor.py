"""The files that an editor has open, sorted into their projects."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from schemalint.errors import Failure, SchemalintError
from schemalint.lint.options import CheckOptions
from schemalint.project import Project, open_project
from schemalint.server.diagnostics import diagnostics, not_done
from schemalint.server.session import OpenFile, Session
from schemalint.tree.base import is_skipped_folder

_INSTALLED = frozenset({"node_modules", "site-packages", "dist-packages"})


class Editor:
    def __init__(self, options: CheckOptions) -> None:
        self.files: dict[str, OpenFile] = {}
        self._options = options
        self._sessions: dict[Path, Session] = {}
        self._homes: dict[str, tuple[Session, str]] = {}
        self._homeless: dict[str, Failure] = {}

    def reread(self, folders: Sequence[Path], codec: PositionCodec) -> None:
        """Take in what is on disk. A project keeps its analysis unless its settings have changed."""
        before, self._sessions, self._homes, self._homeless = self._sessions, {}, {}, {}
        for uri, opened in self.files.items():
            if not _INSTALLED.isdisjoint(opened.file.parts):
                continue
            around = [folder for folder in folders if opened.file.is_relative_to(folder)]
            try:
                # No cache, so that nothing unsaved is written anywhere.
                project, [path] = open_project(
                    [opened.file], use_cache=False, compares=False, here=max(around, default=opened.file.parent)
                )
                session = self._session_for(project, before, codec)
                if session.admit(path, opened):
                    self._homes[uri] = session, path
            except SchemalintError as error:
                self._homeless[uri] = error.failure

    def _session_for(self, project: Project, before: dict[Path, Session], codec: PositionCodec) -> Session:
        root = project.tree.root
        if root not in self._sessions:
            kept = before.get(root)
            if kept and kept.project.has_settings_of(project):
                kept.reread()
                self._sessions[root] = kept
            else:
                self._sessions[root] = Session(project, self._options, codec)
        return self._sessions[root]

    def edit(self, uri: str, text: str, version: int) -> None:
        if opened := self.files.get(uri):
            opened.buffer, opened.version = opened.buffer.edited(text), version
        if home := self.home_of(uri):
            home[0].is_current = False

    def is_affected_by(self, file: Path) -> bool:
        """Git, caches and package managers write all the time, and never to the project's own files."""
        inside = [file.relative_to(root).parts for root in self._sessions if file.is_relative_to(root)]
        return not inside or not all(any(map(is_skipped_folder, parts)) for parts in inside)

    def home_of(self, uri: str) -> tuple[Session, str] | None:
        """A file's session, and its path there."""
        return self._homes.get(uri)

    def diagnostics(self) -> dict[str, list[types.Diagnostic]]:
        found: dict[str, list[types.Diagnostic]] = {uri: [] for uri in self.files}
        for session in self._sessions.values():
            if session.files and not session.is_current:
                session.check()
            for uri, own in diagnostics(session).items() if session.files else ():
                found.setdefault(uri, []).extend(one for one in own if one not in found[uri])
        for uri, failure in self._homeless.items():
            found[uri] = [not_done(failure, self.files[uri].buffer.range_of_line(1))]
        return found
