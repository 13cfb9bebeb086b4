"""One Pydantic class for each feature that an SDK treats in its own way."""

import datetime
import enum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, RootModel, create_model


class Colour(enum.StrEnum):
    RED = "red"
    BLUE = "blue"


class Address(BaseModel):
    """Where to deliver."""

    city: str
    floor: int = Field(default=0, ge=0)


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"


class Pup(BaseModel):
    kind: Literal["pup", "whelp"]


class Tree(BaseModel):
    label: str
    children: list["Tree"]


class Chain(BaseModel):
    next: "Chain | None" = Field(default=None, description="The link after.")


class Loop(BaseModel):
    again: "Loop" = Field(description="Itself.")


class Sealed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str


class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")
    name: str


class Parcel(BaseModel):
    to: Address = Field(description="The recipient.")
    colour: Colour | None = Field(default=None, description="Of the box.")


Pet = Annotated[Cat | Dog, Field(discriminator="kind")]
FIELDS = {
    "plain": str,
    "default": (int, 3),
    "none-default": (str | None, None),
    "bounds": Annotated[int, Field(ge=1, le=5, description="Stars.")],
    "exclusive": Annotated[float, Field(gt=0)],
    "optional-bound": Annotated[int | None, Field(ge=1)],
    "multiple": Annotated[int, Field(multiple_of=5)],
    "pattern": Annotated[str, Field(pattern="^[A-Z]+$")],
    "lengths": Annotated[str, Field(min_length=1, max_length=9)],
    "one-item": Annotated[list[str], Field(min_length=1)],
    "two-items": Annotated[list[str], Field(min_length=2, max_length=4)],
    "map": dict[str, int],
    "map-of-classes": dict[str, Address],
    "free-map": dict[str, Any],
    "tuple": tuple[int, str],
    "set": set[str],
    "any": Any,
    "bare-list": list,
    "url": HttpUrl,
    "date": datetime.date,
    "bytes": bytes,
    "literal": Literal["x"],
    "number-literal": Literal[1],
    "numbers": Literal[1, 2],
    "literal-or-none": Literal["x", None],
    "enum": Colour,
    "enum-default": (Colour, Colour.RED),
    "union": int | str | None,
    "classes": Cat | Dog,
    "tagged": Pet,
    "tagged-list": list[Pet],
    "many-tags": Annotated[Cat | Pup, Field(discriminator="kind")],
    "nested": list[Address],
    "described": Annotated[Address, Field(description="Home.")],
    "described-optional": Annotated[Address | None, Field(description="Home.")],
    "described-optional-bare": Annotated[Cat | None, Field(description="A pet.")],
    "described-deeper": list[Parcel],
    "tree": Tree,
    "examples": Annotated[str, Field(examples=["a"])],
}
CLASSES = {name: create_model("Case", value=field, other=bool) for name, field in FIELDS.items()}
CLASSES |= {f"root-{model.__name__}": model for model in (Tree, Chain, Loop, Sealed, Loose)}
CLASSES["root-list"] = RootModel[list[Address]]
CLASSES["tagged-and-tuple"] = create_model("Case", value=Pet, other=tuple[int, int])
