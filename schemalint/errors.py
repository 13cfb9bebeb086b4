"""What goes wrong with a user's input: raised as `SchemalintError`, collected as `Failure`."""

from collections.abc import Iterable

from msgspec import Struct


class Failure(Struct, frozen=True, order=True):
    """A part of the job that could not be done. `path` is empty when no file is to blame."""

    path: str
    message: str
    line: int = 0

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


class SchemalintError(Exception):
    """Bad input or a missing prerequisite. The message gives the cause and, where there is one, the cure."""

    def __init__(self, message: str, path: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.failure = Failure(path, message, line)

    def __str__(self) -> str:
        return str(self.failure)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Word an error for a misspelt name, with the nearest right one or else the choices."""
    from difflib import get_close_matches

    choices = sorted(known)
    if nearest := get_close_matches(name, choices, n=1):
        return f"unknown {kind} `{name}`; did you mean `{nearest[0]}`?"
    return f"unknown {kind} `{name}`" + (f"; choose from {', '.join(choices)}" if 0 < len(choices) <= 30 else "")


def unreadable_version(what: str, version: object) -> str:
    """Word an error for a stored file in a format that this release does not know."""
    return f"{what} {version!r} is not one that this release reads; upgrade schemalint"
