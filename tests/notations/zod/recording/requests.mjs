// Record the schema that each SDK puts on the wire. Every client is given a `fetch` that only keeps the request.
import { createRequire } from "node:module";
import { load, save } from "./load.mjs";

const require = createRequire(import.meta.url);
const { zodOutputFormat } = require("@anthropic-ai/sdk/helpers/zod");
const { betaZodTool } = require("@anthropic-ai/sdk/helpers/beta/zod");
const { ChatAnthropic } = require("@langchain/anthropic");
const { ChatOpenAI } = require("@langchain/openai");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { InMemoryTransport } = require("@modelcontextprotocol/sdk/inMemory.js");
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const agents = require("@openai/agents-core");
const { zodResponseFormat } = require("openai/helpers/zod");
const { z } = require("zod");

async function request(send) {
  let body;
  const fetch = async (_, init) => {
    body = JSON.parse(init.body);
    return new Response("{}", { status: 400 });
  };
  await send({ apiKey: "none", fetch }).catch((error) => {
    if (!body) throw error;
  });
  return body;
}

const structured = (model, schema, options) =>
  request(({ apiKey, fetch }) => model({ apiKey, maxRetries: 0 }, fetch).withStructuredOutput(schema, options).invoke("-"));
const chatOpenAI = (shared, fetch) => new ChatOpenAI({ ...shared, model: "gpt-4o", configuration: { fetch } });
const chatAnthropic = (shared, fetch) => new ChatAnthropic({ ...shared, model: "claude-sonnet-4-5", clientOptions: { fetch } });

const gemini = (openapi, json) => (openapi ? { schema: openapi, as: "openapi" } : { schema: json });

async function aiSdk(major, packageOf) {
  const [ai, { createOpenAI }, { createAnthropic }, { createGoogleGenerativeAI }] = await Promise.all(
    ["", "openai", "anthropic", "google"].map((name) => import(packageOf(name))),
  );
  const send = (call, provider, model, options) =>
    request((client) => call({ model: provider(client)(model), prompt: "-", maxRetries: 0, ...options }));
  const object = (provider, model, schema) =>
    major === 5
      ? send(ai.generateObject, provider, model, { schema })
      : send(ai.generateText, provider, model, { output: ai.Output.object({ schema }) });
  const tools = async (provider, model, inputSchema) =>
    (await send(ai.generateText, provider, model, { tools: { t: ai.tool({ inputSchema }) } })).tools;
  const claude = (model) => async (schema) => {
    const body = await object(createAnthropic, model, schema);
    return body.output_config?.format ?? { schema: body.tools[0].input_schema, as: "tool" };
  };
  return {
    [`ai-sdk@${major} openai output`]: async (schema) => (await object(createOpenAI, "gpt-4o", schema)).text.format,
    [`ai-sdk@${major} openai tool`]: async (schema) => {
      const [tool] = await tools(createOpenAI, "gpt-4o", schema);
      return { schema: tool.parameters, strict: tool.strict };
    },
    [`ai-sdk@${major} anthropic:claude-sonnet-4-5 output`]: claude("claude-sonnet-4-5"),
    [`ai-sdk@${major} anthropic:claude-sonnet-4-20250514 output`]: claude("claude-sonnet-4-20250514"),
    [`ai-sdk@${major} gemini output`]: async (schema) => {
      const { generationConfig } = await object(createGoogleGenerativeAI, "gemini-2.5-flash", schema);
      return gemini(generationConfig.responseSchema, generationConfig.responseJsonSchema);
    },
    [`ai-sdk-array@${major} openai output`]: async (schema) =>
      (await send(ai.generateObject, createOpenAI, "gpt-4o", { output: "array", schema })).text.format,
  };
}

// Genkit's plugins take no `fetch` of their own.
function viaGenkit(plugin, options) {
  const ai = require("genkit").genkit({ plugins: [require(plugin).googleAI({ apiKey: "none" })] });
  return request(({ fetch }) => {
    globalThis.fetch = fetch;
    return ai.generate({ model: "googleai/gemini-2.5-flash", prompt: "-", ...options(ai) });
  });
}
const genkitOutput = (plugin) => async (schema) => {
  const { generationConfig } = await viaGenkit(plugin, () => ({ output: { schema } }));
  return gemini(generationConfig.responseSchema, generationConfig.responseJsonSchema);
};

// Keyed by SDK (with its major version), target (with a model) and mode.
const routes = {
  ...(await aiSdk(5, (name) => (name ? `ai-5-${name}` : "ai-5"))),
  ...(await aiSdk(6, (name) => (name ? `@ai-sdk/${name}` : "ai"))),
  ...(await aiSdk(7, (name) => (name ? `ai-7-${name}` : "ai-7"))),
  "genkit gemini output": genkitOutput("@genkit-ai/google-genai"),
  "genkit gemini-openapi output": genkitOutput("@genkit-ai/googleai"),
  "genkit gemini tool": async (inputSchema) => {
    const tools = (ai) => ({ tools: [ai.defineTool({ name: "t", description: "-", inputSchema }, () => {})] });
    const [tool] = (await viaGenkit("@genkit-ai/google-genai", tools)).tools[0].functionDeclarations;
    return gemini(tool.parameters);
  },
  "openai openai output": (schema) => zodResponseFormat(schema, "answer").json_schema,
  "openai-agents openai tool": (parameters) => {
    const tool = agents.tool({ name: "t", description: "-", parameters, execute() {} });
    return { schema: tool.parameters, strict: tool.strict };
  },
  "anthropic anthropic output": (schema) => zodOutputFormat(schema),
  "anthropic anthropic tool": (inputSchema) => ({ schema: betaZodTool({ name: "t", inputSchema }).input_schema }),
  "langchain openai output": async (schema) => (await structured(chatOpenAI, schema)).response_format.json_schema,
  "langchain openai tool": async (schema) => {
    const [tool] = (await structured(chatOpenAI, schema, { method: "functionCalling" })).tools;
    return { schema: tool.function.parameters, strict: tool.function.strict };
  },
  "langchain anthropic tool": async (schema) => ({ schema: (await structured(chatAnthropic, schema)).tools[0].input_schema }),
  "langchain anthropic output": async (schema) =>
    (await structured(chatAnthropic, schema, { method: "jsonSchema" })).output_config.format,
  "mcp openai tool": async (inputSchema) => {
    const [server, client] = [new McpServer({ name: "s", version: "1" }), new Client({ name: "c", version: "1" })];
    server.registerTool("t", { inputSchema }, () => ({ content: [] }));
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(near), client.connect(far)]);
    return { schema: (await client.listTools()).tools[0].inputSchema };
  },
  "zod openai output": (schema) => ({ schema: z.toJSONSchema(schema) }),
};

globalThis.AI_SDK_LOG_WARNINGS = false;
const folder = process.argv[2];
const expected = {};
for (const major of [3, 4]) {
  const schemas = await load(`${folder}/sent.ts`, `zod/v${major}`);
  for (const [route, send] of Object.entries(routes)) {
    // These take only Zod 4.
    if (major === 3 && /^(anthropic|zod) /.test(route)) continue;
    // Genkit takes only Zod 3.
    if (major === 4 && route.startsWith("genkit")) continue;
    for (const [name, schema] of Object.entries(schemas)) {
      const key = `${major} ${route} ${name}`;
      try {
        const { schema: sent, strict, as } = await send(schema);
        expected[key] = { schema: sent, strict, as };
      } catch (error) {
        expected[key] = { throws: error.message.split("\n")[0].slice(0, 90) };
      }
    }
  }
}
save(`${folder}/expected/requests.json`, expected);
