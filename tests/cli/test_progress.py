"""What a log shows of a run's progress."""

from schemalint.cli import progress


def test_a_log_gets_a_line_only_now_and_then(monkeypatch, capsys):
    seconds = iter([0, 10, 31, 40, 62])
    monkeypatch.setattr(progress, "monotonic", lambda: next(seconds))
    show = progress.ProgressDisplay()
    for done in range(4):
        show("Ticket", done, 4)
    assert [line.split()[1] for line in capsys.readouterr().err.splitlines()] == ["1/4", "3/4"]
