import contextlib
import random

import pytest

from schemalint.schema.patterns import Feature, PatternError, matches, parse


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        ("b", "abc", True),
        ("^a$", "a\n", False),
        (r"\d", "\u07c0", False),
        (r"^\p{Lu}\P{Lu}$", "Éé", True),
        (r"^[\w-.]+$", "a-.", True),
        (r"^\ud83d\udc32$", "🐲", True),
        ("(?i)^[^a]$", "A", False),
        (r"\A(?P<x>a)(?P=x)\Z", "aa", True),
        ("^a{b}$", "a{b}", True),
        ("^(a+)+$", "a" * 80 + "b", False),
        (r"^(a+)+\1(?=c)$", "a" * 80 + "b", None),
        ("(a{99999}){99999}", "a", None),
        ("(", "", None),
        ("a", "\ud800", None),
    ],
)
def test_matching(pattern, text, found):
    assert matches(pattern, text) is found


@pytest.mark.parametrize(
    ("pattern", "features"),
    [
        (r"[(?=\b]\(?=", set()),
        (r"(?=a)(?<!b)", {Feature.LOOKAHEAD, Feature.LOOKBEHIND}),
        (r"(?<x>a)\k<x>\b", {Feature.NAMED_GROUP, Feature.BACKREFERENCE, Feature.WORD_BOUNDARY}),
        (r"^a{2,3}?", {Feature.ANCHOR, Feature.COUNTED_REPEAT, Feature.LAZY_QUANTIFIER}),
    ],
)
def test_features(pattern, features):
    assert parse(pattern).features == features


@pytest.mark.parametrize("pattern", ["(", ")", "[a", "*a", "a{3,2}", "[z-a]", "\\", r"\p{Nope}", "(" * 500])
def test_an_invalid_pattern_says_where(pattern):
    with pytest.raises(PatternError, match="at character"):
        parse(pattern)


def test_no_text_crashes_the_parser_or_the_matcher():
    rng = random.Random(0)
    pieces = [*"()[]{}\\^$|*+?.-,<>=!:a1ukPx", "(?", r"\u{", "\ud800"]
    for _ in range(2000):
        source = "".join(rng.choices(pieces, k=rng.randint(1, 8)))
        with contextlib.suppress(PatternError):
            parse(source)
        assert matches(source, "a1") in (True, False, None)
