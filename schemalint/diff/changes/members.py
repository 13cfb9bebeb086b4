"""Changes to the members of an enum."""

from collections.abc import Iterator

from schemalint.diff.changes.pair import Pair
from schemalint.diff.changes.renames import match_renames
from schemalint.diff.changes.wording import subject
from schemalint.diff.kinds import Kind
from schemalint.diff.model import Change, Witness
from schemalint.meaning import is_escape_value
from schemalint.schema.pointer import Json
from schemalint.wording import shown


def member_changes(pair: Pair, old: dict[str, Json], new: dict[str, Json]) -> Iterator[Change]:
    """Each side's members are keyed by `value_key`."""
    if list(old) == list(new):
        return
    name, renames = subject(pair.path), _renames(pair, old, new)
    for key, member in old.items():
        if key in renames:
            successor = new[renames[key]]
            yield pair.change(
                Kind.ENUM_VALUE_RENAMED,
                f"{name}: {shown(member)} is gone, probably renamed to {shown(successor)}",
                ["readers", "stored"],
                old=member,
                new=successor,
                witnesses=(Witness("old", member), Witness("new", successor)),
            )
        elif key not in new:
            message, witnesses = f"{name} can no longer be {shown(member)}", (Witness("old", member),)
            yield pair.change(Kind.ENUM_VALUE_REMOVED, message, ["stored"], old=member, witnesses=witnesses)
    successors = set(renames.values())
    for key, member in new.items():
        if key not in old and key not in successors:
            message, witnesses = f"{name} can now be {shown(member)}", (Witness("new", member),)
            yield pair.change(Kind.ENUM_VALUE_ADDED, message, ["readers"], new=member, witnesses=witnesses)
    if [key for key in old if key in new] != [key for key in new if key in old]:
        message = f"the choices for {name} come in another order"
        yield pair.change(Kind.ENUM_REORDERED, message, ["model"], old=list(old.values()), new=list(new.values()))


def _renames(pair: Pair, old: dict[str, Json], new: dict[str, Json]) -> dict[str, str]:
    words = pair.comparison.words
    is_lone_swap = len(old.keys() - new.keys()) == len(new.keys() - old.keys()) == 1

    def evidence(before: str, after: str, same_place: bool) -> float:
        was, now = old[before], new[after]
        # Numbers are spelt alike by chance, and a label does not turn into a way to decline.
        if not isinstance(was, str) or not isinstance(now, str):
            return 1 if str(was) == str(now) else -1
        if is_escape_value(was, words) != is_escape_value(now, words):
            return -1
        return (1 if is_lone_swap else 0) if same_place else -0.15

    return match_renames(list(old), list(new), evidence)
