"""Which engine each server gives a schema to."""

import pytest

from schemalint.schema import Outline
from schemalint.targets.judge import deciding_profile
from schemalint.targets.profiles import Catalog
from tests.targets.engines.constructs import CONSTRUCTS
from tests.targets.helpers import findings

ROUTES = {
    "xgrammar": ["enum", "format date", "maxLength", "not", "patternProperties", "propertyNames"],
    "llguidance": [
        *("multipleOf", "uniqueItems off", "format iri", "maxLength beside pattern", "pattern, unicode property"),
        *("propertyNames beside properties", "propertyNames on a map", "draft 7 tuple", "unused set"),
    ],
    "outlines": ["patternProperties beside properties", "two patternProperties"],
}


@pytest.mark.parametrize(("engine", "name"), [(engine, name) for engine, names in ROUTES.items() for name in names])
def test_vllm_falls_back_from_xgrammar(engine, name):
    assert deciding_profile(Outline(CONSTRUCTS[name].schema), Catalog().get("vllm")).engine == engine


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("uniqueItems", [("rejects", "uniqueItems", None)]),
        ("fractional multipleOf", [("rejects", "multipleOf", "warning")]),
        ("draft 7 tuple", [("rejects", "items", "warning")]),
        ("not", [("ignores", "not", None)]),
        ("enum", []),
    ],
)
def test_vllm_is_judged_by_the_engine_that_gets_the_schema(name, expected):
    assert findings(CONSTRUCTS[name].schema, "vllm") == expected


@pytest.mark.parametrize("server", ["sglang", "tensorrt-llm"])
def test_the_other_servers_are_judged_as_xgrammar(server):
    assert findings(CONSTRUCTS["uniqueItems"].schema, server) == [("ignores", "uniqueItems", None)]
    assert Catalog().get(server).engine == "xgrammar"
