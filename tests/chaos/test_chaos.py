"""`topicbot serve` against a Slack that gets everything wrong, killed again and again.

`CHAOS=long` is the full run. `CHAOS_SEED` fixes what the crowd does; where faults land depends on timing too.
"""

import calendar
import os
import random
import threading
import time
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from analysis.schedule import Cadence, Purpose, Schedule
from storage.deliveries import in_doubt
from storage.schedules import save_schedule
from tests.chaos.crowd import Crowd
from tests.fake_slack import differences
from tests.fake_slack.workspace import ROOT

EVENTS, KILLS, PATIENCE_SECONDS = (100_000, 100, 1800) if os.environ.get("CHAOS") == "long" else (1500, 3, 120)
SEED = int(os.environ.get("CHAOS_SEED", "1"))
FAULTS = {
    "drop": 0.1,
    "repeat": 0.1,
    "reorder": 0.2,
    "ratelimited": 0.05,
    "server_error": 0.02,
    "short_pages": 0.1,
    "expired_cursors": 0.05,
}
LIVES_PER_DIGEST = 10


def tag(payload):
    return payload["metadata"]["event_payload"]


def is_digest(call):
    return call.method == "chat.postMessage" and not call.error and tag(call.args)["purpose"] == Purpose.DIGEST


def is_read(call):
    return call.method in ("conversations.history", "conversations.replies")


def posted(slack):
    return Counter((post.channel, tag(post.payload)["purpose"]) for post in slack.posts())


class Chaos:
    def __init__(self, slack, serve, workspace):
        self.slack, self.serve, self.workspace = slack, serve, workspace
        self.chance = random.Random(SEED)
        self.crowd = Crowd(slack, random.Random(SEED))
        # Two days ago, so that no second digest falls due however long the run takes.
        self.digest_day = (datetime.now(UTC) - timedelta(days=2)).weekday()
        self.tally = Counter()
        vars(slack.faults).update(FAULTS, chance=random.Random(SEED))

    def live_and_die(self, life):
        events = EVENTS // KILLS
        if life % LIVES_PER_DIGEST == 0:
            self.make_digests_due(3)
            with self.killed_while("posting", is_digest):
                self.start()
                self.play(events * 0.9)
        else:
            self.start()
            self.play(events * self.chance.uniform(0.2, 0.7))
            self.drop_socket()
            self.play(events * (life + 0.9) - self.slack.events)
            self.kill(while_reading=life % 2)
        self.slack.wait(lambda: not self.slack.delivery.sockets)
        self.play(events * (life + 1) - self.slack.events)

    def start(self, sync_seconds=1):
        self.serve.start(sync_seconds=sync_seconds, digest_day=calendar.day_name[self.digest_day])

    def make_digests_due(self, count):
        settings = self.workspace.settings
        for _ in range(count):
            channel = self.crowd.found_steady_channel()
            when = (Cadence.WEEKLY, self.digest_day, settings.digest_time, settings.timezone)
            save_schedule(self.workspace.db, Schedule(Purpose.DIGEST, channel, *when, since=0))
        self.slack.faults.fail("chat.postMessage", "hang_up", times=1, channel=channel)

    def play(self, events):
        goal = self.slack.events + events
        while self.slack.events < goal:
            self.crowd.act()
            # Otherwise the crowd would be done before the bot had heard a word.
            self.slack.wait(lambda: self.slack.delivery.backlog < 50, PATIENCE_SECONDS, "the bot stopped listening")

    def drop_socket(self):
        connections = self.slack.delivery.connections
        (how,) = self.chance.choices(["refresh_requested", "close", None], (9, 9, 2))
        self.slack.drop_sockets(how)
        self.play(10)
        # The SDK takes many seconds to notice a cut, and the crowd talks on meanwhile.
        if how:
            self.slack.wait_connected(connections + 1)
        self.tally["socket drops"] += 1

    def kill(self, while_reading):
        if while_reading:
            with self.killed_while("reading", is_read):
                return
        time.sleep(self.chance.uniform(0, 0.1))
        self.serve.kill()
        self.tally["kills at random"] += 1

    @contextmanager
    def killed_while(self, doing, is_the_moment):
        """Once Slack has acted on a call, and before the bot hears of it."""
        armed, killed = threading.Lock(), threading.Event()

        def strike(call):
            if is_the_moment(call) and armed.acquire(blocking=False):
                self.serve.kill()
                killed.set()

        self.slack.after_call = strike
        yield
        assert killed.wait(PATIENCE_SECONDS), f"the bot never got to {doing}:\n{self.serve.log[-3000:]}"
        self.slack.after_call = None
        self.tally[f"kills while {doing}"] += 1


def test_the_store_converges_and_each_digest_is_posted_once(slack, serve, workspace):
    chaos, db = Chaos(slack, serve, workspace), workspace.db
    for life in range(KILLS):
        chaos.live_and_die(life)
    apart = len(differences(slack, db))
    assert apart

    # Between passes there must be time to read threads, of which a long run has thousands.
    chaos.start(sync_seconds=max(1, EVENTS / 5000))
    owed = {(channel.id, purpose) for channel in chaos.crowd.steady for purpose in (Purpose.GREETING, Purpose.DIGEST)}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline and (
        owed - posted(slack).keys() or in_doubt(db, time.time()) or differences(slack, db)
    ):
        time.sleep(0.5 + EVENTS / 20_000)
    assert not differences(slack, db), serve.log[-3000:]
    assert serve.stop() == 0
    assert owed <= posted(slack).keys() and set(posted(slack).values()) == {1}
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not db.execute("SELECT 1 FROM messages WHERE kind = 'deleted' AND text != ''").fetchone()
    assert f'File "{ROOT / "bot"}' not in serve.log, "an error that nothing expected"

    failures = Counter(call.error for call in slack.calls)
    (messages,) = db.execute("SELECT count(*) FROM messages").fetchone()
    print(
        f"\n{slack.events:,} events, {slack.delivery.acks:,} deliveries acked, {dict(chaos.tally)}."
        f"\n{len(slack.calls):,} calls: {failures[429]:,} got 429, {failures[500]:,} got 500."
        f"\n{apart:,} differences at the last kill, then none in {messages:,} rows."
        f"\n{len(chaos.crowd.steady)} digests, each posted once."
    )
