"""`topicbot serve` as a real process, pointed at the fake Slack."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

from tests.fake_slack.workspace import ROOT


class Serve:
    def __init__(self, slack, folder):
        self.slack, self.folder = slack, folder
        self.db = folder / "topicbot.db"
        self.process = None
        self._log = folder / "serve.log"
        self._variables = {}

    @property
    def log(self):
        """What every run has written to standard output and standard error."""
        return self._log.read_text("utf-8")

    def start(self, *arguments, wait=True, **settings):
        """Settings are by name, such as `sync_seconds=1` or `SLACK_APP_TOKEN=""`, and last across restarts."""
        self._variables |= {
            name if name.isupper() else f"TOPICBOT_{name.upper()}": str(value) for name, value in settings.items()
        }
        own = {"PYTHONPATH": str(ROOT), "TOPICBOT_DB": str(self.db), **self.slack.environment, **self._variables}
        inherited = {name: value for name, value in os.environ.items() if not name.upper().endswith("_PROXY")}
        connections = self.slack.delivery.connections
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "bot", "serve", *arguments],
                cwd=self.folder,
                env=inherited | own,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        if wait:
            self.slack.wait(lambda: self.slack.delivery.connections > connections or self._exited(), 60, self._why)
            assert not self._exited(), self._why()
        return self

    def stop(self, timeout=30):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(timeout)

    def kill(self):
        """`kill -9`, to the process and its children."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def _exited(self):
        return self.process.poll() is not None

    def _why(self):
        return f"serve did not connect:\n{self.log}"
