"""Ten times the items or versions cost about ten times the calls, and long lists are still paired rightly."""

import sys
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemalint.config.verify import FieldSettings
from schemalint.verify.matching import same
from tests.samples import closed
from tests.verify.samples import STRING, array, counts, enum, jsonl

LINES = closed(lines=array(closed(sku=STRING, unit=enum("kg", "l"), price={"type": "number"})))
MOST = 13


def calls(workspace, *command):
    """How many of our own functions a command calls, and its report."""
    counted = 0

    def count(frame, event, _):
        nonlocal counted
        counted += event == "call" and frame.f_globals.get("__name__", "").startswith("schemalint.verify")

    sys.setprofile(count)
    try:
        report = workspace.report(*command)
    finally:
        sys.setprofile(None)
    assert report["errors"] == []
    return counted, report


# Each gives an output for the expected lines, with the share of right lists and of missed lines.
OUTPUTS = {
    "right": (lambda lines: lines, "", 1, 0),
    "shifted": (lambda lines: lines[len(lines) // 10 :], "", 0, 0.1),
    "reversed": (lambda lines: lines[::-1], "", 0, 0),
    "shuffled, one value wrong": (lambda lines: [{**line, "price": -1} for line in shuffled(lines)], "", 0, 0),
    "all wrong": (lambda lines: [{**line, "sku": "?", "price": -1} for line in lines], "", 0, 1),
    "unordered": (lambda lines: shuffled(lines), "unordered = true", 1, 0),
    "unordered, within a tolerance": (
        lambda lines: [{**line, "price": line["price"] + 1.5} for line in shuffled(lines)],
        "unordered = true\ntolerance = 2",
        1,
        0,
    ),
}


def shuffled(items):
    return Random(0).sample(items, len(items))


@pytest.mark.parametrize("kind", OUTPUTS)
def test_ten_times_the_items(workspace, kind):
    change, settings, right, missed = OUTPUTS[kind]
    workspace.write("order.json", LINES)
    workspace.write("schemalint.toml", f"[verify.fields.lines]\n{settings}")
    costs = []
    for size in (30, 300):
        lines = [{"sku": f"s{n}", "unit": ("kg", "l")[n % 2], "price": n} for n in range(size)]
        row = {"input": str(lines), "expected": {"lines": lines}, "output": {"lines": change(lines)}}
        workspace.write("outputs.jsonl", jsonl([row]))
        cost, report = calls(workspace, "verify", "order.json", "--outputs", "outputs.jsonl")
        [run] = report["runs"]
        assert (run["score"]["lines"]["hits"], counts(run["missed_items"]["lines"])) == (right, (missed * size, size))
        costs.append(cost)
    assert costs[1] <= MOST * costs[0]


def test_ten_times_the_versions(workspace):
    workspace.write("outputs.jsonl", jsonl({"expected": {"a": "x"}, "output": {"a": "x"}} for _ in range(10)))
    workspace.write("ticket.json", closed(a=STRING))
    costs = []
    for size in (20, 200):
        for number in range(size):
            record = {"format_version": 1, "source": "ticket.json"}
            workspace.write(f"contracts/ticket/1.0.{number}.json", {**closed(a=STRING), "x-schemalint": record})
        costs.append(calls(workspace, "verify", "ticket.json", "--outputs", "outputs.jsonl")[0])
    assert costs[1] <= MOST * costs[0]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=5))
def test_unordered_items_match_whenever_some_order_does(pairs):
    expected, actual = [one for one, _ in pairs], [other for _, other in pairs]
    possible = any(all(abs(a - b) <= 1 for a, b in zip(expected, order, strict=True)) for order in permutations(actual))
    assert same(expected, actual, FieldSettings(unordered=True, tolerance=1)) == possible


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(-2, 2)), min_size=13, max_size=80))
def test_so_do_those_of_a_long_list(pairs):
    expected, actual = [value for value, _ in pairs], shuffled([value + noise for value, noise in pairs])
    assert same(expected, actual, FieldSettings(unordered=True, tolerance=2))
