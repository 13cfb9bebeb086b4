"""Small schemas and cases that the verifier's tests share."""

import json

from tests.samples import closed

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STRING = {"type": "string"}
NULLABLE = {"type": ["string", "null"]}


def enum(*members):
    return {"type": "string", "enum": list(members)}


def array(items):
    return {"type": "array", "items": items}


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def counts(rate):
    return rate["hits"], rate["total"]


def comparison(report, metric, field=None):
    [found] = (one for one in report["comparisons"] if (one["metric"], one["field"]) == (metric, field))
    return found


CLOSED = closed(topic=enum("billing", "shipping"))
OPEN = closed(topic=enum("billing", "shipping", "other"))
TICKETS = [
    {"id": "s1", "input": "I was charged twice.", "expected": {"topic": "billing"}, "shot": True},
    {"id": "s2", "input": "Do you like jazz?", "absent": ["topic"], "shot": True},
    {"id": "s3", "input": "My parcel is late.", "expected": {"topic": "shipping"}, "shot": True},
    *({"id": f"b{n}", "input": f"Invoice {n} is wrong.", "expected": {"topic": "billing"}} for n in range(8)),
    *({"id": f"p{n}", "input": f"Parcel {n} is lost.", "expected": {"topic": "shipping"}} for n in range(8)),
    *({"id": f"x{n}", "input": f"Sing song {n}.", "absent": ["topic"]} for n in range(8)),
]


def write_pair(workspace, old=CLOSED, new=OPEN, cases=TICKETS):
    """Returns the arguments that verify the pair."""
    workspace.write("v1.json", old)
    workspace.write("v2.json", new)
    workspace.write("cases.jsonl", jsonl(cases))
    return "verify", "--old", "v1.json", "--new", "v2.json", "--cases", "cases.jsonl"
