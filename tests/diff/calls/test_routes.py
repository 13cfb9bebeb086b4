"""A move to a provider, SDK or mode that enforces less."""

import pytest

from tests.diff.calls.edits import PARSE, PYTHON, TYPESCRIPT, added, judged, swapped

CLAUDE = 'Anthropic().messages.parse(model="claude-sonnet-4-5", messages=text, output_format=Ticket)'


def calls(expression):
    return swapped(PYTHON, "app.py", PARSE, expression)


def raw(strict):
    schema = (
        '{"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], "additionalProperties": False}'
    )
    body = f'{{"type": "json_schema", "json_schema": {{"name": "t", {strict} "schema": {schema}}}}}'
    return calls(f'OpenAI().chat.completions.create(model="gpt-4o", messages=text, response_format={body})')


def chain(options="", model='ChatOpenAI(model="gpt-4o")'):
    files = calls(f"{model}.with_structured_output(Ticket{options}).invoke(text)")
    return added(files, "app.py", "from langchain_openai import ChatOpenAI")


def script(model):
    return swapped(TYPESCRIPT, "app.ts", 'openai("gpt-4o")', model)


LOSSES = {
    "provider": (PYTHON, calls(CLAUDE), {"score"}),
    "script provider": (TYPESCRIPT, script('anthropic("claude-sonnet-4-5")'), {"score"}),
    "a second provider": (TYPESCRIPT, script('prompt ? openai("gpt-4o") : anthropic("claude-sonnet-4-5")'), {"score"}),
    "strict off": (raw('"strict": True,'), raw('"strict": False,'), {None}),
    "strict left out": (raw('"strict": True,'), raw(""), {None}),
    "json mode": (chain(), chain(', method="json_mode"'), {None}),
    "json mode anywhere": (chain(model="text"), chain(', method="json_mode"', "text"), {None}),
}
HARMLESS = {
    "enforces more": (calls(CLAUDE), PYTHON),
    "strict on": (raw(""), raw('"strict": True,')),
    "provider unknown": (TYPESCRIPT, script("pick()")),
    "provider known": (script("pick()"), script('anthropic("claude-sonnet-4-5")')),
    "strict unknown": (raw('"strict": True,'), raw('"strict": text.strict,')),
    "an added call": (PYTHON, added(PYTHON, "app.py", f"def other(text):\n    return {CLAUDE}\n")),
}


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_is_listed_with_its_field(workspace, name):
    before, after, fields = LOSSES[name]
    code, changes = judged(workspace, before, after)
    assert (code, {(one["kind"], one["field"]) for one in changes}) == (
        1,
        {("enforcement-lost", one) for one in fields},
    )
    assert [workspace.run(command).code for command in ("release", "diff")] == [0, 0]


@pytest.mark.parametrize("name", HARMLESS)
def test_no_loss_is_proved(workspace, name):
    assert judged(workspace, *HARMLESS[name]) == (0, [])
