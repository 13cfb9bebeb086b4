import pytest

INSTRUCTOR = "import instructor, openai\nfrom typing import *\nc = instructor.from_openai(openai.OpenAI())\n"


@pytest.mark.parametrize(
    ("written", "wrappers"),
    [
        ("create(response_model=Out)", ()),
        ("create(response_model=list[Out])", ("list",)),
        ("create(response_model=Iterable[Out])", ("list",)),
        ("create_iterable(response_model=Out)", ("list",)),
        ("create(response_model=Optional[Out])", ("or null",)),
        ("create(response_model=Out | None)", ("or null",)),
        ("create(response_model=instructor.Maybe(Out))", ("or null",)),
        ("create(response_model=Union[Out, str])", ("or string",)),
        ("create(response_model=list[Out | Other])", ("list", "union")),
        ("create(response_model=dict[str, Out])", ("map",)),
        ("create(response_model=instructor.Partial[Out])", ("partial",)),
        ("create(response_model=Out if short else Other)", ()),
    ],
)
def test_a_call_has_the_whole_shape_that_it_sends(discover, written, wrappers):
    (call,) = discover(f"{INSTRUCTOR}c.chat.completions.{written}").calls
    assert (call.payloads[0].schema, call.payloads[0].wrappers) == ("models.py::Out", wrappers)


def test_a_wrapper_adds_to_the_shape(discover):
    wrapper = INSTRUCTOR + "def many(shape):\n    return c.create(response_model=list[shape])"
    (call,) = discover("from llm import many\nmany(Out | None)", llm=wrapper).calls
    assert (call.location.path, call.payloads[0].wrappers) == ("app.py", ("list", "or null"))


def test_an_id_comes_from_the_file_and_the_names_around_a_call(discover):
    code = """
        llm.with_structured_output(Out)
        class Service:
            def run(self):
                llm.with_structured_output({})
                llm.with_structured_output(Other)
    """
    expected = ["app.py::<module>", "app.py::Service.run", "app.py::Service.run#2"]
    for schema in ("Out", "list[Other]", "load()"):
        assert [call.id for call in discover(code.format(schema)).calls] == expected


def test_an_output_and_its_tools_are_one_call(discover):
    tool = "{'type': 'function', 'name': 'find', 'parameters': {'type': 'object', 'properties': {}}}"
    (call,) = discover(f"import openai\nopenai.OpenAI().responses.parse(text_format=Out, tools=[{tool}])").calls
    assert call.schemas == ["models.py::Out", "app.py::find"]
    assert [route.mode for route in call.routes] == ["output", "tool"]


def test_a_caller_settles_the_model_and_the_client(discover):
    wrapper = "def ask(shape, client, model):\n    return client.responses.parse(model=model, text_format=shape)"
    code = (
        "import openai\nfrom llm import ask\nask(Out, openai.OpenAI(), 'gpt-5')\nask(Out, openai.AzureOpenAI(), 'mine')"
    )
    routes = [[(route.target, route.model) for route in call.routes] for call in discover(code, llm=wrapper).calls]
    assert routes == [[("openai", "gpt-5")], [("azure", "mine")]]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("class Plain:\n    a: str\nllm.with_structured_output(Plain)", "`Plain` cannot be read"),
        ("def ask(shape):\n    return llm.with_structured_output(shape)", "no caller was found"),
        ("from vendor import REPLY_SCHEMA\nllm.with_structured_output(REPLY_SCHEMA)", "outside the project"),
    ],
)
def test_a_call_whose_schema_cannot_be_read_is_still_listed(discover, code, reason):
    found = discover(code)
    (call,) = found.calls
    assert found.unresolved == [call.unresolved] and reason in call.unresolved.reason


MAP = """
import anthropic, openai
from pydantic import BaseModel
class Scores(BaseModel):
    by_name: dict[str, int]
def ask(shape):
    {}
    return {}.responses.parse(text_format=shape)
ask(Scores)
"""
CLAUDE = "if fallback: return anthropic.Anthropic().messages.parse(output_format=shape)"


@pytest.mark.parametrize(
    ("client", "config"), [("openai.OpenAI()", ""), ("openai.OpenAI(base_url=url)", "targets = ['openai']")]
)
def test_a_second_provider_weakens_no_finding_about_the_first(workspace, client, config):
    def errors(branch):
        workspace.write("app.py", MAP.format(branch, client))
        return {
            (one["rule"], one["target"], one["message"])
            for one in workspace.report("check")["findings"]
            if one["severity"] == "error"
        }

    workspace.write("schemalint.toml", config)
    alone = errors("pass")
    assert alone and alone <= errors(CLAUDE)


def test_the_hook_judges_a_schema_whose_call_was_edited(workspace):
    workspace.write("pyproject.toml", "")
    workspace.write("models.py", MAP.partition("def ask")[0])
    workspace.write(
        "app.py", "import openai\nfrom models import Scores\nopenai.OpenAI().responses.parse(text_format=Scores)"
    )
    assert workspace.run("check", "--hook", "app.py").code == 1
