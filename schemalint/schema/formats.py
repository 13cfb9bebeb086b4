"""The string formats that can be asserted. Any other format says nothing about validity."""

from collections.abc import Callable
from functools import cache, partial

from schemalint.schema.keywords import STANDARD_FORMATS

_UUID_VERSION_AT = 14


@cache
def _standard_check(name: str) -> Callable[[str], bool]:
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator({"format": name}, validate_formats=True).is_valid


def _has_format(name: str, text: str) -> bool:
    try:
        return _standard_check(name)(text)
    except ValueError:  # A lone surrogate.
        return False


def _is_uuid_of(version: str, text: str) -> bool:
    return _has_format("uuid", text) and text[_UUID_VERSION_AT] == version


FORMATS: dict[str, Callable[[str], bool]] = {
    **{name: partial(_has_format, name) for name in sorted(STANDARD_FORMATS)},
    # Pydantic's names for a UUID of one version.
    **{f"uuid{version}": partial(_is_uuid_of, version) for version in "1345678"},
}
