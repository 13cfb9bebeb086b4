import subprocess
import sys

import pytest

from schemalint.rule_folders import use_folders
from tests.samples import VERDICT_FIRST
from tests.team import NEGATED, RULE, write_package

HEAD = "from schemalint.lint import Problem, rule\n"
FLAGS = ("--rules", "acme_rules")


@pytest.fixture(autouse=True)
def team(workspace):
    write_package(workspace.root)
    workspace.write("a.json", NEGATED)
    workspace.write("b.json", VERDICT_FIRST)
    yield
    use_folders(())


def rules(report):
    return {finding["rule"] for finding in report["findings"]}


def test_a_folder_runs_only_when_the_command_line_names_it(workspace):
    workspace.write("acme_rules/script.py", "open('ran', 'w')")
    assert "negated-flag" in rules(workspace.report("check", *FLAGS))
    assert "negated-flag" in workspace.run("check", *FLAGS, "--select", "acme-rules", "--format", "sarif").out
    assert "double" not in workspace.run("check").out
    assert "## Bad" in workspace.run("rule", "negated-flag", *FLAGS).out
    workspace.write("acme_rules/loud.py", HEAD + "open('ran', 'w')\n@rule('note')\ndef loud(context): return ()")
    for config in ('rules = ["acme_rules"]', 'select = ["acme_rules.loud"]'):
        workspace.write("schemalint.toml", config)
        assert workspace.run("check").code == 2
    assert not (workspace.root / "ran").exists()


def test_an_edited_rule_is_not_answered_from_the_cache(workspace):
    assert "double negative" in workspace.spawn("check", *FLAGS).out
    workspace.write("acme_rules/negated_flag.py", RULE.replace("a double negative", "trouble"))
    assert "invites trouble" in workspace.spawn("check", *FLAGS).out
    assert "invites" not in workspace.spawn("check").out


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("@rule('error')\ndef broken(context):\n    yield 1 / 0", "broken.py:4"),
        ("@rule('error')\ndef broken(context):\n    raise SystemExit(0)", "SystemExit"),
        ("@rule('error')\ndef broken(context):\n    yield 'text'", "yielded a str"),
        ("@rule('error')\ndef broken(context):\n    yield Problem('name', 'a', 'b')", "no pointer"),
        ("@rule('error')\ndef broken(context):\n    yield Problem('', None, 'b')", "each a string"),
        ("@rule('fatal')\ndef broken(context): ...", "with a severity"),
        ("@rule\ndef broken(context): ...", "with a severity"),
        ("@rule('note')\ndef broken(context:", "SyntaxError"),
        ("import missing_module\n@rule('note')\ndef broken(context): ...", "broken.py:2"),
        ("@rule('note')\ndef one(context): ...\n@rule('note')\ndef two(context): ...", "holds 2"),
    ],
)
def test_a_broken_rule_is_named_and_the_others_run(workspace, body, cause):
    workspace.write("acme_rules/broken.py", HEAD + body)
    workspace.write("schemalint.toml", 'severity = { broken = "error" }')
    run = workspace.run("check", *FLAGS, "--format", "json")
    assert (run.code, {"negated-flag", "conclusion-before-evidence"} <= rules(run.json)) == (2, True)
    assert all("rule `broken`" in error["message"] and cause in error["message"] for error in run.json["errors"])


def test_a_config_that_names_a_rule_that_is_not_loaded_says_how_to_load_it(workspace):
    workspace.write("schemalint.toml", 'severity = { negated-flag = "error" }')
    run = workspace.run("check")
    assert (run.code, "pass --rules" in run.err) == (2, True)


def test_what_a_rule_prints_stays_out_of_the_report(workspace):
    talking = RULE.replace("    for field", "    print('running')\n    for field") + "print('loading')\n"
    workspace.write("acme_rules/negated_flag.py", talking)
    run = workspace.spawn("check", *FLAGS, "--format", "json")
    assert ("negated-flag" in rules(run.json), set(run.err.split())) == (True, {"loading", "running"})


def test_a_missing_or_empty_folder_and_a_taken_id_are_errors(workspace):
    workspace.write("empty/notes.py", "")
    workspace.write("taken/forced_field.py", RULE)
    for folder, cause in (("nowhere", "there is none"), ("empty", "no file there"), ("taken", "rename")):
        run = workspace.run("check", "--rules", folder)
        assert (run.code, cause in run.out) == (2, True)


def test_helpers_subfolders_and_every_part_of_the_interface(workspace):
    workspace.write("our.rules/_words.py", "BANNED = 'guess'")
    workspace.write(
        "our.rules/prompts/no-guessing.py",
        """
        from schemalint.lint import Problem, State, rule
        from .._words import BANNED

        @rule("error")
        def check(context):
            [passage], [field], [call] = context.passages, context.outline.fields, context.calls
            start = passage.text.index(BANNED)
            is_read = context.readers.of(field.pointer).state is State.READ
            related = ((passage.quote(start, start + 5).location, "here"),)
            yield Problem(field.pointer, f"{call.routes[0].model} {is_read}", "", related)
        """,
    )
    workspace.write(
        "app.py",
        """
        import openai, pydantic
        class Age(pydantic.BaseModel):
            years: int
        print(openai.OpenAI().responses.parse(model="gpt-4o", input="a guess", text_format=Age).output_parsed.years)
        """,
    )
    [found] = workspace.report("check", "app.py", "--rules", "our.rules", "--select", "prompts")["findings"]
    assert (found["rule"], found["message"], found["related"][0]["column"]) == ("no-guessing", "gpt-4o True", 64)


def test_the_baseline_keeps_the_entries_of_a_rule_that_is_not_loaded(workspace):
    hooks, job = workspace.report("init", *FLAGS)["snippets"]
    assert ('"--rules", "acme_rules"' in hooks["text"], "--rules acme_rules" in job["text"]) == (True, True)
    assert workspace.run("baseline", "--prune").code == 0
    assert workspace.run("check", *FLAGS).code == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "", "2 passed"),
        ('startswith("not_")', 'startswith("no_")', "reports nothing in its bad example"),
        ('startswith("not_")', 'endswith("")', "reports its good example"),
        ('{"valid": {', '{"valid" {', "cannot be checked"),
        ("## Good", "## Better", "needs a code block"),
    ],
)
def test_the_pytest_helper(workspace, old, new, said):
    workspace.write("acme_rules/negated_flag.py", RULE.replace(old, new))
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert (said in done.stdout, done.returncode) == (True, int(bool(old)))
