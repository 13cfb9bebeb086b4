"""jsonschema's validators, extended so that patterns go through our matcher and references are counted."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

from jsonschema import ValidationError, validators
from msgspec import Struct
from referencing.jsonschema import lookup_recursive_ref, specification_with

from schemalint.schema.dialects import Draft, Keywords, declared_draft, modern_keywords
from schemalint.schema.pointer import Json

Matcher = Callable[[str, str], bool | None]
_Errors = Iterator[ValidationError]
# jsonschema's own function for a keyword. Like ours, it takes the validator, the keyword's value, a value and a schema.
_Stock = Callable[[Any, Json, Json, Keywords], _Errors]
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


class CannotValidate(Exception):
    """Validity could not be told. The message says why."""


class Bounds(Struct):
    matcher: Matcher
    references_left: int

    def matches(self, pattern: str, text: str) -> bool:
        if (found := self.matcher(pattern, text)) is None:
            raise CannotValidate(f"the pattern `{pattern}` is invalid or too slow to match")
        return found

    def count_reference(self) -> None:
        self.references_left -= 1
        if self.references_left < 0:
            raise CannotValidate("its references expand too far")


# Set for each validation, since jsonschema hands a keyword nothing of its caller's.
BOUNDS: ContextVar[Bounds] = ContextVar("bounds")


@cache
def validator_class(draft: Draft) -> Any:
    stock = validators.validator_for({"$schema": draft.uri})
    keywords = {name: partial(own, stock.VALIDATORS[name]) for name, own in _OWN.items() if name in stock.VALIDATORS}
    extend: Callable[..., Any] = validators.extend
    bounded = extend(stock, keywords)
    bounded.draft = draft
    bounded.evolve = _evolve
    return bounded


def _evolve(validator: Any, **changes: Any) -> Any:
    """jsonschema's own `evolve` goes back to an unbounded class at any subschema that has a `$schema`."""
    kept = {"schema": validator.schema, "format_checker": validator.format_checker, "_resolver": validator._resolver}
    arguments = kept | changes
    return validator_class(declared_draft(arguments["schema"]) or validator.draft)(**arguments)


def _reference(stock: _Stock, validator: Any, reference: str, value: Json, schema: Keywords) -> _Errors:
    BOUNDS.get().count_reference()
    return stock(validator, reference, value, schema)


def _pattern(_stock: _Stock, _validator: Any, pattern: str, value: Json, _schema: Keywords) -> _Errors:
    if isinstance(value, str) and not BOUNDS.get().matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(_stock: _Stock, validator: Any, patterns: Keywords, value: Json, _schema: Keywords) -> _Errors:
    if isinstance(value, dict):
        for pattern, subschema in patterns.items():
            for key in filter(partial(BOUNDS.get().matches, pattern), value):
                yield from validator.descend(value[key], subschema, path=key, schema_path=pattern)


def _additional_properties(stock: _Stock, validator: Any, rest: Json, value: Json, schema: Keywords) -> _Errors:
    """jsonschema is told the keys that are spoken for, so that it has no pattern left to match."""
    named = _named_keys(value, schema) if isinstance(value, dict) else ()
    return stock(validator, rest, value, {"properties": dict.fromkeys(named, True)})


def _unevaluated_properties(stock: _Stock, validator: Any, rest: Json, value: Json, schema: Keywords) -> _Errors:
    siblings = {keyword: held for keyword, held in schema.items() if keyword != "unevaluatedProperties"}
    evaluated = _evaluated_keys(validator.evolve(schema=siblings), value) if isinstance(value, dict) else ()
    return stock(validator, rest, value, {"properties": dict.fromkeys(evaluated, True)})


def _named_keys(value: dict[str, Json], schema: Keywords) -> set[str]:
    declared, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
    matches = BOUNDS.get().matches
    return {key for key in value if key in declared or any(matches(pattern, key) for pattern in patterns)}


def _evaluated_keys(validator: Any, value: dict[str, Json]) -> set[str]:
    """The keys that the validator's schema speaks for, provided that it accepts the value."""
    if not isinstance(validator.schema, dict):
        return set()
    schema = modern_keywords(validator.schema, validator.draft)
    if "additionalProperties" in schema or "unevaluatedProperties" in schema:
        return set(value)
    applied = (*_referents(validator, schema), *_applied_in_place(validator, schema, value))
    return _named_keys(value, schema).union(*[_evaluated_keys(inner, value) for inner in applied])


def _referents(validator: Any, schema: Keywords) -> Iterator[Any]:
    resolver = validator._resolver
    for keyword in _REFERENCES:
        if keyword in schema and keyword in validator.VALIDATORS:
            BOUNDS.get().count_reference()
            found = lookup_recursive_ref(resolver) if keyword == "$recursiveRef" else resolver.lookup(schema[keyword])
            yield validator.evolve(schema=found.contents, _resolver=found.resolver)


def _applied_in_place(validator: Any, schema: Keywords, value: dict[str, Json]) -> Iterator[Any]:
    def entered(subschema: Json) -> Any:
        resource = specification_with(validator.draft.uri).create_resource(subschema)
        return validator.evolve(schema=subschema, _resolver=validator._resolver.in_subresource(resource))

    yield from map(entered, schema.get("allOf", ()))
    yield from (entered(held) for key, held in schema.get("dependentSchemas", {}).items() if key in value)
    alternatives = map(entered, (*schema.get("anyOf", ()), *schema.get("oneOf", ())))
    yield from (alternative for alternative in alternatives if alternative.is_valid(value))
    if "if" in schema:
        taken = ("if", "then") if entered(schema["if"]).is_valid(value) else ("else",)
        yield from (entered(schema[keyword]) for keyword in taken if keyword in schema)


_OWN: dict[str, Callable[..., _Errors]] = {
    **dict.fromkeys(_REFERENCES, _reference),
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "additionalProperties": _additional_properties,
    "unevaluatedProperties": _unevaluated_properties,
}
