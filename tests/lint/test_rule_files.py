"""Every rule carries its own documentation and examples, and the examples are true."""

from pathlib import Path

import pytest

from schemalint.lint.registry import all_rules
from schemalint.testing import assert_examples, examples

FIXTURES = Path(__file__).parents[2] / "fixtures" / "rules"
# Their evidence is in outputs or cases, and their own tests supply that.
NEED_MORE_THAN_A_SCHEMA = {"constant-field", "redundant-fields", "stale-example"}
RULES = [pytest.param(rule, id=rule.id) for rule in all_rules().values()]
CHECKED_RULES = [param for param in RULES if param.id not in NEED_MORE_THAN_A_SCHEMA]


def fires(workspace, rule, path, *flags):
    report = workspace.report("check", path, *flags, *["--pedantic"][: rule.pedantic])
    assert report["errors"] == []
    return any(finding["rule"] == rule.id for finding in report["findings"])


@pytest.mark.parametrize("rule", RULES)
def test_the_explanation_has_a_summary_and_both_examples(workspace, rule):
    assert rule.summary.endswith(".")
    assert [example.is_bad for example in examples(rule)] == [True, False]
    assert "## Good" in workspace.run("rule", rule.id).out


@pytest.mark.parametrize("rule", CHECKED_RULES)
def test_the_bad_example_fires_and_the_good_one_does_not(workspace, rule):
    if rule.check:
        assert_examples(rule)
    for example in examples(rule):
        workspace.write(example.path, example.code)
        assert fires(workspace, rule, example.path, *example.flags) == example.is_bad


@pytest.mark.parametrize("rule", CHECKED_RULES)
def test_failing_fixtures_fire_and_near_misses_do_not(workspace, monkeypatch, rule):
    monkeypatch.chdir(FIXTURES / rule.id)
    bad, near_misses = (sorted(file.name for file in Path().glob(pattern)) for pattern in ("bad*", "ok*"))
    assert bad
    assert near_misses
    assert [name for name in bad + near_misses if fires(workspace, rule, name)] == bad


def test_a_misspelt_rule_gets_a_suggestion(workspace):
    run = workspace.run("rule", "forced-feild")
    assert (run.code, run.err) == (2, "error: unknown rule `forced-feild`; did you mean `forced-field`?\n")
