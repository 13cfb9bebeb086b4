"""Regular expressions as one alternating automaton, so that they can be intersected and negated.

A position stands for "the rest of the text is accepted from here", and a state is a boolean formula over
positions. That makes lookahead exact. Lookbehind of more than a character, backreferences and atomic groups are
approximated, always in the direction that keeps every wanted text.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from string import ascii_lowercase, ascii_uppercase, digits, punctuation
from typing import Any

from schemalint.schema import charsets
from schemalint.schema.charsets import Ranges
from schemalint.schema.regex_syntax import Backreference, Chars, Choice, Edge, Group, Regex, Repeat, Series
from schemalint.solver.budget import Budget

# True, False, ("at", position), ("not", formula), or ("any" or "all", a set of formulas).
_Formula = Any
# A formula, and a stand-in for the character before: nothing at the start.
_State = tuple[_Formula, str]

_ACCEPT, _REJECT = 0, 1
_ANYTHING = Repeat(Chars(charsets.EVERYTHING), 0, None)
_READABLE = ascii_lowercase + digits + ascii_uppercase + "-_. " + punctuation + "\n\téÉ中"


class Automaton:
    def __init__(self, wanted: Iterable[tuple[Regex, bool]], budget: Budget) -> None:
        """Accepts the texts in which each expression is found, or is not found, as its flag says."""
        self._budget = budget
        # Each is an expression (or None for a fork) and the positions that it leads to.
        self._positions: list[tuple[Regex | None, list[int]]] = [(None, []), (None, [])]
        self._sets: dict[Ranges, None] = {}
        # The sets that the character before is tested against.
        self._sets_behind: dict[Ranges, None] = {}
        self._moves: dict[tuple[int, str, str], _Formula] = {}
        self._start = _join("all", [self._search_for(tree, found) for tree, found in wanted])
        self._alphabet = self._representatives()
        alike: dict[tuple[bool, ...], str] = {}
        self._stand_ins = {c: alike.setdefault(_memberships(ord(c), self._sets_behind), c) for c in self._alphabet}

    def _search_for(self, tree: Regex, found: bool) -> _Formula:
        anchored = isinstance(tree, Series) and tree.parts[:1] == (Edge.START,)
        start = ("at", self._build(tree if anchored else Series((_ANYTHING, tree)), _ACCEPT, found))
        return start if found else _negated(start)

    def _add(self, tree: Regex | None, *targets: int) -> int:
        self._budget.spend()
        self._positions.append((tree, list(targets)))
        return len(self._positions) - 1

    def _build(self, tree: Regex, then: int, generous: bool) -> int:
        """`generous` says whether an approximation may accept too much, as against too little."""
        self._budget.spend()
        match tree:
            case Chars(ranges):
                self._sets[ranges] = None
            case Edge() if tree not in (Edge.START, Edge.END):
                self._sets_behind.update(dict.fromkeys((charsets.WORD, charsets.of("\n"))))
            case Group(Chars(ranges), "?<=" | "?<!"):
                self._sets_behind[ranges] = None
            case Series(parts):
                for part in reversed(parts):
                    then = self._build(part, then, generous)
                return then
            case Choice(options):
                return self._add(None, *(self._build(option, then, generous) for option in options))
            case Repeat():
                return self._repeat(tree, then, generous)
            case Group(body, "?=" | "?!"):
                return self._add(tree, self._build(body, _ACCEPT, generous == (tree.opener == "?=")), then)
            case Group(body, opener) if not opener or (generous and opener == "?>"):
                return self._build(body, then, generous)
            case Group():
                return then if generous else _REJECT
            case Backreference():
                return self._build(_ANYTHING, then, generous) if generous else _REJECT
        return self._add(tree, then)

    def _repeat(self, tree: Repeat, then: int, generous: bool) -> int:
        start = then
        if tree.most is None:
            start = self._add(None, then)
            self._positions[start][1].append(self._build(tree.body, start, generous))
        else:
            for _ in range(tree.most - tree.least):
                start = self._add(None, then, self._build(tree.body, start, generous))
        for _ in range(tree.least):
            start = self._build(tree.body, start, generous)
        return start

    def _representatives(self) -> list[str]:
        """One character from each class that the expressions cannot tell apart, the most readable first."""
        sets = self._sets | self._sets_behind
        edges = {edge for ranges in sets for low, high in ranges for edge in (low, high + 1)}
        points = [*map(ord, _READABLE), *sorted(edges | {0, 0xE000}, key=lambda point: (point < 0xA1, point))]
        self._budget.spend(len(points) * len(sets) // 20)
        classes: dict[tuple[bool, ...], str] = {}
        for point in points:
            if point <= charsets.LAST and not charsets.contains(charsets.SURROGATES, point):
                classes.setdefault(_memberships(point, sets), chr(point))
        return list(classes.values())

    def shortest(self, least: int, most: float) -> str | None:
        """The shortest accepted text with a length in the range, or None when there is none."""
        start = (self._start, ""), 0
        came_from: dict[tuple[_State, int], Any] = {start: None}
        successors: dict[_State, dict[_State, str]] = {}
        pending = deque([(start, 0)])
        while pending:
            node, length = pending.popleft()
            state = node[0]
            if length >= least and self._after(*state, ""):
                return _spelling(node, came_from)
            if length < most:
                if state not in successors:
                    successors[state] = self._successors(state)
                self._budget.spend(len(successors[state]))
                for following, character in successors[state].items():
                    if (step := (following, min(length + 1, least))) not in came_from:
                        came_from[step] = node, character
                        pending.append((step, length + 1))
        return None

    def _successors(self, state: _State) -> dict[_State, str]:
        found: dict[_State, str] = {}
        for character in self._alphabet:
            if formula := self._after(*state, character):
                found.setdefault((formula, self._stand_ins[character]), character)
        return found

    def _after(self, formula: _Formula, before: str, character: str) -> _Formula:
        """The formula for the text after a character. At the end of the text there is none, and it is a boolean."""
        if isinstance(formula, bool):
            return formula
        operator, operand = formula
        if operator == "at":
            key = operand, before, character
            if key not in self._moves:
                self._moves[key] = _join("any", list(self._reach(*key, frozenset())))
            return self._moves[key]
        if operator == "not":
            return _negated(self._after(operand, before, character))
        self._budget.spend(len(operand) // 2)
        return _join(operator, [self._after(part, before, character) for part in operand])

    def _reach(self, start: int, before: str, character: str, barred: frozenset[int]) -> Iterator[_Formula]:
        pending, visited = [start], set(barred)
        while pending:
            if (position := pending.pop()) in visited:
                continue
            visited.add(position)
            tree, targets = self._positions[position]
            if position == _ACCEPT:
                yield True
            elif isinstance(tree, Chars):
                if character and charsets.contains(tree.ranges, ord(character)):
                    yield "at", targets[0]
            elif isinstance(tree, Group) and tree.opener in ("?=", "?!"):
                ahead = self._after(("at", targets[0]), before, character)
                rest = _join("any", list(self._reach(targets[1], before, character, barred | {position})))
                yield _join("all", [ahead if tree.opener == "?=" else _negated(ahead), rest])
            elif _is_at(tree, before, character):
                pending.extend(targets)
        self._budget.spend(len(visited) // 4)


def _memberships(point: int, sets: Iterable[Ranges]) -> tuple[bool, ...]:
    return tuple(charsets.contains(ranges, point) for ranges in sets)


def _is_word(character: str) -> bool:
    return bool(character) and charsets.contains(charsets.WORD, ord(character))


def _is_at(edge: Regex | None, before: str, after: str) -> bool:
    """Whether a test that consumes nothing passes between two characters."""
    if isinstance(edge, Group) and isinstance(edge.body, Chars):
        return (bool(before) and charsets.contains(edge.body.ranges, ord(before))) == (edge.opener == "?<=")
    if not isinstance(edge, Edge):
        return True
    if edge in (Edge.WORD, Edge.NOT_WORD):
        return (_is_word(before) != _is_word(after)) == (edge is Edge.WORD)
    beyond = before if edge in (Edge.START, Edge.LINE_START) else after
    return not beyond or (beyond == "\n" and edge in (Edge.LINE_START, Edge.LINE_END))


def _negated(formula: _Formula) -> _Formula:
    if isinstance(formula, bool):
        return not formula
    return formula[1] if formula[0] == "not" else ("not", formula)


def _join(operator: str, formulas: list[_Formula]) -> _Formula:
    decisive = operator == "any"
    parts: set[_Formula] = set()
    for formula in formulas:
        if formula is decisive:
            return decisive
        if not isinstance(formula, bool):
            parts.update(formula[1] if formula[0] == operator else [formula])
    return (operator, frozenset(parts)) if len(parts) > 1 else parts.pop() if parts else not decisive


def _spelling(node: Any, came_from: dict[tuple[_State, int], Any]) -> str:
    characters = []
    while came_from[node]:
        node, character = came_from[node]
        characters.append(character)
    return "".join(reversed(characters))
