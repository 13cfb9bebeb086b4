"""Load a team's rules from installed packages and from folders. One that fails is named, and costs no other."""

import importlib
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.metadata import EntryPoint
from pathlib import Path
from types import ModuleType

from schemalint.cache import digest
from schemalint.errors import Failure
from schemalint.lint.rule import Rule, identity_of
from schemalint.tree.base import is_skipped_folder

# Any other file is left unrun, so naming too wide a folder starts none of its scripts.
_DECLARES_RULE = re.compile(rb"^[ \t]*@(?:\w+\.)*rule\b", re.MULTILINE)


def add_team_rules(rules: dict[str, Rule], packages: Iterable[EntryPoint], folders: Iterable[Path]) -> list[Failure]:
    loader = _Loader(rules)
    for entry in sorted(packages, key=lambda entry: (entry.name, entry.value)):
        with loader.blaming(f"the rules of entry point `{entry.name}`"):
            loader.add_package(importlib.import_module(entry.module))
    for folder in folders:
        if not folder.is_dir():
            loader.failures.append(Failure("", f"--rules takes a folder, and there is none at {folder}"))
            continue
        with loader.blaming(f"the rules in {folder}"):
            loader.add_package(_as_package(folder))
    return loader.failures


def described(error: BaseException, rule_file: str = "") -> str:
    """The error, with the last line that it passed in the rule's folder."""
    folder = str(Path(rule_file).parent)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(folder)]
    place = f", at {frames[-1].filename}:{frames[-1].lineno}" if rule_file and frames else ""
    return f"{type(error).__name__}: {error!s:.300}{place}"


def _as_package(folder: Path) -> ModuleType:
    """Its files can import each other relatively, and none can shadow an installed module."""
    package = ModuleType(f"_rules_{digest(str(folder))}.{folder.name.replace('.', '_')}")
    package.__path__ = [str(folder)]
    parent = ModuleType(package.__name__.partition(".")[0])
    parent.__path__ = []
    sys.modules.setdefault(parent.__name__, parent)
    return sys.modules.setdefault(package.__name__, package)


class _Loader:
    def __init__(self, rules: dict[str, Rule]) -> None:
        self._rules = rules
        self.failures: list[Failure] = []

    @contextmanager
    def blaming(self, culprit: str, file: str = "") -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            self.failures.append(Failure("", f"{culprit} could not be loaded ({described(error, file)})"))

    def add_package(self, package: ModuleType) -> None:
        if not (modules := dict(_rule_modules(package))):
            raise LookupError("no file there declares a `@rule`")
        for name, file in modules.items():
            rule_id, family = identity_of(name)
            with self.blaming(f"rule `{rule_id}`", file):
                self._add(importlib.import_module(name), file)
            # Settings that name a broken rule stay valid, so that the others still run.
            self._rules.setdefault(rule_id, Rule(rule_id, family, "warning", False, "It did not load.", None, file))

    def _add(self, module: ModuleType, file: str) -> None:
        own = {value for value in vars(module).values() if isinstance(value, Rule) and value.file == module.__file__}
        if len(own) != 1:
            raise ValueError(f"a file holds one rule, and {file} holds {len(own)}")
        rule = own.pop()
        known = self._rules.setdefault(rule.id, rule)
        if known is not rule and not (known.file and Path(known.file).samefile(file)):
            raise ValueError(f"{known.file or 'schemalint'} has a rule of that id; rename {file}")


def _rule_modules(package: ModuleType) -> Iterator[tuple[str, str]]:
    """The name and the file of each. An entry point may name a single module."""
    if not hasattr(package, "__path__"):
        yield package.__name__, package.__file__ or ""
    for folder in map(Path, getattr(package, "__path__", ())):
        for file in sorted(folder.rglob("*.py")):
            steps = file.relative_to(folder).with_suffix("").parts
            is_aside = any(step.startswith((".", "_", "test_")) or is_skipped_folder(step) for step in steps)
            if not is_aside and _DECLARES_RULE.search(file.read_bytes()):
                yield ".".join((package.__name__, *steps)), str(file)
