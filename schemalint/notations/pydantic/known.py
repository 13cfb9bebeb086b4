"""The library types and constructors that a class may be rebuilt from. Nothing outside these tables is touched."""

import collections
import collections.abc
import ipaddress
import typing
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from re import Pattern
from typing import Annotated, Any
from uuid import UUID

import annotated_types
import pydantic
import pydantic.alias_generators
import pydantic.json_schema
import pydantic.networks
import pydantic.types


class _Format:
    """Stands for a string type whose own class needs a package that may not be installed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> dict[str, Any]:
        return {**handler(core), "format": self._name}


def _table(library: str, module: object, names: typing.Iterable[str]) -> dict[str, Any]:
    return {f"{library}.{name}": getattr(module, name) for name in names if hasattr(module, name)}


_CONSTRAINED = (
    "conbytes",
    "condate",
    "condecimal",
    "confloat",
    "confrozenset",
    "conint",
    "conlist",
    "conset",
    "constr",
)
_MARKERS = ("AllowInfNan", "Discriminator", "FailFast", "Strict", "StringConstraints", "Tag", "UrlConstraints")
_NOT_TYPES = {*_CONSTRAINED, *_MARKERS, "GetPydanticSchema", "ImportString", "validate_email"}
_PYDANTIC_TYPES = {*pydantic.types.__all__, *pydantic.networks.__all__} - _NOT_TYPES
_BUILTINS = (bool, bytes, complex, dict, float, frozenset, int, list, object, set, str, tuple)
_ABSTRACT = ("Hashable", "Iterable", "Mapping", "MutableMapping", "MutableSequence", "MutableSet", "Sequence")
_TYPING = ("AbstractSet", "Any", "Counter", "DefaultDict", "Deque", "Dict", "FrozenSet", "List", "OrderedDict", "Set")

TYPES: dict[str, Any] = {
    **{f"builtins.{known.__name__}": known for known in _BUILTINS},
    **{f"datetime.{known.__name__}": known for known in (date, datetime, time, timedelta)},
    **_table("typing", typing, (*_TYPING, "Self", "Tuple")),
    **_table("typing", collections.abc, _ABSTRACT),
    **_table("typing", collections, ("defaultdict", "deque")),
    **_table("ipaddress", ipaddress, (f"IPv{n}{kind}" for n in "46" for kind in ("Address", "Interface", "Network"))),
    **_table("pydantic", pydantic, _PYDANTIC_TYPES | {"BaseModel", "SerializeAsAny", "SkipValidation"}),
    "decimal.Decimal": Decimal,
    "dspy.Reasoning": str,
    "fractions.Fraction": Fraction,
    "pathlib.Path": Path,
    "pydantic.EmailStr": Annotated[str, _Format("email")],
    "pydantic.NameEmail": Annotated[str, _Format("name-email")],
    "pydantic.SkipJsonSchema": pydantic.json_schema.SkipJsonSchema,
    "re.Pattern": Pattern,
    "typing.LiteralString": str,
    "typing.Pattern": Pattern,
    "typing.Text": str,
    "uuid.UUID": UUID,
}
CONSTRAINED_TYPES = _table("pydantic", pydantic, _CONSTRAINED)

_BOUNDS = ("Ge", "Gt", "Interval", "Le", "Len", "Lt", "MaxLen", "MinLen", "MultipleOf")
# Metadata that is called with constants.
METADATA = {
    **_table("annotated_types", annotated_types, _BOUNDS),
    **_table("pydantic", pydantic, (*_MARKERS, "SerializeAsAny", "SkipValidation", "WithJsonSchema")),
    **_table("pydantic", pydantic.json_schema, ("Examples", "SkipJsonSchema")),
}
# Metadata that is called with a function, of which the schema shows nothing.
VALIDATORS = _table("pydantic", pydantic, ("AfterValidator", "BeforeValidator", "PlainValidator", "WrapValidator"))
INERT_METADATA = frozenset(
    {"annotated_types.Predicate", "pydantic.PlainSerializer", "pydantic.WrapSerializer", "typing.Doc"}
    | {"langgraph.add_messages", "operator.add", "operator.or_"}
)
ALIAS_GENERATORS = _table("pydantic", pydantic.alias_generators, ("to_camel", "to_pascal", "to_snake")) | {
    f"builtins.str.{name}": getattr(str, name) for name in ("lower", "title", "upper")
}

INERT_BASES = frozenset(
    {"abc.ABC", "builtins.int", "builtins.object", "builtins.str", "typing.Generic", "typing.Protocol"}
)
INERT_DECORATORS = frozenset(
    {"enum.unique", "enum.verify", "functools.total_ordering", "instructor.openai_schema", "typing.final"}
    | {
        "dataclasses_json.dataclass_json",
        "langchain_core.tool",
        "typing.dataclass_transform",
        "typing.runtime_checkable",
    }
)
SCHEMA_HOOKS = frozenset(
    {"__get_pydantic_core_schema__", "__get_pydantic_json_schema__", "__modify_schema__", "model_json_schema"}
    | {"__pydantic_init_subclass__"}
)
