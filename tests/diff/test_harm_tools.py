"""`--fail-on harm` for a tool, whose calls code and prompts know by its name."""

import pytest

from tests.diff.calls.edits import added, judged, swapped
from tests.diff.test_harm import PROSE, gate, places

CHAT = {
    "chat.ts": """
        import { streamText, tool } from "ai";
        import { z } from "zod";
        const chart = tool({
          inputSchema: z.object({ title: z.string(), symbols: z.array(z.string()), maxBars: z.number() }),
          execute: async ({ title }) => ({ title }),
        });
        export const chat = (system) => streamText({ model, system, tools: { stock_chart: chart } });
    """,
    "other.ts": "export const defaults = { symbols: [] };\nexport const size = { maxBars: 5 };",
}
NO_SYMBOLS = "chat.ts", "symbols: z.array(z.string()),", ""
CASE = "switch (part.type) {{\n  case 'tool-{}':\n    if (done) {{\n      show({});\n    }}\n}}"


@pytest.mark.parametrize(
    ("path", "text", "edit", "code"),
    [
        ("ui.tsx", CASE.format("stock_chart", "part.input.symbols"), NO_SYMBOLS, 1),
        ("ui.tsx", CASE.format("weather", "part.input.symbols"), NO_SYMBOLS, 0),
        ("ui.tsx", CASE.format("stock_chart", "part.output.symbols"), NO_SYMBOLS, 0),
        ("ui.tsx", CASE.format("stock_chart", "part.input.title ?? part.input.symbols"), NO_SYMBOLS, 0),
        ("ui.tsx", "if (toolName === 'stock_chart') {\n  const { symbols } = call.args;\n}", NO_SYMBOLS, 1),
        ("cli.ts", "run(options.title, options.maxBars, options.symbols);", NO_SYMBOLS, 0),
        ("log.py", "if call['name'] == 'stock_chart':\n    print(call['args']['symbols'])", NO_SYMBOLS, 1),
        (
            "ui.tsx",
            CASE.format("stock_chart", "part.input.title.trim()"),
            ("chat.ts", "title: z.string()", "title: z.number()"),
            1,
        ),
        ("words.ts", f"const a = `{PROSE}\nRun stock_chart.\nSet maxBars.`;", ("chat.ts", "maxBars", "size"), 1),
        ("words.ts", f"const a = `{PROSE}\nRun bar_chart.\nSet maxBars.`;", ("chat.ts", "maxBars", "size"), 0),
    ],
)
def test_what_knows_a_tool_by_its_name(workspace, path, text, edit, code):
    found, changes = gate(workspace, added(CHAT, path, text), *edit)
    assert (found, places(changes, "left_behind")) == (code, [path] * code)


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("words.ts", f"const a = `{PROSE}\nRun stock_chart first.`;", 1),
        ("ui.tsx", CASE.format("stock_chart", ""), 0),
        ("a.test.ts", "expect(calls.some((one) => one.toolName === 'stock_chart')).toBe(true);", 1),
        ("a.test.ts", "expect(calls.find((one) => one.toolName === 'stock_chart')).toBeUndefined();", 0),
    ],
)
def test_a_removed_tool(workspace, path, text, code):
    before = added(CHAT, path, text)
    assert judged(workspace, before, before | {"chat.ts": ""}, "--fail-on", "harm")[0] == code


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("ui.tsx", CASE.format("stock_chart", ""), 1),
        ("ui.tsx", CASE.format("stock_chart", "") + CASE.format("price_chart", ""), 0),
        ("words.py", f"A = '''{PROSE}\nRun stock_chart first.'''", 1),
    ],
)
def test_a_renamed_tool(workspace, path, text, code):
    tool = {"app.py": "from langchain_core.tools import tool\n@tool\ndef stock_chart(title: str): ..."}
    assert gate(workspace, added(tool, path, text), "app.py", "stock_chart", "price_chart")[0] == code


def test_a_tool_is_not_served_because_its_file_speaks_of_mcp(workspace):
    before = swapped(CHAT, "chat.ts", "inputSchema:", "description: 'Charts, also of mcp servers', inputSchema:")
    assert gate(workspace, before, "chat.ts", "title: z.string()", "title: z.string().nullable()")[0] == 0


BOUND = """
    import { ChatOpenAI } from "@langchain/openai";
    import { z } from "zod";
    const shape = z.object({ title: z.string(), body: z.string() });
    export async function name(messages, page) {
      const model = new ChatOpenAI().bindTools([{ name: "name_it", description: "", schema: shape }]);
      const reply = await model.invoke(messages);
      const toolCall = reply.tool_calls?.[0];
      return READ;
    }
"""


@pytest.mark.parametrize(
    ("read", "code"),
    [
        ("toolCall.args.title", 1),
        ("(toolCall.args as z.infer<typeof shape>)\n.title", 1),
        ("{ title: page.title }", 0),
    ],
)
def test_the_arguments_of_a_bound_tool(workspace, read, code):
    assert gate(workspace, {"a.ts": BOUND.replace("READ", read)}, "a.ts", "title: z", "heading: z")[0] == code


def test_a_cast_to_the_type_of_a_tools_schema(workspace):
    text = BOUND.replace("READ", "(reply.kwargs as z.infer<typeof offered.schema>).title")
    definition = '{ name: "name_it", description: "", schema: shape }'
    text = text.replace(definition, "offered") + f"const offered = {definition};"
    assert gate(workspace, {"a.ts": text}, "a.ts", "title: z", "heading: z")[0] == 1


INPUT = """
    from langchain_core.tools import BaseTool, StructuredTool, tool
    from pydantic import BaseModel
    class Read(BaseModel):
        path: str
        line: int
"""
IN_CLASS = "class Reader(BaseTool):\n    args_schema: type = Read\n    def _run(self, {}): ..."


@pytest.mark.parametrize(
    ("text", "new", "code"),
    [
        (IN_CLASS.format("path, line"), "row: int", 1),
        (IN_CLASS.format("path, row"), "row: int", 0),
        (IN_CLASS.format("path, **rest"), "row: int", 0),
        (IN_CLASS.format("path, line"), "", 1),
        (IN_CLASS.format("path, line=0"), "", 0),
        (IN_CLASS.format("path, line"), "line: int\n    size: int", 1),
        ("@tool(args_schema=Read)\ndef read(path, line): ...", "row: int", 1),
        ("def read(path, line): ...\nREAD = StructuredTool.from_function(func=read, args_schema=Read)", "row: int", 1),
    ],
)
def test_the_function_behind_an_args_schema(workspace, text, new, code):
    assert gate(workspace, added({"a.py": INPUT}, "a.py", text), "a.py", "line: int", new)[0] == code
