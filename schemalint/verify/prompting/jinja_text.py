"""Render a Jinja template in the sandbox, and say which variables it cannot do without."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn

import jinja2
from jinja2 import meta, nodes

from schemalint.errors import SchemalintError
from schemalint.prompts.jinja import environment
from schemalint.schema.pointer import Json
from schemalint.tree import Tree

_MOST_CHARACTERS = 4_000_000
_MOST_FILES = 50


class Unfilled(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


class _Missing(jinja2.StrictUndefined):
    """A template may ask whether a variable is there, and may do nothing else with one that is not."""

    def __bool__(self) -> bool:  # type: ignore[override]
        return False

    def _refuse(self, *_: Any) -> NoReturn:
        if self._undefined_hint:
            self._fail_with_undefined_error()
        raise Unfilled(str(self._undefined_name))

    __str__ = __iter__ = __len__ = __getitem__ = _refuse


@dataclass(frozen=True)
class JinjaText:
    source: str
    path: str = field(compare=False)
    options: tuple[str, ...] = ()
    # The templates that it includes or extends, by the names that it calls them.
    others: tuple[tuple[str, str], ...] = ()
    # Applied to the template's own words.
    rewrite: Callable[[str], str] = str

    @staticmethod
    def read(source: str, path: str, tree: Tree, options: tuple[str, ...] = ()) -> "JinjaText":
        others: dict[str, str] = {}
        waiting = [source]
        for text in waiting:
            for name in filter(None, meta.find_referenced_templates(_parsed(text, path, options))):
                if name not in others and len(others) < _MOST_FILES and (found := _beside(path, name, tree)):
                    others[name] = tree.read_text(found)
                    waiting.append(others[name])
        return JinjaText(source, path, options, tuple(others.items()))

    @cached_property
    def _trees(self) -> list[nodes.Template]:
        return [_parsed(text, self.path, self.options) for text in (self.source, *dict(self.others).values())]

    @cached_property
    def variables(self) -> set[str]:
        return {name for tree in self._trees for name in meta.find_undeclared_variables(tree)}

    @cached_property
    def needed(self) -> list[str]:
        """Those that are used outside any test or, if there are none, all of them."""
        loops = {name.name for tree in self._trees for name in tree.find_all(nodes.Name) if name.ctx == "store"}
        certain = [name for tree in self._trees for name in _always_used(tree) if name in self.variables - loops]
        names = certain or sorted(self.variables - loops)
        return list(dict.fromkeys(hole for name in names for hole in self._members.get(name, [name])))

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        """Of `mail.body`, a case may give `mail` or just `body`, which is what the hole is called."""
        called = {id(call.node) for tree in self._trees for call in tree.find_all(nodes.Call)}
        members: dict[str, list[str]] = {}
        for read in (read for tree in self._trees for read in tree.find_all(nodes.Getattr)):
            if isinstance(read.node, nodes.Name) and read.node.name in self.variables and id(read) not in called:
                members.setdefault(read.node.name, []).append(read.attr)
        return members

    @cached_property
    def _compiled(self) -> jinja2.Template:
        sandbox = environment(self.options).overlay(undefined=_Missing, loader=jinja2.DictLoader(dict(self.others)))
        tree = sandbox.parse(self.source)
        for data in tree.find_all(nodes.TemplateData):
            data.data = self.rewrite(data.data)
        return sandbox.from_string(tree)

    def render(self, values: Mapping[str, Json]) -> str:
        holders = {name: {key: values[key] for key in keys if key in values} for name, keys in self._members.items()}
        chunks, size = [], 0
        try:
            for chunk in self._compiled.generate({**holders, **values}):
                chunks.append(chunk)
                if (size := size + len(chunk)) > _MOST_CHARACTERS:
                    raise ValueError(f"it comes to more than {_MOST_CHARACTERS:,} characters")
        except Unfilled:
            raise
        except jinja2.TemplateNotFound as error:
            raise SchemalintError(f"the prompt uses `{error.name}`, which is not in the project", self.path) from None
        except Exception as error:  # A template can fail in every way that an expression can.
            raise SchemalintError(f"the prompt cannot be rendered: {error}", self.path) from None
        return "".join(chunks)


def _parsed(source: str, path: str, options: tuple[str, ...]) -> nodes.Template:
    try:
        tree = environment(options).parse(source)
        meta.find_undeclared_variables(tree)
    except jinja2.TemplateSyntaxError as error:
        raise SchemalintError(f"the prompt is not Jinja that can be run: {error.message}", path, error.lineno) from None
    return tree


def _beside(path: str, name: str, tree: Tree) -> str | None:
    """A loader's folder is the template's own, or one above it."""
    steps = path.split("/")[:-1]
    places = (posixpath.normpath(posixpath.join(*steps[:depth], name)) for depth in range(len(steps), -1, -1))
    return next((place for place in places if tree.holds(place) and tree.is_file(place)), None)


def _always_used(node: nodes.Node) -> Iterator[str]:
    if isinstance(node, nodes.Name):
        yield node.name
    has_default = isinstance(node, nodes.Filter) and node.name in ("default", "d")
    if not (has_default or isinstance(node, nodes.If | nodes.CondExpr | nodes.Test | nodes.Or)):
        for child in node.iter_child_nodes():
            yield from _always_used(child)
