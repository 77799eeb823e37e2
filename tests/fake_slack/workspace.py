"""The fake itself: its state, its records of what the bot did, and ways to wait."""

import itertools
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml

from tests.fake_slack.asking import Asking, Shown
from tests.fake_slack.delivery import Delivery, Envelope
from tests.fake_slack.exports import load_export, write_export
from tests.fake_slack.faults import Faults
from tests.fake_slack.happenings import Happenings
from tests.fake_slack.server import Server
from tests.fake_slack.state import APP, APP_TOKEN, BOT_TOKEN, BOT_USER, TEAM, Refusal, user_object

ROOT = Path(__file__).resolve().parents[2]


class FakeSlack(Happenings, Asking):
    def __init__(self):
        self.manifest = yaml.safe_load((ROOT / "manifest.yml").read_text("utf-8"))
        self.scopes = set(self.manifest["oauth_config"]["scopes"]["bot"])
        self.subscriptions = set(self.manifest["settings"]["event_subscriptions"]["bot_events"])
        self.team = TEAM
        self.users = {BOT_USER: user_object(BOT_USER, "topicbot", bot=True)}
        self.channels, self.files, self.views, self.exchanges = {}, {}, {}, {}
        self.hidden_before = 0.0  # a free plan hides what is older
        self.revoked = False
        self.faults = Faults()
        self.after_call = None  # gets each call once it has taken effect, and before it is answered

        self.calls, self.shown = [], []
        self.scopes_needed = set()
        self.events = 0  # whether or not they arrived
        self.violations = []  # what was wrong with the payloads that were refused

        self.resources = ExitStack()
        self.delivery = Delivery(self)
        self._server = Server(self)
        self._lock = threading.RLock()
        self._ids = itertools.count(1)
        self._last_microsecond = 0
        self._held = None

    def __enter__(self):
        self.origin = self._server.start()
        self.api_url = f"{self.origin}/api/"
        self.resources.callback(self._server.stop)
        return self

    def __exit__(self, *exception):
        self.resources.close()

    @property
    def environment(self):
        """The variables that point topicbot here, in Socket Mode."""
        return {"SLACK_API_URL": self.api_url, "SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": APP_TOKEN}

    def load_export(self, source, *, history=True, bot=True):
        """Each channel's history is read when it is first asked for. With `history=False`, it is empty."""
        with self.changing():
            load_export(self, Path(source), history=history, bot=bot)

    def write_export(self, folder):
        """Of the public channels as they are now. Returns the folder."""
        return write_export(self, folder)

    def channel_id(self, name):
        return next(channel.id for channel in self.channels.values() if channel.name == name)

    def messages(self, channel):
        """All that a channel holds now, replies too, oldest first."""
        with self.changing():
            history = self.channels[channel].history
            return [history.shown(ts) for ts in sorted(history.records, key=float)]

    def posts(self, channel=None):
        """What the bot has posted for all to see, as it was when posted."""
        return [shown for shown in self.shown if shown.surface == "message" and channel in (None, shown.channel)]

    def seen_by(self, user, since=0):
        """What was shown to this person alone, or posted in a channel that they are in."""
        joined = {channel.id for channel in list(self.channels.values()) if user in channel.members}
        return [s for s in self.shown[since:] if (s.user == user if s.user else s.channel in joined)]

    def calls_to(self, method):
        return [call for call in self.calls if call.method == method]

    def wait(self, condition, timeout=20, complaint="it never happened"):
        """Return the condition's value once it is true. It may look at anything, such as the database."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"{complaint() if callable(complaint) else complaint}; refused: {self.violations}")
            time.sleep(0.01)
        return value

    def wait_connected(self, connections=1, timeout=60):
        """Wait for an open socket, and for this many to have been opened in all."""
        self.wait(lambda: self.delivery.sockets and self.delivery.connections >= connections, timeout, "no socket")

    def wait_delivered(self, timeout=60):
        self.wait(self._is_idle, timeout, "events are still on their way")

    def drop_sockets(self, reason=None):
        """Cut the connection, "close" it properly, or ask the bot to reconnect for a reason such as "warning"."""
        self._server.run(self.delivery.drop_sockets(reason))

    @contextmanager
    def withholding(self):
        """Collect the block's events in a list instead of sending them. `deliver` sends any of them later."""
        self._held = []
        try:
            yield self._held
        finally:
            self._held = None

    def deliver(self, *events):
        with self.changing():
            for event in events:
                self.delivery.send(Envelope(self.next_id("E"), "events_api", self._callback(event)))

    def emit(self, event, subscription=None):
        if (subscription or event["type"]) not in self.subscriptions:
            return
        self.events += 1
        event = {"event_ts": self.next_ts(), **event}
        if self._held is not None:
            self._held.append(event)
        elif not self.faults.strikes(self.faults.drop):
            payload = self._callback(event)
            is_late = self.faults.strikes(self.faults.reorder)
            self.delivery.send(Envelope(self.next_id("E"), "events_api", payload), late=is_late)
            if self.faults.strikes(self.faults.repeat):
                self.delivery.send(Envelope(self.next_id("E"), "events_api", payload, retry=1), late=True)

    def changing(self):
        """The lock on all of the state."""
        return self._lock

    def require(self, scope):
        self.scopes_needed.add(scope)
        if scope not in self.scopes:
            raise Refusal("missing_scope", needed=scope, provided=",".join(sorted(self.scopes)))

    def show(self, surface, payload, **where):
        self.shown.append(Shown(surface, payload, **where))
        return self.shown[-1]

    def next_id(self, prefix):
        return f"{prefix}{next(self._ids):08d}"

    def next_ts(self):
        self._last_microsecond = max(self._last_microsecond + 1, time.time_ns() // 1000)
        return "{}.{:06d}".format(*divmod(self._last_microsecond, 10**6))

    def _is_idle(self):
        with self.changing():
            return self.delivery.is_idle

    def _callback(self, event):
        installation = {"team_id": self.team, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}
        ids = {"team_id": self.team, "api_app_id": APP, "event_id": self.next_id("Ev")}
        return {"type": "event_callback", **ids, "authorizations": [installation], "event": event}
