"""The markers that a merge leaves in a file."""

import re

from schemalint.errors import SchemalintError

# The common ancestor's lines appear under `merge.conflictStyle = diff3`.
_HUNK = re.compile(
    r"^<{7,}(?: .*)?\n(?P<ours>(?:(?![<|=]{7}).*\n)*+)"
    r"(?:\|{7,}(?: .*)?\n(?:(?![<=]{7}).*\n)*+)?"
    r"={7,} *\n(?P<theirs>(?:(?![<>]{7}).*\n)*+)>{7,}(?: .*)?\n?",
    re.MULTILINE,
)


def conflict_sides(text: str) -> tuple[str, str] | None:
    """The file as it is with our side of each conflict, and with theirs. None if it has no conflict."""
    return (_HUNK.sub(r"\g<ours>", text), _HUNK.sub(r"\g<theirs>", text)) if _HUNK.search(text) else None


def refuse_conflict(text: str, path: str, cure: str = "resolve it first") -> None:
    if "<<<<<<<" in text and (hunk := _HUNK.search(text)):
        raise SchemalintError(f"the file has a merge conflict; {cure}", path, text.count("\n", 0, hunk.start()) + 1)
