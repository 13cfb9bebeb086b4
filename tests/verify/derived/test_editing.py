import pytest

from schemalint.verify.derived.removing import is_copied, without
from schemalint.verify.derived.withholding import unsaying


@pytest.mark.parametrize(
    ("value", "given", "rest"),
    [
        ("Rome", "Book a table in rome for two.", "Book a table for two."),
        ("a@b.org", "a@b.org wrote. Reply to a@b.org, please.", "wrote. Reply, please."),
        (12.5, "The total is $12.5 today", "The total is today"),
        ("New York", "Flights to New\nYork are late again", "Flights are late again"),
        ("東京", "明日は東京に行きます", "明日はに行きます"),
        ("Ann", {"to": ["Ann", "Annabel"], "n": 1, "body": "Hi Ann!"}, {"to": ["", "Annabel"], "n": 1, "body": "Hi!"}),
    ],
)
def test_a_value_goes_with_the_words_that_lead_to_it(value, given, rest):
    assert without([value], given) == rest


@pytest.mark.parametrize(
    ("value", "given"),
    [
        (2, "Order 1234 and 2.5 kg, at 2:30"),
        (2, "A table for 2 on floor 2"),
        ("ann", "Write to ann@b.org or to Annabel"),
        ("Book a table", "Book a table now"),
        (True, "It is true that it is late"),
        ("", "Nothing here"),
        ("Rome", [{"role": "system", "content": "As in Rome, always."}, {"role": "user", "content": "Hello there"}]),
    ],
)
def test_what_is_not_plainly_a_copy_is_left(value, given):
    assert not is_copied(value, given)


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("(one of bug, idea, praise)", "(one of idea, praise)"),
        ("One of 'idea', 'bug' or 'praise'.", "One of 'idea' or 'praise'."),
        ("idea|praise|bug", "idea|praise"),
        ("Labels:\n- **bug**: it is broken. Or slow.\n- idea: a wish\n", "Labels:\n- idea: a wish\n"),
        ("Sort it. Use `bug` if it is broken.\nBe brief.", "Sort it. \nBe brief."),
        ("You read a bug tracker, and debug it.", "You read a bug tracker, and debug it."),
    ],
)
def test_a_withheld_label_leaves_the_prompt(text, rest):
    assert unsaying("bug", ["idea", "praise"])(text) == rest
