"""Time a real language server's answers to edits."""

import asyncio
import sys
import time
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient


async def _times(project: Path, environment: dict[str, str], paths: list[str], edited: Callable[[str, str], str]):
    client = LanguageClient("benchmark", "1")
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda _: None)
    await client.start_io(sys.executable, "-m", "schemalint", "server", cwd=project, env=environment)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=project.as_uri()))
    client.initialized(types.InitializedParams())
    times = []
    for path in paths:
        uri, text = (project / path).as_uri(), (project / path).read_text("utf-8")
        # The server publishes what is due before it answers a request.
        nowhere = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(10**6, 0))
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "", 0, text)))
        await client.text_document_hover_async(nowhere)
        for version in 1, 2:
            change = types.TextDocumentContentChangeWholeDocument(text := edited(path, text))
            document = types.VersionedTextDocumentIdentifier(version, uri)
            start = time.perf_counter()
            client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
            await client.text_document_hover_async(nowhere)
        times.append(time.perf_counter() - start)
        client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return times


def answer_times(
    project: Path, environment: dict[str, str], paths: list[str], edited: Callable[[str, str], str]
) -> list[float]:
    """For each file, the seconds from its second edit to the diagnostics."""
    return asyncio.run(_times(project, environment, paths, edited))
