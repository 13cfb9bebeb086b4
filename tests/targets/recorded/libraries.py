"""The releases that are recorded, and the calls made with each. The tests trace the code that the recorder runs."""

from typing import NamedTuple


class Call(NamedTuple):
    """`code` sends `Out`, a class of the given form, or the function `work`. Its last line runs for each schema."""

    code: str
    form: str = "class"
    # A call that only tries another model's name needs few schemas.
    few: bool = False
    # The fields of the route, for a call whose code does not give them away.
    route: dict | None = None


class Library(NamedTuple):
    pins: str
    imports: str
    calls: list[Call]


GPT, CLAUDE, OLDER_CLAUDE, GEMINI = "gpt-5.6-sol", "claude-sonnet-5-5", "claude-sonnet-4-6", "gemini-3.8-flash"
NOVA, BEDROCK_CLAUDE = "us.amazon.nova-pro-v1:0", "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
CLAUDES = [
    *("claude-3-5-haiku-latest", "claude-3-7-sonnet-latest", "claude-sonnet-4-20250514", "claude-opus-4-20250514"),
    *(f"claude-haiku-{release}" for release in ("4-5", "5-5")),
    *(f"claude-sonnet-{release}" for release in ("4-5", "4-5-20250929", "5")),
    *(f"claude-opus-{release}" for release in ("4-1", "4-5", "4-6", "4-7", "4-8", "5", "5-5", "5-6")),
    *("claude-fable-5", "claude-fable-5-1"),
]
HI = 'messages=[{"role": "user", "content": "hi"}]'

CHATS = {"ChatOpenAI": "openai", "ChatAnthropic": "anthropic", "ChatGoogleGenerativeAI": "gemini"}


def function(target, **route):
    return {"form": "function", "route": {"target": target, "mode": "tool", **route}}


def instructor(model, mode=None, more="", **options):
    chosen = f", mode=instructor.Mode.{mode}" if mode else ""
    client = f'client = instructor.from_provider("{model}"{chosen})'
    return Call(f"{client}\nclient.create(response_model=Out, {HI}, max_retries=1{more})", **options)


def langchain(chat, model, more="", method="with_structured_output(Out{})", **options):
    return Call(f'llm = {chat}(model="{model}")\nllm.{method.format(more)}.invoke("hi")', **options)


def langchain_tool(chat, model, more=""):
    return langchain(
        chat, model, more, "bind_tools([tool(work)]{})", **function(CHATS[chat], strict=bool(more) or None)
    )


def langchain_agent(chat, model, answer="Out", **options):
    code = f'llm = {chat}(model="{model}")\ncreate_agent(llm, response_format={answer}).invoke(dict({HI}))'
    method = {"Out": "auto", "ProviderStrategy(Out)": "provider"}[answer]
    return Call(code, route={"target": CHATS[chat], "model": model, "method": method}, **options)


def pydantic_ai(model, argument="output_type=Out", **options):
    return Call(f'Agent("{model}", {argument}).run_sync("hi")', **options)


def litellm(model, **options):
    return Call(f'litellm.completion(model="{model}", response_format=Out, {HI})', **options)


def agent(argument, **options):
    return Call(f'Runner.run_sync(Agent(name="a", model="{GPT}", {argument}), "hi")', **options)


def adk(argument, **options):
    made = f'LlmAgent(name="a", model="{GEMINI}", {argument})'
    return Call(f'asyncio.run(InMemoryRunner({made}).run_debug("hi", quiet=True))', **options)


STRICT, LOOSE = ", strict=True", ", strict=False"
AS_SCHEMA, AS_TOOL, BOUND = ', method="json_schema"', ', method="function_calling"', "bind_tools([Out]{})"
INSTRUCTOR = [
    *(instructor(f"openai/{GPT}", mode, more) for mode in (None, "JSON_SCHEMA") for more in ("", STRICT, LOOSE)),
    *(instructor(f"openai/{GPT}", mode) for mode in ("TOOLS_STRICT", "RESPONSES_TOOLS")),
    *(instructor(f"openai/{GPT}", mode, few=True) for mode in ("JSON", "MD_JSON")),
    *(instructor(f"anthropic/{CLAUDE}", mode) for mode in (None, "JSON_SCHEMA")),
    *(instructor(f"anthropic/{OLDER_CLAUDE}", mode, STRICT, few=True) for mode in (None, "JSON", "ANTHROPIC_JSON")),
    instructor(f"anthropic/{OLDER_CLAUDE}", "JSON_SCHEMA", LOOSE, few=True),
    *(instructor(f"google/{GEMINI}", mode) for mode in (None, "JSON")),
    *(instructor(f"google/{GEMINI}", mode, few=True) for mode in ("GENAI_TOOLS", "GENAI_STRUCTURED_OUTPUTS")),
    *(instructor(f"bedrock/{BEDROCK_CLAUDE}", mode) for mode in (None, "JSON_SCHEMA")),
]
LANGCHAIN_OPENAI = [
    *(langchain("ChatOpenAI", GPT, more) for more in ("", STRICT, LOOSE, AS_SCHEMA, AS_TOOL, AS_TOOL + STRICT)),
    *(langchain("ChatOpenAI", GPT, more, form="typeddict") for more in ("", AS_SCHEMA, AS_SCHEMA + STRICT)),
    *(langchain("ChatOpenAI", GPT, more, form="dict") for more in ("", AS_SCHEMA + STRICT)),
    *(langchain("ChatOpenAI", model, few=True) for model in ("gpt-3.5-turbo", "gpt-4", "gpt-4-turbo", "gpt-4o")),
    langchain("ChatOpenAI", GPT, ', method="json_mode"', few=True),
    langchain("ChatOpenAI", GPT, "", BOUND, few=True),
]
LANGCHAIN = [
    *LANGCHAIN_OPENAI,
    *(langchain_tool("ChatOpenAI", GPT, more) for more in ("", STRICT)),
    *(langchain("ChatAnthropic", CLAUDE, more) for more in ("", STRICT, AS_SCHEMA)),
    *(langchain("ChatAnthropic", model, few=True) for model in CLAUDES),
    langchain("ChatAnthropic", OLDER_CLAUDE, STRICT, BOUND),
    langchain("ChatAnthropic", OLDER_CLAUDE, AS_TOOL + STRICT, few=True),
    langchain_tool("ChatAnthropic", OLDER_CLAUDE),
    *(langchain("ChatGoogleGenerativeAI", GEMINI, more) for more in ("", AS_TOOL)),
    langchain("ChatGoogleGenerativeAI", GEMINI, ', method="json_mode"', few=True),
    langchain_tool("ChatGoogleGenerativeAI", GEMINI),
    *(langchain("ChatBedrockConverse", BEDROCK_CLAUDE, more) for more in ("", AS_SCHEMA)),
    *(langchain("ChatGroq", "openai/gpt-oss-120b", more) for more in ("", AS_SCHEMA, AS_SCHEMA + STRICT)),
    langchain("ChatOllama", "llama3.2"),
    *(langchain_agent(chat, model) for chat, model in zip(CHATS, (GPT, CLAUDE, GEMINI), strict=True)),
    *(langchain_agent("ChatAnthropic", model, few=True) for model in ("claude-sonnet-4-20250514", OLDER_CLAUDE)),
    langchain_agent("ChatOpenAI", GPT, "ProviderStrategy(Out)", few=True),
]
NATIVE, STRICT_TOOL = "output_type=NativeOutput(Out)", "output_type=ToolOutput(Out, strict=True)"
PYDANTIC_AI = [
    *(
        call
        for model in (f"openai:{GPT}", f"anthropic:{OLDER_CLAUDE}", f"google:{GEMINI}", f"bedrock:{BEDROCK_CLAUDE}")
        for call in (
            *(pydantic_ai(model, argument) for argument in ("output_type=Out", NATIVE, STRICT_TOOL)),
            pydantic_ai(model, "tools=[work]", **function(model.partition(":")[0].replace("google", "gemini"))),
        )
    ),
    pydantic_ai(f"anthropic:{CLAUDE}"),
    pydantic_ai(f"anthropic:{CLAUDE}", "output_type=ToolOutput(Out)", few=True),
    *(pydantic_ai(f"anthropic:{model}", few=True) for model in CLAUDES),
    pydantic_ai(f"openai:{GPT}", "output_type=PromptedOutput(Out)", few=True),
    pydantic_ai("groq:openai/gpt-oss-120b"),
]
LITELLM = [
    *map(litellm, (GPT, f"anthropic/{CLAUDE}", f"anthropic/{OLDER_CLAUDE}", f"gemini/{GEMINI}")),
    *map(litellm, (f"bedrock/{BEDROCK_CLAUDE}", "ollama_chat/llama3.2", "groq/openai/gpt-oss-120b")),
    *(litellm(f"anthropic/{model}", few=True) for model in CLAUDES),
    *(litellm(model, few=True) for model in ("gemini/gemini-2.0-flash", "gemini/gemini-2.5-pro", f"bedrock/{NOVA}")),
]
AGENTS = [
    agent("output_type=Out"),
    agent("output_type=AgentOutputSchema(Out, strict_json_schema=False)"),
    agent("tools=[function_tool(work)]", **function("openai")),
]
ADK = [adk("output_schema=Out"), adk("tools=[work]", **function("gemini"))]
OVER_HTTP = 'transport="rest", client_options={"api_endpoint": ADDRESS}, max_retries=0'
SERVE = 'server = FastMCP("s"); server.tool()(work); '

_LANGCHAIN = """from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy
from langchain_core.tools import tool
from langchain_anthropic import ChatAnthropic
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_aws import ChatBedrockConverse
from langchain_groq import ChatGroq
from langchain_ollama import ChatOllama
from langchain_openai import ChatOpenAI"""
# Without the second line, it downloads a tokenizer of which it has a copy.
_OLD_LITELLM = "import litellm\nimport litellm.litellm_core_utils.default_encoding"
_ADK = "import asyncio\nfrom google.adk.agents import LlmAgent\nfrom google.adk.runners import InMemoryRunner"

LIBRARIES = {
    "instructor": Library("instructor[anthropic,google-genai,bedrock]==1.18.0", "import instructor", INSTRUCTOR),
    "instructor-1.17": Library(
        "instructor==1.17.0",
        "import instructor",
        [instructor(f"openai/{GPT}", mode, more) for mode, more in ((None, STRICT), ("JSON_SCHEMA", ""))],
    ),
    "langchain": Library(
        "langchain==1.7.1 langchain-openai==1.8.11 langchain-anthropic==1.9.3 langchain-google-genai==4.6.0"
        " langchain-aws==1.10.4 langchain-groq==1.2.1 langchain-ollama==1.2.0",
        _LANGCHAIN,
        LANGCHAIN,
    ),
    "langchain-0.2": Library("langchain-openai==0.2.14", "from langchain_openai import ChatOpenAI", LANGCHAIN_OPENAI),
    "langchain-3.2": Library(
        "langchain-google-genai==3.2.0",
        "from langchain_google_genai import ChatGoogleGenerativeAI",
        [
            Call(
                f'llm = ChatGoogleGenerativeAI(model="{GEMINI}", {OVER_HTTP})\n'
                'llm.with_structured_output(Out).invoke("hi")',
                few=True,
            )
        ],
    ),
    "pydantic-ai": Library(
        "pydantic-ai-slim[openai,anthropic,google,groq,bedrock]==2.84.0",
        "from pydantic_ai import Agent, NativeOutput, PromptedOutput, ToolOutput",
        PYDANTIC_AI,
    ),
    "pydantic-ai-1.19": Library(
        "pydantic-ai-slim[anthropic,google]==1.19.0 anthropic<0.80 google-genai<2 opentelemetry-api<1.39",
        "from pydantic_ai import Agent, NativeOutput",
        [
            *(pydantic_ai(f"google-gla:{GEMINI}", argument, few=True) for argument in ("output_type=Out", NATIVE)),
            pydantic_ai(f"anthropic:{CLAUDE}", few=True),
        ],
    ),
    "pydantic-ai-2.51": Library(
        "pydantic-ai-slim[anthropic]==2.51.0 anthropic==1.8.0",
        "from pydantic_ai import Agent",
        [pydantic_ai(f"anthropic:{CLAUDE}", few=True)],
    ),
    "litellm-1.80": Library("litellm==1.80.0", _OLD_LITELLM, [litellm("anthropic/claude-sonnet-4-5", few=True)]),
    "litellm-1.81": Library(
        "litellm==1.81.0",
        _OLD_LITELLM,
        [litellm("anthropic/claude-sonnet-4-5"), litellm("gemini/gemini-2.5-pro", few=True)],
    ),
    "litellm": Library("litellm==1.115.1", "import litellm", LITELLM),
    "openai-agents": Library(
        "openai-agents==0.30.0", "from agents import Agent, AgentOutputSchema, Runner, function_tool", AGENTS
    ),
    "google-adk": Library("google-adk==2.17.1", _ADK, ADK),
    "fastmcp": Library(
        "fastmcp==4.2.11",
        "import asyncio\nfrom fastmcp import FastMCP",
        [Call(SERVE + "post(asyncio.run(server.list_tools())[0].to_mcp_tool())", **function("openai"))],
    ),
}
