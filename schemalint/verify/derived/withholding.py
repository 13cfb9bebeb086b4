"""Take one of an enum's labels out of a schema, and out of the words that describe it."""

import re
from collections.abc import Callable, Sequence

from schemalint.records import replace
from schemalint.schema.pointer import Json
from schemalint.schema.referee import Referee
from schemalint.verify.planning import Trial

_BETWEEN = r"(?:,? +(?:or|and) +| *[,|/] *)"
_QUOTE = r"""["'`*]{0,2}"""


def withheld(trial: Trial, path: str, label: str) -> tuple[Trial, Callable[[str], str]]:
    """The version without a label, and what takes it out of a prompt. Both arguments are in the newest words."""
    slot = next(slot for slot in trial.root.fields() if slot.path == path)
    members = [member for member in slot.members or () if isinstance(member, str)]
    own = next((member for member in members if slot.spelling.get(member, member) == label), label)
    rewrite = unsaying(own, [member for member in members if member != own])
    document = _without(trial.document, own, rewrite)
    referee = Referee(document)
    shots = {name: shot for name, shot in trial.shots.items() if not referee.errors(shot[1], limit=1)}
    return replace(trial, document=document, shots=shots), rewrite


def unsaying(label: str, rivals: Sequence[str]) -> Callable[[str], str]:
    """A label leaves the lists that it is in, and the line or clause that defines it goes. Other prose stays."""
    word, rival = _mention([label]), _mention(rivals)
    gloss = r"(?: *\([^()\n]*\))?"
    listed = re.compile(rf"{word}{gloss}{_BETWEEN}(?={rival})|({rival}{gloss}){_BETWEEN}{word}{gloss}", re.IGNORECASE)
    quoted = rf"""["'`]{re.escape(label)}["'`]"""
    defining = re.compile(
        rf"^\W*(?:\d+\W+)?{word}\s*(?:[:=(—–-]|$|(?:if|when|for|means)\b)|{quoted}"
        rf"|\b(?:use|choose|pick|answer|return|select|as) +{word}",
        re.IGNORECASE,
    )
    others = re.compile(rival, re.IGNORECASE)

    def of_line(line: str) -> str:
        line = listed.sub(lambda found: found[1] or "", line)
        if defining.match(line) and not others.search(line):
            return ""
        kept = [clause for clause in re.split(r"(?<=[.;!?] )", line) if not defining.search(clause)]
        return "".join(kept) + "\n" * (line.endswith("\n") and bool(kept) and not kept[-1].endswith("\n"))

    return lambda text: "".join(map(of_line, text.splitlines(keepends=True)))


def _mention(labels: Sequence[str]) -> str:
    return rf"{_QUOTE}(?<![\w-])(?:{'|'.join(map(re.escape, labels))})(?![\w-]){_QUOTE}"


def _without(value: Json, label: str, rewrite: Callable[[str], str]) -> Json:
    if isinstance(value, list):
        kept = [one for one in value if not _is_only(one, label)]
        return [_without(one, label, rewrite) for one in kept or value]
    if not isinstance(value, dict):
        return value
    changed = {key: _without(held, label, rewrite) for key, held in value.items()}
    for key in ("enum", "examples"):
        if isinstance(listed := value.get(key), list):
            changed[key] = [member for member in listed if member != label] or listed
    if isinstance(value.get("description"), str):
        changed["description"] = rewrite(value["description"])
    if value.get("default") == label:
        del changed["default"]
    return changed


def _is_only(branch: Json, label: str) -> bool:
    return isinstance(branch, dict) and (branch.get("const") == label or branch.get("enum") == [label])
