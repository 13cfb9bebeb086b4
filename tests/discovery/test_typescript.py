import pytest

from schemalint.discovery.model import Scope

S = "const S = z.object({ a: z.string() });\n"
OPENAI = 'import OpenAI from "openai"; import * as h from "openai/helpers/zod"; const client = new OpenAI();\n'
ANTHROPIC = 'import { zodOutputFormat, betaZodTool } from "@anthropic-ai/sdk/helpers/zod";\n'
LANGCHAIN = 'import { ChatOpenAI } from "@langchain/openai"; import * as lc from "langchain";\n'
MCP = 'import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"; const server = new McpServer();\n'
PROVIDER = 'import { openai, createOpenAI } from "@ai-sdk/openai"; import { anthropic } from "@ai-sdk/anthropic";\n'


def ids(project, *paths):
    return [schema.id for schema in project.discover(paths or [""], Scope.OUTPUTS).schemas]


GENKIT = """import { genkit } from "genkit"; import { googleAI } from "@genkit-ai/%s";
const ai = genkit({ plugins: [googleAI()] });"""
MASTRA = """import { Agent } from "@mastra/core/agent"; import { anthropic } from "@ai-sdk/anthropic";
const agent = new Agent({ model: anthropic("claude-sonnet-4-5") });"""
ROUTES = [
    (PROVIDER + 'generateObject({ model: openai("gpt-4o"), schema: S })', "ai-sdk openai output True"),
    (PROVIDER + 'generateObject({ model: anthropic("claude"), schema: S })', "ai-sdk anthropic output None"),
    (PROVIDER + 'generateObject({ model: createOpenAI({ baseURL })("m"), schema: S })', "ai-sdk None output True"),
    ('generateObject({ model: "openai/gpt-5", schema: S, output: "array" })', "ai-sdk-array openai output True"),
    (
        'generateObject({ model: "openai/o3", schema: S, providerOptions: { openai: { strictJsonSchema: false } } })',
        "ai-sdk openai output False",
    ),
    ('generateText({ model: "xai/grok", output: Output.object({ schema: S }) })', "ai-sdk xai output None"),
    (
        "const schema = S; const options = { schema }; await generateObject<X>({ ...options })",
        "ai-sdk None output True",
    ),
    (
        'import { streamObject as stream, zodSchema } from "ai"; stream({ schema: zodSchema(S) })',
        "ai-sdk None output True",
    ),
    (
        'const t = tool({ inputSchema: S }); generateText({ model: "openai/o3", tools: { t } })',
        "ai-sdk openai tool False",
    ),
    ("tool({ parameters: S, strict: true })", "ai-sdk None tool True"),
    (
        OPENAI + 'client.chat.completions.parse({ response_format: h.zodResponseFormat(S, "s") })',
        "openai openai output True",
    ),
    (
        OPENAI + 'new OpenAI({ baseURL }).responses.parse({ text: { format: h.zodTextFormat(S, "s") } })',
        "openai None output True",
    ),
    (OPENAI + 'h.zodFunction({ name: "f", parameters: S })', "openai openai tool True"),
    (
        OPENAI
        + "client.chat.create({ response_format: { json_schema: { strict: true, schema: z.toJSONSchema(S) } } })",
        "zod openai output True",
    ),
    (
        ANTHROPIC + "client.messages.parse({ output_config: { format: zodOutputFormat(S) } })",
        "anthropic anthropic output None",
    ),
    (ANTHROPIC + 'betaZodTool({ name: "t", inputSchema: S })', "anthropic anthropic tool False"),
    (LANGCHAIN + "new ChatOpenAI().withStructuredOutput(S)", "langchain openai output None"),
    ('llm.withStructuredOutput(S, { method: "functionCalling" })', "langchain None tool False"),
    ('llm.withStructuredOutput(S, { method: "jsonMode" })', "langchain None json-mode None"),
    (LANGCHAIN + 'lc.tool(run, { name: "t", schema: S })', "langchain None tool None"),
    (LANGCHAIN + 'lc.createAgent({ model: "openai:gpt-5", responseFormat: S })', "langchain openai output None"),
    (LANGCHAIN + "lc.createAgent({ responseFormat: lc.toolStrategy([S]) })", "langchain None tool None"),
    (
        MCP + 'server.registerTool("t", { inputSchema: S.shape, outputSchema: { b: z.number() } }, run)',
        "mcp None tool None",
    ),
    (MCP + 'server.tool("t", "Does it", S.shape, async () => {})', "mcp None tool None"),
    ('import { Agent } from "@openai/agents"; new Agent({ outputType: S })', "openai-agents openai output True"),
    ("models.generateContent({ config: { responseJsonSchema: z.toJSONSchema(S) } })", "zod gemini output True"),
    ('client.create({ messages, response_model: { schema: S, name: "s" } })', "None None output None"),
    ('send({ format: { type: "json_schema", name, schema: clean(S.toJSONSchema()) } })', "zod None output False"),
    ('llm.bindTools([{ name: "t", schema: S }])', "langchain None tool None"),
    ("class Find extends StructuredTool { schema = S }", "langchain None tool None"),
    (MCP + 'server.tool("t", describe(), S.shape, run)', "mcp None tool None"),
    ("llm.call({ model, prompt, schema: S })", "None None output None"),
    (GENKIT % "google-genai" + "ai.definePrompt({ output: { schema: S }, prompt })", "genkit gemini output None"),
    (GENKIT % "googleai" + "ai.generate({ output: { schema: S }, prompt })", "genkit gemini-openapi output None"),
    (GENKIT % "google-genai" + "ai.defineTool({ name, description, inputSchema: S }, run)", "genkit gemini tool None"),
    (MASTRA + 'agent.generate("Hi", { output: S })', "None anthropic output None"),
    (MASTRA + 'agent.stream("Hi", { structuredOutput: { schema: S } })', "None anthropic output None"),
    ('import { createTool } from "@convex-dev/agent"; createTool({ args: S, handler })', "ai-sdk None tool None"),
    ("defineChatTool({ description, input: S, run })", "None None tool None"),
    ('import "@voltagent/core"; agent.generateObject("Hi", S)', "None None output None"),
    ('import "@lmstudio/sdk"; model.respond("Hi", { structured: S })', "None None output None"),
    ('import "llamaindex"; llm.chat({ messages, responseFormat: S })', "None None output None"),
    ('import "@mistralai/mistralai"; c.chat.parse({ responseFormat: S })', "mistralai mistral output True"),
    ("c.interactions.create({ input, response_format: z.toJSONSchema(S) })", "zod gemini output True"),
]


@pytest.mark.parametrize(("code", "route"), ROUTES)
def test_each_route_is_found_with_its_sdk_target_mode_and_strictness(scripts, code, route):
    found = scripts(S + code).discover()
    assert [
        (s.name, [f"{n.route.via} {n.route.target} {n.route.mode} {n.route.strict}" for n in s.sends])
        for s in found.schemas
    ] == [("S", [route])]
    assert not found.unresolved


@pytest.mark.parametrize(("package", "library"), [("genkit", "zod3"), ("some-framework/server", "zod4")])
def test_zod_is_known_where_a_framework_passes_it_on(scripts, package, library):
    other = f'import {{ z }} from "{package}"; export const T = z.object({{ a: z.string() }});'
    project = scripts('import { T } from "./t"; generateObject({ schema: T })', {"t.ts": other})
    assert project.find("T").library == library


def test_zods_edition_may_stand_in_a_pnpm_catalog(scripts):
    files = {"package.json": '{"dependencies": {"zod": "catalog:"}}', "pnpm-workspace.yaml": "catalog:\n  zod: ^3.25.0"}
    assert scripts(S + "generateObject({ schema: S })", files).find("S").library == "zod3"


def test_an_sdk_that_is_loaded_out_of_sight(scripts):
    use = "const { Output, jsonSchema } = await load(); ask({ output: Output.object({ schema: %s }) })"
    assert [one.name for one in scripts(S + use % "jsonSchema(() => S)").discover().schemas] == ["S"]
    assert scripts(use % "fetched()").discover().unresolved


def test_a_list_of_parameters_holds_no_schema(scripts):
    parameters = '[{ name: "data", type: "object", required: false, description: "Payload" }]'
    assert not scripts(f"const tools = [{{ name, description, parameters: {parameters} }}]").discover().schemas


def test_the_input_of_a_workflows_step_is_no_tool(scripts):
    assert not scripts(S + "createStep({ id, description, inputSchema: S, execute })").discover().schemas


def test_a_genkit_request_for_text_is_no_unresolved_call(scripts):
    found = scripts(GENKIT % "google-genai" + 'ai.generate({ prompt, output: { format: "text" } })').discover()
    assert not found.calls
    assert not found.unresolved


def test_the_ai_sdk_was_not_strict_before_version_6(scripts):
    project = scripts(S + "generateObject({ schema: S })", {"package.json": '{"dependencies": {"ai": "^4.1.17"}}'})
    assert project.find("S").sends[0].route.strict is False


@pytest.mark.parametrize(
    "code",
    [
        "S.parse(process.env)",
        "z.object({ model: z.string(), prompt: z.string(), schema: S })",
        "z.object({ name: z.string(), description: z.string(), inputSchema: S })",
        "useForm({ resolver: zodResolver(S), schema: S, messages })",
        "procedure.input(S).query(run)",
        "action.inputSchema(S).action(run)",
        'app.post("/", { schema: { body: z.toJSONSchema(S) } })',
        "const docs = { description: 'Route', parameters: S }",
        "function tool(x) {}; tool({ inputSchema: other })",
        'const text = "generateObject({ schema: S })" // generateObject({ schema: S })',
        'generateObject({ model, prompt, output: "no-schema" })',
    ],
)
def test_other_uses_of_zod_are_not_outputs(scripts, code):
    found = scripts(
        others={"a.ts": 'import { z } from "zod"; import { generateObject } from "ai";' + S + code}
    ).discover()
    assert (found.schemas, found.unresolved, found.errors) == ([], [], [])


WRAPPERS = [
    "function ask(text, schema) { return generateObject({ schema, prompt: text }) }; ask('x', S)",
    "const ask = ({ shape, ...rest }) => generateObject({ schema: shape, ...rest }); ask({ shape: S })",
    "const ask = (options) => generateObject({ model, ...options }); const outer = (s) => ask({ schema: s }); outer(S)",
    "const make = (model) => (schema) => generateObject({ model, schema }); const ask = make('m'); ask(S)",
    "class Llm { ask(schema) { return generateObject({ schema }) } }; function run(llm: Llm) { llm.ask(S) }",
    "class Task { constructor(private s) {} run() { return generateObject({ schema: this.s }) } }; new Task(S)",
    "class Task { constructor(s) { this.s = s; llm.withStructuredOutput(this.s) } };"
    "class A extends Task { constructor() { super(S) } }",
    "const api = { ask: (schema) => generateObject({ schema }) }; api.ask(S)",
    "const TABLE = { one: S }; function ask(kind) { return generateObject({ schema: TABLE[kind] }) }",
    "function ask(schema = S) { return generateObject({ schema }) }; ask()",
    "let schema; if (x) schema = S; generateObject({ schema })",
]


@pytest.mark.parametrize("code", WRAPPERS)
def test_a_schema_is_followed_through_the_projects_own_code(scripts, code):
    found = scripts(S + code).discover()
    assert ([schema.id for schema in found.schemas], found.unresolved) == (["a.ts::S"], [])


def test_what_a_wrapper_builds_around_a_schema_belongs_to_each_caller(scripts):
    project = scripts(S + "const all = (item) => generateObject({ schema: z.object({ items: z.array(item) }) });"
                      "function first() { all(S) }; function second() { all(z.number()) }")  # fmt: skip
    documents = {schema.name: schema.document["properties"]["items"]["items"] for schema in project.discover().schemas}
    assert {name: items["type"] for name, items in documents.items()} == {"first": "object", "second": "number"}


SPREAD_OUT = {
    "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["./app/src/*"]}},}',
    "app/tsconfig.json": '{"extends": "../tsconfig.base"}',
    "kit/package.json": '{"name": "@acme/kit", "exports": {".": {"import": "./dist/index.js"}}}',
    "kit/src/index.ts": 'export { default as Line } from "./line.js"',
    "kit/src/line.ts": 'import { z } from "zod/v3"; export default z.object({ sku: z.string() })',
    "app/src/order.ts": 'import { z } from "zod"; import { Line } from "@acme/kit";\n'
    "export const Order = z.object({ lines: z.array(Line) }); export const Form = z.object({});",
    "app/src/llm.cjs": 'const ai = require("ai"); exports.ask = (schema) => ai.generateObject({ schema })',
    "app/src/main.tsx": 'import { Order } from "@/order"; import { ask as query } from "./llm.cjs"; query(Order)',
    "app/src/main.test.ts": 'import { Form } from "@/order"; import { ask } from "./llm.cjs"; ask(Form)',
}


@pytest.mark.parametrize("path", ["", "app/src/order.ts", "kit/src/line.ts"])
def test_the_answer_is_the_same_whichever_file_is_named(scripts, path):
    (schema,) = scripts(others=SPREAD_OUT).discover([path], Scope.OUTPUTS).schemas
    assert schema.id == "app/src/order.ts::Order"
    assert [(part.path, part.name) for part in schema.parts] == [("kit/src/line.ts", "line")]
    assert schema.sends[0].location.path == "app/src/main.tsx"
    assert schema.locate("/properties/lines/items/properties/sku").path == "kit/src/line.ts"


def test_a_test_counts_only_when_it_is_named(scripts):
    text = 'import { z } from "zod"; function f() { generateObject({ schema: z.object({}) }) }'
    project = scripts(others={"a.test.ts": text + "; const table = { one: z.object({}), size: z.number() }"})
    assert ids(project) == []
    assert [schema.name for schema in project.discover(["a.test.ts"]).schemas] == ["f", "table.one"]


def test_a_named_file_counts_for_all_its_schemas(scripts):
    found = scripts(others=SPREAD_OUT).discover(["app/src/order.ts"])
    assert [schema.name for schema in found.schemas] == ["Form", "Order"]


@pytest.mark.parametrize(
    "code",
    [
        "generateObject({ schema: await load() })",
        "function copy(s) { if (s.a) return z.array(copy(s.a)); return z.null() }; generateObject({ schema: copy(x) })",
        "export const ask = (schema) => generateObject({ schema })",
        'import { Shape } from "a-package"; generateObject({ schema: Shape })',
        "// schemalint: output\nconst count = 3",
        'client.create({ response_format: { type: "json_schema", json_schema: { schema: load() } } })',
        'client.create({ text: { format: { type: "json_schema", name, schema: Type.Object({}) } } })',
        'models.generateContent({ config: { responseMimeType: "application/json", responseSchema: load() } })',
        "client.create({ tools: [{ name, input_schema: load() }] })",
    ],
)
def test_what_cannot_be_traced_is_reported(scripts, code):
    found = scripts(code).discover()
    assert (found.schemas, [call.location.line for call in found.unresolved]) == ([], [2])


def test_markers(scripts):
    project = scripts("""
        // schemalint: output target=anthropic via=zod
        export const Above = z.object({});
        const Beside = z.object({ // schemalint: output
          a: z.string(),
        });
        const Plain = z.object({});
        const table = {
          /* schemalint: output */
          entry: z.object({}),
        };
        // schemalint: output
        export function build() { return z.object({}) }
        // schemalint: not-output
        const Signal = z.object({});
        generateObject({ schema: Signal });
        generateObject({ schema: load() }); // schemalint: not-output
    """)
    found = project.discover()
    assert ([schema.name for schema in found.schemas], found.unresolved) == (
        ["Above", "Beside", "build", "table.entry"],
        [],
    )
    assert (found.schemas[0].sends[0].route.target, found.schemas[0].sends[0].route.via) == ("anthropic", "zod")


@pytest.mark.parametrize(
    ("code", "discovery"),
    [
        ("gateway.run('x', S)", {"calls": [{"callee": "gateway.run", "position": 1}]}),
        ("run('x', { shape: S })", {"calls": [{"callee": "run", "keyword": "shape"}]}),
        ("class Task { answer = S }", {"attributes": ["answer"]}),
        ("", {"modules": ["*.ts"]}),
    ],
)
def test_config_names_outputs(scripts, code, discovery):
    assert ids(scripts(S + code)) == []
    assert ids(scripts(S + code, discovery=discovery)) == ["a.ts::S"]


INLINE = "generateObject({ schema: z.object({ a: z.string() }) })"


@pytest.mark.parametrize(
    ("code", "names"),
    [
        (f"async function triage() {{ const r = await {INLINE} }}", ["triage"]),
        (f"class Desk {{ sort = () => items.map(() => {INLINE}) }}", ["Desk.sort"]),
        (f"export const POST = withAuth(async () => {INLINE})", ["POST"]),
        (f"function f() {{ const {{ object: plan }} = {INLINE}; const review = {INLINE} }}", ["f.plan", "f.review"]),
        (f"function f() {{ {INLINE}; {INLINE} }}", ["f", "f#2"]),
        (f"const answer = await {INLINE}", ["answer"]),
        (MCP + 'server.tool("get-weather", { city: z.string() }, run)', ["get-weather"]),
        ("function chat() { generateText({ tools: { find: tool({ inputSchema: z.object({}) }) } }) }", ["chat.find"]),
        ("const make = (n) => z.object({ a: z.literal(n) }); const A = make(1), B = make(2);"
         "generateObject({ schema: x ? A : B })", ["A", "B"]),
    ],
)  # fmt: skip
def test_an_inline_schema_is_named_after_its_surroundings_and_not_its_line(scripts, code, names):
    assert ids(scripts(code)) == ids(scripts(f"other();\n\n\n{code}")) == [f"a.ts::{name}" for name in names]


def payloads(found):
    return {
        call.id: [(each.schema, each.wrappers, [(r.target, r.model) for r in each.routes]) for each in call.payloads]
        for call in found.calls
    }


def test_a_call_holds_its_output_and_its_tools_with_a_route_for_each_model(scripts):
    code = """function run() {
      const find = tool({ inputSchema: z.object({}) });
      const model = fast ? openai("gpt-5") : anthropic("claude-x");
      generateText({ model, output: Output.array({ element: S }), tools: { find } });
    }"""
    found = scripts(S + PROVIDER + code).discover()
    routes = [("openai", "gpt-5"), ("anthropic", "claude-x")]
    assert payloads(found) == {"a.ts::run": [("a.ts::S", ("list",), routes), ("a.ts::run.find", (), routes)]}
    assert {send.call for schema in found.schemas for send in schema.sends} == {"a.ts::run"}


def test_a_call_through_a_wrapper_is_at_the_caller_and_leads_back_to_the_sdk(scripts):
    project = scripts(
        S + "export function ask(schema, model, prompt) { return generateObject({ schema, model, prompt }) }\n"
        'function run() { ask(S, "openai/o3", "One"); ask(load(), "xai/grok", "Two") }'
    )
    found = project.discover()
    assert payloads(found) == {
        "a.ts::run": [("a.ts::S", (), [("openai", "openai/o3")])],
        "a.ts::run#2": [(None, (), [("xai", "xai/grok")])],
    }
    assert found.unresolved == [found.calls[1].unresolved]
    (request,) = project.typescript.requests("a.ts::run#2")
    assert (request.call.name, request.option(request.call, "prompt").value) == ("generateObject", "Two")


def test_a_call_is_found_in_a_project_without_zod(scripts):
    code = 'import { generateObject, jsonSchema } from "ai"; generateObject({ schema: jsonSchema(load()) })'
    assert [call.location.path for call in scripts(others={"b.ts": code}).discover().unresolved] == ["b.ts"]


@pytest.mark.parametrize(
    ("code", "others"),
    [
        ("let S = A; if (x) S = B", {}),
        ("if (x) { var S = A } else { var S = B }", {}),
        ("try { var S = A } catch { var S = B }", {}),
        ('import { S } from "./b"', {"b.js": 'const m = require("./a"); if (x) exports.S = m.A; else exports.S = m.B'}),
    ],
)
def test_a_name_with_two_definitions_has_both(scripts, code, others):
    main = f"export const A = z.object({{}}), B = z.object({{}}); {code}; generateObject({{ schema: S }})"
    assert ids(scripts(main, others)) == ["a.ts::A", "a.ts::B"]


NEEDED = {
    "schema.ts": 'import { z } from "zod"; import { L, M } from "./all";'
    "export const S = z.object({ a: z.enum(L), b: z.enum(f(M)) })",
    "all.ts": 'export * from "@/labels"; export * from "./form"; export { default as M } from "./more.json"',
    "labels.ts": 'export const L = ["a"]',
    "more.json": "[]",
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}',
    "form.ts": 'import { z } from "zod"; export const Form = z.object({})',
    "ask.ts": 'import { generateObject } from "ai"; export const ask = (schema) => generateObject({ schema })',
    "main.ts": 'import { S } from "./schema"; import { ask } from "./ask"; ask(S)',
}


@pytest.mark.parametrize("broken", NEEDED)
def test_a_broken_file_is_an_error_only_if_a_call_depends_on_it(scripts, broken):
    project = scripts(others=NEEDED | {broken: NEEDED[broken] + " = ;("})
    expected = [] if broken == "form.ts" else [broken]
    for asked in ("", broken) if broken.endswith(".ts") else ("",):
        assert [error.path for error in project.discover([asked], Scope.OUTPUTS).errors] == expected
    assert [error.path for error in project.discover(["ask.ts"], Scope.OUTPUTS).errors] == expected


def test_the_empty_object_that_stands_in_for_a_missing_schema_is_none_of_the_callers(scripts):
    source = """
    const send = (options) => generateObject({ model, schema: options?.schema ?? z.object({}) });
    const ask = (schema) => send({ schema });
    const Out = z.object({ answer: z.string() });
    export const run = () => ask(Out);
    """
    assert [one.id for one in scripts(source).discover().schemas] == ["a.ts::Out"]


def test_an_imported_type_as_a_type_argument_is_no_syntax_error(scripts):
    source = """
    export const run = () => generateObject({ model, schema: z.object({ answer: z.string() }) });
    export async function later(payload) {
      const handle = await tasks.trigger<
        typeof import('./task').task
      >(
        'task',
        { id: payload.id } satisfies Payload,
        { key: payload.key },
      );
      return handle;
    }
    """
    found = scripts(source).discover()
    assert (len(found.schemas), found.errors) == (1, [])


def test_a_fault_in_a_part_that_a_schema_uses_twice_is_reported_once(workspace):
    workspace.write(
        "a.ts",
        """
        import { z } from "zod"; import { generateObject } from "ai";
        const Check = z.object({ passed: z.boolean(), reason: z.string() });
        generateObject({ model, schema: z.object({ tone: Check, facts: Check }) });
        """,
    )
    found = workspace.report("check", "--select", "conclusion-before-evidence")["findings"]
    assert [one["field"] for one in found] == ["passed"]
