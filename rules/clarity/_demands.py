"""What code insists on in a field's value, whether inside the schema or after parsing."""

from schemalint.languages.paths import is_test_path
from schemalint.lint import Context
from schemalint.schema import Field
from schemalint.schema.demand import Demand


def demands_on(field: Field, context: Context) -> list[Demand]:
    own = context.schema.demands.get(field.pointer, ())
    if field.node.members is not None or field.node.types <= {"boolean", "object", "null"}:
        return list(own)
    later = [one for one in context.readers.of(field.pointer).demands if not is_test_path(one.location.path)]
    kept = [*own, *(one for one in later if _is_about_form(one, later))]
    # A validator is a reader too, and several readers may make the same test.
    return list({(one.keyword, repr(one.value)): one for one in kept}.values())


def _is_about_form(demand: Demand, others: list[Demand]) -> bool:
    """A reader may also stop at a true answer that it does not like: a low confidence, no results, not "ok"."""
    if demand.keyword == "enum":
        return len(demand.value) > 1
    if demand.keyword in ("pattern", "maxLength"):
        return True
    return {"min", "max"} <= {one.keyword.removeprefix("exclusive").lower()[:3] for one in others}
