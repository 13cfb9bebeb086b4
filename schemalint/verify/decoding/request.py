"""What a decoder is asked for, and what it answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from schemalint.errors import SchemalintError
from schemalint.verify.decoding.escapes import Watch


class UnusableSchema(SchemalintError):
    """The decoder cannot mask with one schema, though it may with others."""


Ending = Literal["complete", "truncated", "refused", "error"]
# All that a probe says. OpenAI's JSON mode wants that word in the prompt.
GREETING = "Say hello, in words and not in JSON."


@dataclass(frozen=True)
class Message:
    role: str
    content: str


@dataclass(frozen=True)
class Sampling:
    """A temperature of 0 is greedy, and a `top_k` of 0 is no limit."""

    temperature: float = 0.0
    top_p: float = 1.0
    top_k: int = 0
    seed: int = 0


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    # The JSON Schema, as text, that masks the output. None leaves the model free.
    schema: str | None
    max_tokens: int
    sampling: Sampling = Sampling()
    watches: tuple[Watch, ...] = ()
    # Whether to keep the steps, and to measure the forced ones too.
    traced: bool = False
    # Whether the application asks a server for a strict mask. None where no call says.
    strict: bool | None = None
    # Whether a local mask allows any whitespace, or only one space after a colon or comma.
    free_whitespace: bool = False


@dataclass(frozen=True)
class Step:
    """One token of an output. Probabilities are the model's own, before the mask."""

    token: str
    probability: float
    # The probability of all the tokens that the mask allowed.
    kept: float
    # The likeliest tokens that it did not.
    vetoed: tuple[tuple[str, float], ...] = ()
    # The grammar left no choice of text.
    forced: bool = False
    field: str | None = None


@dataclass(frozen=True)
class Completion:
    """For a refusal or an error, `text` is the reason."""

    text: str
    ending: Ending = "complete"
    tokens: int | None = None
    field_tokens: dict[str, int] = field(default_factory=dict)
    escape_probability: dict[str, float] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    # The settings that a server would not follow.
    unheeded: tuple[str, ...] = ()
    # Whether this is a server's answer from an earlier run.
    reused: bool = False
    # Where a log has them.
    input_tokens: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class ModelInfo:
    name: str
    revision: str | None = None
    # "local", "endpoint", "function" or "recorded".
    source: str = "local"


class Decoder(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    @property
    def identity(self) -> str:
        """Everything besides the request that decides a completion."""
        ...

    def decode(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion]]:
        """Each request's index and completion, as soon as it is ready."""
        ...
