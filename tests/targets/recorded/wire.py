"""Where the schema is in each provider's request, and the file that holds the records of one library."""

import json
from functools import cache
from pathlib import Path

RECORDS = Path(__file__).with_name("records")
_NO_SCHEMAS = ({"type": "text"}, {"type": "json_object"})
_NUMBERED_TYPES = dict(enumerate(("string", "number", "integer", "boolean", "array", "object"), 1))
_NAMES = ("properties", "$defs")
# The key that holds a schema. Gemini's SDK sends some in snake case.
_OUTPUTS = ("schema", "responsejsonschema", "responseschema", "format")
_TOOLS = ("parameters", "inputschema", "parametersjsonschema")


def carried(body):
    """The mode, the strictness and the schema of a request, and whether that is in Gemini's OpenAPI dialect."""
    holder, key = next(_holders(body), (None, None))
    if holder is None:
        return {"mode": "json-mode"}
    schema = json.loads(holder[key]) if isinstance(holder[key], str) else holder[key]
    found = {"mode": "output" if _bare(key) in _OUTPUTS else "tool", "strict": holder.get("strict")}
    if "contents" in body:
        found["openapi"] = "json" not in _bare(key)
    return found | {"schema": essence(schema.get("json", schema))}


def _bare(key):
    return key.replace("_", "").lower()


def _holders(value):
    for key, held in value.items() if isinstance(value, dict) else enumerate(value):
        is_schema = (isinstance(held, dict) and held.get("type") != "json_schema") or key == "schema"
        if is_schema and _bare(str(key)) in _OUTPUTS + _TOOLS and held not in _NO_SCHEMAS:
            yield value, key
        elif isinstance(held, dict | list):
            yield from _holders(held)


def essence(schema):
    """A schema in one spelling, less its titles and descriptions."""
    if isinstance(schema, list):
        return list(map(essence, schema))
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for key, held in schema.items():
        first, *rest = key.split("_")
        keyword = first + "".join(map(str.title, rest))
        if keyword in _NAMES:
            kept[keyword] = {name: essence(inner) for name, inner in held.items()}
        elif keyword == "type" and isinstance(held, str | int):
            kept[keyword] = _NUMBERED_TYPES.get(held) or held.lower()
        elif keyword not in ("title", "description"):
            kept[keyword] = sorted(held) if keyword == "required" else essence(held)
    return kept


def save(name, calls):
    """Each distinct request once, on a line of its own, and for each call and schema the number of its request."""
    numbers = {}
    table = {
        code: {
            case: numbers.setdefault(json.dumps(sent, separators=(",", ":")), len(numbers))
            for case, sent in row.items()
        }
        for code, row in calls.items()
    }
    rows = ",\n".join(f"{json.dumps(code)}:{json.dumps(row, separators=(',', ':'))}" for code, row in table.items())
    requests = ",\n".join(numbers)
    (RECORDS / f"{name}.json").write_text(f'{{"calls":{{\n{rows}\n}},"requests":[\n{requests}\n]}}\n', "utf-8")


@cache
def load(name):
    stored = json.loads((RECORDS / f"{name}.json").read_text("utf-8"))
    return {code: {case: stored["requests"][n] for case, n in row.items()} for code, row in stored["calls"].items()}
