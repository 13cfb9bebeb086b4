"""A recorded version knows the name of its tool."""

import pytest

PYTHON = """
from mcp.server.fastmcp import FastMCP
server = FastMCP("scales")

@server.tool()
def weigh(item: str) -> str:
    return item
"""

SCRIPT = """
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
const Input = z.object({ item: z.string() });
new McpServer({ name: "scales" }).registerTool("weigh", { inputSchema: Input }, async () => ({}));
"""


@pytest.mark.parametrize(("path", "code", "contract"), [("s.py", PYTHON, "weigh"), ("s.ts", SCRIPT, "Input")])
def test_a_new_name_breaks_the_record(workspace, path, code, contract):
    workspace.write(path, code)
    workspace.run("release", "--initial")
    compare = ("diff", "--old", f"{contract}@1.0.0", "--new", path)
    assert workspace.run(*compare).code == 0
    workspace.write(path, code.replace("weigh", "measure"))
    for changed in (workspace.run(*compare), workspace.run(*compare[:3]), workspace.run("diff", "--all-versions")):
        assert (changed.code, "the tool `weigh` is now named `measure`" in changed.out) == (1, True)


def test_a_tool_that_is_renamed_again_after_its_release(workspace):
    workspace.write("s.ts", SCRIPT)
    workspace.run("release", "--initial")
    workspace.commit()
    workspace.write("s.ts", SCRIPT.replace("weigh", "measure"))
    assert "2.0.0" in workspace.run("release").out
    assert workspace.run("diff").code == 0
    workspace.write("s.ts", SCRIPT.replace("weigh", "gauge"))
    assert "broken-since-release" in workspace.run("diff").out
