"""What the reader says beside the document: places, parts, and what it could not tell."""

import pytest

from schemalint.cache import Cache
from schemalint.notations.python import choosing
from schemalint.schema import Location, Part
from tests.notations.pydantic.reading import PRELUDE, discover, read

BASE = """
from enum import Enum
from pydantic import BaseModel
class Kind(str, Enum):
    A = "a"
    B = "b"
class Base(BaseModel):
    kind: Kind
"""
CHILD = """
from typing import Literal
from pydantic import Field
from base import Base
class M(Base):
    größe: Literal["é", "l"] = Field(alias="size")
"""


def test_places_parts_and_names():
    (schema,) = discover({"m.py": CHILD, "base.py": BASE}).schemas
    assert schema.locate("") == Location("m.py", 4, 7, 1)
    assert schema.locate("/properties/kind") == Location("base.py", 7, 5, 4)
    assert schema.locate("/properties/size") == Location("m.py", 5, 5, 5)
    assert schema.locate("/properties/size/enum/1") == Location("m.py", 5, 25, 3)
    assert schema.locate("/$defs/Kind") == Location("base.py", 3, 7, 4)
    assert schema.locate("/$defs/Kind/enum/1").line == 5
    assert schema.parts == (Part("/$defs/Kind", "base.py", "Kind"),)
    assert schema.attributes == {"/properties/size": "größe"}
    assert schema.inherited == {"/properties/kind": "Base"}


def test_what_counts_in_a_named_file():
    text = """
from pydantic_settings import BaseSettings
class Settings(BaseSettings): ...
class Plain: ...
class Colour(Enum): ...
class Twice(BaseModel): ...
class Twice(BaseModel): ...
def build():
    class Local(TypedDict): ...
    call({"type": "object", "properties": {}}, {"type": "object", "properties": {}})
Made = create_model("Other") if wanted else None
TOOLS = [{"name": "search", "parameters": {"type": "object", "properties": {}}}]
"""
    names = sorted(schema.name for schema in discover({"m.py": PRELUDE + text}).schemas)
    assert names == ["Made", "Twice", "Twice#1", "build", "build#2", "build.Local", "search"]


HELPERS = """
from elsewhere import Foreign, make, TEXT
class Plain: ...
GROWN = ["a"]
GROWN.append("b")
Loop = list["Loop"]
class Cat(BaseModel):
    kind: str
"""


@pytest.mark.parametrize(
    ("field", "pointer", "affects"),
    [
        ("x: Foreign", "", "shape"),
        ("x: list[Foreign]", "/items", "shape"),
        ("x: Foreign | None", "/anyOf/0", "shape"),
        ("x: Plain", "", "shape"),
        ("x: Missing", "", "shape"),
        ("x: 'not a type'", "", "shape"),
        ("x: Callable[[], int]", "", "shape"),
        ("x: Loop", "/items", "shape"),
        ("x: Literal[*GROWN]", "", "shape"),
        ("x: Annotated[int, Foreign()]", "", "shape"),
        ("x: Annotated[int, Field]", "", "shape"),
        ("x: ...", "", "shape"),
        ("x: int = make()", "", "shape"),
        ("x: int = Field(le=make())", "", "shape"),
        ("x: int = Field(**make())", "", "shape"),
        ("x: Cat | Base = Field(discriminator='kind')", "", "shape"),
        ("x: dict[int]", "", "shape"),
        ("x: int = Field(description=TEXT)", "", "text"),
        ("x: int = TEXT", "", "text"),
        ("x: datetime.date = datetime.date.today()", "", "text"),
        ("x: str = 'a' * 10**12", "", "text"),
        ("x: int = 9**9**9**9", "", "text"),
        ("x: str = f'{1:999999999999}'", "", "text"),
        ("x: list = list(range(10**12))", "", "text"),
        ("x: str = Field(description='{0.__class__}'.format(1))", "", "text"),
    ],
)
def test_an_unknown_is_marked_and_the_rest_is_read(field, pointer, affects):
    schema = read(f"{HELPERS}\nclass Base(BaseModel):\n    a: int\nclass M(Base):\n    {field}\n    z: bool")
    assert [(unknown.pointer, unknown.affects) for unknown in schema.unknowns] == [(f"/properties/x{pointer}", affects)]
    assert list(schema.document["properties"]) == ["a", "x", "z"]
    assert schema.document["properties"]["z"] == {"title": "Z", "type": "boolean"}


@pytest.mark.parametrize(
    "text",
    [
        "class M(BaseModel, Foreign):\n    z: bool",
        "@make\nclass M(BaseModel):\n    z: bool",
        "class M(BaseModel):\n    z: bool\n    model_config = make()",
        "class M(BaseModel, alias_generator=lambda name: name):\n    z: bool",
        "class M(BaseModel, json_schema_extra=3):\n    z: bool",
        "class M(BaseModel):\n    z: bool\n    class Config:\n        def schema_extra(schema): ...",
        "class B(BaseModel):\n    def __get_pydantic_json_schema__(cls): ...\nclass M(B):\n    z: bool",
        "class M(BaseModel):\n    z: bool\nM.model_fields.pop('z')",
        "M = create_model('M', z=(bool, ...), **make())",
        "M = {'type': 'object', 'properties': {'z': {'type': 'boolean'}}}\nM['required'] = ['z']",
    ],
)
def test_what_may_change_any_field_marks_the_class(text):
    schema = read(HELPERS + text)
    assert [(unknown.pointer, unknown.affects) for unknown in schema.unknowns] == [("", "shape")]
    assert schema.document["properties"]["z"]["type"] == "boolean"


def test_the_source_of_an_unknown_follows_edits_but_not_layout():
    def source(field, helper):
        others = {"helper.py": f"def bound():\n    return inner()\ndef inner():\n    {helper}"}
        return read(f"from helper import bound\nclass M(BaseModel):\n    {field}", others=others).unknowns[0].behind

    original = source("x: int = Field(le=bound('a'))", "return 1")
    assert source('x: int = Field(\n  le=bound( "a" ),  # note\n)', "return (1)  # note") == original
    assert source("x: int = Field(le=bound('b'))", "return 1") != original
    assert source("x: int = Field(le=bound('a'))", "return 2") != original


def test_nothing_is_run(tmp_path):
    proof = tmp_path / "ran"
    touch = f"pathlib.Path({str(proof)!r}).touch()"
    fields = (
        f'a: "{touch}"\n    b: list["{touch}"] = {touch}\n    c: RootModel["{touch}"]\n    d: ForwardRef("{touch}")'
    )
    assert len(read(f"{touch}\nclass M(BaseModel):\n    {fields}").unknowns) == 5
    assert not proof.exists()


def test_growth_is_bounded():
    doubling = "A0 = 'x'\n" + "".join(f"A{n + 1} = [A{n}, A{n}]\n" for n in range(45))
    assert read(doubling + "class M(BaseModel):\n    x: list = A45").partial
    growing = "T = TypeVar('T')\nclass G(BaseModel, Generic[T]):\n    g: 'G[tuple[T, T]]'\nclass M(G[int]): ..."
    assert read(growing).partial


def test_a_pattern_is_kept_and_never_compiled():
    schema = read("class M(BaseModel):\n    x: str = Field(pattern=r'(?=a)\\p{L}(')")
    assert schema.document["properties"]["x"]["pattern"] == r"(?=a)\p{L}("


def test_pydantic_1():
    schema = read("""
        from langchain_core.pydantic_v1 import BaseModel, Extra, Field
        class Tags(BaseModel):
            __root__: List[str]
        class M(BaseModel):
            a: Optional[int]
            b: Optional[int] = Field(description="Optional too")
            c: Optional[int] = Field(...)
            d: str = Field(regex="^d")
            e: Tags
            class Config:
                extra = Extra.forbid
                schema_extra = {"examples": []}
    """)
    document = schema.document
    assert not schema.partial
    assert (document["required"], document["additionalProperties"], document["examples"]) == (
        ["c", "d", "e"],
        False,
        [],
    )
    assert (document["properties"]["d"]["pattern"], document["$defs"]["Tags"]["type"]) == ("^d", "array")


@pytest.mark.parametrize(
    "text",
    [
        "from instructor import OpenAISchema\nclass M(OpenAISchema):\n    x: int",
        "import instructor.function_calls as f\nclass M(f.OpenAISchema):\n    x: int",
        "from sqlmodel import SQLModel, Field, Relationship\nclass M(SQLModel, table=True):\n"
        "    x: int = Field(primary_key=True)\n    y: list['Y'] = Relationship()",
    ],
)
def test_base_classes_of_libraries(text):
    schema = read(text)
    assert not schema.partial and schema.document["properties"] == {"x": {"title": "X", "type": "integer"}}


def test_a_dict_schema():
    schema = read("""
        from elsewhere import make
        TEXT = dict(type="string")
        M = {
            "type": "object",
            "properties": {"a": {**TEXT, "description": make()}, "b": make(), "c": {"enum": make()}},
            "required": ("a",),
        }
    """)
    properties = {"a": {"type": "string"}, "b": {}, "c": {}}
    assert schema.is_literal and schema.document == {"type": "object", "properties": properties, "required": ["a"]}
    marks = [(unknown.pointer.removeprefix("/properties/"), unknown.affects) for unknown in schema.unknowns]
    assert marks == [("a", "text"), ("b", "shape"), ("c", "shape")]
    assert schema.locate("/properties/a").column == 20


def test_the_cache_gives_the_same_schema_until_something_behind_it_changes(tmp_path, monkeypatch):
    def fields(files):
        (schema,) = discover({"m.py": CHILD, **files}, cache=Cache(tmp_path)).schemas
        return {key: value for key, value in vars(schema).items() if key != "path"}

    cold = fields({"base.py": BASE})
    with monkeypatch.context() as patched:
        patched.delattr(choosing, "read")
        assert fields({"base.py": BASE, "unrelated.py": ""}) == cold
    assert fields({"base.py": BASE + "    more: int"})["document"]["required"] == ["kind", "more", "size"]
    moved = fields({"base.py": BASE + "    more: int", "base/__init__.py": BASE.replace("kind:", "sort:")})
    assert moved["document"]["required"] == ["sort", "size"]


OVERRIDE = "def model_json_schema(cls, **options):\n        schema = super().model_json_schema(**options)\n        "
ON_SUBCLASS = "def __pydantic_init_subclass__(cls):\n        "


@pytest.mark.parametrize(
    ("hook", "affects"),
    [
        (OVERRIDE + "if 'title' not in schema: schema['title'] = cls.__name__\n        return schema", "text"),
        (OVERRIDE + "schema['required'] = []\n        return schema", "shape"),
        (OVERRIDE + "tighten(schema)\n        return schema", "shape"),
        (OVERRIDE + "return {'type': 'string'}", "shape"),
        (ON_SUBCLASS + "cls.verify()\n    @classmethod\n    def verify(cls): assert cls.__doc__", "text"),
        (ON_SUBCLASS + "cls.trim()\n    @classmethod\n    def trim(cls): cls.model_fields.clear()", "shape"),
        (ON_SUBCLASS + "register(cls)", "shape"),
    ],
)
def test_a_hook_that_only_rewords_leaves_the_shape_known(hook, affects):
    schema = read(f"class B(BaseModel):\n    @classmethod\n    {hook}\nclass M(B):\n    z: bool")
    assert [unknown.affects for unknown in schema.unknowns] == [affects]
