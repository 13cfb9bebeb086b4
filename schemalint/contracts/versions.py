"""Version numbers, the bumps between them, and the ranges that a case can claim."""

import re
from typing import Literal, NamedTuple

from msgspec import Struct

from schemalint.errors import SchemalintError

Bump = Literal["none", "patch", "minor", "major"]
BUMPS: tuple[Bump, ...] = ("none", "patch", "minor", "major")

_NUMBER = r"(0|[1-9][0-9]{0,8})"
_VERSION = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}")
_CLAUSE = re.compile(r"(>=|<=|==|!=|[<>=^~]|)\s*v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})(?:\.[x*]){0,2}(?:\s*,\s*|\s+|$)")


def largest(*bumps: Bump) -> Bump:
    return max(bumps, key=BUMPS.index, default="none")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    @staticmethod
    def parse(text: str) -> "Version | None":
        return Version(*map(int, match.groups())) if (match := _VERSION.fullmatch(text)) else None

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    def bumped(self, bump: Bump) -> "Version":
        if bump == "major":
            return Version(self.major + 1, 0, 0)
        if bump == "minor":
            return Version(self.major, self.minor + 1, 0)
        return self._replace(patch=self.patch + (bump == "patch"))

    def bump_since(self, earlier: "Version") -> Bump:
        if self <= earlier:
            return "none"
        if self.major > earlier.major:
            return "major"
        return "minor" if self.minor > earlier.minor else "patch"


FIRST_VERSION = Version(1, 0, 0)


class VersionRange(Struct, frozen=True):
    """Clauses that must all hold, as in `>=1.2, <3`. A short number stands for every version that starts with it."""

    clauses: tuple[tuple[str, tuple[int, ...]], ...] = ()

    @staticmethod
    def parse(text: str) -> "VersionRange":
        """Raises `SchemalintError`, with no path."""
        clauses: list[tuple[str, tuple[int, ...]]] = []
        position, text = 0, text.strip()
        while text != "*" and (position < len(text) or not clauses):
            if (match := _CLAUSE.match(text, position)) is None:
                raise SchemalintError(f"`{text}` is not a version range; write one like `2`, `1.2.0` or `>=1.2, <3`")
            clauses.append((match[1], tuple(map(int, match[2].split(".")))))
            position = match.end()
        return VersionRange(tuple(clauses))

    @property
    def is_endless(self) -> bool:
        """Whether it also takes in the versions that are yet to be recorded."""
        return all(operator in (">", ">=", "!=") for operator, _ in self.clauses)

    def __contains__(self, version: Version) -> bool:
        return all(_holds(version, operator, numbers) for operator, numbers in self.clauses)


def _holds(version: Version, operator: str, numbers: tuple[int, ...]) -> bool:
    start = version[: len(numbers)]
    if operator in ("^", "~"):
        fixed = 1 if operator == "^" else 2
        return start >= numbers and start[:fixed] == numbers[:fixed]
    outcomes = {">=": start >= numbers, "<=": start <= numbers, ">": start > numbers, "<": start < numbers}
    return outcomes.get(operator, (start == numbers) != (operator == "!="))
