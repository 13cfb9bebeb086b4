"""Resolve `$ref` within one document: pointers, anchors and embedded `$id`s."""

from collections.abc import Mapping
from urllib.parse import unquote, urldefrag, urljoin

from schemalint.schema.pointer import Json, lineage

# `urljoin` only resolves relative references against a scheme that it knows.
_DOCUMENT_URI = "https://document.invalid/"


class RefIndex:
    def __init__(self, subschemas: Mapping[str, Json]) -> None:
        """`subschemas` maps each pointer to its value, parents before children."""
        self._bases = {"": _DOCUMENT_URI}
        self._targets = {_DOCUMENT_URI: ""}
        for pointer, value in subschemas.items():
            if isinstance(value, dict):
                self._register(pointer, value)

    def _register(self, pointer: str, value: dict[str, Json]) -> None:
        identifier = value.get("$id", value.get("id"))
        if isinstance(identifier, str) and (absolute := self._absolute(identifier, pointer)):
            uri, anchor = absolute
            if anchor:
                self._targets.setdefault(f"{uri}#{anchor}", pointer)
            elif uri not in self._targets:
                self._bases[pointer] = uri
                self._targets[uri] = pointer
        for keyword in ("$anchor", "$dynamicAnchor"):
            if keyword in value:
                self._targets.setdefault(f"{self._base(pointer)}#{value[keyword]}", pointer)

    def _base(self, pointer: str) -> str:
        if len(self._bases) == 1:
            return self._bases[""]
        return next(self._bases[ancestor] for ancestor in lineage(pointer) if ancestor in self._bases)

    def _absolute(self, reference: str, pointer: str) -> tuple[str, str] | None:
        if reference.startswith("#"):
            return self._base(pointer), reference[1:]
        try:
            uri, fragment = urldefrag(urljoin(self._base(pointer), reference))
        except ValueError:
            return None
        return uri, fragment

    def resolve(self, reference: str, pointer: str) -> str | None:
        """The pointer that a reference made at `pointer` names, or None when it names no part of this document."""
        uri, fragment = self._absolute(reference, pointer) or ("", "")
        fragment = unquote(fragment)
        if fragment and not fragment.startswith("/"):
            return self._targets.get(f"{uri}#{fragment}")
        return self._targets[uri] + fragment if uri in self._targets else None
