"""The files that `--output` and `--also` name. A report takes the place of an earlier one, and of nothing of value."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from schemalint.errors import SchemalintError
from schemalint.tree import FolderTree
from schemalint.tree.base import SOURCE_SUFFIXES
from schemalint.tree.writing import replace_file

# A byte order mark and a line end fit in this.
_BLANK_BYTES = 8
_DESCRIPTOR = re.compile(r"/dev/std(?:out|err)$|/dev/fd/|/proc/[^/]+/fd/")
_REPORT_SUFFIXES = ("", ".htm", ".html", ".json", ".log", ".markdown", ".md", ".out", ".sarif", ".txt", ".xml")
_CODE_SUFFIXES = (*(suffix for suffix in SOURCE_SUFFIXES if suffix not in _REPORT_SUFFIXES), ".toml")
# How each machine format starts, with the white space taken out. A baseline and a case start otherwise.
_MACHINE_REPORT = re.compile(
    r'\{"format_version":\d+,"(?:(?:check|base|contracts|model)":|findings":\[(?:\],"|\{[^{}]*"severity"))'
    r'|\{"\$schema":"[^"]*sarif-2|\[\{"description":.*?"check_name":|(?:\[\]|\{\})$|::\w+title=schemalint'
    r'|<\?xml[^>]*><testsuitesname="schemalint"|<!doctypehtml>.{,500}<title>schemalint'
)
# How a text or Markdown report starts or ends. A page that only quotes one does neither.
_FIRST_WORDS = re.compile(
    r"(?:.+:\d+:\d+: (?=\w+\[))?(?:error|warning|note)(?:\[[a-z-]+\])?: "
    r"|== check\n|\S+: (?:major|minor|patch|no) change|.+\)\n  \d+\.\d+\.\d+ \("
    r"|## schemalint: |### (?:Findings\n\n\*\*|Contract changes\n\n\*\*|Verification\n|Could not be done\n)"
    r"|## .*\n\nDeclared in "
)
_LAST_WORDS = re.compile(
    r"(?:^(?:Coverage: \d|Would fix \d|Nothing fixed\.|(?:No|[\d,]+) schemas? (?:changed|found))"
    r"|Intervals\sare\sin\sbrackets\.)(?:.|\n(?!\n|```))*\Z",
    re.MULTILINE,
)
# Whatever text such a file has, it was made to be written over.
_REPORT_NAME = re.compile(r"report|summary|\.(?:log|out|sarif)$|^(?!requirements|constraints|cmake|licen).*\.txt$")


@contextmanager
def guarding(files: Sequence[Path]) -> Iterator[None]:
    """Around a job: refuse, before it starts, a file of value, and after it, one that it read."""
    stored = [file for file in files if not _is_stream(file)]
    for position, file in enumerate(stored):
        if os.path.realpath(file) in map(os.path.realpath, stored[:position]):
            raise _refusal("two reports would go to this file", file)
        if not file.parent.is_dir():
            raise _refusal("its folder does not exist", file)
        if file.is_dir():
            raise _refusal("this is a folder", file)
        if file.exists() and not _is_replaceable(file):
            raise _refusal("the file holds something other than a report", file)
    # A walk of the project opens every JSON file, an earlier report too.
    watched = [file for file in stored if file.exists() and file.suffix != ".json"]
    opened: list[Path] = []

    def notice(event: str, arguments: tuple[object, ...]) -> None:
        if watched and event == "open" and isinstance(arguments[0], str | Path):
            with suppress(OSError, ValueError):
                opened.extend(file for file in watched if file.samefile(arguments[0]))

    if watched:
        # Prompts and cases are named by flags, by the config and by source, and this sees them all.
        sys.addaudithook(notice)
    try:
        yield
    finally:
        watched.clear()
    if opened:
        raise _refusal("this run reads the file", opened[0])


def write_report(file: Path, report: str) -> None:
    data = report.replace("\n", os.linesep).encode("utf-8", "backslashreplace")
    try:
        if _is_stream(file):
            with file.open("ab") as stream:
                stream.write(data)
        else:
            replace_file(file, data)
    except OSError as error:
        raise SchemalintError(f"cannot write the report: {error.strerror}", str(file)) from None


def _refusal(cause: str, file: Path) -> SchemalintError:
    hint = "; stored outputs are read with --outputs" if file.suffix.lower() in (".jsonl", ".ndjson") else ""
    return SchemalintError(f"will not write the report here: {cause}{hint}", str(file))


def _is_stream(file: Path) -> bool:
    """A pipe, a device, or a file that the shell holds open."""
    return bool(_DESCRIPTOR.match(str(file))) or (file.exists() and not file.is_file() and not file.is_dir())


def _is_replaceable(file: Path) -> bool:
    real = file.resolve()
    name, suffix = real.name.lower(), real.suffix.lower()
    if suffix in _CODE_SUFFIXES:
        return False
    text = FolderTree(real.parent).rough_text(real.name).replace("\r\n", "\n").lstrip()
    if not text:
        return real.stat().st_size < _BLANK_BYTES
    if text.startswith(("{", "[", "<", "::")):
        return bool(_MACHINE_REPORT.match("".join(text[:20_000].split())))
    if text.startswith(("#!", "//", "/*")):
        return False
    if _FIRST_WORDS.match(text) or _LAST_WORDS.search(text[-2000:]):
        return True
    return suffix in _REPORT_SUFFIXES and bool(_REPORT_NAME.search(name))
