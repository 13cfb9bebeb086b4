"""A function of the caller's as the model."""

import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from pydantic_core import to_json

from schemalint.errors import SchemalintError
from schemalint.verify.decoding.request import Completion, ModelInfo, Request

# Takes the messages and the JSON Schema, which is None with no mask. Gives the text, or the value that it spells.
ModelFunction = Callable[[list[dict[str, str]], Any], object]


class FunctionDecoder:
    def __init__(self, function: ModelFunction) -> None:
        if inspect.iscoroutinefunction(function):
            raise SchemalintError("the model must be a plain function; wrap a coroutine in `asyncio.run`")
        self._function = function
        self.info = ModelInfo(getattr(function, "__name__", type(function).__name__), source="function")
        self.identity = self.info.name

    def decode(self, requests: Sequence[Request]) -> Iterator[tuple[int, Completion]]:
        return enumerate(map(self._complete, requests))

    def _complete(self, request: Request) -> Completion:
        schema = None if request.schema is None else json.loads(request.schema)
        try:
            answer = self._function(list(map(asdict, request.messages)), schema)
            return Completion(answer if isinstance(answer, str) else to_json(answer, by_alias=True).decode())
        except Exception as error:
            return Completion(f"the model raised {error!r:.200}", "error")
