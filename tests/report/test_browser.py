"""The HTML reports in a real browser: `make test-browser`."""

import shutil

import pytest

from tests.report.hostile import write_hostile
from tests.samples import REASON_FIRST, STRING, VERDICT_FIRST, closed

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_report(browser, workspace):
    def open_report(*command, width=1200):
        workspace.run(*command, "--format", "html", "--output", "report.html")
        page = browser.new_page(viewport={"width": width, "height": 800})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((workspace.root / "report.html").as_uri())
        assert len(requests) == 1, "the page must be self-contained"
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    return open_report


def test_the_audit_ranks_schemas_and_draws_fields_in_generation_order(workspace, open_report):
    workspace.write("clean.json", REASON_FIRST)
    workspace.write("optional.json", {**REASON_FIRST, "required": ["approve"]})
    page = open_report("check", "--target", "anthropic,openai")
    assert page.locator("#ranking a").all_inner_texts() == ["optional", "clean"]
    assert page.locator("#ranking tbody tr").first.locator("td").all_inner_texts()[2:] == ["enforced", "rejected"]
    assert page.locator("#schema-1 .name").all_inner_texts() == ["optional", "approve", "reason"]
    assert "conclusion-before-evidence" in page.locator("#schema-1 .field").nth(1).inner_text()


def test_versions_stand_side_by_side_with_witnesses(workspace, open_report):
    workspace.write("old.json", VERDICT_FIRST)
    workspace.write("new.json", closed(approve=STRING, reason=STRING))
    page = open_report("diff", "--old", "old.json", "--new", "new.json")
    old, new = (witness.bounding_box() for witness in page.locator(".witness").all())
    assert old["x"] + old["width"] <= new["x"]


def test_a_rate_is_drawn_where_its_value_lies(workspace, open_report):
    workspace.write("a.json", closed(city=STRING))
    workspace.write("cases.jsonl", [{"id": str(n), "input": "Oslo", "expected": {"city": "Oslo"}} for n in range(4)])
    workspace.write("out.jsonl", [{"id": str(n), "output": {"city": "Rome" if n else "Oslo"}} for n in range(4)])
    chart = open_report("verify", "a.json", "--cases", "cases.jsonl", "--outputs", "out.jsonl").locator(".gate svg")
    frame, dot = chart.bounding_box(), chart.locator("circle").bounding_box()
    assert (dot["x"] + dot["width"] / 2 - frame["x"]) / frame["width"] == pytest.approx(0.25, abs=0.01)


def test_hostile_names_stay_text_on_a_phone(workspace, open_report):
    write_hostile(workspace)
    page = open_report("check", width=380)
    assert (page.title(), page.locator("img").count()) == ("schemalint check", 0)
    assert "<img src=x" in page.inner_text("main")


def test_the_audit_opens_with_the_calls_in_the_order_in_which_they_feed(workspace, open_report):
    workspace.write(
        "app.py",
        """
        from openai import OpenAI
        from pydantic import BaseModel

        class Note(BaseModel):
            text: str

        def answer(mail):
            return OpenAI().responses.parse(input=f"Answer: {sum_up(mail).text}", text_format=Note)

        def sum_up(mail):
            return OpenAI().responses.parse(input=mail, text_format=Note).output_parsed
        """,
    )
    page = open_report("check", width=420)
    assert page.locator("h2").first.inner_text() == "Model calls"
    assert page.locator(".pipeline .stage strong").all_inner_texts() == ["sum_up", "answer"]
    assert page.locator(".feeds a").all_inner_texts() == ["2 answer"]
    assert page.locator(".fed-by a").all_inner_texts() == ["1 sum_up"]
