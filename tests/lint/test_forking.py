import os
import signal
import sys

import pytest

from schemalint import render
from schemalint.lint.engine import audit
from schemalint.lint.forking import MIN_SHARE, in_shares
from schemalint.lint.options import CheckOptions
from schemalint.project import open_project
from schemalint.project.listing import Request
from tests.samples import REVIEW_CLASS, VERDICT_FIRST

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

ITEMS = range(3 * MIN_SHARE + 1)


def doers(items, processes, mishap=lambda: None):
    """The processes that did the work, which must cover every item once. `mishap` befalls each child."""
    parent = os.getpid()

    def job(share):
        if os.getpid() != parent:
            mishap()
        return os.getpid(), list(share)

    answers = in_shares(job, items, processes)
    assert sorted(item for _, share in answers for item in share) == list(items)
    return {process for process, _ in answers}


@pytest.mark.parametrize(("count", "allowed", "used"), [(0, 4, 1), (399, 4, 1), (601, 1, 1), (601, 2, 2), (601, 4, 3)])
def test_only_a_long_list_is_shared(count, allowed, used):
    assert len(doers(range(count), allowed)) == used


def test_no_child_is_left_behind():
    for child in doers(ITEMS, 3) - {os.getpid()}:
        with pytest.raises(ChildProcessError):
            os.waitpid(child, os.WNOHANG)


@pytest.mark.parametrize("mishap", [lambda: 1 / 0, sys.exit, lambda: os.kill(os.getpid(), signal.SIGKILL)])
def test_the_share_of_a_child_that_dies_is_still_done(mishap):
    assert doers(ITEMS, 3, mishap) == {os.getpid()}


def test_the_work_is_done_when_no_process_can_be_started(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert doers(ITEMS, 3) == {os.getpid()}


def test_the_report_does_not_depend_on_the_number_of_processes(workspace):
    unknown = {"type": "object", "properties": {"total": {"$ref": "https://example.com/money.json"}}}
    for number in ITEMS:
        workspace.write(f"schema{number}.json", VERDICT_FIRST if number % 5 else unknown)
    workspace.write("schema7.yaml", "# schemalint: ignore[targets] not sent yet\ntype: object\nproperties: {}\n")
    workspace.write("models.py", REVIEW_CLASS)

    def checked(processes):
        options = CheckOptions(("openai", "gemini"), processes=processes)
        return audit(open_project()[0], Request(["", "models.py"]), options)

    alone, shared = checked(1), checked(3)
    assert len(alone.findings) > len(ITEMS) and alone.unchecked
    assert shared.findings == alone.findings
    assert render(shared, "json") == render(alone, "json")
