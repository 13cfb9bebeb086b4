"""Requests as plain data, which the store can keep, and from which they are made again without a search."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from schemalint.calls.typescript.arguments import SchemaArgument
from schemalint.calls.typescript.requests import SdkRequest
from schemalint.languages.typescript.evaluation import Evaluator
from schemalint.languages.typescript.files import Files
from schemalint.languages.typescript.syntax import Call, Extent, Syntax


class CallExtent(NamedTuple):
    extent: Extent


class Trail(Struct, frozen=True):
    """An `SdkRequest` by its places in the source. `argument` holds the fields of its `SchemaArgument`."""

    argument: tuple[Any, ...]
    call: CallExtent | None
    chain: tuple[tuple[Extent, CallExtent], ...]

    @staticmethod
    def of(request: SdkRequest) -> "Trail":
        chain = tuple((wrapper.extent, _noted(call)) for wrapper, call in request.chain)
        return Trail(tuple(map(_noted, astuple(request.argument))), _noted(request.call), chain)

    def request(self, evaluator: Evaluator) -> SdkRequest:
        files = evaluator.files
        argument = SchemaArgument(*(_found(each, files) for each in self.argument))
        chain = tuple((files.at(wrapper), _found(call, files)) for wrapper, call in self.chain)
        return SdkRequest(argument, _found(self.call, files), chain, evaluator)


@dataclass(frozen=True)
class Requests:
    """The requests behind a call, which share an evaluator. As a key in the store, it stands for their places."""

    trails: tuple[Trail, ...]
    evaluator: Evaluator = field(repr=False)

    def __iter__(self) -> Iterator[SdkRequest]:
        return (trail.request(self.evaluator) for trail in self.trails)


def _noted(value: Any) -> Any:
    if isinstance(value, Call):
        return CallExtent(value.syntax.extent)
    return value.extent if isinstance(value, Syntax) else value


def _found(value: Any, files: Files) -> Any:
    if isinstance(value, CallExtent):
        return Call.at(files.at(value.extent))
    return files.at(value) if isinstance(value, Extent) else value
