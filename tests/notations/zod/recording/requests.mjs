// Record the schema that each SDK puts on the wire. Every client is given a `fetch` that only keeps the request.
import { createRequire } from "node:module";
import { load, save } from "./load.mjs";

const require = createRequire(import.meta.url);
const ai = require("ai");
const { createAnthropic } = require("@ai-sdk/anthropic");
const { createGoogleGenerativeAI } = require("@ai-sdk/google");
const { createOpenAI } = require("@ai-sdk/openai");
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

const generate = (provider, model, options) =>
  request((client) => ai.generateText({ model: provider(client)(model), prompt: "-", maxRetries: 0, ...options }));
const object = (schema) => ({ output: ai.Output.object({ schema }) });
const structured = (model, schema, options) =>
  request(({ apiKey, fetch }) => model({ apiKey, maxRetries: 0 }, fetch).withStructuredOutput(schema, options).invoke("-"));
const chatOpenAI = (shared, fetch) => new ChatOpenAI({ ...shared, model: "gpt-4o", configuration: { fetch } });
const chatAnthropic = (shared, fetch) => new ChatAnthropic({ ...shared, model: "claude-sonnet-4-5", clientOptions: { fetch } });

// Keyed by SDK, target and mode.
const routes = {
  "ai-sdk openai output": async (schema) => (await generate(createOpenAI, "gpt-4o", object(schema))).text.format,
  "ai-sdk openai tool": async (inputSchema) => {
    const [tool] = (await generate(createOpenAI, "gpt-4o", { tools: { t: ai.tool({ inputSchema }) } })).tools;
    return { schema: tool.parameters, strict: tool.strict };
  },
  "ai-sdk anthropic output": async (schema) => {
    const body = await generate(createAnthropic, "claude-sonnet-4-5", object(schema));
    return body.output_config?.format ?? { schema: body.tools[0].input_schema, as: "tool" };
  },
  "ai-sdk-array openai output": async (element) =>
    (await generate(createOpenAI, "gpt-4o", { output: ai.Output.array({ element }) })).text.format,
  "ai-sdk gemini-openapi output": async (schema) => {
    const body = await generate(createGoogleGenerativeAI, "gemini-2.5-flash", object(schema));
    return { schema: body.generationConfig.responseSchema };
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
