import json
import textwrap

import pytest
import yaml
from lsprotocol import types

from tests.samples import REASON_FIRST, REVIEW_CLASS, VERDICT_FIRST

pytestmark = pytest.mark.asyncio

ORDER = "conclusion-before-evidence"
MODELS = textwrap.dedent(REVIEW_CLASS).lstrip()
APP = """\
from openai import OpenAI
from models import Review


def judge(text):
    reply = OpenAI().responses.parse(model="gpt-4o", input=text, text_format=Review)
    review = reply.output_parsed
    print(review.reason)
    if review.approve:
        print("yes")
"""
SCRIPT = """\
import { z } from "zod";
import { generateObject } from "ai";
import { openai } from "@ai-sdk/openai";

const Review = z.object({
  approve: z.boolean(),
  reason: z.string(),
});
export const judge = (prompt: string) => generateObject({ model: openai("gpt-4o"), schema: Review, prompt });
"""
BUFFERS = {
    "models.py": MODELS,
    "review.ts": SCRIPT,
    "review.json": json.dumps(VERDICT_FIRST, indent=2),
    "review.yaml": yaml.safe_dump(VERDICT_FIRST, sort_keys=False),
}


def codes(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]


@pytest.fixture(autouse=True)
def caller(workspace):
    workspace.write("app.py", APP)


async def test_a_buffer_that_was_never_saved_is_checked_and_fixed_in_each_language(editor, workspace):
    for path, text in BUFFERS.items():
        text = text.replace("\n", "\r\n")
        [found] = await editor.open(path, text)
        assert (found.code, editor.underlined(path, found).strip('"')) == (ORDER, "approve")
        assert "help: " in found.message
        fix, _ = (await editor.actions(path, "approve")).values()
        assert fix.title.startswith("Put `reason` before `approve`")
        await editor.apply(fix)
        assert await editor.shown(path) == []
        assert editor.texts[path].count("\n") == editor.texts[path].count("\r\n") == text.count("\n")
    assert [file.name for file in workspace.root.iterdir()] == ["app.py"]


@pytest.mark.parametrize("config", [{}, {"pyproject.toml": "[tool.schemalint]\nversion = 1"}])
async def test_a_suppression_silences_the_server_and_check(editor, workspace, config):
    for path, text in (BUFFERS | config).items():
        workspace.write(path, text)
    for path in BUFFERS:
        await editor.open(path)
        *_, suppress = (await editor.actions(path, "approve")).values()
        await editor.apply(suppress)
        assert await editor.shown(path) == []
        workspace.write(path, editor.texts[path])
    assert json.loads(workspace.read("review.json")) == VERDICT_FIRST
    report = workspace.report("check")
    assert (report["findings"], report["errors"], report["coverage"]["suppressed"]) == ([], [], 4)


async def test_a_half_typed_file_keeps_its_findings_where_their_lines_went(editor):
    for path, text in BUFFERS.items():
        await editor.open(path, text)
        kept, notice = await editor.type(path, f"\n\n{text}\n)(: [")
        assert (kept.code, editor.underlined(path, kept).strip('"'), notice.code) == (ORDER, "approve", "half-typed")
        assert await editor.actions(path, "approve") == {}
        assert "Generation order" in await editor.hover(path, "approve")
        for end in range(0, len(text), 17):
            await editor.type(path, text[:end])
        assert codes(await editor.type(path, text)) == [ORDER]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_columns_past_text_that_is_not_ascii(serve, encoding):
    note = "é請😀\u2028"
    texts = {
        "review.json": "\ufeff" + json.dumps({"title": note, **VERDICT_FIRST}, ensure_ascii=False),
        "review.ts": SCRIPT.replace("  approve", "  /* é請😀 */ approve"),
        "models.py": MODELS.replace("    approve", f'    "{note}"; approve'),
    }
    async with serve(encoding=encoding, editor="neovim") as editor:
        for path, text in texts.items():
            [found] = await editor.open(path, text)
            assert editor.underlined(path, found).strip('"') == "approve"
            assert (await editor.hover(path, "approve")).startswith("**`approve`**")
        await editor.apply(next(iter((await editor.actions("review.json", "approve")).values())))
        assert list(json.loads(editor.texts["review.json"][1:])["properties"]) == ["reason", "approve"]


async def test_hover_over_a_field_and_a_call(editor):
    await editor.open("models.py", MODELS + "    tags: list[str] = []\n")
    await editor.open("app.py")
    field, call = await editor.hover("models.py", "tags"), await editor.hover("app.py", "Review)")
    for shown in (field, call):
        assert "Provider: `openai`, model `gpt-4o`, through `openai`, strict" in shown
        assert "Generation order: `approve`, `reason`, " in shown
        assert "- `tags`: nothing reads it" in shown
    assert "As sent, required" in field
    assert '"additionalProperties": false' in call
    assert "- `approve`: [`app.py:9`]" in call
    assert await editor.hover("app.py", "parse(") == call
    assert await editor.hover("app.py", "print") is None


async def test_an_unsaved_call_changes_the_findings_of_another_file(editor, workspace):
    workspace.write("models.py", MODELS)
    await editor.open("app.py")
    assert codes(await editor.shown("models.py")) == [ORDER]
    assert codes(await editor.type("app.py", APP.replace("=Review", "=text.kind"))) == ["unresolved"]
    assert await editor.shown("models.py") == []


async def test_only_safe_fixes_are_made_all_at_once(editor):
    topic = {"type": "string", "enum": ["billing", "shipping", "returns"]}
    schema = VERDICT_FIRST | {"properties": {**VERDICT_FIRST["properties"], "topic": topic}}
    await editor.open("a.json", json.dumps(schema | {"required": list(schema["properties"])}, indent=2))
    [action] = (await editor.actions("a.json", "{", ["source.fixAll"])).values()
    await editor.apply(action)
    fixed = json.loads(editor.texts["a.json"])["properties"]
    assert (next(iter(fixed)), fixed["topic"]) == ("reason", topic)
    unsafe = next(iter((await editor.actions("a.json", '"topic"')).values()))
    assert ("(unsafe: " in unsafe.title, unsafe.is_preferred) == (True, False)


async def test_the_config_is_followed_and_a_broken_one_is_not_taken_for_clean(editor, workspace):
    await editor.open("a.json", BUFFERS["review.json"])
    for config, expected in (("ignore = [", ["could-not-be-done"]), (f'ignore = ["{ORDER}"]', []), ("", [ORDER])):
        event = types.FileEvent(workspace.write("schemalint.toml", config).as_uri(), types.FileChangeType.Changed)
        editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        assert codes(await editor.shown("a.json")) == expected


async def test_what_an_audit_passes_over_is_quiet(editor, workspace):
    workspace.write(".gitignore", "build/\n")
    for path in ("build/a.json", "node_modules/b/a.json", "a.txt"):
        workspace.write(path, VERDICT_FIRST)
        assert await editor.open(path) == []
    assert await editor.open("data.json", '{"name": ') == []


async def test_closing_a_buffer_drops_its_edits(editor, workspace):
    workspace.write("a.json", REASON_FIRST)
    assert codes(await editor.open("a.json", BUFFERS["review.json"])) == [ORDER]
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document("a.json")))
    assert await editor.shown("a.json") == []


async def test_a_notebook_is_a_caller_and_is_never_edited(editor, workspace):
    (workspace.root / "app.py").unlink()
    cells = [{"cell_type": "code", "source": APP, "metadata": {}, "outputs": []}]
    workspace.write("app.ipynb", {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    assert await editor.open("app.ipynb") == []
    assert codes(await editor.open("models.py", MODELS)) == [ORDER]
    assert "app.ipynb:cell 1:9" in await editor.hover("models.py", "approve")
