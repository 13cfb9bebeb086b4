"""JSON Pointers (RFC 6901). The root is the empty string."""

from collections.abc import Iterator
from typing import Any

Json = Any


def escape(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1") if "/" in key or "~" in key else key


def join(pointer: str, *keys: str | int) -> str:
    for key in keys:
        pointer = f"{pointer}/{escape(str(key))}"
    return pointer


def split(pointer: str) -> list[str]:
    keys = pointer.split("/")[1:]
    return [key.replace("~1", "/").replace("~0", "~") for key in keys] if "~" in pointer else keys


def is_within(pointer: str, ancestor: str) -> bool:
    return pointer == ancestor or pointer.startswith(ancestor + "/")


def lineage(pointer: str) -> Iterator[str]:
    """The pointer and then each of its ancestors, ending with the root."""
    while pointer:
        yield pointer
        pointer = pointer.rpartition("/")[0]
    yield ""


def lookup(document: Json, pointer: str) -> Json:
    """The value at a pointer. Raises `LookupError` where there is none."""
    for key in split(pointer):
        if isinstance(document, dict):
            document = document[key]
        elif isinstance(document, list) and key.isascii() and key.isdigit():
            document = document[int(key)]
        else:
            raise LookupError(pointer)
    return document
