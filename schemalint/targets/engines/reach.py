"""An engine compiles only what it reaches from the root, so a fault anywhere else does no harm."""

from collections.abc import Collection

from schemalint.schema import Node
from schemalint.schema.keywords import DEFINITIONS


def compiled_nodes(root: Node, dropped: Collection[tuple[Node, str]]) -> set[Node]:
    """Leaves out unused definitions, and whatever is reached only through a dropped keyword of a node."""
    reached: set[Node] = set()
    pending = [root]
    while pending:
        if (node := pending.pop()) not in reached:
            reached.add(node)
            pending += (
                child
                for child in node.children
                if child.keyword not in DEFINITIONS and (node, child.keyword) not in dropped
            )
            if (node, "$ref") not in dropped and (referent := node.referent):
                pending.append(referent)
    return reached
