"""Check the settings in `schemalint: output` comments. Discovery passes over a wrong one, and the target with it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from schemalint.errors import Failure, SchemalintError, unknown_name
from schemalint.languages.comments import directives
from schemalint.languages.marking import MARKER, MARKER_KEYS
from schemalint.schema import Schema
from schemalint.targets import sdk
from schemalint.targets.profiles import Catalog
from schemalint.tree import Tree

_MARKER = re.compile(rf"{MARKER}(?P<settings>[^#]*)")
_SETTING = re.compile(r"\b(\w+)\s*=\s*(\S*?)[,;]?(?:\s|\*/|$)")
_WELL_FORMED = re.compile(r"\w+=\w")


def marker_faults(tree: Tree, schemas: Sequence[Schema], catalog: Catalog) -> Iterator[Failure]:
    paths = {send.location.path for schema in schemas for send in schema.sends if send.location}
    for path in sorted(paths):
        # A schema that was loaded from running code may have no file.
        with suppress(SchemalintError):
            for line, _, comment in directives(tree.read_text(path), path):
                marker = _MARKER.search(comment)
                if marker and not marker["negation"] and (fault := _fault(marker["settings"], catalog)):
                    yield Failure(path, f"in the `schemalint: output` comment, {fault}", line)


def _fault(settings: str, catalog: Catalog) -> str | None:
    given = set()
    for setting in _SETTING.finditer(settings):
        key, value = setting.groups()
        if key not in MARKER_KEYS:
            return unknown_name("setting", key, MARKER_KEYS)
        if not _WELL_FORMED.match(setting[0]):
            return f"write `{key}=NAME` with no spaces or quotes"
        if key in given or "," in value:
            return f"`{key}` takes one name; list several targets under `overrides` in the config"
        given.add(key)
        try:
            catalog.get(value) if key == "target" else sdk.check_name(value)
        except SchemalintError as error:
            return error.failure.message
    return None
