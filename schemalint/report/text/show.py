"""The text of `show`: the schema itself, and the remarks that go beside it."""

import json
from collections.abc import Iterator

from schemalint.report.terminal import Style, Terminal, printable
from schemalint.schema.pointer import Json
from schemalint.targets.remarks import Remark, RemarkKind
from schemalint.targets.show import ShowResult
from schemalint.wording import count

_LABELS: dict[RemarkKind, tuple[str, Style]] = {
    "obstacle": ("refused", "error"),
    "lost": ("lost", "warning"),
    "unenforced": ("not enforced", "warning"),
    "changed": ("changed", "note"),
    "unchecked": ("unchecked", "dim"),
}


def document_text(document: Json) -> str:
    """Still JSON, and with nothing in it that could control a terminal."""
    text = json.dumps(document, indent=2, ensure_ascii=False)
    return text if all(printable(line) == line for line in text.split("\n")) else json.dumps(document, indent=2)


def grammar_text(grammar: str) -> str:
    return "\n".join(map(printable, grammar.rstrip("\n").split("\n")))


def lines(result: ShowResult, terminal: Terminal) -> Iterator[str]:
    for kind, (label, style) in _LABELS.items():
        for remark in result.remarks:
            if remark.kind == kind:
                yield terminal.wrap(_describe(remark, result), f"{label}: ", style)
    if result.form != "declared":
        yield terminal.wrap(_summary(result))


def _describe(remark: Remark, result: ShowResult) -> str:
    is_named = all(target in remark.message for target in remark.targets)
    text = f"{remark.pointer or 'the root'}: {remark.message}"
    return text if is_named or result.form != "portable" else f"{text} ({', '.join(remark.targets)})"


def _summary(result: ShowResult) -> str:
    targets = ", ".join(result.targets)
    if result.form == "sent":
        route = "with no conversion" if result.via == "none" else f"through the {result.via} SDK"
        if result.document is None:
            return f"Nothing can be sent to {targets}, {route}."
        return f"As {'sent to' if result.grammar is None else 'compiled for'} {targets}, {route}."
    if result.document is None:
        return f"No portable schema exists for {targets}: no rewrite that keeps its purpose gets past the above."
    lost = sum(remark.kind == "lost" for remark in result.remarks)
    is_sure = not any(remark.kind == "unchecked" for remark in result.remarks)
    return f"Accepted by {targets}{'' if is_sure else ', as far as is on record'}; {count(lost, 'constraint')} lost."
