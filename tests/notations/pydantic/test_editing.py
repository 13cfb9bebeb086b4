import textwrap

import pytest

from schemalint.config import Config
from schemalint.discovery.model import Scope
from schemalint.languages.editing.patch import Declined
from schemalint.project import Project
from schemalint.schema.repair import AddMember, MakeNullable, MoveField
from tests.notations.pydantic.reading import PRELUDE, tree_of

MOVE = MoveField("/properties/b", "/properties/a")
REQUIRE = MoveField("/properties/b", "/properties/a", make_required=True)
NULL = MakeNullable("/properties/a")
HEAD = "from pydantic import BaseModel, Field\n"


def fixed(text, repair, prelude=PRELUDE):
    text = prelude + textwrap.dedent(text).lstrip("\n")
    source = Project(tree_of({"m.py": text}), Config())
    schema = next(schema for schema in source.read({"m.py": Scope.EVERYTHING}).schemas if schema.name == "M")
    patch = source.patch(schema, repair)
    for edit in sorted(patch.edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    compile(text, "m.py", "exec")
    return text.removeprefix(prelude), patch.hazard


def model(*lines, head="class M(BaseModel):"):
    return "".join(f"{line}\n" for line in (head, *(f"    {line}" for line in lines)))


def test_a_move_takes_comments_and_docstrings_along():
    before = '''
        class M(BaseModel):
            """Größe."""

            # About a.
            a: bool  # é
            """Doc of a."""

            # About b.
            b: str = Field(
                description="Why",  # inside
            )  # after
            """Doc of b."""

            def method(self): ...'''
    after = '''
        class M(BaseModel):
            """Größe."""

            # About b.
            b: str = Field(
                description="Why",  # inside
            )  # after
            """Doc of b."""

            # About a.
            a: bool  # é
            """Doc of a."""

            def method(self): ...'''
    assert fixed(before, MOVE) == (textwrap.dedent(after).lstrip("\n"), None)


def test_a_move_from_the_last_line_of_a_file_without_a_line_end():
    assert fixed(model("a: int", "b: str").rstrip(), MOVE)[0] == model("b: str", "a: int").rstrip()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("b: str | None = None  # why", "b: str | None  # why"),
        ('b: str = ("")', "b: str"),
        ('b: str = Field("", title="B")', 'b: str = Field(..., title="B")'),
        ('b: str = Field(default="", title="B")', 'b: str = Field(title="B")'),
        ('b: list = Field(title="B", default_factory=list)', 'b: list = Field(title="B")'),
        ("b: str", "b: str"),
    ],
)
def test_a_move_can_make_the_field_required(before, after):
    assert fixed(model("a: int", before), REQUIRE)[0] == model(after, "a: int")


def test_a_field_that_is_first_already_is_only_made_required():
    assert fixed(model("b: str = ''", "a: int"), REQUIRE)[0] == model("b: str", "a: int")


def test_requiring_a_key_of_a_typed_dict():
    head = "class M(TypedDict):"
    assert fixed(model("a: int", "b: NotRequired[str]", head=head), REQUIRE)[0] == model("b: str", "a: int", head=head)
    head = "from typing import Any, TypedDict\nclass M(TypedDict, total=False):"
    expected = model("b: Required[str]", "a: int", head=head.replace("Any, ", "Any, Required, "))
    assert fixed(model("a: int", "b: str", head=head), REQUIRE, "")[0] == expected


def test_moving_a_field_of_a_dataclass_is_a_hazard_unless_it_is_keyword_only():
    assert "positional" in fixed(model("a: int", "b: str", head="@dataclass\nclass M:"), MOVE)[1]
    assert fixed(model("a: int", "b: str = ''", head="@dataclass(kw_only=True)\nclass M:"), MOVE)[1] is None


def test_moving_a_keyword_of_create_model():
    after, _ = fixed('M = create_model("M", a=(int, ...), b=(str, ""))', REQUIRE)
    assert after == 'M = create_model("M", b=(str, ...), a=(int, ...))'


@pytest.mark.parametrize(
    ("imports", "before", "after"),
    [
        ("", "a: int  # n", "a: int | None  # n"),
        ("", "a: 'list[int]'", "a: 'list[int] | None'"),
        ("from typing import Optional\n", "a: int = Field(gt=0)", "a: Optional[int] = Field(gt=0)"),
        ("import typing as t\nB = t.Optional[int]\n", "a: int", "a: t.Optional[int]"),
        ("from typing import Union\n", "a: Union[int, str]", "a: Union[int, str, None]"),
        ("from typing import Annotated\n", "a: Annotated[int, Field(gt=0)]", "a: Annotated[int | None, Field(gt=0)]"),
    ],
)
def test_nullable_follows_the_habit_of_the_file(imports, before, after):
    assert fixed(model(before), NULL, HEAD + imports) == (model(after), None)


def test_nullable_stays_required_in_pydantic_1():
    head = "from pydantic.v1 import BaseModel\nclass M(BaseModel):"
    expected = model("a: Optional[int] = ...", head=f"from typing import Optional\n{head}")
    assert fixed(model("a: int", head=head), NULL, "")[0] == expected


def test_nullable_warns_of_a_validator():
    assert "`check`" in fixed(model("a: str", "@field_validator('a')", "def check(cls, v): return v.strip()"), NULL)[1]


@pytest.mark.parametrize(
    ("before", "pointer", "after"),
    [
        ("a: Literal['x', 'y']", "", "a: Literal['x', 'y', 'other']"),
        ('a: Literal["x"]', "", 'a: Literal["x", "other"]'),
        ('a: Literal[("x", "y")]', "", 'a: Literal[("x", "y", "other")]'),
        ('a: list[Literal["x", "y"]]', "/items", 'a: list[Literal["x", "y", "other"]]'),
        (
            'a: Literal[\n        "x",\n        "y",  # why\n    ]',
            "",
            'a: Literal[\n        "x",\n        "y",  # why\n        "other",\n    ]',
        ),
    ],
)
def test_adding_to_a_literal(before, pointer, after):
    assert fixed(model(before), AddMember(f"/properties/a{pointer}", "other"))[0] == model(after)


@pytest.mark.parametrize(
    ("members", "added"),
    [
        (['X = "x"  # ex'], 'OTHER = "other"'),
        (["x = 'x'", '"""Doc."""'], "other = 'other'"),
        (["X = auto()"], "OTHER = auto()"),
    ],
)
def test_adding_to_an_enum(members, added):
    def text(*lines):
        return model(*lines, "def method(self): ...", head="class E(StrEnum):") + model("a: E")

    assert fixed(text(*members), AddMember("/$defs/E", "other"))[0] == text(*members, added)


DICT = """\
M = {
    "type": "object",
    "properties": {
        "a": {"type": "string", "enum": ["x", "y"]},  # the label
        # The reason.
        "b": {"type": "string", "description": ("Why " "so")}
    },
    "required": ["a"],
}
"""


def test_repairs_in_a_dict():
    assert (
        fixed(DICT, REQUIRE)[0]
        == """\
M = {
    "type": "object",
    "properties": {
        # The reason.
        "b": {"type": "string", "description": ("Why " "so")},
        "a": {"type": "string", "enum": ["x", "y"]}  # the label
    },
    "required": ["a", "b"],
}
"""
    )
    assert fixed(DICT, AddMember("/properties/a", "other"))[0] == DICT.replace('"y"]', '"y", "other"]')
    union = '{"anyOf": [{"type": "string", "enum": ["x", "y"]}, {"type": "null"}]}'
    assert fixed(DICT, NULL)[0] == DICT.replace('{"type": "string", "enum": ["x", "y"]}', union)
    flagged = fixed(DICT, MakeNullable("/properties/b", spelling="nullable"))[0]
    assert flagged == DICT.replace('"so")}', '"so"), "nullable": True}')


def test_editing_a_constant_that_a_dict_names_is_a_hazard():
    text = "LABELS = ['x', 'y']\n" + DICT.replace('["x", "y"]', "LABELS")
    after, hazard = fixed(text, AddMember("/properties/a", "other"))
    assert after.startswith("LABELS = ['x', 'y', 'other']") and "`LABELS`" in hazard


BASE = model("a: int", "b: str", head="class Base(BaseModel):")


@pytest.mark.parametrize(
    ("text", "repair", "reason"),
    [
        (BASE + "class M(Base): ...", MOVE, "inherited from `Base`"),
        (BASE + "class M(Base): ...", NULL, "inherited from `Base`"),
        (BASE + model("a: bool", "b: bytes", head="class M(Base):"), MOVE, "keeps the place"),
        (model("b: str", "a: int"), MOVE, "change nothing"),
        (model("a: int | None"), NULL, "change nothing"),
        (model("a: Union[()]"), NULL, "is computed"),
        (model("a: int; b: str"), MOVE, "shares a line"),
        (model("a: int", "N = 1", "b: int = N"), MOVE, "what `N` means"),
        (model("a: int", "if X:", "    b: int"), MOVE, "under a condition"),
        (model("a: int", "b: str = ''", head="@dataclass\nclass M:"), MOVE, "has a default"),
        (model("a: int", "b: Annotated[str, Field(default='')]"), REQUIRE, "not written beside it"),
        (model("a: \"Literal['x', 'y']\""), AddMember("/properties/a", "other"), "quoted"),
        ("L = ('x', 'y')\n" + model("a: Literal[L]"), AddMember("/properties/a", "other"), "come from `L`"),
        ("class E(IntEnum):\n    X = 1\n" + model("a: E"), AddMember("/$defs/E", "other"), "not all strings"),
        ("class E(Enum):\n    OTHER = 'x'\n" + model("a: E"), AddMember("/$defs/E", "other"), "cannot be the name"),
        (DICT.replace('["a"]', "names()"), REQUIRE, "is computed"),
        ("P = {}\n" + DICT.replace('"a": {', '**P, "a": {'), MOVE, "not written out"),
    ],
)
def test_declined(text, repair, reason):
    with pytest.raises(Declined, match=reason):
        fixed(text, repair)
