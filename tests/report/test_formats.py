import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.report.hostile import write_hostile
from tests.samples import REASON_FIRST, STRING, VERDICT_FIRST, closed

FORMATS = ["text", "json", "github", "sarif", "gitlab", "junit", "markdown", "html"]
COMMANDS = [("check", "--target", "openai"), ("diff",), ("review", "--target", "openai")]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.seen = set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.seen.add(tag)


@pytest.fixture
def hostile(workspace):
    workspace.write("a,b: <i>.json", closed(gone=STRING))
    workspace.commit()
    write_hostile(workspace)
    return workspace


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_names_stay_text_and_the_exit_code_is_the_same_in_every_format(hostile, command):
    runs = {name: hostile.run(*command, "--format", name) for name in FORMATS}
    assert {run.code for run in runs.values()} == {1}
    assert not any(re.search("[\x1b\u202e]", run.out) for run in runs.values())
    assert not any(line.startswith("::") for line in runs["text"].out.splitlines())
    assert all(re.match(r"::(error|warning|notice) title=", line) for line in runs["github"].out.splitlines())
    assert "file=a%2Cb%3A <i>.json," in runs["github"].out
    assert int(ElementTree.fromstring(runs["junit"].out).get("failures")) > 0
    assert not Tags(runs["html"].out).seen & {"img", "i", "b", "script"}
    assert not Tags(MarkdownIt().enable("table").render(runs["markdown"].out)).seen & {"img", "i", "b", "a"}
    assert hostile.run(*command, "--format", "html").out == runs["html"].out


@pytest.mark.parametrize("name", FORMATS[1:])
@pytest.mark.parametrize("command", ["check", "diff", "review", "verify"])
def test_a_job_that_cannot_start_says_so_in_every_format(workspace, command, name):
    workspace.write("schemalint.toml", "nonsense = 1")
    run = workspace.run(command, "--format", name)
    assert (run.code, "nonsense" in run.out) == (2, True)


def test_sarif_has_what_github_requires_with_paths_from_the_top_of_the_repository(workspace, monkeypatch):
    workspace.write("my service/schemalint.toml", "")
    workspace.write("my service/a.json", VERDICT_FIRST)
    workspace.commit()
    monkeypatch.chdir("my service")
    (run,) = workspace.run("check", "--format", "sarif").json["runs"]
    ((rule,), (result,)) = run["tool"]["driver"]["rules"], run["results"]
    assert rule["id"] == result["ruleId"] == "conclusion-before-evidence"
    assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
    assert rule["help"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20service/a.json"},
        "region": {"startLine": 4, "startColumn": 5, "endLine": 4, "endColumn": 14},
    }


def test_sarif_keeps_the_worst_when_there_are_too_many(workspace, monkeypatch):
    monkeypatch.setattr("schemalint.report.sarif._MOST_RESULTS", 1)
    workspace.write("a.json", VERDICT_FIRST)
    workspace.write("z.json", closed(name={"type": "strnig"}))
    (run,) = workspace.run("check", "--format", "sarif").json["runs"]
    assert [result["level"] for result in run["results"]] == ["error"]
    assert "left out" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_fingerprints_are_unique_and_survive_moved_lines(workspace):
    def issues():
        return json.loads(workspace.run("check", "--format", "gitlab").out)

    workspace.write("a.json", closed(one=VERDICT_FIRST, two=VERDICT_FIRST))
    before = issues()
    workspace.write("a.json", {"title": "Moved", **closed(one=VERDICT_FIRST, two=VERDICT_FIRST)})
    assert len({issue["fingerprint"] for issue in before}) == 2
    assert [issue["fingerprint"] for issue in issues()] == [issue["fingerprint"] for issue in before]
    assert issues()[0]["location"] == {
        "path": "a.json",
        "lines": {"begin": before[0]["location"]["lines"]["begin"] + 1},
    }


def test_junit_has_a_passing_case_for_a_clean_schema(workspace):
    workspace.write("bad.json", VERDICT_FIRST)
    workspace.write("good.json", REASON_FIRST)
    cases = ElementTree.fromstring(workspace.run("check", "--format", "junit").out).iter("testcase")
    assert {case.get("classname"): [child.tag for child in case] for case in cases} == {
        "bad.json": ["failure"],
        "good.json": [],
    }


def test_a_review_puts_findings_changes_and_the_bump_in_one_summary(workspace):
    workspace.write("a.json", REASON_FIRST)
    workspace.commit()
    workspace.write("a.json", closed(**VERDICT_FIRST["properties"], ticket=STRING))
    run = workspace.run("review", "--also", "markdown=summary.md")
    summary = workspace.read("summary.md")
    assert run.code == 1
    for expected in ("conclusion-before-evidence", "`ticket`", "major", "schemalint release"):
        assert expected in summary
        assert expected in run.out
    assert len(summary.splitlines()) < 30


def test_a_diff_that_cannot_be_done_does_not_hide_the_findings_of_a_review(workspace):
    workspace.write("a.json", VERDICT_FIRST)
    run = workspace.run("review", "--format", "json")
    assert (run.code, len(run.json["errors"]), len(run.json["check"]["findings"])) == (2, 1, 1)


def test_two_projects_of_one_repository_do_not_collide(workspace):
    for service in "ab":
        workspace.write(f"{service}/schemalint.toml", "")
        workspace.write(f"{service}/review.json", VERDICT_FIRST)
    workspace.commit()
    (one,), (other,) = (workspace.run("check", service, "--format", "gitlab").json for service in "ab")
    assert one["fingerprint"] != other["fingerprint"]


def test_sarif_leaves_the_category_and_the_line_hash_to_the_upload(workspace):
    workspace.write("a.json", VERDICT_FIRST)
    (run,) = workspace.run("check", "--format", "sarif").json["runs"]
    assert ("automationDetails" in run, list(run["results"][0]["partialFingerprints"])) == (False, ["schemalint/v1"])
