"""The `jsonschema` library as the last word on validity, kept offline and within bounds."""

import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any
from urllib.parse import quote

import jsonschema
from referencing import Registry
from referencing.exceptions import Unresolvable

from schemalint.schema import patterns
from schemalint.schema.dialects import Draft, draft_of
from schemalint.schema.formats import FORMATS
from schemalint.schema.pointer import Json

MAX_REFERENCES_FOLLOWED = 50_000
# Once a document has used them all, it will do so again for most values, and takes seconds each time.
_REFERENCES_AFTER_GIVING_UP = 1_000

Matcher = Callable[[str, str], bool | None]


class CannotValidate(Exception):
    """Validity could not be told. The message says why."""


@dataclass
class _Run:
    matches: Matcher
    references_left: int


_run: ContextVar[_Run | None] = ContextVar("referee run", default=None)


class _BoundedRe:
    """Stands in for `re` inside jsonschema, which has no hook for its regex engine. Other users still get `re`."""

    def search(self, pattern: str, text: str) -> object:
        if (run := _run.get()) is None:
            return re.search(pattern, text)
        if (found := run.matches(pattern, text)) is None:
            raise CannotValidate(f"the pattern `{pattern}` is invalid or too slow to match")
        return found

    def __getattr__(self, name: str) -> object:
        return getattr(re, name)


for _module in ("_keywords", "_legacy_keywords", "_utils"):
    vars(import_module(f"jsonschema.{_module}"))["re"] = _BoundedRe()


@cache
def _validator_class(draft: Draft) -> Any:
    stock = jsonschema.validators.validator_for({"$schema": draft.uri})

    def counted_reference(*arguments: Any) -> Any:
        if run := _run.get():
            run.references_left -= 1
            if run.references_left < 0:
                raise CannotValidate("its references expand too far")
        return stock.VALIDATORS["$ref"](*arguments)

    extend: Callable[..., Any] = jsonschema.validators.extend
    return extend(stock, {"$ref": counted_reference})


@cache
def _format_checker() -> jsonschema.FormatChecker:
    def for_strings(check: Callable[[str], bool]) -> Callable[[object], bool]:
        return lambda value: not isinstance(value, str) or check(value)

    checker = jsonschema.FormatChecker(formats=())
    for name, check in FORMATS.items():
        checker.checks(name)(for_strings(check))
    return checker


class Referee:
    """Judges values by the document's own draft. `formats` makes `format` an assertion."""

    def __init__(self, document: Json, *, formats: bool = False, matches: Matcher = patterns.matches) -> None:
        self._class = _validator_class(draft_of(document))
        # With `$schema` in place, a reference to the root would switch back to the stock, uncounted validator.
        self._document = (
            {k: v for k, v in document.items() if k != "$schema"} if isinstance(document, dict) else document
        )
        self._checker = _format_checker() if formats else None
        self._matches = matches
        self._validator: Any = None
        self._references = MAX_REFERENCES_FOLLOWED

    def accepts(self, value: Json, pointer: str = "") -> bool | None:
        """Whether the subschema at `pointer` accepts the value, or None when that cannot be told."""
        try:
            return not self.errors(value, pointer, limit=1)
        except CannotValidate:
            return None

    def errors(self, value: Json, pointer: str = "", limit: int = 100) -> list[jsonschema.ValidationError]:
        """Raises `CannotValidate`."""
        token = _run.set(run := _Run(self._matches, self._references))
        try:
            return [error for _, error in zip(range(limit), self._iter_errors(value, pointer), strict=False)]
        except CannotValidate:
            if run.references_left < 0:
                self._references = _REFERENCES_AFTER_GIVING_UP
            raise
        except Unresolvable as error:
            raise CannotValidate(f"the reference `{error.ref}` names nothing in the document") from error
        except Exception as error:  # jsonschema assumes a valid schema, and fails in many ways on any other.
            looped = isinstance(error, RecursionError)
            raise CannotValidate("its references loop" if looped else "it is not a valid schema") from error
        except BaseException as error:
            # The recursion limit can strike inside the Rust maps that hold references, which then panic.
            if is_panic(error):
                raise CannotValidate("its references loop") from error
            raise
        finally:
            _run.reset(token)

    def _iter_errors(self, value: Json, pointer: str) -> Iterator[jsonschema.ValidationError]:
        if self._validator is None:
            self._validator = self._class(self._document, registry=Registry(), format_checker=self._checker)
        validator = self._validator.evolve(schema={"$ref": f"#{quote(pointer)}"}) if pointer else self._validator
        yield from validator.iter_errors(value)


def is_panic(error: BaseException) -> bool:
    """Each Rust extension has a `PanicException` of its own, which cannot be imported."""
    return type(error).__name__ == "PanicException"
