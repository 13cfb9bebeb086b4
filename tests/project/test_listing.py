from tests.samples import VERDICT_FIRST

PIPELINE = """
import instructor, openai
from pydantic import BaseModel

client = instructor.from_openai(openai.OpenAI())

class Topic(BaseModel):
    name: str

class Post(BaseModel):
    body: str

def topics(text):
    messages = [{"role": "user", "content": f"List the topics of {text}"}]
    return client.chat.completions.create(model="gpt-5", messages=messages, response_model=list[Topic])

def write(text):
    first = topics(text)[0]
    messages = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": f"Write on {first.name}"}]
    return client.chat.completions.create(model="gpt-5", messages=messages, response_model=Post)
"""


def test_json_gives_each_call_with_its_route_prompt_and_feeds(workspace):
    workspace.write("app.py", PIPELINE)
    report = workspace.report("list")
    first, second = report["calls"]
    assert (first["id"], first["path"], first["line"]) == ("app.py::topics", "app.py", 14)
    assert (first["schemas"], first["shapes"]) == (["app.py::Topic"], ["list[app.py::Topic]"])
    assert [(route["target"], route["model"], route["via"]) for route in first["routes"]] == [
        ("openai", "gpt-5", "instructor")
    ]
    assert first["prompt"] == [{"role": "user", "text": "List the topics of {text}"}]
    assert (first["feeds"], second["feeds"]) == (["app.py::write"], [])
    assert [(schema["fields"], schema["sends"][0]["call"]) for schema in report["schemas"]] == [
        (["body"], "app.py::write"),
        (["name"], "app.py::topics"),
    ]


def test_text_shows_the_same(workspace):
    workspace.write("app.py", PIPELINE)
    shown = workspace.run("list").out
    for line in ("sends: list[app.py::Topic]", "route: openai gpt-5 via instructor", "feeds: app.py::write", "2 calls"):
        assert line in shown


def test_recordings_count_only_when_their_folder_is_named(workspace):
    workspace.write("tests/shape.json", VERDICT_FIRST)
    workspace.write("tests/cassettes/reply.json", VERDICT_FIRST)

    def listed(path):
        return [schema["id"] for schema in workspace.report("list", "--all", path)["schemas"]]

    assert listed(".") == ["tests/shape.json"]
    assert listed("tests/cassettes") == ["tests/cassettes/reply.json"]
