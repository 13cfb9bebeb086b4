"""Find profiles by name, reading only those that a run needs."""

import importlib
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from schemalint.errors import SchemalintError, unknown_name
from schemalint.targets.facts import Profile
from schemalint.targets.profiles.building import Table, build
from schemalint.tree import Tree


@cache
def built_in_files() -> dict[str, Path]:
    folder = Path(importlib.import_module("schemalint.rules").__path__[0]) / "targets"
    return {file.stem: file for file in sorted(folder.glob("*.toml"))}


@cache
def _built_in(name: str) -> Profile:
    table = tomllib.loads(built_in_files()[name].read_text("utf-8"))
    return build(name, table, _built_in(table["extends"]) if "extends" in table else None)


class Catalog:
    """The built-in profiles, and on top of them the user's files, each of which may build on those before it."""

    def __init__(self, tree: Tree | None = None, files: Sequence[str] = ()) -> None:
        self._own: dict[str, Profile] = {}
        if tree is not None and files:
            from schemalint.targets.profiles.user_file import read_profile

            for path in files:
                self._add(read_profile(tree, path), path)

    def _add(self, table: Table, path: str) -> None:
        name = table["name"]
        base = self.find(table.get("extends", name))
        if base is None and "extends" in table:
            raise SchemalintError("`extends`: " + unknown_name("target", table["extends"], self.names()), path)
        # Under an alias, the file gets a profile of its own and leaves the aliased one alone.
        self._own[name] = build(name, table, base)

    def profiles(self) -> list[Profile]:
        return [self.get(name) for name in sorted({*built_in_files(), *self._own})]

    def names(self) -> list[str]:
        return sorted({name for profile in self.profiles() for name in (profile.name, *profile.aliases)})

    def find(self, name: str) -> Profile | None:
        if name in self._own:
            return self._own[name]
        if name in built_in_files():
            return _built_in(name)
        return next((profile for profile in self.profiles() if name in profile.aliases), None)

    def get(self, name: str) -> Profile:
        if profile := self.find(name):
            return profile
        raise SchemalintError(unknown_name("target", name, self.names()))
