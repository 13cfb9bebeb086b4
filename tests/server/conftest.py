import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Typist:
    """Works on a real server through pytest-lsp's client, and counts columns by itself."""

    def __init__(self, client, root, encoding):
        self.client, self.root = client, root
        self.codec, self.width = UNITS[encoding]
        self.texts, self.versions = {}, {}

    def uri(self, path):
        return (self.root / path).as_uri()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    async def open(self, path, text=None):
        self.texts[path], self.versions[path] = text or (self.root / path).read_bytes().decode(), 1
        item = types.TextDocumentItem(self.uri(path), "", 1, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.shown(path)

    async def type(self, path, text):
        self.texts[path] = text
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[path], uri=self.uri(path))
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return await self.shown(path)

    async def save(self, path):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(path)))

    async def shown(self, path):
        """The server publishes what is due before it answers a request."""
        asking = self.client.text_document_hover_async(types.HoverParams(self.document(path), types.Position(9999, 0)))
        await asyncio.wait_for(asking, 120)
        return list(self.client.diagnostics.get(self.uri(path), []))

    def position(self, path, word):
        lines = re.split("\r?\n", self.texts[path].partition(word)[0])
        return types.Position(len(lines) - 1, len(lines[-1].encode(self.codec)) // self.width)

    def offset(self, text, position):
        lines = text.split("\n")
        before = lines[position.line].encode(self.codec)[: position.character * self.width].decode(self.codec)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)

    def underlined(self, path, diagnostic):
        text = self.texts[path]
        return text[self.offset(text, diagnostic.range.start) : self.offset(text, diagnostic.range.end)]

    async def hover(self, path, word):
        params = types.HoverParams(self.document(path), self.position(path, word))
        answer = await self.client.text_document_hover_async(params)
        return answer and answer.contents.value

    async def actions(self, path, word, only=None):
        span = types.Range(self.position(path, word), self.position(path, word))
        params = types.CodeActionParams(self.document(path), span, types.CodeActionContext([], only))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def apply(self, action):
        for change in action.edit.document_changes:
            if isinstance(change, types.CreateFile):
                Path(to_fs_path(change.uri)).touch()
                continue
            file, [edit] = Path(to_fs_path(change.text_document.uri)), change.edits
            path = file.relative_to(self.root).as_posix()
            text = self.texts.get(path) or file.read_bytes().decode()
            text = (
                text[: self.offset(text, edit.range.start)] + edit.new_text + text[self.offset(text, edit.range.end) :]
            )
            if path in self.texts:
                await self.type(path, text)
            else:
                file.write_bytes(text.encode())
                await self.save(path)


@pytest.fixture
def serve(workspace):
    @asynccontextmanager
    async def start(*flags, encoding="utf-16", editor="visual-studio-code"):
        client = await ClientServerConfig([sys.executable, "-m", "schemalint", "server", *flags]).start()
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
        capabilities = client_capabilities(editor)
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        try:
            await client.initialize_session(types.InitializeParams(capabilities, root_uri=workspace.root.as_uri()))
            yield Typist(client, workspace.root, encoding)
            assert client.messages == []
        finally:
            await client.shutdown_session()
            await client.stop()

    return start


@pytest_asyncio.fixture
async def editor(serve):
    async with serve() as typist:
        yield typist
