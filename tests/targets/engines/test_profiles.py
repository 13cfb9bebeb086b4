"""Hold each engine's profile against the engine itself."""

import json

import pytest

from schemalint.schema import Outline
from schemalint.schema.dialects import with_nullable
from schemalint.schema.referee import Referee
from schemalint.targets.checks.conditions import applies
from schemalint.targets.engines.masks import PACKAGES
from schemalint.targets.engines.process import as_output, shared_engine
from schemalint.targets.judge import judge
from schemalint.targets.profiles import Catalog
from tests.targets.engines.constructs import CONSTRUCTS, INTEGER, Raw, mapping

pytestmark = pytest.mark.xdist_group("engines")

# Where an engine strays too little for a finding. The fact on the keyword must say so in its note.
CAVEATS = {
    "xgrammar": {
        "length with escapes": "maxLength",
        "escape under a dot": "pattern",
        "impossible day": "format",
        "host name with capitals": "format",
        "many decimal places": "minimum",
    },
    "llguidance": {},
    "outlines": {
        "address with capitals": "format",
        "key with escapes": "properties",
        "open object": "additionalProperties",
        "deep free-form value": "additionalProperties",
    },
}


def observe(engine, construct):
    """What the engine does, in the words of a profile."""
    outputs = [value.text if isinstance(value, Raw) else as_output(value) for value in construct.values]
    trial = shared_engine(engine).trial(construct.schema, outputs)
    assert not trial.failure
    if trial.refusal:
        return {"rejected"}
    return {
        "ignored" if is_admitted else "blocks"
        for output, is_admitted in zip(outputs, trial.admitted, strict=True)
        if is_admitted != is_valid(construct.meant or construct.schema, output)
    }


def is_valid(schema, output):
    try:
        value = json.loads(output)
    except ValueError:
        return False
    # OpenAPI's `nullable` means what its author thinks, and a reference that leads nowhere allows nothing.
    return bool(Referee(with_nullable(schema), formats=True).accepts(value))


def predict(profile, construct):
    rulings = judge(Outline(construct.schema), profile)
    # An object that can only be empty is reported as not enforced, since that is how it shows.
    verdicts = {"blocks" if ruling.check == "empty-object" else ruling.fact.verdict for ruling in rulings}
    return {"rejected"} if "rejected" in verdicts else verdicts


def deciding_fact(profile, node, keyword):
    return next((fact for fact in profile.keywords.get(keyword, ()) if applies(fact, node, keyword)), profile.unlisted)


def deciding_facts(profile, construct):
    outline = Outline(construct.schema)
    on_keywords = {
        (deciding_fact(profile, node, keyword), keyword) for node in outline.nodes.values() for keyword in node.keywords
    }
    return on_keywords | {(ruling.fact, ruling.check) for ruling in judge(outline, profile) if ruling.check}


@pytest.mark.parametrize("name", CONSTRUCTS)
@pytest.mark.parametrize("engine", PACKAGES)
def test_the_profile_says_what_the_engine_does(engine, name):
    profile, construct = Catalog().get(engine), CONSTRUCTS[name]
    predicted, observed = predict(profile, construct), observe(engine, construct)
    if keyword := CAVEATS[engine].get(name):
        assert not predicted
        assert observed in ({"ignored"}, {"blocks"})
        assert any(fact.note for fact in profile.keywords[keyword] if fact.verdict == "enforced")
    elif "unknown" not in predicted:
        # One fault can both let an invalid value in and keep a valid one out.
        assert predicted <= observed
        assert bool(predicted) == bool(observed)


@pytest.mark.parametrize("engine", PACKAGES)
def test_every_fact_and_keyword_is_tested(engine):
    profile = Catalog().get(engine)
    tested = set().union(*(deciding_facts(profile, construct) for construct in CONSTRUCTS.values()))
    facts = {fact for facts in profile.keywords.values() for fact in facts}
    assert {*facts, *profile.structure.values(), profile.unlisted} - {fact for fact, _ in tested} == set()
    assert profile.keywords.keys() - {keyword for _, keyword in tested} == set()
    assert not profile.limits


@pytest.mark.parametrize("engine", PACKAGES)
def test_keys_come_in_declared_order(engine):
    schema = mapping(properties={"z": INTEGER, "a": INTEGER}, required=["a"], additionalProperties=False)
    trial = shared_engine(engine).trial(schema, ['{"z":1,"a":1}', '{"a":1,"z":1}'])
    assert trial.admitted == [True, False]
    assert Catalog().get(engine).key_order == "declared"


@pytest.mark.parametrize("engine", PACKAGES)
def test_the_profile_names_the_version_that_was_measured(engine):
    assert shared_engine(engine).version in Catalog().get(engine).title
