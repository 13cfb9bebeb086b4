"""The application's own prompt, from what its source says that a call sends."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from schemalint.calls.model import ModelCall
from schemalint.prompts.model import Piece, Prompt
from schemalint.schema import Location
from schemalint.tree import Tree
from schemalint.verify.prompting.jinja_text import JinjaText
from schemalint.verify.prompting.origin import Origin
from schemalint.verify.prompting.template import ASKING, Hole, Ours, Part, Rendered, Template, Turn

_ROLES = {"system": "system", "developer": "system", "assistant": "assistant"}
# Code whose value is the output's schema, or a library's words around it.
_SCHEMA_DUMP = re.compile(r"(?:model_json_schema|schema_json|get_?format_?instructions|tojsonschema)\(", re.IGNORECASE)


def own_template(prompt: Prompt, call: ModelCall, tree: Tree, keys: Collection[str]) -> Template:
    """`keys` are the names that the cases and the settings give values."""
    messages = _one_run(prompt, tree, keys).messages
    turns = [Turn(_ROLES.get(one.role, "user"), tuple(_parts(one.pieces, tree))) for one in messages]
    # The mask starts the answer, so text that starts it for the model is left out.
    while turns and turns[-1].role == "assistant":
        turns.pop()
    place = call.location
    origin = Origin("call", f"the prompt of `{tree.display(call.id)}`", tree.display(place.path), place.line)
    if not any(turn.holes for turn in turns):
        return Template(origin, tuple(turns), (ASKING,), is_verbatim=True)
    first = next((index for index, turn in enumerate(turns) if turn.holes and turn.role != "system"), len(turns))
    return Template(origin, tuple(turns[:first]), tuple(turns[first:]), is_verbatim=True)


def _one_run(prompt: Prompt, tree: Tree, keys: Collection[str]) -> Prompt:
    """Text under an `if` is left out where no case fills its hole, unless that is where the input goes."""
    arms: dict[Location, int] = {}
    while True:
        taken = prompt.taking(arms)
        holes = [hole for hole in taken.holes if hole.text not in keys and not _is_schema(hole, tree)]
        certain = {hole.text for hole in holes if hole.is_certain}
        optional = [hole for hole in holes if hole.text not in certain and not hole.template]
        is_input_placed = certain or any(hole.text in keys for hole in taken.holes)
        if not optional or not is_input_placed:
            return taken
        branch = optional[0].branches[-1]
        arms[branch.choice] = branch.arm + 1


def _parts(pieces: Sequence[Piece], tree: Tree) -> Iterator[Part]:
    for template, group in groupby(pieces, lambda piece: piece.template):
        if template:
            jinja = JinjaText.read(template.source, template.location.path, tree, template.options)
            known = ((name, tuple(_parts(_first_arms(inner), tree))) for name, inner in template.known)
            yield Rendered(jinja, tuple(known))
            continue
        for is_hole, run in groupby(group, lambda piece: piece.is_hole):
            if is_hole:
                yield from (Ours("schema") if _is_schema(hole, tree) else Hole(hole.text) for hole in run)
            else:
                yield "".join(piece.text for piece in run)


def _first_arms(pieces: Sequence[Piece]) -> list[Piece]:
    taken: dict[Location, int] = {}
    kept = (one for one in pieces if all(taken.setdefault(way.choice, way.arm) == way.arm for way in one.branches))
    return list(kept)


def _is_schema(hole: Piece, tree: Tree) -> bool:
    return any(_SCHEMA_DUMP.search(_source(place, tree)) for place in (hole.location, *hole.expressions))


def _source(place: Location, tree: Tree) -> str:
    lines = tree.read_text(place.path).split("\n") if tree.is_file(place.path) else []
    return "".join(lines[place.line - 1 : place.line])[max(place.column - 1, 0) :][: place.length or None]
