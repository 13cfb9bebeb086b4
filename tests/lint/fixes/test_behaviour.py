"""Generated classes are run before and after `--fix`, and must do the same."""

import itertools
import random
import sys
import textwrap
import types

import pytest

NUMBERS = itertools.count()
PRELUDE = """\
import itertools
from dataclasses import InitVar, dataclass, field
from typing import Annotated, NamedTuple
from typing_extensions import TypedDict
from pydantic import AfterValidator, BaseModel, Field, create_model, field_validator, model_validator
from pydantic.v1 import BaseModel as OldModel, validator

TICKETS, SEEN = itertools.count(), []

def echo(value, context):
    return f"{value} {context.data['approve']}"

def earlier(found):
    return sorted(found)

def note(value):
    SEEN.append(value)
    return value

def row(anything):
    return list(anything.values())

Echoed = Annotated[str, AfterValidator(echo)]
"""
HEADS = {
    "model": "class M(BaseModel):",
    "old": "class M(OldModel):",
    "keywords": "@dataclass(kw_only=True)\nclass M:",
    "ordered": "@dataclass(kw_only=True, order=True)\nclass M:",
    "positional": "@dataclass\nclass M:",
    "tuple": "class M(NamedTuple):",
    "dict": "class M(TypedDict):",
}
PLAIN = "approve: bool", "reasoning: str", ""


def validated(names, parameters, result, decorator="field_validator"):
    return *PLAIN[:2], f"@{decorator}({names})\ndef check(cls, {parameters}):\n    return {result}"


# The two fields, and the rest of the class. The first few of each kind cannot see the order.
HARMLESS_BODIES = {
    "model": [
        PLAIN,
        validated("'reasoning'", "v", "v.strip()"),
        validated("'approve', 'reasoning'", "v, info", "v if info.field_name else None"),
        validated("'size'", "v, info", "v + info.data['approve']"),
        validated("mode='before'", "v", "v", "model_validator"),
        ("approve: bool", "reasoning: str = Field(default_factory=str)", ""),
    ],
    "old": [PLAIN, validated("'reasoning'", "v", "v.strip()", "validator")],
    "keywords": [PLAIN],
    "dict": [PLAIN],
}
SEEING_BODIES = {
    "model": [
        validated("'reasoning'", "v, info", "f\"{v} {info.data['approve']}\""),
        validated("'approve'", "v, info", "'reasoning' in info.data"),
        validated("'*'", "v, ctx", "earlier(ctx.data)"),
        validated("'reasoning'", "v, i", "echo(v, i)"),
        validated("'size'", "v, info", "list(info.data)"),
        validated("'approve', 'reasoning'", "v", "note(v)"),
        (*PLAIN[:2], "_check = field_validator('reasoning')(echo)"),
        ("approve: bool", "reasoning: Echoed", ""),
        ("approve: bool", "reasoning: Annotated[str, AfterValidator(lambda v, i: str(i.data))]", ""),
        ("approve: bool", "reasoning: str = Field(default_factory=lambda data: str(data['approve']))", ""),
        ("approve: bool", "reasoning: str = Field(default_factory=earlier)", ""),
        ("approve: Annotated[bool, AfterValidator(note)]", "reasoning: Annotated[str, AfterValidator(note)]", ""),
    ],
    "old": [
        validated("'reasoning'", "v, values", "str(values)", "validator"),
        validated("'reasoning'", "v, **kwargs", "str(kwargs['values'])", "validator"),
    ],
    "keywords": [
        ("approve: bool = field(kw_only=False)", "reasoning: str = field(kw_only=False)", ""),
        ("approve: InitVar[bool]", "reasoning: InitVar[str]", "def __post_init__(self, a, b):\n    self.size = a"),
        (
            "approve: bool = field(default_factory=lambda: next(TICKETS))",
            "reasoning: str = field(default_factory=TICKETS.__next__)",
            "",
        ),
    ],
}
HARMLESS_USES = ["None", "sorted(as_dict(m))", "as_dict(m)['reasoning']", "[as_dict(one)['size'] for one in [m, m]]"]
SEEING_USES = [
    *("list(as_dict(m).values())", "row(as_dict(m))", "next(iter(as_dict(m)))", "[*as_dict(m)]"),
    *("','.join(as_dict(m))", "[key for key, _ in as_dict(m).items()]", "list(M.__annotations__)"),
    *("[row(as_dict(one)) for one in [m]]", "list(map(row, [as_dict(m)]))", "as_dict(m).popitem(), [*{**as_dict(m)}]"),
]
AS_DICT = {
    "model": "dict(m)",
    "old": "m.dict()",
    "tuple": "m._asdict()",
    "dict": "{k: m[k] for k in M.__annotations__}",
}
RUN = """
def as_dict(m):
    return {as_dict}

def outcomes():
    for given in (dict(approve=True, reasoning=" x "), dict(approve=False, reasoning="a"), dict(approve=True), {{}}):
        try:
            m = M(size=1, **given)
            yield as_dict(m), {use}, {extra}, SEEN[:]
        except Exception as error:
            yield type(error).__name__
"""


def program(kind, body, use, is_split=False):
    first, second, rest = body
    extra = "None"
    if kind == "ordered":
        extra = "m < M(approve=False, reasoning='z', size=1)"
    elif kind in ("positional", "tuple") or "kw_only=False" in first:
        extra = "M(True, 'x', size=1).approve"
    head = HEADS[kind]
    text = f"{head}\n" + textwrap.indent(f"{first}\n{second}\nsize: int\n{rest}\n", "    ")
    run = RUN.format(as_dict=AS_DICT.get(kind, "dict(vars(m))"), use=use, extra=extra)
    if is_split and kind == "model" and rest:
        fields, _, _ = text.partition(textwrap.indent(rest, "    "))
        text, run = f"{fields}\nclass Sub(M):\n{textwrap.indent(rest, '    ')}\n", run.replace("m = M(", "m = Sub(")
    return f"{PRELUDE}\n{text}{run}"


def behaviour(text, monkeypatch):
    # Pydantic 1 refuses a validator whose module and name it has seen before.
    module = types.ModuleType(f"generated{next(NUMBERS)}")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(text, vars(module))
    return list(module.outcomes())


def after_fix(workspace, text):
    workspace.write("m.py", text)
    workspace.run("check", "m.py", "--fix", "--select", "conclusion-before-evidence")
    return workspace.read("m.py")


def flat(table):
    return [(kind, body) for kind, bodies in table.items() for body in bodies]


SEEING = [*flat(SEEING_BODIES), *((kind, PLAIN) for kind in ("ordered", "positional", "tuple"))]


@pytest.mark.parametrize("seed", range(8))
def test_a_safe_fix_never_changes_what_a_program_does(workspace, monkeypatch, seed):
    chance = random.Random(seed)
    for _ in range(15):
        kind, body = chance.choice(chance.choice([SEEING, flat(HARMLESS_BODIES)]))
        text = program(kind, body, chance.choice(chance.choice([SEEING_USES, HARMLESS_USES])), chance.random() < 0.4)
        assert behaviour(after_fix(workspace, text), monkeypatch) == behaviour(text, monkeypatch), text


@pytest.mark.parametrize(
    ("kind", "body", "use"), [*((*one, "None") for one in SEEING), *(("model", PLAIN, use) for use in SEEING_USES)]
)
def test_each_way_of_seeing_the_order_is_real_and_holds_the_fix_back(workspace, monkeypatch, kind, body, use):
    text = program(kind, body, use)
    swapped = program(kind, (body[1], body[0], body[2]), use)
    assert behaviour(swapped, monkeypatch) != behaviour(text, monkeypatch)
    assert after_fix(workspace, text) == text


@pytest.mark.parametrize(("kind", "body"), flat(HARMLESS_BODIES))
def test_code_that_cannot_see_the_order_leaves_the_fix_safe(workspace, monkeypatch, kind, body):
    text = program(kind, body, ", ".join(HARMLESS_USES))
    fixed = after_fix(workspace, text)
    assert fixed == program(kind, (body[1], body[0], body[2]), ", ".join(HARMLESS_USES))
    assert behaviour(fixed, monkeypatch) == behaviour(text, monkeypatch)
