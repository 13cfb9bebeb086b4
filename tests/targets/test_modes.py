"""Which targets a schema gets, what a mode enforces, and what is said when no target is known."""

from pathlib import Path

import pytest
from pydantic import BaseModel, Field

from schemalint.config import Config
from schemalint.config.tables import validated
from schemalint.errors import SchemalintError
from schemalint.schema import Route, Send, Unknown
from schemalint.targets.consensus import common_outcomes
from schemalint.targets.delivery import Planner
from schemalint.targets.outcomes import outcomes_of
from schemalint.targets.profiles import Catalog
from schemalint.tree import FolderTree
from tests.samples import closed
from tests.targets.helpers import INTEGER, STRING, STRINGS, delivery, findings, planner, schema_of

FAULTY = {"type": "object", "properties": {"tags": {**STRINGS, "uniqueItems": True}}}
ONE_NOTE = [("ignores", "strict", "note")]


class Review(BaseModel):
    reasoning: str = ""
    verdict: bool
    grade: int = Field(ge=0, le=5)


def send(target, mode="output", strict=None, via="none"):
    return Send("call", route=Route(target, via, mode, strict))


@pytest.mark.parametrize(
    ("target", "mode", "strict"),
    [
        ("openai", "output", False),
        ("openai", "tool", False),
        ("openai", "tool", None),
        ("openai", "json-mode", None),
        ("anthropic", "tool", False),
        ("groq", "output", False),
        ("ollama-cloud", "output", True),
    ],
)
def test_a_mode_that_enforces_nothing_is_said_once(target, mode, strict):
    assert findings(FAULTY, target, send(target, mode, strict)) == ONE_NOTE


def test_some_targets_have_no_switch():
    assert findings(FAULTY, "gemini", send("gemini", "tool", False)) == [("ignores", "uniqueItems", None)]
    assert delivery(FAULTY, "xai", send("xai", "tool", False)).is_enforced


def test_naming_a_target_does_not_make_a_tool_strict():
    assert findings(FAULTY, "openai", send(None, "tool")) == [("ignores", "strict", "note")]
    assert ("rejects", "uniqueItems", None) in findings(FAULTY, "openai", send(None, "tool", True))


@pytest.mark.parametrize(
    ("target", "keyword", "value"), [("openai", "propertyNames", STRING), ("anthropic", "allOf", [closed(a=STRING)])]
)
def test_some_refusals_hold_without_strict(target, keyword, value):
    found = findings({**FAULTY, keyword: value}, target, send(target, "tool", False))
    assert found == [*ONE_NOTE, ("rejects", keyword, None)]


def test_flags_win_then_overrides_then_sends_then_config():
    def targets(*flags, sends=(), path="app/a.json"):
        planning = planner(*flags, targets=["groq"], overrides=[{"paths": ["local/**"], "targets": ["ollama"]}])
        return [one.target for one in planning.deliveries(schema_of(FAULTY, *sends, path=path))]

    assert targets() == ["groq"]
    assert targets(sends=[send("xai"), send("xai")]) == ["xai"]
    assert targets(sends=[send("xai")], path="local/a.json") == ["ollama"]
    assert targets("claude", sends=[send("xai")], path="local/a.json") == ["claude"]


def test_a_call_moved_to_another_provider_leaves_its_sdk_behind():
    assert delivery(Review, "anthropic", send("openai", via="openai")).via == "anthropic"
    assert delivery(Review, "anthropic", send("openai", via="instructor")).via == "instructor"
    assert delivery(Review, "groq", send(None, via="openai")).via == "openai"


def test_only_the_flag_converts_a_json_file():
    planning = Planner(FolderTree(Path.cwd()), validated(Config, {"via": "openai"}), ["groq"])
    assert [planning.deliveries(schema_of(source))[0].via for source in (FAULTY, Review)] == ["none", "openai"]
    assert delivery(FAULTY, "groq", via="openai").document["required"] == ["tags"]


def test_what_an_unknown_client_may_mend_is_a_note():
    assert {cap for _, _, cap in findings(Review, "groq")} == {"note"}
    assert {cap for _, _, cap in findings(Review, "groq", via="none")} == {None}


@pytest.mark.parametrize(("options", "meant"), [({"targets": ["antropic"]}, "anthropic"), ({"via": "opnai"}, "openai")])
def test_a_misspelt_name_gets_a_suggestion(options, meant):
    with pytest.raises(SchemalintError, match=f"did you mean `{meant}`"):
        planner(**options)


@pytest.mark.parametrize(
    ("target", "via", "order"),
    [
        ("openai", None, "reasoning verdict grade"),
        ("anthropic", None, "verdict grade reasoning"),
        ("ollama", None, "verdict grade reasoning"),
        ("ollama", "openai", "reasoning verdict grade"),
        ("gemini-openapi", "none", "grade verdict reasoning"),
        ("gemini-openapi", None, "reasoning verdict grade"),
        ("cohere", None, "reasoning verdict grade"),
    ],
)
def test_key_order_belongs_to_the_target_and_its_sdk(target, via, order):
    sent = delivery(Review, target, via=via)
    assert [field.name for field in sent.key_order(sent.schema.outline.root)] == order.split()
    assert list(sent.ordered_document["properties"]) == order.split()


def test_property_ordering_puts_its_keys_first():
    document = {**closed(b=STRING, a=STRING, c=STRING), "propertyOrdering": ["c", "missing"]}
    assert list(delivery(document, "gemini-openapi").ordered_document["properties"]) == ["c", "a", "b"]


def test_key_order_of_an_inlined_class():
    class Outer(BaseModel):
        review: Review | None

    sent = delivery(Outer, "gemini-openapi")
    assert sent.key_order(sent.schema.outline.at("/$defs/Review"))[0].name == "reasoning"


@pytest.mark.parametrize(
    ("field", "keywords"),
    [
        ({**INTEGER, "minimum": 0, "maximum": 9, "default": 1}, []),
        ({**STRING, "minLength": 1, "pattern": "^a$"}, []),
        ({"oneOf": [STRING, INTEGER]}, []),
        ({"type": "object", "additionalProperties": STRING}, ["additionalProperties"]),
        ({**STRINGS, "uniqueItems": True}, ["uniqueItems"]),
    ],
)
def test_with_no_target_only_shared_faults_are_noted(field, keywords):
    found = common_outcomes(Catalog(), schema_of({"type": "object", "properties": {"field": field}}))
    assert [one.keyword for one in found] == keywords
    assert all(one.severity == "note" and "--target" in one.help for one in found)


@pytest.mark.parametrize("target", ["openai", "anthropic"])
def test_a_type_that_could_not_be_read_is_not_blamed(target):
    unknowns = (Unknown("/properties/parts/items", "imported from elsewhere"),)
    schema = schema_of(closed(parts={"type": "array", "items": {}}), unknowns=unknowns)
    assert outcomes_of(planner(target, via=target), schema) == []


def test_a_tool_may_take_no_arguments():
    empty = {"type": "object", "properties": {}}
    assert [one.keyword for one in common_outcomes(Catalog(), schema_of(empty, send(None, "output")))] == ["properties"]
    assert common_outcomes(Catalog(), schema_of(empty, send(None, "tool", True))) == []
    assert findings(empty, "openai", send("openai", "tool", False)) == []


@pytest.mark.parametrize(("strict", "keywords"), [(True, ["additionalProperties"]), (None, [])])
def test_with_no_target_a_tool_is_judged_only_if_it_is_strict(strict, keywords):
    schema = schema_of({**closed(a=STRING), "additionalProperties": True}, send(None, "tool", strict))
    assert [one.keyword for one in common_outcomes(Catalog(), schema)] == keywords


@pytest.mark.parametrize(
    ("target", "mode", "is_shown"),
    [
        ("ollama", "output", False),
        ("sglang", "output", False),
        ("ollama", "tool", True),
        ("ollama", "json-mode", None),
        ("azure", "output", True),
        ("cohere", "output", None),
    ],
)
def test_whether_the_model_is_shown_the_schema(target, mode, is_shown):
    assert delivery({"type": "object"}, target, Send("call", route=Route(target, mode=mode))).is_shown is is_shown
