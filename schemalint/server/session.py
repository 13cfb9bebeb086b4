"""One project under edit: its open buffers, laid over its folder, and what `check` says of them."""

from dataclasses import dataclass, field
from pathlib import Path

from pygls.workspace import PositionCodec

from schemalint.discovery.model import Scope
from schemalint.errors import Failure, SchemalintError
from schemalint.lint.engine import audit
from schemalint.lint.finding import CheckResult
from schemalint.lint.options import CheckOptions
from schemalint.project import Project
from schemalint.project.listing import Request
from schemalint.server.buffer import Buffer
from schemalint.tree import MemoryTree
from schemalint.tree.base import is_skipped_folder


@dataclass
class OpenFile:
    uri: str
    file: Path
    buffer: Buffer
    version: int
    # Whether it has held a schema or a call, so that it matters if it does not parse.
    is_relevant: bool = field(default=False, init=False)


class Session:
    def __init__(self, project: Project, options: CheckOptions, codec: PositionCodec) -> None:
        self.project = project
        self.options = options
        self.codec = codec
        # It keeps what it has read, so an edit costs no walk of the project.
        self.disk = project.tree
        self.files: dict[str, OpenFile] = {}
        self.result = CheckResult(tree=project.tree)
        self.is_current = False

    def reread(self) -> None:
        self.disk, self.files, self.is_current = self.disk.reread(), {}, False

    def admit(self, path: str, file: OpenFile) -> bool:
        """As in an audit, installed and ignored files are not the project's own."""
        is_installed = any(map(is_skipped_folder, path.split("/")[:-1]))
        is_ignored = self.disk.is_file(path) and path not in self.disk.files()
        if not (is_installed or is_ignored):
            self.files[path] = file
        return path in self.files

    def check(self) -> None:
        self.is_current = True
        texts = {path: file.buffer.analysed for path, file in self.files.items()}
        self.project.refresh(MemoryTree(texts, self.disk))
        # If the check crashes, the last result must not pass for that of this text.
        self.result = CheckResult(tree=self.project.tree, errors=(Failure("", "the check did not finish"),))
        try:
            self.result = audit(self.project, Request(sorted(texts), Scope.OUTPUTS, may_be_empty=True), self.options)
        except SchemalintError as error:
            self.result = CheckResult(tree=self.project.tree, errors=(error.failure,))
        schemas = self.result.schemas
        homes = {schema.path for schema in schemas} | {part.path for schema in schemas for part in schema.parts}
        callers = {send.location.path for schema in schemas for send in schema.sends if send.location}
        for path in (homes | callers) & self.files.keys():
            self.files[path].is_relevant = True

    def buffer(self, path: str) -> Buffer:
        if path in self.files:
            return self.files[path].buffer
        return Buffer(path, self.disk.text_or_nothing(path), self.codec)

    def uri(self, path: str) -> str:
        return self.files[path].uri if path in self.files else (self.disk.root / path).as_uri()
