"""Turn a file's bytes into text, and edited text back into bytes of the same kind."""

import codecs
import re

from schemalint.errors import SchemalintError

# UTF-32 LE comes before UTF-16 LE, whose mark is its prefix.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CODING_COMMENT = re.compile(rb"(?:[ \t\f]*(?:#[^\n]*)?\r?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
_LINE_END = re.compile(r"\r\n|\r|\n")


def _detect(data: bytes, path: str) -> tuple[bytes, str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return mark, encoding
    # Without a mark, UTF-16 shows in the zero byte of its first, ASCII, character.
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return b"", "utf-16-be" if data[0] == 0 else "utf-16-le"
    if path.lower().endswith(".py") and (declared := _CODING_COMMENT.match(data, 0, 1024)):
        return b"", declared[1].decode()
    return b"", "utf-8"


def _decode_exactly(data: bytes, path: str) -> str:
    mark, encoding = _detect(data, path)
    try:
        return data[len(mark) :].decode(encoding)
    except LookupError:
        raise SchemalintError(f"the file declares an unknown encoding, `{encoding}`", path) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise SchemalintError(f"the file is not valid {encoding.upper()}; save it as UTF-8", path, line) from None


def decode(data: bytes, path: str) -> str:
    text = _decode_exactly(data, path)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encode_like(original: bytes, text: str, path: str) -> bytes:
    """Encode `text` with the original's encoding, mark and line ends, even where those are mixed."""
    mark, encoding = _detect(original, path)
    before = _decode_exactly(original, path)
    ends = _LINE_END.findall(before)
    usual = max(sorted(set(ends)), key=ends.count, default="\n")
    end_of_line = dict(zip(_LINE_END.split(before), ends, strict=False))
    *lines, last = text.split("\n")
    try:
        return mark + ("".join(line + end_of_line.get(line, usual) for line in lines) + last).encode(encoding)
    except UnicodeError:
        raise SchemalintError(f"the new text cannot be written as {encoding.upper()}", path) from None
