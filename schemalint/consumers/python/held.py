"""What an expression holds: some part of an output, perhaps inside other things."""

import ast
from enum import IntEnum, auto
from typing import NamedTuple

from schemalint.consumers.trace import Route
from schemalint.languages.python.values import Frame


class Form(IntEnum):
    PARSED = auto()
    # A library's response, or the text in it, with the output somewhere inside.
    RESPONSE = auto()
    # A response whose `output` is the parsed value.
    RUN = auto()
    # Either a response or the parsed value.
    UNSURE = auto()


class Kind(IntEnum):
    ELEMENT = auto()
    # A value of a dict whose keys are not literal.
    VALUE = auto()
    # At one key, attribute or position.
    ENTRY = auto()
    # An agent or chain whose methods return it.
    RUNNER = auto()


class Layer(NamedTuple):
    """One container around the output. `record` is the project's class, when the container is an instance of one."""

    kind: Kind
    key: str | int | None = None
    record: ast.ClassDef | None = None


ELEMENT = Layer(Kind.ELEMENT)
VALUE = Layer(Kind.VALUE)
RUNNER = Layer(Kind.RUNNER)


class Held(NamedTuple):
    route: Route = ()
    form: Form = Form.PARSED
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
        return self._replace(route=(*self.route, step), form=Form.PARSED, guarded=False)


def entry(key: str | int, record: ast.ClassDef | None = None) -> Layer:
    return Layer(Kind.ENTRY, key, record)
