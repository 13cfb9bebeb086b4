"""The example in a JSON-mode prompt, in scripts and in template files."""

import pytest

ASKS = 'Reply in JSON:\n{\n  "verdict": true,\n  "reasoning": "why"\n}\n'
MENDED = 'Reply in JSON:\n{\n  "reasoning": "why",\n  "verdict": true\n}\n'
HEAD = 'import OpenAI from "openai";\nconst client = new OpenAI();\n'
JSON_MODE = 'response_format: { type: "json_object" }'


def request(content):
    messages = f'messages: [{{ role: "user", content: {content} }}]'
    return f'await client.chat.completions.create({{ model: "gpt-5", {messages}, {JSON_MODE} }})'


def script(content, before=""):
    return f"{HEAD}{before}\nexport async function judge(text) {{ return {request(content)}; }}\n"


def python(content):
    return f"""from pathlib import Path
from openai import OpenAI
def judge(text):
    prompt = {content}
    messages = [{{"role": "user", "content": prompt}}]
    return OpenAI().chat.completions.create(model="gpt-5", messages=messages, response_format={{"type": "json_object"}})
"""


WRAPPER = f"{HEAD}async function ask(prompt) {{ return {request('prompt')}; }}\n"
GEMINI = f"""import {{ GoogleGenAI }} from "@google/genai";
const config = {{ responseMimeType: "application/json" }};
await new GoogleGenAI({{}}).models.generateContent({{ model: "gemini-2.5-pro", contents: `{ASKS}`, config }});
"""
PROJECTS = {
    "in place": {"a.ts": script(f"`Judge ${{text}}. {ASKS}`")},
    "constant": {"a.ts": script("PROMPT + text", f"const PROMPT = `{ASKS}`;")},
    "table": {"a.ts": script("P.b", f'const P = {{ a: `Reply in JSON: {{"x": 1}}`, b: `{ASKS}` }};')},
    "helper": {"a.ts": script("prompt(text)", f"const prompt = (text) => `${{text}} {ASKS}`;")},
    "import": {"a.ts": script("PROMPT", 'import { PROMPT } from "./p";'), "p.ts": f"export const PROMPT = `{ASKS}`;"},
    "wrapper": {"a.ts": f"{WRAPPER}export const judge = () => ask(`{ASKS}`);"},
    "field": {"a.ts": f"{HEAD}class Judge {{ rules = `{ASKS}`; async run() {{ return {request('this.rules')}; }} }}"},
    "gemini": {"a.ts": GEMINI},
    "read": {"a.ts": script('readFileSync(`${root}/prompts/judge.md`, "utf8")'), "prompts/judge.md": ASKS},
    "bundled": {"a.ts": script("prompt", 'import prompt from "./judge.txt";'), "judge.txt": ASKS},
    "path": {"a.py": python('(Path(__file__).parent / "judge.txt").read_text()'), "judge.txt": ASKS},
    "open": {"a.py": python('open("prompts/judge.md").read()'), "prompts/judge.md": ASKS},
    "jinja": {"a.py": python('env.get_template("judge.j2").render(text=text)'), "t/judge.j2": "{{ text }}\n" + ASKS},
}


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_the_example_is_checked_and_mended_where_it_is_written(workspace, files):
    for path, text in files.items():
        workspace.write(path, text)
    home, text = next((path, text) for path, text in files.items() if ASKS in text)
    line = text[: text.index('"verdict"')].count("\n") + 1
    found = [
        (one["rule"], one["path"], one["line"]) for one in workspace.report("check", "--ignore", "targets")["findings"]
    ]
    assert found == [("conclusion-before-evidence", home, line)]
    workspace.run("check", "--fix", "--unsafe-fixes")
    assert workspace.read(home) == text.replace(ASKS, MENDED)


@pytest.mark.parametrize("kind", ["read", "open"])
def test_an_edit_to_a_template_is_compared(workspace, kind):
    for path, text in PROJECTS[kind].items():
        workspace.write(path, text)
    workspace.commit()
    workspace.write("prompts/judge.md", ASKS.replace("true", '"yes"'))
    assert workspace.run("diff").code == 1


def test_a_parser_of_the_reply_goes_before_the_example(workspace):
    body = f"const reply = {request(f'`{ASKS}`')};\nShape.parse(JSON.parse(reply.choices[0].message.content));"
    workspace.write("a.ts", f'import {{ z }} from "zod";\n{HEAD}const Shape = z.object({{ ok: z.boolean() }});\n{body}')
    assert [one["id"] for one in workspace.report("list")["schemas"]] == ["a.ts::Shape"]


def test_an_example_without_json_mode_is_no_schema(workspace):
    workspace.write("a.ts", script(f"`{ASKS}`").replace(JSON_MODE, "n: 1"))
    assert workspace.report("list")["schemas"] == []
