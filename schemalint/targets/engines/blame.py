"""Trace the referee's complaint about an output to the ruling that foretold it, if one did."""

from collections.abc import Sequence

from schemalint.schema import Node
from schemalint.targets.engines.reach import compiled_nodes
from schemalint.targets.judge import Ruling


class Blame:
    def __init__(self, rulings: Sequence[Ruling]) -> None:
        self._ruled = {(ruling.node, ruling.keyword) for ruling in rulings}
        self._dropped = [ruling for ruling in rulings if ruling.fact.verdict == "ignored"]

    def cause(self, node: Node, keyword: str) -> tuple[Node, str] | None:
        """Where to report a broken keyword. None for a union, of which some branch has a ruling of its own."""
        if (node, keyword) in self._ruled:
            return node, keyword
        for ruling in self._dropped:
            if _speaks_for(ruling, node):
                return ruling.node, ruling.keyword
        if keyword in ("anyOf", "oneOf") and not compiled_nodes(node, ()).isdisjoint(at for at, _ in self._ruled):
            return None
        return node, keyword


def _speaks_for(ruling: Ruling, node: Node) -> bool:
    """Whether the node is lost along with the keyword that was dropped."""
    if ruling.node is node:
        return ruling.keyword in ("properties", "contains")
    lost = ruling.node.under("then", "else") if ruling.keyword == "if" else ruling.node.under(ruling.keyword)
    if ruling.keyword == "$ref" and (referent := ruling.node.referent):
        lost = [referent]
    return any(node in compiled_nodes(start, ()) for start in lost)
