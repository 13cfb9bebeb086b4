import pytest

SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}, "mood": {"type": "string"}}}
CALL = """
import json
from openai import OpenAI

with open("schemas/note.json") as file:
    schema = json.load(file)
form = {"type": "json_schema", "json_schema": {"name": "note", "schema": schema}}
response = OpenAI().chat.completions.create(response_format=form)
note = json.loads(response.choices[0].message.content)
print(note["title"])
"""
READERS = '[discovery.readers]\n"schemas/*.json" = ["app/*"]'


@pytest.mark.parametrize(
    ("files", "unused"),
    [
        ({}, []),
        ({"app/a.py": CALL}, ["mood"]),
        ({"app/a.py": CALL + "print(note)"}, []),
        ({"app/a.py": CALL.replace("schemas/", "other/")}, []),
        ({"app/a.py": CALL, "app/b.ts": "import note from '../schemas/note.json'"}, []),
        ({"app/a.py": "def f(note):\n    print(note['title'])"}, []),
        ({"app/a.py": "def f(note):\n    print(note['title'])", "schemalint.toml": READERS}, ["mood"]),
        ({"app/a.py": "def f(note):\n    save(note, note.get('title'))", "schemalint.toml": READERS}, []),
    ],
)
def test_the_readers_of_a_file(workspace, files, unused):
    for path, content in {"schemas/note.json": SCHEMA, **files}.items():
        workspace.write(path, content)
    findings = workspace.report("check", "schemas/note.json", "--select", "unused-field")["findings"]
    assert [finding["field"] for finding in findings] == unused
