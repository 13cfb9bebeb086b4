"""Lift part of a schema out as a document of its own, so that the solver can judge that part alone."""

from collections.abc import Collection, Iterable

from schemalint.diff.changes.values import CONSTRAINING
from schemalint.schema import Node
from schemalint.schema.pointer import Json


class Fragment:
    """Annotations are dropped and definitions are numbered, so neither makes two fragments differ."""

    def __init__(self) -> None:
        self._numbers: dict[Node, int] = {}
        self._referents: list[Node] = []

    def all_of(self, nodes: Iterable[Node], keywords: Collection[str], **more: Json) -> dict[str, Json]:
        """These keywords of every node, and some more, as one subschema."""
        merged, clashing = dict(more), []
        for node in nodes:
            own = self._copy(node, keywords)
            if merged.keys().isdisjoint(own):
                merged.update(own)
            else:
                clashing.append(own)
        return {**merged, "allOf": clashing} if clashing else merged

    def document(self, root: dict[str, Json], dialect: Json) -> dict[str, Json]:
        definitions = {}
        # Copying one definition can append others to the list.
        for number, referent in enumerate(self._referents):
            definitions[str(number)] = self._subschema(referent)
        head = {"$schema": dialect} if dialect else {}
        return {**head, **root, "$defs": definitions} if definitions else {**head, **root}

    def _subschema(self, node: Node) -> Json:
        return node.value if isinstance(node.value, bool) else self._copy(node, CONSTRAINING)

    def _copy(self, node: Node, keywords: Collection[str]) -> dict[str, Json]:
        copied = {keyword: value for keyword, value in node.keywords.items() if keyword in keywords}
        for child in node.children:
            if (keyword := str(child.keyword)) not in copied:
                continue
            if child.key is None:
                copied[keyword] = self._subschema(child)
                continue
            if copied[keyword] is node.keywords[keyword]:
                copied[keyword] = copied[keyword].copy()
            copied[keyword][int(child.key) if isinstance(copied[keyword], list) else child.key] = self._subschema(child)
        if "$ref" in copied and (referent := node.referent):
            if referent not in self._numbers:
                self._numbers[referent] = len(self._referents)
                self._referents.append(referent)
            copied["$ref"] = f"#/$defs/{self._numbers[referent]}"
        return copied
