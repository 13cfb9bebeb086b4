"""The modelled helpers against the requests that the real packages make. `make zod-expected` records those."""

import json
from functools import cache
from pathlib import Path

import pytest

from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Route, Send
from schemalint.targets.delivery import Planner
from schemalint.targets.outcomes import outcomes_of
from schemalint.tree.memory import MemoryTree

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "expected/requests.json").read_text("utf-8"))
ROUTES = sorted({case.rpartition(" ")[0] for case in RECORDED})
ANNOTATIONS = ("$schema", "title", "description")
# Where the model departs from the package, and why.
DEPARTURES = {
    **dict.fromkeys(
        (
            case
            for case, real in RECORDED.items()
            if case.endswith(" anything") and "'required': ['a']" not in str(real) and "schema" in real
        ),
        "Zod 3 lets `z.any()` be left out; it stays required, because a schema that is unknown looks the same",
    ),
    **dict.fromkeys(
        ("4 ai-sdk@5 gemini output tagged", "4 ai-sdk@6 gemini output tagged"),
        "`oneOf` is forwarded; whether Gemini takes it is not on record",
    ),
    **dict.fromkeys(
        ("3 mcp openai tool rootArray", "4 mcp openai tool rootArray"),
        "the server lists no arguments; the array is kept, so that the target refuses it",
    ),
}


@cache
def project(major):
    text = (HERE / "sent.ts").read_text("utf-8").replace('"zod"', f'"zod/v{major}"')
    found = Project(MemoryTree({"sent.ts": text}))
    return {schema.name: schema for schema in found.discover(["sent.ts"]).schemas}, Planner(found.tree, found.config)


def sent(case):
    major, via, target, mode, name = case.split()
    schemas, planner = project(major)
    (via, _, version), (target, _, model) = via.partition("@"), target.partition(":")
    is_strict = RECORDED[case].get("strict") or via.startswith("openai") or "anthropic output" in case
    route = Route(target, via, mode, is_strict or RECORDED[case].get("strict"), False, model or None, version or None)
    return replace(schemas[name], sends=(Send("test", None, route),)), planner


def essence(node, root):
    """A schema less its annotations, with references written out and the spellings of one thing made the same."""
    if isinstance(node, list):
        return [essence(each, root) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return essence(root["$defs"][node["$ref"].rpartition("/")[2]], root)
    kept = {key: essence(value, root) for key, value in node.items() if key not in (*ANNOTATIONS, "$defs")}
    if isinstance(kept.get("type"), str):
        kept["type"] = kept["type"].lower()
    if isinstance(kept.get("type"), list):
        kept["anyOf"] = [{"type": name} for name in kept.pop("type")]
    if kept.pop("nullable", False):
        kept = {"anyOf": [kept, {"type": "null"}]}
    return kept


def cases(route, key):
    return [case for case, real in RECORDED.items() if case.startswith(f"{route} ") and key in real]


@pytest.mark.parametrize("route", ROUTES)
def test_sends_what_the_package_sends(route):
    differing = {}
    for case in cases(route, "schema"):
        schema, planner = sent(case)
        (delivery,) = planner.deliveries(schema)
        ours, real = delivery.document, RECORDED[case]["schema"]
        assert not delivery.draft.refusals, case
        assert not (RECORDED[case].get("as") == "tool" and delivery.is_enforced), case
        assert (RECORDED[case].get("as") == "openapi") == (delivery.target == "gemini-openapi"), case
        if essence(ours, ours) != essence(real, real):
            differing[case] = (ours, real)
    assert set(differing) == DEPARTURES.keys() & cases(route, "schema"), differing


@pytest.mark.parametrize("route", [route for route in ROUTES if cases(route, "throws")])
def test_what_makes_the_package_throw_is_an_error(route):
    for case in cases(route, "throws"):
        schema, planner = sent(case)
        assert "rejects" in {outcome.kind for outcome in outcomes_of(planner, schema)}, case


@pytest.mark.parametrize("route", ROUTES)
def test_an_ordinary_schema_draws_no_error_or_warning(route):
    # Genkit does lose null on its way to the OpenAPI dialect.
    loses_null = route in ("3 genkit gemini tool", "3 genkit gemini-openapi output")
    for name in ("plain", "integer") if loses_null else ("plain", "nullable", "integer"):
        schema, planner = sent(f"{route} {name}")
        outcomes = outcomes_of(planner, schema)
        assert [each for each in outcomes if each.kind != "unchecked" and each.severity != "note"] == [], name
