"""Our routes and conversions against what the real libraries sent. `make sdk-records` records that."""

import json
import re

import pytest

from schemalint.project import Project
from schemalint.records import replace
from schemalint.schema import Outline, Route, Send
from schemalint.targets.judge import judge
from schemalint.tree.memory import MemoryTree
from tests.targets.classes import CLASSES
from tests.targets.helpers import planner, schema_of
from tests.targets.recorded import forms, wire
from tests.targets.recorded.libraries import LIBRARIES

CALLS = [
    pytest.param(name, call, id=f"{name}-{n}") for name in LIBRARIES for n, call in enumerate(LIBRARIES[name].calls)
]
DECLARED = {
    "class": "from pydantic import BaseModel\nclass Out(BaseModel):\n    a: str",
    "typeddict": "from typing_extensions import TypedDict\nclass Out(TypedDict):\n    a: str",
    "dict": 'Out = {"title": "Out", "type": "object", "properties": {"a": {"type": "string"}}}',
}
DOCUMENTS = {name: model.model_json_schema() for name, model in CLASSES.items()}
LOOPS = ["tree", "root-Tree", "root-Chain", "root-Loop"]
# These change nothing that a model may write.
UNBINDING = ("default", "examples", "discriminator", "propertyOrdering", "$defs")
# Where we depart from the library: a pattern for the calls, the schemas, and what it does that is not modelled.
DEPARTURES = [
    ("^langchain.* typeddict", ["free-map", "union"], "it goes through Pydantic 1, which loses null and `true`"),
    ("(?s)^langchain .*Google.*(function_calling|bind_tools)", ["described-deeper"], "inside a list, null is lost"),
    ("(?s)^langchain .*Google.*function_calling", ["root-list"], "a root that is no object is sent with no schema"),
    ("(?s)^langchain-0.2 class.*json_schema", ["tagged", "tagged-list"], "it comes with openai 1, which keeps `oneOf`"),
    ("^litellm .*anthropic/", LOOPS, "the loop is left as a dangling reference, which is refused just the same"),
    ("^fastmcp", ["tagged", "tagged-list"], "a tag that has a default becomes required"),
]


def traced(name, call):
    """The call's schema, as found in a project that pins the library and holds the call."""
    library = LIBRARIES[name]
    if call.route:
        route = Route(via=re.sub(r"-[\d.]+$", "", name), **call.route)
        return schema_of(CLASSES["plain"], Send("call", route=route), library=call.form)
    files = {
        "app.py": f"{library.imports}\n{DECLARED[call.form]}\n{call.code}\n",
        "requirements.txt": library.pins.replace(" ", "\n"),
    }
    (schema,) = Project(MemoryTree(files)).discover(["app.py"]).schemas
    return schema


def meaning(node, root, depth=0):
    """What a schema allows, with references written out as far as any sample goes."""
    if isinstance(node, list):
        return [meaning(each, root, depth) for each in node]
    if not isinstance(node, dict) or depth > 5:
        return None if isinstance(node, dict) else node
    if reference := node.get("$ref"):
        named = root if reference == "#" else root.get("$defs", {}).get(reference.rpartition("/")[2], {"dangles": True})
        return meaning(named | {key: held for key, held in node.items() if key != "$ref"}, root, depth)
    if list(node.keys() - UNBINDING) == ["anyOf"] and len(node["anyOf"]) == 1:
        return meaning(node["anyOf"][0], root, depth)
    kept = {key: held for key, held in node.items() if key not in UNBINDING and held != [] and held is not None}
    if "const" in kept:
        kept["enum"] = [kept.pop("const")]
    if "enum" in kept:
        kept = {key: held for key, held in kept.items() if key not in ("type", "format")}
    inner = {name: meaning(held, root, depth + 1) for name, held in kept.pop("properties", {}).items()}
    return {key: meaning(held, root, depth + 1) for key, held in kept.items()} | {"properties": inner}


def unclosed(schema):
    """Some libraries close objects even where no provider asks for it."""
    return json.loads(
        json.dumps(schema),
        object_pairs_hook=lambda pairs: dict(p for p in pairs if p != ("additionalProperties", False)),
    )


def refusals(document, delivery):
    rulings = judge(Outline(document), delivery.profile, delivery.mode)
    return {one.what for one in rulings if one.fact.verdict == "rejected" and not one.fact.disputed}


def difference(delivery, real):
    raised = bool(delivery.draft and delivery.draft.refusals)
    if raised or "raises" in real:
        return None if raised == ("raises" in real) else ("raises", raised, real)
    if delivery.mode != real["mode"] or real["mode"] == "json-mode":
        return None if delivery.mode == real["mode"] else ("mode", delivery.mode, real["mode"])
    if real.get("openapi", False) != (delivery.target == "gemini-openapi"):
        return "dialect", delivery.target
    if delivery.profile.enforcement.get(delivery.mode) == "strict" and delivery.is_enforced != bool(real["strict"]):
        return "strict", delivery.strict, real["strict"]
    ours, theirs = wire.essence(delivery.document), wire.essence(real["schema"])
    if not delivery.is_enforced or delivery.target == "gemini":
        ours, theirs = unclosed(ours), unclosed(theirs)
    if meaning(ours, ours) != meaning(theirs, theirs):
        return "schema", ours, theirs
    if delivery.is_enforced and refusals(ours, delivery) != refusals(theirs, delivery):
        return "refusals", ours, theirs
    return None


def differences(name, call):
    found, plan, records = traced(name, call), planner(), wire.load(name)[forms.key(call)]
    for case in forms.cases(call):
        deliveries = plan.deliveries(replace(found, document=DOCUMENTS[case]))
        if what := difference(deliveries[0], records[case]) if len(deliveries) == 1 else ("routes", found.sends):
            yield case, what


@pytest.mark.parametrize(("name", "call"), CALLS)
def test_we_send_what_the_library_sent_and_raise_where_it_raised(name, call):
    found = dict(differences(name, call))
    known = {case for part, cases, _ in DEPARTURES if re.search(part, f"{name} {forms.key(call)}") for case in cases}
    assert found.keys() == known.intersection(forms.cases(call)), (call.code, found)
