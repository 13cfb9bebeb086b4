"""Python, TypeScript and request envelopes name the same target for the same client, address and model."""

import json

import pytest

from schemalint.project import Project
from schemalint.tree.memory import MemoryTree

FROM_ENVIRONMENT = object()
# The client's class, its base URL, the model, and the target.
REQUESTS = [
    ("OpenAI", None, "gpt-5", "openai"),
    ("OpenAI", None, "o3-mini", "openai"),
    ("OpenAI", None, None, "openai"),
    ("OpenAI", None, "ft:gpt-4o:acme", "openai-finetuned"),
    ("OpenAI", None, "grok-4", "xai"),
    ("OpenAI", None, "deepseek-chat", "deepseek"),
    ("OpenAI", None, "command-a", "cohere"),
    ("OpenAI", None, "llama3", None),
    ("OpenAI", None, "claude-sonnet-4", None),
    ("OpenAI", "https://api.openai.com/v1", "gpt-5", "openai"),
    ("OpenAI", "https://api.x.ai/v1", "grok-4", "xai"),
    ("OpenAI", "https://api.groq.com/openai/v1", "llama3", "groq"),
    ("OpenAI", "http://localhost:11434/v1", "llama3", "ollama"),
    ("OpenAI", "https://gateway.example.com", "gpt-5", None),
    ("OpenAI", FROM_ENVIRONMENT, "gpt-5", None),
    ("AzureOpenAI", None, "my-deployment", "azure"),
    ("Anthropic", None, "claude-sonnet-4", "anthropic"),
    ("Anthropic", "https://api.deepseek.com/anthropic", "deepseek-chat", "deepseek"),
    ("Anthropic", FROM_ENVIRONMENT, "claude-sonnet-4", None),
]


def python(client, address, model):
    url = "os.environ['URL']" if address is FROM_ENVIRONMENT else repr(address)
    package, method, keyword = ("openai", "chat.completions", "response_format")
    if client == "Anthropic":
        package, method, keyword = ("anthropic", "messages", "output_format")
    return f"""
import os
from pydantic import BaseModel
from {package} import {client}
class S(BaseModel):
    a: str
client = {client}({f"base_url={url}" if address else ""})
client.{method}.parse(model={repr(model) if model else "os.environ['MODEL']"}, messages=[], {keyword}=S)
"""


def typescript(client, address, model):
    url = "process.env.URL" if address is FROM_ENVIRONMENT else repr(address)
    package, method, helper = ("openai", "chat.completions", "zodResponseFormat")
    if client == "Anthropic":
        package, method, helper = ("@anthropic-ai/sdk", "messages", "zodOutputFormat")
    return f"""
import {{ z }} from "zod";
import {{ {client} }} from "{package}";
import {{ {helper} }} from "{package}/helpers/zod";
const client = new {client}({f"{{ baseURL: {url} }}" if address else ""});
client.{method}.parse({{ model: {repr(model) if model else "process.env.MODEL"}, format: {helper}(z.object({{}})) }});
"""


def envelope(client, model):
    output = {"type": "json_schema", "schema": {"type": "object", "properties": {}}}
    return json.dumps(
        {"model": model or "{{model}}", "output_format" if client == "Anthropic" else "text": {"format": output}}
    )


@pytest.mark.parametrize(("client", "address", "model", "target"), REQUESTS)
def test_every_language_gives_the_same_target(client, address, model, target):
    texts = {"a.py": python(client, address, model), "a.ts": typescript(client, address, model)}
    # An envelope has no client and no address.
    if address is None and client != "AzureOpenAI":
        texts["a.json"] = envelope(client, model)
    calls = Project(MemoryTree(texts)).discover().calls
    found = {call.location.path: [(r.target, bool(r.inferred), r.model) for r in call.routes] for call in calls}
    assert found == dict.fromkeys(texts, found["a.py"])
    assert [(None if is_inferred else name, named) for name, is_inferred, named in found["a.py"]] == [(target, model)]
