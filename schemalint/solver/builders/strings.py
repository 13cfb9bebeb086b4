"""Find a short, readable string that meets the facts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice, product
from string import ascii_lowercase

from schemalint.schema import charsets, patterns
from schemalint.schema.regex_syntax import Chars, Choice, Edge, Regex, Series
from schemalint.solver.budget import Budget
from schemalint.solver.builders.automata import Automaton
from schemalint.solver.builders.format_shapes import SHAPES, samples
from schemalint.solver.evaluation import Evaluator
from schemalint.solver.facts import Facts
from schemalint.solver.terms import Op
from schemalint.solver.values import CHARACTERS_PER_VALUE, EMPTY, MAX_WEIGHT, TOO_LARGE, Kind, Outcome, unknown

_TRIES = 12
_LONGEST = MAX_WEIGHT * CHARACTERS_PER_VALUE
# Texts on which regex engines agree, the more readable first: they differ on line ends and beyond ASCII.
_PREFERRED = (r"^[ -~]*$", r"^[\t\n -~]*[\t -~]$", r"^[^\r\u2028\u2029]*[^\n\r\u2028\u2029]$")
# For what an automaton only approximates.
_ASSORTED = ("", "0", "A", " ", "aa", "ab", "abab", "a a", "(", "{", "~", "é")


def find_string(facts: Facts, evaluator: Evaluator, budget: Budget) -> Outcome:
    formats = [term.data for term, _ in facts.holding(Op.FORMAT)]
    if any(term.data in SHAPES[name].within for name in formats for term in facts.failing(Op.FORMAT)):
        return EMPTY
    claims = [(term, sign) for term, sign in facts.atoms if term.op is not Op.OPAQUE]
    excluded = {value for term in facts.failing(Op.ENUM) for kind, value in term.data if kind is Kind.STRING}
    budget.spend(len(excluded) // 10)

    def first_fitting(texts: Iterable[str]) -> Outcome | None:
        fitting = (t for t in texts if facts.least <= len(t) <= facts.most and evaluator.satisfies(t, claims))
        return next((Outcome(True, text, 1 + len(text) // CHARACTERS_PER_VALUE) for text in fitting), None)

    wanted = _expressions(facts)
    if facts.least > _LONGEST and not wanted:
        return TOO_LARGE
    length = min(facts.least, _LONGEST)
    plain = [text for name in formats for text in samples(name, length)]
    if found := first_fitting(plain or islice((word for word in _words(length) if word not in excluded), 1)):
        return found
    for _ in range(_TRIES):
        text = _shortest([*wanted, (_one_of(excluded), False)], facts, budget)
        if text is None:
            return EMPTY
        if found := first_fitting([text]):
            return found
        excluded.add(text)
    return first_fitting(_ASSORTED) or unknown("a format, lookbehind or backreference is beyond proof")


def _words(least: int) -> Iterator[str]:
    """`a`, `b`, and so on, padded to a length."""
    for length in count(1):
        yield from ("".join(letters).rjust(least, "a") for letters in product(ascii_lowercase, repeat=length))


def _expressions(facts: Facts) -> list[tuple[Regex, bool]]:
    """Expressions that the text must match or must not. Leaving one out only admits more texts."""
    wanted = []
    for term, sign in facts.atoms:
        if term.op is Op.PATTERN:
            with suppress(patterns.PatternError):
                wanted.append((patterns.parse(term.data).tree, bool(sign)))
        elif term.op is Op.FORMAT and (sign or SHAPES[term.data].is_exact):
            wanted.append((patterns.parse(SHAPES[term.data].pattern).tree, bool(sign)))
    return wanted


def _one_of(texts: set[str]) -> Regex:
    spelled = (Series(tuple(Chars(charsets.of(character)) for character in text)) for text in sorted(texts))
    return Series((Edge.START, Choice(tuple(spelled)), Edge.END))


def _shortest(wanted: list[tuple[Regex, bool]], facts: Facts, budget: Budget) -> str | None:
    text = Automaton(wanted, budget).shortest(facts.least, facts.most)
    for preferred in _PREFERRED:
        if text is None or patterns.matches(preferred, text):
            break
        narrowed = Automaton([*wanted, (patterns.parse(preferred).tree, True)], budget)
        if (better := narrowed.shortest(facts.least, facts.most)) is not None:
            return better
    return text
