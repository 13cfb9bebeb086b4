"""Validate many values quickly, or a schema against its metaschema. Nothing is ever fetched."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING

import jsonschema_rs
from msgspec import Struct

from schemalint.schema.dialects import Draft, declared_draft, draft_of
from schemalint.schema.formats import FORMATS
from schemalint.schema.outline import Node, Outline
from schemalint.schema.pointer import Json, join

if TYPE_CHECKING:
    from schemalint.schema.referee import Referee

UNCHECKED = "unchecked"

_MAX_PROBLEMS = 100
_MAX_MESSAGE = 200
# The fast validator cannot be interrupted, so it is given no schema that applies more subschemas to one value.
_MAX_EXPANSION = 100_000
_IN_PLACE = frozenset({"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"})
_GAVE_UP = jsonschema_rs.ValidationErrorKind.BacktrackLimitExceeded


class Violation(Struct, frozen=True):
    """`pointer` leads into the value. `keyword` is the one that refused it, or `UNCHECKED` when none could tell."""

    pointer: str
    keyword: str
    message: str


class BulkValidator:
    """Judges values by the document's own draft, with jsonschema-rs or, where that declines, with the referee."""

    def __init__(self, document: Json, *, formats: bool = False) -> None:
        self._document = document
        self._formats = formats
        self._fast = _compiled(document, formats)

    @cached_property
    def _referee(self) -> "Referee":
        from schemalint.schema.referee import Referee

        return Referee(self._document, formats=self._formats)

    def accepts(self, value: Json) -> bool | None:
        """None when it cannot be told."""
        problems = self.problems(value)
        return None if problems and all(problem.keyword == UNCHECKED for problem in problems) else not problems

    def problems(self, value: Json) -> list[Violation]:
        """Why the value is refused: empty when it is valid."""
        if self._fast is None:
            return self._refereed(value)
        try:
            return [] if self._fast.is_valid(value) else _problems(self._fast.iter_errors(value))
        except ValueError:  # Not representable in Rust, such as a lone surrogate.
            return self._refereed(value)

    def _refereed(self, value: Json) -> list[Violation]:
        from jsonschema.exceptions import best_match

        from schemalint.schema.referee import CannotValidate

        try:
            errors = [best_match([error]) for error in self._referee.errors(value, limit=_MAX_PROBLEMS)]
        except CannotValidate as error:
            return [Violation("", UNCHECKED, f"the schema cannot be applied: {error}")]
        return [
            Violation(join("", *e.absolute_path), str(e.validator or "falseSchema"), _short(e.message)) for e in errors
        ]


def metaschema_problems(document: Json) -> list[Violation]:
    """Where the document breaks the metaschema of its draft, once for each place. Patterns are not parsed."""
    try:
        # Whatever would suggest an older draft is invalid in 2020-12, so a valid document need not be searched for it.
        if _metaschema(declared_draft(document) or Draft.V2020).is_valid(document):
            return []
        problems = _problems(_metaschema(draft_of(document)).iter_errors(document))
    except ValueError as error:
        return [Violation("", UNCHECKED, _short(str(error)))]
    return list({problem.pointer: problem for problem in reversed(problems)}.values())[::-1]


@cache
def _metaschema(draft: Draft) -> jsonschema_rs.Validator:
    return jsonschema_rs.validator_for({"$schema": draft.uri, "$ref": draft.uri}, validate_formats=False, offline=True)


def _compiled(document: Json, formats: bool) -> jsonschema_rs.Validator | None:
    from schemalint.schema.patterns import BACKTRACK_LIMIT

    if not _expands_modestly(document):
        return None
    try:
        return jsonschema_rs.validator_for(
            {**document, "$schema": draft_of(document).uri} if isinstance(document, dict) else bool(document),
            formats=FORMATS if formats else None,
            validate_formats=formats,
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=BACKTRACK_LIMIT),
            offline=True,
        )
    except (ValueError, jsonschema_rs.ReferencingError):
        return None


def _expands_modestly(document: Json) -> bool:
    outline = Outline(document)
    sizes: dict[Node, int] = {}

    def size(node: Node) -> int:
        if node not in sizes:
            applied = [child for child in node.children if child.keyword in _IN_PLACE]
            if isinstance(ref := node.keywords.get("$ref"), str) and (target := outline.follow(ref, node)):
                applied.append(target)
            sizes[node] = 1 + sum(map(size, applied))
        return sizes[node]

    try:
        return all(size(node) <= _MAX_EXPANSION for node in outline.nodes.values())
    except RecursionError:
        return False


def _problems(errors: Iterable[jsonschema_rs.ValidationError]) -> list[Violation]:
    causes = (cause for error in errors for cause in _causes(error))
    return [
        Violation(
            join("", *e.instance_path), UNCHECKED if isinstance(e.kind, _GAVE_UP) else e.kind.name, _short(e.message)
        )
        for e in islice(causes, _MAX_PROBLEMS)
    ]


def _causes(error: jsonschema_rs.ValidationError) -> Iterator[jsonschema_rs.ValidationError]:
    """A failed union is explained by the branch that the value was evidently meant for, if there is one."""
    kinds = jsonschema_rs.ValidationErrorKind
    branches = error.kind.context if isinstance(error.kind, kinds.AnyOf | kinds.OneOfNotValid) else []
    near = [b for b in branches if not any(e.kind.name == "type" and e.instance_path == error.instance_path for e in b)]
    if len(near) > 1:
        near = [branch for branch in near if not any(e.kind.name == "const" for e in branch)]
    if len(near) == 1:
        for inner in near[0]:
            yield from _causes(inner)
    else:
        yield error


def _short(message: str) -> str:
    """Messages quote the value first and give the cause last, so the middle is what goes."""
    half = _MAX_MESSAGE // 2
    return message if len(message) <= _MAX_MESSAGE else f"{message[:half]} ... {message[-half:]}"
