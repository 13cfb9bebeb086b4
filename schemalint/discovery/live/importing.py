"""Load a schema by running the user's module in another process. Only `--import` leads here."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from schemalint.discovery.live import probe
from schemalint.discovery.live.objects import NO_FILE, path_in, with_source
from schemalint.errors import SchemalintError, unknown_name
from schemalint.languages.python.program import Program
from schemalint.languages.python.roots import ImportRoots
from schemalint.limits import MAX_FILE_BYTES
from schemalint.schema import Schema
from schemalint.store import Store
from schemalint.tree import Tree


def import_schema(spec: str, tree: Tree, interpreter: str | None = None, seconds: float = 30.0) -> Schema:
    """`spec` is `package.module:Name`, or `path/to/file.py:Name` from the current folder."""
    where, _, name = spec.rpartition(":")
    if not where.rstrip(":") or not all(part.isidentifier() for part in name.split(".")):
        raise SchemalintError(f"`--import {spec}` must have the form `module:Name`")
    module, folders = _import_path(where.rstrip(":"), tree)
    try:
        description = _run(interpreter or sys.executable, [module, name, *map(str, folders)], tree.viewpoint, seconds)
    except SchemalintError as error:
        raise SchemalintError(f"cannot import `{spec}`: {error}") from None
    defining = path_in(tree, description.get("file"))
    # A class keeps the id that reading its source gives it; what a call made is known by the name that was asked for.
    if defining and Program(Store(tree)).classes_named(defining, description["name"]):
        return with_source(description, tree, defining, description["name"])
    return with_source(description, tree, path_in(tree, description["module_file"]) or NO_FILE, name)


def _import_path(where: str, tree: Tree) -> tuple[str, list[Path]]:
    """The module's name, and the folders from which it and its own imports are found."""
    roots = ImportRoots(Store(tree))
    folders = [tree.viewpoint, tree.root, tree.root / "src"]
    if where.endswith(".py"):
        path = path_in(tree, str(tree.viewpoint / where))
        if path is None or not tree.is_file(path):
            raise SchemalintError(f"cannot import `{where}`: there is no such file in the project")
        where = roots.module_name(path)
    else:
        here = tree.viewpoint.relative_to(tree.root) if tree.viewpoint.is_relative_to(tree.root) else Path()
        path = next(
            (one.path for one in roots.modules((here / "_.py").as_posix(), where) if one.path.endswith(".py")), None
        )
    if path:
        depth = where.count(".") + path.endswith("/__init__.py")
        folders.insert(0, (tree.root / path).parents[depth])
    return where, list(dict.fromkeys(folders))


def _run(interpreter: str, arguments: list[str], folder: Path, seconds: float) -> dict[str, Any]:
    """The answer comes back in a file, since the module may print anything."""
    with TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        status = _wait([interpreter, "-B", probe.__file__, str(result), *arguments], folder, seconds)
        if not result.exists():
            raise SchemalintError(f"`{interpreter}` ended with status {status} and gave no schema")
        if result.stat().st_size > MAX_FILE_BYTES:
            raise SchemalintError(f"the schema is larger than {MAX_FILE_BYTES:,} bytes")
        description: dict[str, Any] = json.loads(result.read_bytes())
    if "missing" in description:
        raise SchemalintError(unknown_name("name", description["missing"], description["names"]))
    if error := description.get("error", "").partition("\n")[0]:
        cure = "; choose the project's interpreter with --python" if error.startswith("ModuleNotFoundError") else ""
        raise SchemalintError(error + cure)
    return description


def _wait(command: list[str], folder: Path, seconds: float) -> int:
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise SchemalintError(f"cannot run `{command[0]}`: {error.strerror}") from None
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        raise SchemalintError(f"it took more than {seconds:g} s; --import-timeout raises the limit") from None
    finally:
        if process.poll() is None:
            # The whole session, so that nothing that the module started is left running.
            with suppress(AttributeError, OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
