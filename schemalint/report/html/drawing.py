"""A schema drawn as rows: its fields in generation order, with nested ones indented."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from schemalint.schema import Field, Node, Schema
from schemalint.schema.pointer import lineage
from schemalint.wording import as_json

Remark = TypeVar("Remark")
_MEMBERS_SHOWN = 8


@dataclass
class Line(Generic[Remark]):
    """The first line of a drawing stands for the schema as a whole."""

    name: str
    pointer: str
    depth: int = 0
    position: int = 0
    kind: str = ""
    required: bool = True
    description: str = ""
    remarks: list[Remark] = field(default_factory=list)


class Drawing(Generic[Remark]):
    def __init__(self, schema: Schema, key_order: Callable[[Node], list[Field]] = lambda node: node.fields) -> None:
        root = schema.outline.root
        self._key_order = key_order
        self._line_of: dict[str, Line[Remark]] = {}
        whole: Line[Remark] = Line(schema.short_name, "", kind=kind_of(root), description=root.description)
        self.lines = [whole, *self._below(root, whole)]

    def _below(self, top: Node, line: Line[Remark]) -> Iterator[Line[Remark]]:
        """Each definition is drawn where it is first met. A stack, since references can chain to any depth."""
        pending = list(reversed(self._fields_in(top, line)))
        while pending:
            node, line = pending.pop()
            yield line
            pending.extend(reversed(self._fields_in(node, line)))

    def _fields_in(self, top: Node, holder: Line[Remark]) -> list[tuple[Node, Line[Remark]]]:
        found: list[tuple[Node, Line[Remark]]] = []
        pending = [top]
        while pending:
            node = pending.pop()
            if node.pointer not in self._line_of:
                self._line_of[node.pointer] = holder
                for position, held in enumerate(self._key_order(node), 1):
                    line: Line[Remark] = Line(held.name, held.pointer, holder.depth + 1, position, kind_of(held.node))
                    line.required, line.description = held.required, _own_text(held.node)
                    found.append((held.node, line))
                pending.extend(reversed([inner for inner, _ in node.steps("") if inner.keyword != "properties"]))
        return found

    def attach(self, pointer: str, remark: Remark) -> None:
        """Put a remark on the line of the field that holds a node."""
        line = next((self._line_of[known] for known in lineage(pointer) if known in self._line_of), self.lines[0])
        line.remarks.append(remark)


def _own_text(node: Node) -> str:
    return node.description if "description" in node.keywords else ""


def kind_of(node: Node, depth: int = 0) -> str:
    if (members := node.members) is not None:
        more = [f"{len(members) - _MEMBERS_SHOWN} more"] if len(members) > _MEMBERS_SHOWN else []
        return " | ".join([*map(as_json, members[:_MEMBERS_SHOWN]), *more])
    names = sorted(node.types, key=lambda name: (name == "null", name))
    if (items := node.items) and depth < 3:
        names = [f"list[{kind_of(items, depth + 1)}]" if name == "array" else name for name in names]
    return " | ".join(names) or "any"
