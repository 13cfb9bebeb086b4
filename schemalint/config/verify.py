"""The `verify` table."""

from dataclasses import field
from typing import Any, Literal

from schemalint.config.section import Section, setting

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


class Floors(Section):
    """The least that a rate may be in the newest version. The last three apply to each field."""

    parsed: float | None = setting(default=None, ge=0, le=1)
    valid: float | None = setting(default=None, ge=0, le=1)
    score: float | None = setting(default=None, ge=0, le=1)
    accuracy: float | None = setting(default=None, ge=0, le=1)
    abstention: float | None = setting(default=None, ge=0, le=1)


class FieldSettings(Section):
    """When a field's value counts as right. For a None among the first four, that of its list or object holds."""

    match: Literal["casefold", "exact"] | None = None
    tolerance: float | None = setting(default=None, ge=0)
    relative_tolerance: float | None = setting(default=None, ge=0)
    unordered: bool | None = None
    # The values that mean "no answer", besides null, in place of those that schemalint recognises.
    escapes: tuple[str | int | float | bool, ...] | None = None
    # The floor of this field's score.
    floor: float | None = setting(default=None, ge=0, le=1)


class SchemaSettings(Section):
    """How one schema is put to a model."""

    prompt: str | None = None
    # Which of the calls that send it lends its prompt.
    call: str | None = None
    # The values of the prompt's holes that are the same in every case.
    holes: dict[str, Any] = field(default_factory=dict)


class VerifySettings(Section):
    """There is no key for an endpoint: a file in the repository must not decide where cases and an API key go."""

    __pydantic_config__ = Section.__pydantic_config__ | {"allow_inf_nan": False}

    model: str | None = setting(default=None, min_length=1)
    revision: str | None = None
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    dtype: Literal["auto", "float32", "float16", "bfloat16"] = "auto"
    batch_size: int = setting(default=64, ge=1)
    feed_forced: bool = True
    # Whether the mask allows any whitespace between JSON tokens. `auto` follows the target.
    whitespace: Literal["auto", "free", "fixed"] = "auto"

    prompt: str | None = None
    # By the schema's name or id.
    schemas: dict[str, SchemaSettings] = field(default_factory=dict)
    shared_shots: bool = False
    # Whether cases are derived from inputs that have no labels.
    derive: bool = True
    max_tokens: int = setting(default=512, ge=1)
    temperature: float = setting(default=0.0, ge=0)
    top_p: float = setting(default=1.0, gt=0, le=1)
    top_k: int = setting(default=0, ge=0)
    seed: int = 0
    repeats: int = setting(default=1, ge=1, le=1000)

    concurrency: int = setting(default=8, ge=1, le=256)
    retries: int = setting(default=3, ge=0, le=10)
    timeout: float = setting(default=120.0, gt=0)
    # Whether a served model may think before it answers, if that is its default.
    thinking: bool = False
    # Whether a server's answers from a finished run stand in for new ones.
    reuse: bool = False

    # The most that chance alone may fail a run, over all of its fields.
    alpha: float = setting(default=0.05, ge=1e-6, le=0.5)
    floors: Floors = field(default_factory=Floors)
    # By the field's path, such as `lines[].total`, or by `SchemaName::path`.
    fields: dict[str, FieldSettings] = field(default_factory=dict)
