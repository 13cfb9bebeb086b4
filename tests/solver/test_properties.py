"""Seeded checks of the solver against validators that share none of its code."""

import json
import random
import re
from itertools import product

import jsonschema_rs
import pytest

from schemalint.schema.formats import FORMATS
from schemalint.solver import Solver, includes, second_opinion
from schemalint.solver.builders.format_shapes import SHAPES, samples
from tests.solver import random_schemas

SEEDS = range(3)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_value_contradicts_a_yes_and_every_witness_stands(seed):
    rng = random.Random(seed)
    values = [random_schemas.value(rng) for _ in range(300)]
    answers = []
    for _ in range(200):
        inner, outer = random_schemas.pair(rng)
        inside, outside = (jsonschema_rs.Draft202012Validator(side).is_valid for side in (inner, outer))
        answer = includes(inner, outer, "standard")
        answers.append(answer.holds)
        if answer.holds:
            assert all(outside(value) for value in values if inside(value)), (inner, outer)
        elif answer.holds is False:
            assert inside(answer.witness) and not outside(answer.witness), (inner, outer)
            assert not second_opinion.proves_inclusion(inner, outer, generated=False), (inner, outer)
    assert answers.count(None) <= 2
    assert min(answers.count(True), answers.count(False)) > 50


def test_suspending_at_every_goal_changes_no_answer(monkeypatch):
    rng = random.Random(0)
    pairs = [random_schemas.pair(rng) for _ in range(300)]
    expected = [includes(*pair).holds for pair in pairs]
    monkeypatch.setattr("schemalint.solver.search._MAX_GOALS_ON_THE_STACK", 1)
    assert [includes(*pair).holds for pair in pairs] == expected


def respellings(schema):
    moved = json.loads(json.dumps(schema).replace('"#"', '"#/$defs/moved"'))
    yield {"$ref": "#/$defs/moved", "$defs": {"moved": moved}}
    yield {"not": {"not": schema}}
    yield {"oneOf": [{"allOf": [schema, {"type": "object"}]}, {"allOf": [schema, {"not": {"type": "object"}}]}]}
    yield {"if": schema, "else": False, "description": "The same."}
    yield json.loads(json.dumps(schema, sort_keys=True))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_schema_equals_its_respellings(seed):
    rng = random.Random(seed)
    for schema in (random_schemas.schema(rng) for _ in range(40)):
        solver = Solver("standard")
        # A wrapper would hide the root's annotations from an `unevaluated*` that refers back to it.
        for other in list(respellings(schema))[: 1 if '"#"' in json.dumps(schema) else None]:
            assert solver.includes(schema, other).holds is True, (schema, other)
            assert solver.includes(other, schema).holds is True, (schema, other)


def model(rng, depth=3):
    """A schema of the sort that a class becomes, both as it is and with its records closed."""
    sort = rng.choice(["record", "record", "union", "list", "map"]) if depth else "leaf"
    if sort == "leaf":
        return [{"type": rng.choice(["integer", "number"])}] * 2
    parts = {key: model(rng, depth - 1) for key in rng.sample("abc", rng.randint(1, 2))}
    required = [key for key in parts if rng.random() < 0.2]

    def build(side):
        held = {key: both[side] for key, both in parts.items()}
        first = next(iter(held.values()))
        closing = {"additionalProperties": False} if side else {}
        return {
            "record": {"type": "object", "properties": held, "required": required, **closing},
            "union": {"anyOf": list(held.values())},
            "list": {"type": "array", "items": first},
            "map": {"type": "object", "additionalProperties": first},
        }[sort]

    return build(0), build(1)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_semantics_is_standard_semantics_with_the_inner_records_closed(seed):
    rng = random.Random(seed)
    for _ in range(150):
        depth = rng.randint(1, 3)
        (inner, closed), outer = model(rng, depth), rng.choice(model(rng, depth))
        assert includes(inner, outer).holds is includes(closed, outer, "standard").holds is not None, (inner, outer)


def expression(rng, depth=3):
    if depth == 0:
        return rng.choice(["a", "b", "[ab]", "[^a]", "-", "^", "$", r"\b", "(?<!a)", "(?<=b)", ""])
    form = rng.choice(["%s%s", "%s%s", "(?:%s|%s)", "(?:%s)*%s", "(?:%s){1,2}%s", "(?=%s)%s", "(?!%s)%s"])
    return form % (expression(rng, depth - 1), expression(rng, rng.randrange(depth)))


@pytest.mark.parametrize("seed", SEEDS)
def test_pattern_inclusion_agrees_with_trying_every_short_text(seed):
    rng = random.Random(seed)
    texts = ["".join(letters) for length in range(5) for letters in product("ab-", repeat=length)]
    for _ in range(100):
        inner, outer = (f"^(?:{expression(rng)})$" for _ in range(2))
        answer = includes({"pattern": inner, "not": {"pattern": "[^ab-]", "type": "string"}}, {"pattern": outer})
        only_inner = [text for text in texts if re.search(inner, text) and not re.search(outer, text)]
        assert answer.holds is not None, (inner, outer)
        assert not (answer.holds and only_inner), (inner, outer)


@pytest.mark.parametrize("name", FORMATS)
def test_what_is_assumed_of_a_format_is_true_of_texts_near_its_samples(name):
    rng, shape = random.Random(0), SHAPES[name]
    assert all(map(FORMATS[name], samples(name, 100)))
    for _ in range(1500):
        text = rng.choice(shape.samples)
        for _ in range(rng.randint(0, 2)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(["", *"0169afgtzAZ-+:./~@%_ é"]) + text[at + rng.randint(0, 2) :]
        fits = bool(re.search(shape.pattern.replace("[^]", "(?s:.)"), text, re.ASCII))
        if FORMATS[name](text):
            assert fits and all(FORMATS[wider](text) for wider in shape.within), text
        else:
            assert not (fits and shape.is_exact), text
