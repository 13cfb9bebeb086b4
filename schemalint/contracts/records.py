"""Files that hold many JSON values, such as cases and recorded outputs: JSON Lines, or one array."""

from collections.abc import Iterator

from schemalint.errors import SchemalintError
from schemalint.schema.pointer import Json
from schemalint.sources.documents.json_text import parse_json, read_json
from schemalint.tree import Tree


def read_records(tree: Tree, path: str) -> Iterator[tuple[int, Json]]:
    """Each value of a file with the line on which it starts. A file that is one array yields its elements."""
    text = tree.read_text(path)
    # Joining files that each begin with a byte order mark leaves marks at the start of lines.
    numbered = enumerate((line.lstrip("\ufeff") for line in text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line.strip() and not line.lstrip().startswith("//")]
    if lines and _is_one_document(lines):
        return _elements(text, path)
    return ((number, parse_json(line, path, number)) for number, line in lines)


def _is_one_document(lines: list[tuple[int, str]]) -> bool:
    first = lines[0][1].strip()
    if not first.startswith(("[", "/*")) and first != "{":
        return False
    try:
        parse_json(first, "")
    except SchemalintError:
        return True
    return len(lines) == 1


def _elements(text: str, path: str) -> Iterator[tuple[int, Json]]:
    document = read_json(text, path)
    if not isinstance(document.value, list):
        yield document.locate("").line, document.value
        return
    for index, value in enumerate(document.value):
        yield document.locate(f"/{index}").line, value
