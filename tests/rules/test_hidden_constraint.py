import pytest

CLASS = """
import re
from pydantic import BaseModel, field_validator

KINDS = ("a", "b")

class Out(BaseModel):
    value: {}

    @field_validator("value")
    @classmethod
    def check(cls, v):
        {}
        return v
"""
SCRIPT = """
import {{ z }} from "zod";
const KINDS = ["a", "b"];
export const Out = z.object({{ value: {} }});
"""


def advice(workspace, path, text):
    workspace.write(path, text)
    report = workspace.report("check", path, "--select", "hidden-constraint")
    assert report["errors"] == []
    return "".join(finding["help"].split("`")[1] for finding in report["findings"])


@pytest.mark.parametrize(
    ("kind", "body", "offered"),
    [
        ("str | None", "if v is not None and v not in KINDS: raise ValueError", 'Literal["a", "b"]'),
        ("str", "v = v.lower(); assert v in ['x', 'y']", 'Literal["x", "y"]'),
        ("float", "if v < 1 or v > 9: raise ValueError", "Field(ge=1, le=9)"),
        ("int", "if not 1 <= v < 6: raise ValueError", "Field(ge=1, lt=6)"),
        ("list[str]", "if len(v) > 3: raise ValueError", "Field(max_length=3)"),
        ("str", "assert re.match('^a+$', v)", "Field(pattern='^a+$')"),
        ("str", "if v not in KINDS: return 'a'", ""),
        ("int", "v = min(v, 5); assert v <= 5", ""),
        ("int", "if v > 5 and cls.strict: raise ValueError", ""),
        ("str", "assert v in load()", ""),
    ],
)
def test_validators(workspace, kind, body, offered):
    assert advice(workspace, "s.py", CLASS.format(kind, body)) == offered


@pytest.mark.parametrize(
    ("value", "offered"),
    [
        ("z.string().refine((v) => KINDS.includes(v)).describe('x')", 'z.enum(["a", "b"])'),
        ("z.number().refine(v => v >= 1 && v <= 5).nullable()", ".min(1).max(5)"),
        ("z.number().max(5).refine(v => v <= 5)", ""),
        ("z.number().refine(v => v < 1 || v > 5)", ""),
    ],
)
def test_refinements(workspace, value, offered):
    assert advice(workspace, "s.ts", SCRIPT.format(value)) == offered
