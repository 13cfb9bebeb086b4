"""Faults of shape that a profile can name under `[structure]`. To add one, add a function."""

from collections.abc import Callable, Iterator

from schemalint.schema import Node
from schemalint.targets.checks.branches import have_overlap
from schemalint.targets.checks.survey import Fault, KeywordSurvey, declared_types
from schemalint.wording import listing

_COMPOSING = ("$ref", "allOf", "anyOf", "oneOf")
_TYPING = frozenset({"const", "enum", "type", *_COMPOSING})
_NAMES_SHOWN = 5


StructureCheck = Callable[[KeywordSurvey], Iterator[Fault]]
STRUCTURE: dict[str, StructureCheck] = {}
HELP: dict[str, str] = {}


def structure(help: str) -> Callable[[StructureCheck], StructureCheck]:
    def register(check: StructureCheck) -> StructureCheck:
        name = check.__name__.replace("_", "-")
        STRUCTURE[name], HELP[name] = check, help
        return check

    return register


@structure("wrap it in an object with one required property")
def non_object_root(survey: KeywordSurvey) -> Iterator[Fault]:
    """The root's `type` is not `object`."""
    if declared_types(survey.root) != ["object"]:
        keyword = next((keyword for keyword in _COMPOSING if keyword in survey.root.keywords), "type")
        yield Fault(survey.root, keyword, 'a root without `"type": "object"`')


@structure('add `"additionalProperties": false` (in Pydantic, `extra="forbid"`)')
def open_object(survey: KeywordSurvey) -> Iterator[Fault]:
    """An object has no `additionalProperties`."""
    for node in survey.objects:
        if "additionalProperties" not in node.keywords:
            yield Fault(node, "additionalProperties", 'an object without `"additionalProperties": false`')


@structure("list every property in `required`, and allow null where a value can be missing")
def optional_property(survey: KeywordSurvey) -> Iterator[Fault]:
    """An object has a property that is not in `required`."""
    for node in survey.objects:
        if names := tuple(field.name for field in node.fields if not field.required):
            shown = listing([f"`{name}`" for name in names], _NAMES_SHOWN)
            yield Fault(node, "required", f"an object that does not require {shown}", names)


@structure("require at least one property")
def no_required_property(survey: KeywordSurvey) -> Iterator[Fault]:
    """An object that is not a map requires nothing."""
    for node in survey.objects:
        if not node.keywords.get("required") and (node.fields or _is_empty(node)):
            yield Fault(node, "required", "an object with no required property")


@structure("declare its properties; for a map, use a list of objects with a key and a value")
def empty_object(survey: KeywordSurvey) -> Iterator[Fault]:
    """An object below the root declares no properties and is not a map."""
    for node in survey.objects:
        if _is_empty(node) and node is not survey.root:
            yield Fault(node, "properties", "an object with no properties")


@structure("declare at least one property")
def empty_root(survey: KeywordSurvey) -> Iterator[Fault]:
    """The root is an object that declares no properties and is not a map."""
    if survey.objects[:1] == [survey.root] and _is_empty(survey.root):
        yield Fault(survey.root, "properties", "an object with no properties")


@structure("give `items` a type, as `list[str]` does")
def untyped_items(survey: KeywordSurvey) -> Iterator[Fault]:
    """An array that is not a tuple has no `items`, or items of any type."""
    for node in survey.arrays:
        items = node.keywords.get("items")
        if "prefixItems" not in node.keywords and not (isinstance(items, dict) and not _TYPING.isdisjoint(items)):
            yield Fault(node, "items", "an array whose items have no type")


@structure("give it a type")
def untyped_value(survey: KeywordSurvey) -> Iterator[Fault]:
    """A property can hold a value of any type."""
    for node in survey.values:
        if "type" not in node.keywords and node.keyword == "properties" and _TYPING.isdisjoint(node.keywords):
            yield Fault(node, "type", "a property with no type")


@structure("give it a type, or remove the property")
def boolean_property(survey: KeywordSurvey) -> Iterator[Fault]:
    """A property's schema is `true` or `false`."""
    for node in survey.values:
        if isinstance(node.value, bool) and node.keyword == "properties":
            yield Fault(node, "properties", "a property whose schema is `true` or `false`")


@structure("remove it")
def false_schema(survey: KeywordSurvey) -> Iterator[Fault]:
    """A subschema is `false`, other than to close an object or a tuple."""
    for node in survey.values:
        if node.value is False and node.keyword not in ("additionalItems", "additionalProperties", "items"):
            yield Fault(node, "type", "a schema that is `false`")


@structure("give it a type")
def empty_schema(survey: KeywordSurvey) -> Iterator[Fault]:
    """The schema of a property, or of a map's values, is `{}`."""
    for node in survey.values:
        if node.value == {} and node.keyword in ("properties", "additionalProperties") and not _is_beside_shape(node):
            yield Fault(node, "type", "an object that holds a value with the schema `{}`")


@structure("give it a type")
def shapeless_schema(survey: KeywordSurvey) -> Iterator[Fault]:
    """A subschema other than `{}` has no type, listed values, properties, branches or `$ref`."""
    for node in survey.values:
        is_open_map = node.value is True and node.keyword == "additionalProperties"
        is_shaped = not _TYPING.union(("properties", "prefixItems")).isdisjoint(node.keywords)
        if not (is_shaped or is_open_map or node.value == {} or _is_beside_shape(node)):
            yield Fault(node, "type", "a schema with no type")


@structure("make the branches exclusive, with a tag in each; or use `anyOf` if a value may fit several")
def overlapping_branches(survey: KeywordSurvey) -> Iterator[Fault]:
    """Two branches of a `oneOf` plainly share a value."""
    for node in survey.uses.get("oneOf", ()):
        if have_overlap(node, "oneOf"):
            yield Fault(node, "oneOf", "`oneOf` with branches that overlap")


def _is_beside_shape(node: Node) -> bool:
    """Whether this only describes what may follow the declared properties or items."""
    declaring = {"additionalProperties": "properties", "items": "prefixItems", "additionalItems": "additionalItems"}
    return node.parent is not None and declaring.get(node.keyword or "") in node.parent.keywords


def _is_empty(node: Node) -> bool:
    keywords = node.keywords
    if keywords.get("properties") or keywords.get("additionalProperties", False) is not False:
        return False
    return not any(keyword in keywords for keyword in (*_COMPOSING, "patternProperties", "const", "enum"))
