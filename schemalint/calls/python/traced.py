"""What tracing found. A run that has this from the cache never loads the tracer."""

from msgspec import Struct, field

from schemalint.calls.model import ModelCall
from schemalint.calls.python.links import Output
from schemalint.errors import Failure
from schemalint.languages.python.program import Anchor
from schemalint.schema import Send


class Traced(Struct):
    """It always covers the whole project, so that the answer for a file does not depend on which files are named."""

    # By schema id.
    outputs: dict[str, Output] = field(default_factory=dict)
    sends: dict[str, list[Send]] = field(default_factory=dict)
    calls: list[ModelCall] = field(default_factory=list)
    # The ids of the schemas that only the look of a call, or a tool's signature, suggests.
    doubtful: set[str] = field(default_factory=set)
    # Each file that cannot be read, to the files whose calls depend on it.
    broken: dict[Failure, set[str]] = field(default_factory=dict)


def named_apart(outputs: list[Output]) -> list[Output]:
    """Number the expressions that would share an id, since they have no names of their own to tell them apart.

    A dict is counted where it is written, even if it goes by another name, so that naming it renumbers no other.
    """
    taken = {(output.anchor.path, output.name) for output in outputs if output.anchor.kind == "ClassDef"}

    def claim(at: Anchor, base: str) -> str:
        name, number = base, 1
        while at.kind != "ClassDef" and (at.path, name) in taken:
            number += 1
            name = f"{base}#{number}"
        taken.add((at.path, name))
        return name

    names: dict[Anchor, str] = {}
    for at, base in (output.written or (output.anchor, output.name) for output in outputs):
        names[at] = names.get(at) or claim(at, base)
    taken &= {(one.anchor.path, names[one.anchor]) for one in outputs if not one.written}
    return [
        one._replace(name=claim(one.anchor, one.name), written=(one.written[0], names[one.written[0]]))
        if one.written
        else one._replace(name=names[one.anchor])
        for one in outputs
    ]
