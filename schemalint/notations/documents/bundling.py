"""Copy what `$ref`s name in other local files into the schema, so that later stages see one document."""

import json
import posixpath
from collections.abc import Callable, Iterator
from urllib.parse import quote, unquote

from msgspec import Struct, field

from schemalint.errors import SchemalintError
from schemalint.languages.documents.document import Document
from schemalint.limits import MAX_REFERENCED_FILES, MAX_VALUES
from schemalint.schema import Node, Outline, Unknown
from schemalint.schema.pointer import Json, is_within, join, lookup, split
from schemalint.tree import Tree

_RESOURCE_KEYWORDS = ("$id", "$schema")


class Bundle(Struct):
    document: Json
    mounts: list[tuple[str, Document, str]] = field(default_factory=list)
    unknowns: list[Unknown] = field(default_factory=list)


def bundle(value: Json, home: Document, tree: Tree, load: Callable[[str], Document]) -> Bundle:
    """A reference to a missing file is left to dangle, for `invalid-schema` to report."""
    if "$ref" not in home.text:
        return Bundle(value)
    outline = Outline(value)
    if not any(_leaves_document(node) for node in outline.nodes.values()):
        return Bundle(value)
    return _Bundler(outline, home, tree, load).run()


def _leaves_document(node: Node) -> bool:
    reference = node.keywords.get("$ref")
    return isinstance(reference, str) and not reference.startswith("#") and node.referent is None


def _copy(value: Json) -> Json:
    # Unlike `deepcopy`, this parts values that YAML aliases share.
    return json.loads(json.dumps(value))


def _descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _descendants(child)


class _Bundler:
    def __init__(self, outline: Outline, home: Document, tree: Tree, load: Callable[[str], Document]) -> None:
        self._home, self._tree, self._load = home, tree, load
        self._result = Bundle(_copy(outline.document))
        self._store = "definitions" if "definitions" in outline.document else "$defs"
        self._outlines = {home.path: outline}
        self._placed = {(home.path, ""): ""}
        self._pending = [(home.path, outline.root, "")]
        self._copied = 0

    def run(self) -> Bundle:
        while self._pending:
            path, top, mounted_at = self._pending.pop()
            for node in _descendants(top):
                self._copied += 1
                if isinstance(reference := node.keywords.get("$ref"), str):
                    self._redirect(reference, path, node, mounted_at + node.pointer[len(top.pointer) :])
            if self._copied > MAX_VALUES or len(self._outlines) > MAX_REFERENCED_FILES:
                limits = f"{MAX_REFERENCED_FILES:,} files and {MAX_VALUES:,} values"
                raise SchemalintError(f"its `$ref`s bring in more than the limit of {limits}", self._home.path)
        return self._result

    def _redirect(self, reference: str, path: str, node: Node, pointer: str) -> None:
        if path == self._home.path and not _leaves_document(node):
            return
        file, _, fragment = reference.partition("#")
        target = node.referent
        if target is None and (":" in file or file.startswith("//")):
            self._result.unknowns.append(Unknown(pointer, "a remote `$ref` is never fetched", reference))
            return
        if target is None and file:
            path = self._resolve(file, path, node)
            outline = self._outline(path)
            target = outline.follow(f"#{fragment}", outline.root) if outline else None
        if target is not None:
            reference = "#" + quote(self._place(path, target), safe="/$~", errors="backslashreplace")
        elif not file:
            # Left as it is, it could name something in the schema that it was copied into.
            reference = posixpath.basename(path) + reference
        lookup(self._result.document, pointer)["$ref"] = reference

    def _resolve(self, file: str, referrer: str, node: Node) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(referrer), unquote(file)))
        if not self._tree.holds(path):
            document = self._home if referrer == self._home.path else self._load(referrer)
            line = document.locate(node.pointer).line
            raise SchemalintError(f"`$ref` to `{file}` leads outside the project", referrer, line)
        return path

    def _outline(self, path: str) -> Outline | None:
        if path not in self._outlines and self._tree.is_file(path):
            self._outlines[path] = Outline(self._load(path).value)
        return self._outlines.get(path)

    def _place(self, path: str, target: Node) -> str:
        """Where the target is in the bundle, after copying it in if need be."""
        for (placed_path, placed), mounted_at in self._placed.items():
            if placed_path == path and is_within(target.pointer, placed):
                return mounted_at + target.pointer[len(placed) :]
        definitions = self._result.document.setdefault(self._store, {})
        if not isinstance(definitions, dict):
            raise SchemalintError(f"`{self._store}` must be an object", self._home.path)
        name = split(target.pointer)[-1] if target.pointer else posixpath.basename(path).partition(".")[0]
        while name in definitions:
            name += "_"
        definitions[name] = copied = _copy(target.value)
        for keyword in _RESOURCE_KEYWORDS if isinstance(copied, dict) else ():
            copied.pop(keyword, None)
        mounted_at = self._placed[path, target.pointer] = join("", self._store, name)
        self._result.mounts.append((mounted_at, self._load(path), target.pointer))
        self._pending.append((path, target, mounted_at))
        return mounted_at
