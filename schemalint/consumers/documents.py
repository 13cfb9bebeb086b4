"""The readers of a schema in a JSON or YAML file: the code that loads it, and the files that config names."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from schemalint.consumers.keymap import KeyMap
from schemalint.consumers.model import Trace
from schemalint.records import replace
from schemalint.schema import Location
from schemalint.store import Store
from schemalint.tree.base import PYTHON_SUFFIXES, SCRIPT_SUFFIXES, SOURCE_SUFFIXES
from schemalint.tree.ignore import globs
from schemalint.tree.paths import is_test_path


def readers_of(store: Store, path: str, configured: Mapping[str, Sequence[str]]) -> dict[str, bool]:
    """Each file, to whether config names it. The others spell out the name of the schema's file."""
    if not (configured or _kinds_of_code(store)):
        return {}
    patterns = tuple(one for key, listed in configured.items() if globs((key,)).match(path) for one in listed)
    named = filter(globs(patterns).match, store.listing(SOURCE_SUFFIXES)) if patterns else ()
    return dict.fromkeys(_loaders(store, path), False) | dict.fromkeys(named, True)


def _kinds_of_code(store: Store) -> list[tuple[str, ...]]:
    return store.memo("kinds of code", lambda: list(filter(store.listing, (PYTHON_SUFFIXES, SCRIPT_SUFFIXES))))


def _loaders(store: Store, path: str) -> Iterator[str]:
    name = path.rpartition("/")[2]
    for kind in _kinds_of_code(store):
        literal = re.escape(name)
        word, quoted = max(re.split(r"\W", name), key=len), rf"""{literal}(?<=["'`/\\]{literal})["'`]"""
        yield from (loader for loader in store.files_with(kind, word, quoted) if not is_test_path(loader))


def search(store: Store, paths: Collection[str], keymap: KeyMap, trace: Trace) -> Trace:
    """Add the reads, by name, in code that is not traced, which proves nothing about the other fields."""
    named, reads = {field.name: keymap.shortest.get(field.node) for field in keymap.schema.outline.fields}, {}
    for path in paths:
        for number, line in enumerate(store.rough_text(path).split("\n"), 1):
            for found in re.finditer(r"""\.(\w+)|\[["']([^"']+)["']\]""", line):
                if keys := named.get(name := found[1] or found[2]):
                    reads[keys, Location(path, number, found.start(found.lastindex or 0) + 1, len(name))] = False
    return replace(trace, reads=trace.reads | reads, escapes={()})
