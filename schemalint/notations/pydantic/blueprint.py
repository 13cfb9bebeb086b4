"""What was read of a class, in the form from which it is rebuilt."""

from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field
from pydantic_core import PydanticUndefined

from schemalint.languages.python.constants.code import Code
from schemalint.notations.pydantic.kinds import ClassKind
from schemalint.notations.python.gaps import Gap
from schemalint.schema import Location
from schemalint.schema.demand import Demand


class FieldPlan(Struct, eq=False):
    """`code` is the statement, keyword or parameter that declares the field in `owner`."""

    name: str
    code: Code
    location: Location
    owner: "Blueprint"
    annotation: Any
    default: Any = PydanticUndefined
    # A description from a docstring, which one in `Field` overrides.
    doc: str | None = None
    gaps: list[Gap] = field(default_factory=list)
    # Only for a TypedDict.
    is_required: bool = True
    # Only for a dataclass.
    is_keyword_only: bool = False
    demands: tuple[Demand, ...] = ()


class Choices(Struct, frozen=True):
    """The members of an Enum or a Literal, with the place of each."""

    code: Code
    members: list[tuple[Any, Location]]


class Blueprint(Struct, eq=False, dict=True):
    """`name` is qualified. `title` is the class's own name, and `arguments` its type arguments as in `[int]`."""

    kind: ClassKind | Literal["alias", "plain"]
    code: Code
    name: str
    title: str
    location: Location
    arguments: str = ""
    doc: str | None = None
    fields: dict[str, FieldPlan] = field(default_factory=dict)
    config: dict[str, Any] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)
    bases: list["Blueprint"] = field(default_factory=list)
    choices: Choices | None = None
    # The type of `__pydantic_extra__`.
    extras: Any = None
    is_v1: bool = False
    is_pydantic_dataclass: bool = False
    is_deprecated: bool = False
    # The class last made from this blueprint.
    built: Any = None

    @cached_property
    def stand_in(self) -> type:
        """A type that turns into the rebuilt class when Pydantic reaches it, so that references can form cycles."""

        def defer(_cls: type, _source: Any, handler: Any) -> Any:
            return handler.generate_schema(self.built)

        return type(self.title + self.arguments, (), {"__get_pydantic_core_schema__": classmethod(defer)})

    @property
    def paths(self) -> set[str]:
        """The files that declare this class and its ancestors."""
        seen = [self]
        for blueprint in seen:
            seen += [base for base in blueprint.bases if base not in seen]
        return {blueprint.location.path for blueprint in seen}
