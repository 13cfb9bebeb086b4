"""The probability that a model, before any mask, gives to writing a field's escape."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from schemalint.verify.decoding.spans import member_at, members


@dataclass(frozen=True)
class Watch:
    """A field's escapes and, if it is an enum, its other members, each as JSON text."""

    path: str
    escapes: tuple[str, ...]
    rivals: tuple[str, ...] = ()
    # False for the escapes that a model would reach for, where the schema has none.
    is_allowed: bool = True


@dataclass(frozen=True)
class Opening:
    """A value of which so little is `written` that it may still become an escape."""

    watch: Watch
    written: bytes

    @property
    def remainders(self) -> list[bytes]:
        """What each escape that is still possible lacks."""
        begun = self.written.lstrip()
        escapes = (escape.encode() for escape in self.watch.escapes)
        return [escape[len(begun) :] for escape in escapes if escape.startswith(begun) and escape != begun]

    def is_settled_by(self, token: bytes) -> bool:
        """Whether this token, written next, makes the value an escape and nothing else."""
        text = (self.written + token).lstrip()
        if len(text) < 2 or any(rival.encode().startswith(text) for rival in self.watch.rivals):
            return False
        # Outside an enum, the first letters of an escape could begin any value.
        return any(
            text.startswith(escape) or (escape.startswith(text) and (self.watch.rivals or len(text) >= len(escape) - 1))
            for escape in map(str.encode, self.watch.escapes)
        )


def openings(pieces: Sequence[bytes], watches: Sequence[Watch], first: int = 0) -> Iterator[tuple[int, Opening]]:
    """The token positions, from `first` to the one after the last token, at which an escape could be chosen."""
    text = b"".join(pieces)
    found, by_path = members(text), {watch.path: watch for watch in watches}
    offset = sum(map(len, pieces[:first]))
    for position in range(first, len(pieces) + 1):
        member = member_at(found, offset)
        if member and member.value_start <= offset and member.path in by_path:
            opening = Opening(by_path[member.path], text[member.value_start : offset])
            if opening.remainders:
                yield position, opening
        offset += len(pieces[position]) if position < len(pieces) else 0


def escape_probabilities(
    pieces: Sequence[bytes], watches: Sequence[Watch], readings: Mapping[int, tuple[float, float]]
) -> dict[str, float]:
    """The probability of each field's escape, averaged where the field occurs several times.

    A reading holds, for a position, the probability of the token written and of the tokens that settle on an escape.
    """
    totals: dict[str, list[float]] = defaultdict(list)
    reach = 0.0
    for position, opening in openings(pieces, watches):
        if position not in readings or position == len(pieces):
            continue
        if not opening.written:
            reach = 1.0
            totals[opening.watch.path].append(0.0)
        if values := totals.get(opening.watch.path):
            written, settling = readings[position]
            values[-1] += reach * settling
            reach = 0.0 if opening.is_settled_by(pieces[position]) else reach * written
    return {path: round(fmean(values), 4) for path, values in totals.items()}
