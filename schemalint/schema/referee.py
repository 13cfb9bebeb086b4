"""The `jsonschema` library as the last word on validity, kept offline and within bounds."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from urllib.parse import quote

import jsonschema
from referencing import Registry
from referencing.exceptions import Unresolvable

from schemalint.schema import patterns
from schemalint.schema.bounded_validator import BOUNDS, Bounds, CannotValidate, Matcher, validator_class
from schemalint.schema.dialects import draft_of
from schemalint.schema.formats import FORMATS
from schemalint.schema.pointer import Json

__all__ = ["MAX_REFERENCES_FOLLOWED", "CannotValidate", "Referee", "is_panic"]

MAX_REFERENCES_FOLLOWED = 50_000
# Once a document has used them all, it will do so again for most values, and takes seconds each time.
_REFERENCES_AFTER_GIVING_UP = 1_000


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
        self._class = validator_class(draft_of(document))
        self._document = document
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
        token = BOUNDS.set(bounds := Bounds(self._matches, self._references))
        try:
            return [error for _, error in zip(range(limit), self._iter_errors(value, pointer), strict=False)]
        except CannotValidate:
            if bounds.references_left < 0:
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
            BOUNDS.reset(token)

    def _iter_errors(self, value: Json, pointer: str) -> Iterator[jsonschema.ValidationError]:
        if self._validator is None:
            self._validator = self._class(self._document, registry=Registry(), format_checker=self._checker)
        validator = self._validator.evolve(schema={"$ref": f"#{quote(pointer)}"}) if pointer else self._validator
        yield from validator.iter_errors(value)


def is_panic(error: BaseException) -> bool:
    """Each Rust extension has a `PanicException` of its own, which cannot be imported."""
    return type(error).__name__ == "PanicException"
