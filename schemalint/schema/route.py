"""How a schema reaches a model."""

from typing import Literal

from msgspec import Struct, field

from schemalint.schema.location import Location

Mode = Literal["output", "tool", "json-mode"]


class Route(Struct, frozen=True):
    """One way from a call to a model. Alternatives are never merged, and None means that the source does not say."""

    target: str | None = None
    # The SDK that converts the schema on the way: "none" when it is sent as it stands.
    via: str | None = None
    mode: Mode = "output"
    strict: bool | None = None
    # With mode "tool": the tool only carries the call's answer, and is no function of the program's.
    is_output: bool = False
    model: str | None = None
    # The SDK's release. One with fewer than three numbers, such as "6", stands for the newest of that series.
    via_version: str | None = None
    # The evidence, where the target is only one of those that the project is seen to call.
    inferred: str | None = None
    # With `inferred`: the project builds that provider's client, and does not only name one of its models.
    has_client: bool = False
    # With no target, the provider that the request is written for, as in `llm/gemini/adapter.py`.
    adapter_for: str | None = None
    # The project's own code changes the schema on the way, so what the target gets is not known.
    is_rewritten: bool = False
    # A class in a tool's signature, which has an id of its own and which a target gets only inside the tool.
    is_part: bool = False
    # The SDK's own name for the mode, where the call chooses one.
    method: str | None = None
    # The SDK is given JSON Schema, which it treats otherwise than the class that it was made from.
    is_json: bool = False
    # The project sends Google's SDK to Vertex AI, which takes more than the Developer API does.
    is_on_vertex: bool = False

    def is_before(self, *release: int) -> bool:
        """Whether the SDK is known to be older than a release."""
        numbers = [int(number) for number in self.via_version.split(".")] if self.via_version else []
        return numbers < list(release[: len(numbers)])

    @property
    def is_by_hand(self) -> bool:
        """Whether no SDK in sight writes the request."""
        return self.via in (None, "none", "zod")

    @property
    def is_served(self) -> bool:
        """Whether it is a tool of an MCP server, whose client chooses the model."""
        return self.via in ("mcp", "fastmcp") or self.method == "mcp"

    @property
    def asks_for_answer(self) -> bool:
        """False for a tool that is merely on offer."""
        return self.mode != "tool" or self.is_output


class Send(Struct, frozen=True):
    """One schema on one route of one call."""

    reason: str
    location: Location | None = None
    route: Route = field(default_factory=Route)
    # The id of the call; None where a marker or the config declares the schema to be an output.
    call: str | None = None
    # The call also accepts another type or nothing, so the model can decline this one.
    has_alternative: bool = False
    # Sends that share this key travel in one request, whose limits they share.
    request: str | None = None
    # The name by which the model calls it, where it is a tool and the source says.
    tool: str | None = None
