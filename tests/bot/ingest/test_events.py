import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler

from analysis.model import Period
from analysis.schedule import Delivery, Purpose, Receipt
from bot.ingest.events import register_events
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.ingest.writer import Change
from bot.settings import Settings
from bot.slack.client import impatient_client, patient_client
from storage.channels import Standing, all_channels
from storage.database import transaction
from storage.deliveries import POSTED, claim, outdated_posts, settle
from storage.facts import recall
from storage.people import display_names
from storage.privacy import forget_channel
from storage.sync import self_joined, set_self_joined
from tests.fake_slack import APP_TOKEN, differences, stored
from tests.syncing import sync


@pytest.fixture
def db(workspace):
    return workspace.db


@pytest.fixture
def bot(slack, workspace):
    """The listeners alone: no sync runs unless the test runs it."""
    settings = Settings(db=workspace.settings.db, excluded_channels="hr")
    listeners, requested = ThreadPoolExecutor(1), threading.Event()
    app = App(client=impatient_client(settings), listener_executor=listeners)
    app.command("/topics")(lambda ack: ack("Here"))
    writer = register_events(app, settings, requested.set)
    handler = SocketModeHandler(app, APP_TOKEN, ping_interval=0.1)
    handler.connect()
    slack.wait_connected()

    def settle():
        slack.wait_delivered()
        listeners.submit(lambda: None).result()
        written = threading.Event()
        writer.submit(Change(lambda db: None, then=written.set))
        assert written.wait(20)

    def run_sync():
        sync(settings, patient_client(settings), threading.Event())

    yield SimpleNamespace(settle=settle, sync=run_sync, requested=requested, writer=writer)
    # The SDK takes over a second to close, and no test need wait for that.
    handler.client.auto_reconnect_enabled = False
    slack.drop_sockets()
    threading.Thread(target=handler.close).start()
    writer.close()


@pytest.fixture
def general(slack, bot):
    channel = slack.add_channel("general")
    bot.sync()
    return channel


def test_one_message_by_export_backfill_and_a_repeated_event_is_one_row(slack, db, bot, general, workspace, tmp_path):
    slack.faults.repeat = 1
    slack.post(general, "U1", "hello")
    with open_export(slack.write_export(tmp_path / "export")) as export:
        import_export(workspace, export)
    bot.sync()
    bot.settle()
    assert slack.delivery.acks == 2 and db.execute("SELECT text FROM messages").fetchall() == [("hello",)]


STORIES = {
    "two quick edits": ["one", "two"],
    "an edit and its undoing": ["one", "first"],
    "unfurls around an edit": ["unfurl", "one", "unfurl"],
    "an edit, then a deletion": ["one", "delete"],
    "a deleted parent": ["reply", "one", "delete"],
}


@pytest.mark.parametrize("story", STORIES)
def test_events_give_the_same_store_in_any_order(slack, db, bot, general, story):
    for order in itertools.permutations(range(1 + len(STORIES[story]))):
        with slack.withholding() as events:
            ts = slack.post(general, "U1", "first")
            for step in STORIES[story]:
                if step == "reply":
                    slack.reply(general, ts, "U2", "reply")
                elif step in ("unfurl", "delete"):
                    getattr(slack, step)(general, ts)
                else:
                    slack.edit(general, ts, step)
        for position in order:
            slack.deliver(events[position])
            slack.wait_delivered()
    bot.settle()
    assert not differences(slack, db)


def test_an_unfurl_gives_the_analysis_nothing_to_do(slack, db, bot, general):
    plain, edited = slack.post(general, "U1", "a link"), slack.post(general, "U1", "a lnik")
    slack.edit(general, edited, "a link")
    bot.settle()
    db.execute("DELETE FROM changes")
    slack.unfurl(general, plain)
    slack.unfurl(general, edited)
    bot.settle()
    assert db.execute("SELECT count(*) FROM changes").fetchone() == (0,)


def test_a_late_edit_does_not_undo_what_a_sync_read(slack, db, bot, general):
    second = int(time.time()) - 60
    with slack.withholding() as events:
        ts = slack.post(general, "U1", "first", at=second - 60)
        for text in ("one", "two"):
            slack.edit(general, ts, text, edited={"ts": f"{second}.000000"})
    bot.sync()
    slack.deliver(events[1] | {"ts": f"{second}.500000"})
    bot.settle()
    assert stored(db, general) == {ts: "two"}


def test_a_locked_database_holds_up_no_command_and_loses_no_event(slack, db, bot, general):
    ada = slack.add_user("Ada")
    with transaction(db):
        for n in range(500):
            slack.post(general, ada, f"message {n}")
        slack.wait_delivered()
        assert slack.command(ada, general).answer().text == "Here"
    bot.writer.close()
    assert len(stored(db, general)) == 500 and not slack.delivery.unacked


def test_a_message_that_outruns_the_invitation_is_stored(slack, db, bot):
    channel = slack.add_channel("secret", private=True)
    slack.post(channel, "U1", "hello")
    bot.settle()
    assert not differences(slack, db) and bot.requested.is_set()


def test_direct_and_excluded_messages_are_never_stored(slack, db, bot):
    slack.subscriptions |= {"message.im", "message.mpim"}
    slack.scopes |= {"im:read", "mpim:read"}
    group = slack.add_channel("mpdm-a--b", ["U1", "U2"], direct=True)
    for channel in (slack.direct_channel("U1"), group, slack.add_channel("hr")):
        slack.post(channel, "U1", "private")
    slack.deliver({"type": "message", "channel": group, "user": "U1", "text": "no type", "ts": slack.next_ts()})
    bot.settle()
    assert slack.delivery.acks == 4 and not all_channels(db)


def test_what_closes_a_channel_takes_effect_without_a_sync(slack, db, bot):
    names = ("private", "shared", "removed", "archived", "renamed", "excluded")
    private, shared, removed, archived, renamed, excluded = map(slack.add_channel, names)
    bot.sync()
    slack.convert(private)
    slack.share(shared)
    slack.remove(removed)
    slack.archive(archived)
    slack.deliver({"type": "channel_left", "channel": archived})
    slack.rename(renamed, "new-name")
    slack.rename(excluded, "hr")
    bot.settle()
    channels = all_channels(db, Standing.MEMBER)
    assert channels[private].is_private and channels[shared].is_shared and channels[archived].is_archived
    assert channels[renamed].name == "new-name" and excluded not in channels
    assert set(all_channels(db, Standing.LEFT)) == {removed}


def test_a_stale_event_never_opens_a_channel(slack, db, bot, general):
    with slack.withholding() as stale:
        slack.convert(general, private=False)
        slack.share(general, False)
    slack.convert(general)
    slack.share(general)
    bot.settle()
    bot.requested.clear()
    slack.deliver(*stale)
    bot.settle()
    assert not differences(slack, db) and bot.requested.is_set()


def test_an_invitation_prompts_a_sync_and_a_colleague_joining_does_not(slack, db, bot, general):
    set_self_joined(db, general, True)
    slack.invite(general, "U1")
    bot.settle()
    assert not bot.requested.is_set()
    slack.invite(general)
    bot.settle()
    assert bot.requested.is_set() and not self_joined(db)


def test_a_deleted_channel_is_purged_for_good(slack, db, bot, general, workspace, tmp_path):
    slack.post(general, "U1", "hello")
    folder = slack.write_export(tmp_path / "export")
    slack.delete_channel(general)
    bot.settle()
    with open_export(folder) as export:
        import_export(workspace, export)
    assert not all_channels(db) and not stored(db, general)


@pytest.mark.parametrize("heard_late", [False, True])
def test_a_change_of_id_keeps_the_history(slack, db, bot, general, heard_late):
    slack.post(general, "U1", "before")
    bot.settle()
    with slack.withholding() as change:
        new = slack.change_id(general)
        slack.channels[new].shared = True
    if heard_late:
        slack.post(new, "U1", "after")
        bot.settle()
    slack.deliver(*change, *change)
    bot.settle()
    assert set(all_channels(db)) == {new} and not differences(slack, db)


def test_a_forgotten_channel_stays_forgotten_under_a_new_id(slack, db, bot, general):
    slack.post(general, "U1", "hello")
    forget_channel(db, general)
    slack.change_id(general)
    bot.settle()
    bot.sync()
    assert not all_channels(db)


def test_a_new_name_and_an_uninstall_are_recorded(slack, db, bot):
    ada = slack.add_user("Ada")
    slack.rename_user(ada, "Countess")
    slack.deliver({"type": "tokens_revoked", "tokens": {"oauth": [ada]}})
    bot.settle()
    assert display_names(db) == {ada: "Countess"} and recall(db, "revoked") is None
    slack.revoke()
    bot.settle()
    assert recall(db, "revoked")


def test_one_bad_event_loses_no_other(slack, db, bot, general):
    with transaction(db):
        slack.post(general, "U1", "holds the writer up")
        slack.deliver({"type": "channel_archive"})
        slack.post(general, "U1", "in the same batch")
        slack.wait_delivered()
    bot.settle()
    assert not differences(slack, db)


def test_a_guest_who_joins_outdates_posts_that_quote_other_channels(slack, db, bot, general):
    summary = Delivery(Purpose.SUMMARY, general, "slot", Period(0, 1), ZoneInfo("UTC"))
    claim(db, summary, 1)
    settle(db, summary, POSTED, Receipt(general, "1.000000"))
    for is_guest in (False, True):
        slack.invite(general, slack.add_user(f"Guest {is_guest}", guest=is_guest))
        bot.settle()
        assert len(outdated_posts(db)) == is_guest


def test_an_archived_channel_stays_visible_when_slack_cannot_be_asked(slack, db, bot, general):
    slack.faults.fail("conversations.info", 500, times=1)
    slack.archive(general)
    slack.emit({"type": "channel_left", "channel": general})
    bot.settle()
    bot.sync()
    assert all_channels(db, Standing.MEMBER)[general].is_archived


def test_a_new_colleague_has_a_name_before_the_next_sync(slack, db, bot, general):
    person = slack.add_user("Nia")
    slack.emit({"type": "team_join", "user": slack.users[person]})
    bot.settle()
    assert display_names(db)[person] == "Nia"
