"""What an expression holds: some part of an output, perhaps inside other things."""

import ast
from typing import Literal, NamedTuple

from schemalint.consumers.model import Keys
from schemalint.languages.python.values import Frame

# `response`: a library's response, or its text, with the output somewhere inside. `run`: one whose `output` is parsed.
# `unsure`: either a response or the parsed value. `text`: made of the value, as a dump or an f-string is.
Form = Literal["parsed", "response", "run", "unsure", "text"]


class Layer(NamedTuple):
    """One container around the output. `record` is the project's class, when the container is an instance of one."""

    # `value`: of a dict whose keys are not literal. `entry`: at one key, attribute or position.
    # `runner`: an agent or chain whose methods return it.
    kind: Literal["element", "value", "entry", "runner"]
    key: str | int | None = None
    record: ast.ClassDef | None = None


ELEMENT = Layer("element")
VALUE = Layer("value")
RUNNER = Layer("runner")


class Held(NamedTuple):
    keys: Keys = ()
    form: Form = "parsed"
    # Outermost first.
    layers: tuple[Layer, ...] = ()
    # The calls that led here, to which a `return` goes back.
    frame: Frame | None = None
    # False once the value has gone along a call that was matched by name alone.
    certain: bool = True
    # Null has been replaced, as by `value or default`.
    guarded: bool = False
    # The class whose attribute named the schema.
    owner: ast.ClassDef | None = None
    # The lists and maps that the call put round its schema, which show once the response is parsed.
    sent_in: tuple[Layer, ...] = ()

    @property
    def calls(self) -> list[ast.Call]:
        """Those of its frames, innermost first."""
        return [self.frame.invocation.call, *self._replace(frame=self.frame.caller).calls] if self.frame else []

    @property
    def outer(self) -> Layer | None:
        return self.layers[0] if self.layers else None

    @property
    def is_runner(self) -> bool:
        return self.outer == RUNNER

    def inside(self, *layers: Layer) -> "Held":
        return self._replace(layers=(*layers, *self.layers))

    def unwrapped(self) -> "Held":
        return self._replace(layers=self.layers[1:])

    def at(self, step: str) -> "Held":
        return self._replace(keys=(*self.keys, step), form="parsed", guarded=False)


def entry(key: str | int, record: ast.ClassDef | None = None) -> Layer:
    return Layer("entry", key, record)
