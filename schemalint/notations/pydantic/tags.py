"""Markers that ride through Pydantic into the JSON Schema, to show which source each node came from."""

import re
from typing import Annotated, Any

from schemalint.notations.pydantic.blueprint import FieldPlan
from schemalint.notations.python.gaps import Gap

TAG_PREFIX = "\0"
_HIDDEN = "hiddenpattern"
_HIDDEN_PATTERN = re.compile(rf"{_HIDDEN}((?:[0-9a-f]{{2}})*)")


class Carried:
    """Pydantic merges equal subschemas, and a marker must not keep them apart unless it marks something unknown."""

    def __init__(self, subject: object) -> None:
        self.subject = subject
        self._identity = subject if isinstance(subject, Gap) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Carried) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __deepcopy__(self, _memo: object) -> "Carried":
        return self


def with_tag(node: dict[str, Any], subject: object) -> dict[str, Any]:
    key = repr(subject.behind) if isinstance(subject, Gap) else type(subject).__name__
    return {**node, TAG_PREFIX + key: Carried(subject)}


class Tag:
    """`Annotated` metadata that leaves its subject on the node."""

    def __init__(self, subject: object) -> None:
        self.subject = subject

    def __deepcopy__(self, _memo: object) -> "Tag":
        return self

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> dict[str, Any]:
        node = with_tag(handler(core), self.subject)
        if isinstance(self.subject, FieldPlan) and self.subject.doc:
            node.setdefault("description", self.subject.doc)
        return node


def annotate(annotation: Any, *metadata: object) -> Any:
    return Annotated[annotation, *metadata] if metadata else annotation


def unknown_type(gap: Gap) -> Any:
    return annotate(Any, Tag(gap))


def hide_pattern(pattern: str) -> str:
    """A harmless stand-in: Pydantic compiles patterns, and would refuse some or take long over them."""
    return _HIDDEN + pattern.encode(errors="surrogatepass").hex()


def reveal_pattern(text: str) -> str:
    hidden = _HIDDEN_PATTERN.fullmatch(text)
    return bytes.fromhex(hidden[1]).decode(errors="surrogatepass") if hidden else text
