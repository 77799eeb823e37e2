import threading
import time

import pytest

from bot.ingest.syncer import Syncer
from bot.settings import Settings
from storage.facts import recall
from storage.sync import coverage
from tests.fake_slack import differences, stored


@pytest.fixture
def start(slack, workspace):
    stop, threads = threading.Event(), []

    def start(**overrides):
        caught_up = threading.Semaphore(0)
        syncer = Syncer(Settings(db=workspace.settings.db, **overrides), stop, caught_up.release)
        threads.append(threading.Thread(target=syncer.run))
        threads[-1].start()
        return syncer, lambda: caught_up.acquire(timeout=20)

    yield start
    stop.set()
    for thread in threads:
        thread.join()


def channels_read(slack):
    return [call.args["channel"] for call in slack.calls_to("conversations.history")]


def test_an_invitation_reads_only_the_new_channel(slack, workspace, start):
    old, new = slack.add_channel("old"), slack.add_channel("new", bot=False)
    slack.post(new, "U1", "hello")
    syncer, caught_up = start()
    assert caught_up()
    slack.invite(new)
    syncer.request()
    assert caught_up()
    assert channels_read(slack) == [old, new] and not differences(slack, workspace.db)


def test_an_invitation_does_not_wait_for_a_long_backfill(slack, workspace, start):
    long, new = slack.add_channel("long"), slack.add_channel("new", bot=False)
    for n in range(3000):
        slack.post(long, "U1", "old", at=1.6e9 + n)
    slack.post(new, "U1", "hello")
    slack.faults.slow_tier = True
    slack.after_call = lambda call: call.method == "conversations.history" and time.sleep(0.1)
    syncer, caught_up = start()
    assert caught_up()
    slack.invite(new)
    syncer.request()
    slack.wait(lambda: stored(workspace.db, new))
    assert not coverage(workspace.db)[long].is_complete


def test_a_burst_of_reconnects_costs_one_pass(slack, workspace, start):
    general = slack.add_channel("general")
    syncer, caught_up = start()
    assert caught_up()
    slack.post(general, "U1", "missed")
    for _ in range(20):
        syncer.reconnected()
    assert caught_up()
    assert channels_read(slack) == [general] * 2 and not differences(slack, workspace.db)


def test_the_timer_keeps_going_through_failures(slack, workspace, start):
    general = slack.add_channel("general")
    slack.faults.fail("users.conversations", "fatal_error", times=2)
    _, caught_up = start(sync_seconds=0.05)
    assert caught_up()
    slack.revoke()
    slack.wait(lambda: recall(workspace.db, "revoked"))
    slack.post(general, "U1", "missed")
    slack.revoked = False
    slack.wait(lambda: stored(workspace.db, general))
    assert recall(workspace.db, "revoked") is None
