"""The base of every table in the config. Pydantic validates them, but is not loaded until there is one to validate."""

from dataclasses import MISSING, dataclass, field
from typing import Any, ClassVar, dataclass_transform


def key_of(name: str) -> str:
    return name.replace("_", "-")


def setting(*, default: Any = MISSING, **constraints: Any) -> Any:
    """`constraints` are those of Pydantic's `Field`."""
    return field(default=default, metadata=constraints)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field, setting))
class Section:
    """Keys are kebab-case, and unknown ones are errors."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"alias_generator": key_of, "extra": "forbid"}

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True)
