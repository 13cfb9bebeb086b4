"""From an import specifier to a file of the project, by way of `tsconfig.json` and `package.json`."""

import posixpath
import re
from collections.abc import Iterator

from schemalint.errors import Failure, SchemalintError
from schemalint.languages.documents.json_text import parse_json
from schemalint.schema.pointer import Json
from schemalint.store import Store
from schemalint.tree.base import JSON_SUFFIXES, SCRIPT_SUFFIXES, YAML_SUFFIXES
from schemalint.tree.paths import folders_above

_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:esm/|cjs/)?")
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_MAX_EXTENDS = 20
_FILES = (*SCRIPT_SUFFIXES, *JSON_SUFFIXES, *YAML_SUFFIXES, ".toml", ".txt", ".csv", ".tsv", ".md")


def _join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def package_of(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if re.match(r"@\w", specifier) else 1])


def _table(value: Json) -> dict[str, Json]:
    return value if isinstance(value, dict) else {}


def _strings(value: Json) -> Iterator[str]:
    """Every path in a string, a list of fallbacks or a table of conditions."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _mapped(patterns: dict[str, Json], specifier: str) -> Iterator[str]:
    """What a table of `*` patterns turns a specifier into, the longest prefix first."""
    for pattern in sorted(patterns, key=lambda pattern: -len(pattern.partition("*")[0])):
        prefix, star, suffix = pattern.partition("*")
        if specifier == pattern or (star and specifier.startswith(prefix) and specifier.endswith(suffix)):
            middle = specifier[len(prefix) : len(specifier) - len(suffix)]
            yield from (target.replace("*", middle) for target in _strings(patterns[pattern]))


class Packages:
    def __init__(self, store: Store) -> None:
        self.store = store

    def _is_file(self, path: str) -> bool:
        return self.store.is_file(path) and "node_modules/" not in path

    def _read(self, path: str) -> Json | Failure:
        def parse() -> Json | Failure:
            try:
                return parse_json(self.store.text(path), path) if self._is_file(path) else None
            except SchemalintError as error:
                return error.failure

        return self.store.hold(("settings", path), parse)

    def _document(self, path: str) -> dict[str, Json]:
        return _table(self._read(path))

    def broken_configs(self, importer: str) -> list[Failure]:
        """The files that might have said what an alias means."""
        configs = (_join(folder, name) for folder in folders_above(importer) for name in _CONFIGS)
        return [each for each in map(self._read, configs) if isinstance(each, Failure)]

    def _nearest(self, path: str, *names: str) -> Iterator[str]:
        candidates = (_join(folder, name) for folder in folders_above(path) for name in names)
        return filter(self._document, candidates)

    def major_version(self, package: str, path: str) -> int | None:
        """The major version of a dependency that the nearest `package.json` asks for, the newest of a range."""
        return self.store.hold(("major", package, posixpath.dirname(path)), lambda: self._major_version(package, path))

    def _major_version(self, package: str, path: str) -> int | None:
        for manifest in self._nearest(path, "package.json"):
            for table in _DEPENDENCY_TABLES:
                wanted = str(_table(self._document(manifest).get(table)).get(package))
                if majors := re.findall(r"(?:^|[\^~=@| ])(\d{1,4})\b", wanted):
                    return max(map(int, majors))
        return None

    def is_published_entry(self, path: str) -> bool:
        """Whether code outside the project can import this file as the face of a package."""
        manifest = next(self._nearest(path, "package.json"), None)
        if manifest is None or self._document(manifest).get("private") is True:
            return False
        return not self.store.hold(("entries", manifest), lambda: self._entries(manifest)).isdisjoint((path, "*"))

    def _entries(self, manifest: str) -> set[str | None]:
        listed = set(_strings([self._document(manifest).get(key) for key in ("exports", "main", "module")]))
        stems = {stem for entry in listed for stem in self._sources(posixpath.dirname(manifest), entry)}
        return {"*" if "*" in stem else self._file(stem) for stem in stems}

    def resolve(self, specifier: str, importer: str) -> str | None:
        found = filter(None, map(self._file, self._candidates(specifier, importer)))
        return self.store.hold(("import", specifier, posixpath.dirname(importer)), lambda: next(found, None))

    def may_mean(self, specifier: str, importer: str) -> list[str]:
        """The files that an import can stand for by an alias that only a bundler knows."""
        package = package_of(specifier)
        if specifier.startswith((".", "node:")) or self.major_version(package, importer) is not None:
            return []
        tail = re.sub(r"\.[cm]?[jt]sx?$", "", specifier.removeprefix(package) or specifier.split("/")[-1]).lstrip(
            "@~#$"
        )
        names = [tail, *(tail + index + suffix for index in ("", "/index") for suffix in SCRIPT_SUFFIXES)]
        return [path for name in names for path in self.files_ending(name)]

    def files_ending(self, text: str) -> list[str]:
        """The scripts and data files that a piece of a path names, from whichever folder."""
        tail = re.sub(r"^[./]*/", "", text.partition("?")[0])
        named = self.store.named(_FILES, posixpath.basename(tail)) if tail.lower().endswith(_FILES) else []
        return [path for path in named if f"/{path}".endswith(f"/{tail}") and self._is_file(path)]

    def _candidates(self, specifier: str, importer: str) -> Iterator[str]:
        if specifier.startswith("."):
            yield from (_join(posixpath.dirname(importer), specifier + ending) for ending in ("", ".json"))
            return
        for config in self._nearest(importer, *_CONFIGS):
            yield from self._aliased(specifier, config)
        for manifest in self._nearest(importer, "package.json"):
            for target in _mapped(_table(self._document(manifest).get("imports")), specifier):
                yield from self._sources(posixpath.dirname(manifest), target)
        yield from self._in_workspace(specifier)

    def _file(self, stem: str) -> str | None:
        # TypeScript spells `./a.ts` as `./a.js`.
        bare = re.sub(r"(?:\.d)?\.[cm]?[jt]sx?$", "", stem)
        sources = [bare + suffix for suffix in SCRIPT_SUFFIXES]
        exact = [stem] if stem in sources and not stem.endswith("js") else []
        indexes = [_join(stem, "index" + suffix) for suffix in SCRIPT_SUFFIXES]
        data = [stem.partition("?")[0]] if "." in posixpath.basename(stem) else []
        return next(filter(self._is_file, [*exact, *sources, *indexes, *data]), None)

    def _config_chain(self, config: str) -> list[str]:
        """A `tsconfig.json` and those that it extends or refers to, the overriding ones first."""
        chain = [config]
        for path in chain:
            document = self._document(path)
            for base in [*reversed(list(_strings(document.get("extends")))), *_strings(document.get("references"))]:
                stems = [_join(posixpath.dirname(path), base), *self._in_workspace(base)]
                files = (stem + ending for stem in stems for ending in ("", ".json", "/tsconfig.json"))
                found = next(filter(self._document, files), None)
                if found and found not in chain and len(chain) < _MAX_EXTENDS:
                    chain.append(found)
        return chain

    def _aliased(self, specifier: str, config: str) -> Iterator[str]:
        layers = [
            (posixpath.dirname(path), _table(self._document(path).get("compilerOptions")))
            for path in self._config_chain(config)
        ]
        bases = [_join(folder, base) for folder, options in layers for base in _strings(options.get("baseUrl"))]
        for folder, options in layers:
            for target in _mapped(_table(options.get("paths")), specifier):
                if target.startswith("${configDir}/"):
                    yield _join(posixpath.dirname(config), target.removeprefix("${configDir}/"))
                else:
                    yield _join(bases[0] if bases else folder, target)
        yield from (_join(base, specifier) for base in bases[:1])

    def _workspaces(self) -> dict[str, str]:
        manifests = self.store.named((".json",), "package.json")
        return {name: path for path in manifests if isinstance(name := self._document(path).get("name"), str)}

    def _in_workspace(self, specifier: str) -> Iterator[str]:
        name = package_of(specifier)
        manifest, subpath = self.store.hold("workspaces", self._workspaces).get(name), "." + specifier[len(name) :]
        if manifest is None:
            return
        settings = self._document(manifest)
        targets = list(_mapped(_table(settings.get("exports")), subpath))
        if subpath == ".":
            targets = targets or list(_strings([settings.get(key) for key in ("exports", "module", "main")]))
        for target in (*targets, subpath, _join("src", subpath)):
            yield from self._sources(posixpath.dirname(manifest), target)

    def _sources(self, folder: str, target: str) -> Iterator[str]:
        """A package's entry, preferring the source that its build output is made from."""
        yield _join(folder, _BUILD_FOLDER.sub("src/", target))
        yield _join(folder, target)
