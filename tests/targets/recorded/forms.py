"""The sample schemas in each form that a library takes."""

from typing_extensions import TypedDict

from tests.targets.classes import CLASSES, FIELDS

_FEW = ("plain", "bounds", "map")
_PLAIN_TYPES = ("plain", "map", "free-map", "set", "bare-list", "date", "literal", "numbers", "union")


def cases(call):
    if call.few:
        return _FEW
    if call.form == "typeddict":
        return _PLAIN_TYPES
    return list(FIELDS if call.form in ("function", "dict") else CLASSES)


def key(call):
    return f"{call.form}: {call.code}"


def given(form, case):
    """The names that a call's code refers to."""
    if form == "function":
        return {"work": _function(FIELDS[case])}
    if form == "typeddict":
        return {"Out": TypedDict("Case", {"value": FIELDS[case], "other": bool})}
    return {"Out": {"title": "Case", **CLASSES[case].model_json_schema()} if form == "dict" else CLASSES[case]}


def _function(field):
    annotation, *default = field if isinstance(field, tuple) else (field,)

    def work(*, value: annotation, other: bool) -> str:
        """Do the work."""
        return "done"

    work.__kwdefaults__ = {"value": default[0]} if default else None
    return work
