"""The reader must give what Pydantic gives for the same source."""

import textwrap
import typing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.notations.pydantic.reading import assert_exact

SHARED = '''
class Colour(str, Enum):
    """A colour."""
    RED = "red"
    DARK_BLUE = "blue"

class Item(BaseModel):
    """One line.

    Indented text.
    """
    sku: str

class Cat(BaseModel):
    kind: Literal["cat"]

class Dog(BaseModel):
    kind: Literal["dog", "puppy"]

LIMIT = 5
LABELS = ("b", "a")
TEXTS = {"short": "Be brief"}
Score = Annotated[int, Field(ge=0, le=LIMIT * 2, description="A score")]
Size = Literal["s", "m"]
T = TypeVar("T")
'''

FIELDS = r"""
x: int
x: Optional[str]
x: str = Field(None)
x: str | None = None
x: Union[int, str, None] = 3
x: Optional[Union[str, int]]
x: Union[int]
x: None
x: Any
x: object
x: bytes = b"ab"
x: float = -1.5
x: list
x: List[Item]
x: list["Item"] = []
x: "list[Item] | None"
x: Sequence[Optional[Item]]
x: set[int] = {2, 1}
x: frozenset[str]
x: tuple[int, str]
x: Tuple[int, ...] = (1, 2)
x: tuple[()]
x: dict
x: Dict[str, Any] = Field(default_factory=dict)
x: dict[Colour, Item]
x: dict[Size, int]
x: dict[constr(pattern="^a"), int]
x: Mapping[str, list[int]] = {"a": [1]}
x: collections.OrderedDict[str, int]
x: collections.deque[int]
x: collections.abc.Iterable[int]
x: datetime.datetime
x: datetime.date = datetime.date(2024, 1, 2)
x: datetime.timedelta = datetime.timedelta(days=1)
x: decimal.Decimal = Field(decimal.Decimal("1.5"), max_digits=4)
x: uuid.UUID
x: UUID4
x: pathlib.Path
x: re.Pattern
x: HttpUrl
x: AnyUrl | None
x: SecretStr
x: PositiveInt
x: StrictBool
x: AwareDatetime
x: JsonValue
x: Json[Item]
x: conint(gt=0, multiple_of=2)
x: confloat(ge=0, le=1) = 0.5
x: constr(min_length=1, pattern=r"^\d+$")
x: conlist(Item, min_length=1, max_length=LIMIT)
x: Literal["only"]
x: Literal["b", "a", None]
x: Literal[1, "a", True]
x: Literal[Size, "l"]
x: Literal[LABELS]
x: Literal[*LABELS, "c"]
x: Literal[tuple(TEXTS.keys())]
x: Literal[Colour.RED]
x: list[Literal["z", "y"]] | list[Literal["q", "p"]]
x: Union[Literal["a"], Literal["b"]]
x: Optional[Size] = "s"
x: Colour
x: Colour = Colour.RED
x: str = Colour.DARK_BLUE.value
x: Colour = Field(description="A colour.")
x: list[Colour] = [Colour.RED]
x: Item = Field(description="The item", title="Thing")
x: Score
x: Score = 3
x: Score = Field(description="Overridden", lt=4)
x: list[Score] | None
x: Annotated[int, "a note", at.Gt(1), at.Le(9)]
x: Annotated[list[int], at.Len(1, 3)]
x: Annotated[str, StringConstraints(max_length=3, pattern="a")]
x: Annotated[str, AfterValidator(str.strip), Field(max_length=4)]
x: Annotated[int, BeforeValidator(lambda v: v), PlainSerializer(str)]
x: Annotated[int, PlainValidator(int)]
x: Annotated[int, BeforeValidator(int, json_schema_input_type=str | int)]
x: Annotated[int, WithJsonSchema({"type": "string"})]
x: Annotated[int, Field(default=4)]
x: Annotated[Optional[int], Field(gt=0)] = None
x: Optional[str] = Field(None, max_length=3)
x: Cat | Dog = Field(discriminator="kind")
x: Optional[Union[Cat, Dog]] = Field(None, discriminator="kind")
x: list[Annotated[Union[Cat, Dog], Field(discriminator="kind")]]
x: Annotated[Cat | Dog, Discriminator("kind")]
x: Annotated[Annotated[Cat, Tag("c")] | Annotated[Dog, Tag("d")], Discriminator(lambda v: "c")]
x: SkipJsonSchema[int] = 0
x: int | SkipJsonSchema[None] = None
x: SerializeAsAny[Item]
x: NewType("Id", int)
x: T
x: BaseModel
x: int = Field(..., alias="X-Y/z")
x: int = Field(validation_alias="in", serialization_alias="out")
x: int = Field(validation_alias=AliasChoices(AliasPath("a", 0), "b"))
x: int = Field(exclude=True, frozen=True, deprecated=True)
x: int = Field(examples=[1, LIMIT], json_schema_extra={"unit": "kg"})
x: str = Field(example="a", enum=["a", "b"])
x: list[int] = Field(min_items=1, max_items=2)
x: str = Field(description=f"At most {LIMIT:02d} of {LABELS!r}" + TEXTS["short"].lower())
x: str = Field(description="One of " + ", ".join(c.value for c in Colour))
x: str = Field(description=textwrap.dedent("  a {}").format(LIMIT).strip())
x: str = Field(**{"description": "Spread"})
x: list[int] = Field(default_factory=lambda: [1])
x: ClassVar[int] = 1
x: Final[int] = 1
_x: int = PrivateAttr(1)
schema: str
model_name: str
größe: int = Field(description="Größe")
""".strip().splitlines()

CLASSES = {
    "no fields": "class M(BaseModel): ...",
    "redeclared field keeps its place": """
        class Base(BaseModel):
            "Not inherited."
            a: int = 1
            b: int
        class M(Base):
            c: int
            a: str
    """,
    "diamond": """
        class A(BaseModel):
            x: int
        class B(A):
            model_config = ConfigDict(extra="allow")
            b: int
        class C(A):
            model_config = ConfigDict(extra="forbid")
            c: int
            x: str
        class M(B, C):
            m: int
    """,
    "plain mixin": """
        class Stamp:
            at: str = "now"
        class M(BaseModel, Stamp):
            own: int
    """,
    "recursion": """
        class M(BaseModel):
            children: list["M"]
            parent: Optional[Self] = None
    """,
    "Self in a base class": """
        class Base(BaseModel):
            next: Optional[Self]
        class M(Base):
            value: int
    """,
    "mutual recursion through a subclass": """
        class M(BaseModel):
            leaves: "list[Leaf]"
        class Leaf(M):
            value: int
    """,
    "postponed annotations": """
        from __future__ import annotations
        class M(BaseModel):
            later: Later | None
            tags: ClassVar[list[str]] = []
        class Later(BaseModel):
            back: list[M]
    """,
    "nested classes of one name": """
        class A(BaseModel):
            class Part(BaseModel):
                a: int
            part: Part
        class M(BaseModel):
            class Part(BaseModel):
                m: int
            first: Part
            second: A.Part
    """,
    "class defined twice": """
        class Part(BaseModel):
            old: int
        class Part(Part):
            new: int
        class M(BaseModel):
            part: Part
    """,
    "field named as its type": """
        from datetime import date
        class M(BaseModel):
            date: date
    """,
    "config": """
        class M(BaseModel):
            model_config = ConfigDict(
                title="Titled", extra="forbid", alias_generator=to_camel, str_max_length=9, json_schema_extra={"a": 1}
            )
            first_name: str
            last_name: str = Field(alias="surname")
    """,
    "config class and keywords": """
        class Base(BaseModel):
            class Config:
                alias_generator = to_camel
            base_field: int
        class M(Base, extra="forbid"):
            own_field: int
    """,
    "attribute docstrings": '''
        class M(BaseModel):
            model_config = {"use_attribute_docstrings": True}
            a: int
            """Taken
               from here."""
            b: int = Field(description="Wins")
            """Loses."""
            c: Item
            "On a reference."
    ''',
    "attribute docstrings are off by default": '''
        class M(BaseModel):
            a: int
            """Left out."""
    ''',
    "validators and computed fields": """
        class M(BaseModel):
            a: int
            @field_validator("a", mode="before")
            @classmethod
            def check(cls, value): return value
            @computed_field
            @property
            def b(self) -> int: return 1
    """,
    "root model": '''
        class M(RootModel[list[Item]]):
            """Items."""
    ''',
    "root field": """
        class Tags(RootModel):
            root: list[str] = Field(description="Tags", max_length=3)
        class M(BaseModel):
            tags: Tags
    """,
    "root model written in place": """
        class M(BaseModel):
            counts: RootModel[list[int]]
    """,
    "generics": """
        U = TypeVar("U", bound=Item)
        V = TypeVar("V", int, str)
        Pair = tuple[T, T]
        class Page(BaseModel, Generic[T]):
            "A page."
            rows: list[T]
        class Named(Page[V], Generic[U, V]):
            item: U
        class M(Page[Colour]):
            a: Page[int]
            b: Page[list[Item]]
            c: Page
            d: Named
            e: Named[Item, str]
            f: Pair[int]
    """,
    "recursive generic": """
        class Node(BaseModel, Generic[T]):
            value: T
            next: Optional["Node[T]"]
        class M(BaseModel):
            node: Node[int]
    """,
    "enums": """
        class Level(IntEnum):
            LOW = auto()
            HIGH = 5
            TOP = HIGH
        class Word(StrEnum):
            ONE = auto()
            def method(self): ...
        class Mixed(Enum):
            A = 1
            B = "b"
            C = None
        Made = Enum("Made", {"A": "a"}, type=str)
        class M(BaseModel):
            level: Level = Level.LOW
            word: Word
            mixed: Mixed
            made: Made
            listed: Enum("Listed", "x y")
    """,
    "dataclass": '''
        @dataclass
        class Base:
            a: int
            b: int = 1
        @dataclass(eq=False)
        class M(Base):
            """Documented."""
            b: float
            c: list[int] = field(default_factory=list)
            d: str = field(default="d", metadata={"description": "Dee"})
            e: int = Field(3, ge=0)
            f: InitVar[int] = 0
            g: ClassVar[int] = 0
            h: frozenset[str] = frozenset()
    ''',
    "keyword-only fields of a dataclass come last": """
        @dataclass
        class M:
            a: int = field(kw_only=True)
            b: int
            _: KW_ONLY
            c: int = 0
    """,
    "dataclasses inside a model": """
        @dataclass
        class Plain(Generic[T]):
            some_value: T
        @pydantic.dataclasses.dataclass(config=ConfigDict(extra="allow"))
        class Checked:
            some_value: int = Field(gt=0)
        class M(BaseModel, extra="forbid", alias_generator=to_camel):
            plain: Plain[int]
            checked: Checked
    """,
    "typed dicts": '''
        class Base(TypedDict, total=False):
            a: int
            b: Required[Annotated[str, Field(description="Bee")]]
        Made = TypedDict("Made", {"x-y": int, "z": NotRequired[str]})
        @with_config(ConfigDict(extra="forbid"))
        class M(Base):
            """Documented."""
            c: NotRequired[Item]
            d: "Made"
    ''',
    "named tuple": """
        class Point(NamedTuple):
            x: int
            y: int = 0
        class M(BaseModel):
            point: Point
    """,
    "named type alias": """
        Tree = TypeAliasType("Tree", "Union[int, list[Tree]]")
        class M(BaseModel):
            tree: Tree
    """,
    "create_model": """
        EXTRA = {"c": (Colour, Field(description="See"))}
        M = create_model("Made", __base__=Item, __doc__="Doc", a=(int, ...), b=(Optional[str], None), **EXTRA)
    """,
    "subclass of a created model": """
        Base = create_model("Base", __config__=ConfigDict(extra="forbid"), a=(int, 1))
        class M(Base):
            b: int
    """,
    "shared Field": """
        NOTE = Field("", description="Shared")
        class M(BaseModel):
            a: str = NOTE
    """,
}


@pytest.fixture(autouse=True)
def fresh_typing():
    """`typing` hands back an equal union from an earlier test, whose members may be in another order."""
    for clear in typing._cleanups:
        clear()


@pytest.mark.parametrize("field", FIELDS)
def test_field(field):
    assert_exact(f"{SHARED}\nclass M(BaseModel):\n    z: bool\n    {field}\n    a: bool\n")


@pytest.mark.parametrize("text", CLASSES.values(), ids=CLASSES)
def test_class(text):
    assert_exact(SHARED + textwrap.dedent(text))


LEAVES = ["int", "str", "float", "bool", "Colour", "Item", "Score", "Size", "datetime.date", "Literal['y', 2]", "C0"]
WRAPPERS = [
    "list[{}]",
    "dict[str, {}]",
    "({} | None)",
    "tuple[{}, int]",
    "Annotated[{}, Field(title='T')]",
    "({} | Cat)",
]
DEFAULTS = ["", " = None", " = Field(description='Text')", " = Field(None, alias='{}Alias')", " = Field(examples=[1])"]
HEADS = [
    "class {}(BaseModel):",
    "class {}(C0):",
    "class {}(C0, extra='forbid'):",
    "@dataclass(kw_only=True)\nclass {}:",
]


@st.composite
def modules(draw):
    lines, leaves = ["class C0(BaseModel):", "    b: int", "    a: str = ''"], LEAVES[:]
    for name in ("C1", "C2", "M"):
        lines.append(draw(st.sampled_from(HEADS)).format(name))
        for field in draw(st.lists(st.sampled_from("abcde"), min_size=1, max_size=4, unique=True)):
            annotation = draw(st.sampled_from(leaves))
            for wrapper in draw(st.lists(st.sampled_from(WRAPPERS), max_size=3)):
                annotation = wrapper.format(annotation)
            lines.append(f"    {field}: {annotation}{draw(st.sampled_from(DEFAULTS)).format(field)}")
        leaves += [name, name]
    return "\n".join(lines)


@given(modules())
def test_generated_classes(text):
    for clear in typing._cleanups:
        clear()
    assert_exact(SHARED + text)
