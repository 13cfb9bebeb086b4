import signal
import subprocess
import sys
import threading

from tests.samples import REASON_FIRST, VERDICT_FIRST


def test_each_change_is_reported_until_ctrl_c(workspace):
    workspace.write("a.json", REASON_FIRST)
    command = [sys.executable, "-m", "schemalint", "check", "--watch", "--format", "concise"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watch:
        guard = threading.Timer(120, watch.kill)
        guard.start()

        def reported(words):
            assert any(words in line for line in watch.stdout), f"never said: {words}"

        try:
            reported("No findings")
            workspace.write("a.json", VERDICT_FIRST)
            reported("a.json:4:5: warning")
            workspace.write("new/deep/b.json", VERDICT_FIRST)
            reported("new/deep/b.json:4:5")
            workspace.write("new/deep/b.json", REASON_FIRST)
            reported("Found 1 warning")
            workspace.write("schemalint.toml", "ignore = [")
            reported("schemalint.toml")
            workspace.write("schemalint.toml", 'ignore = ["order"]')
            reported("No findings")
            (workspace.root / "schemalint.toml").unlink()
            reported("Found 1 warning")
            watch.send_signal(signal.SIGINT)
            assert (watch.wait(), "Traceback" in watch.stdout.read()) == (1, False)
        finally:
            guard.cancel()
            watch.kill()
