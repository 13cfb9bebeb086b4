import pytest
from pydantic import BaseModel

import schemalint
from tests.samples import closed
from tests.verify.samples import CLOSED, OPEN, STRING, TICKETS, enum

BILL = {"input": "Bill", "expected": {"topic": "billing"}}


def guess(messages, schema):
    members = schema["properties"]["topic"]["enum"]
    return {"topic": members[{"Invoice": 0, "Parcel": 1}.get(messages[-1]["content"].split()[0], -1)]}


def test_a_function_is_the_model(workspace):
    result = schemalint.verify(CLOSED, OPEN, cases=TICKETS, model=guess)
    assert (result.schemas[0].verdict, result.model.name) == ("better", "guess")


def test_a_function_is_never_cached_and_may_fail(workspace):
    class Ticket(BaseModel):
        topic: str

    answers = iter([Ticket(topic="billing"), '{"topic": "shipping"}'])
    results = [schemalint.verify(CLOSED, cases=[BILL], model=lambda *_: next(answers)) for _ in range(3)]
    assert [result.schemas[0].runs[0].fields["topic"].rates["score"].hits for result in results[:2]] == [1, 0]
    assert (results[2].exit_code, "StopIteration" in results[2].errors[0].message) == (2, True)


@pytest.mark.parametrize(
    "prompt", ["Route: {input}", [{"role": "user", "content": "Route: {input}"}], "prompt.txt", "my prompt"]
)
def test_a_prompt_is_text_or_messages_or_a_file(workspace, prompt):
    workspace.write("prompt.txt", "Route: {input}")
    workspace.write("my prompt", "Route: {input}")
    asked = []
    schemalint.verify(CLOSED, cases=[BILL], prompt=prompt, model=lambda messages, _: asked.append(messages) or "{}")
    assert asked == [[{"role": "user", "content": "Route: Bill"}]]


def test_outputs_need_no_model(workspace):
    def log(topic):
        return [{**BILL, "id": n, "output": {"topic": topic}} for n in range(8)]

    assert schemalint.verify(CLOSED, outputs=log("billing")).schemas[0].runs[0].valid.hits == 8
    assert schemalint.verify(CLOSED, OPEN, outputs=[log("billing"), log("other")]).schemas[0].verdict == "worse"


def test_fixes_are_measured(workspace):
    schema = closed(topic=enum("billing", "shipping", "returns"))
    [verified] = schemalint.verify(schema, cases=TICKETS, model=guess, fixes=True).schemas
    assert [run.fields["topic"].rates["abstention"].hits for run in verified.runs[:2]] == [0, 8]


def scored(**scorers):
    rows = [{"expected": {"gist": ["late"]}, "output": {"gist": text}} for text in ("It is late.", "It is lost.")]
    return schemalint.verify(closed(gist=STRING), outputs=rows, scorers=scorers).schemas[0].runs[0]


def test_a_scorer_judges_its_field(workspace):
    run = scored(gist=lambda words, text: all(word in text for word in words))
    assert [output.marks["gist"][0].right for output in run.outputs] == [True, False]
    with pytest.raises(schemalint.SchemalintError, match="True or False"):
        scored(gist=lambda *_: 0.3)


def test_a_scorer_of_no_field_is_refused(workspace):
    with pytest.raises(schemalint.SchemalintError, match="did you mean `topic`"):
        schemalint.verify(CLOSED, cases=[BILL], model=guess, scorers={"topics": lambda *_: True})
