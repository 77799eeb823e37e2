import threading
import time

import pytest

from analysis.errors import InputError
from analysis.model import DAY
from bot.ingest import sync as sync_module
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.ingest.payloads import to_message
from bot.settings import Settings
from bot.slack.client import SLACK_ERRORS, patient_client, posting_client
from storage.channels import Standing, all_channels
from storage.database import opened
from storage.facts import recall, time_of
from storage.messages import save_messages
from storage.people import display_names
from storage.privacy import forget_channel, forget_person
from storage.sync import coverage, self_joined
from tests.fake_slack import ADDRESS, BOT_ID, BOT_USER, TEAM, differences, stored
from tests.syncing import sync


def ago(days):
    return time.time() - days * DAY


@pytest.fixture
def db(workspace):
    return workspace.db


@pytest.fixture
def run(slack, workspace):
    """One pass. Returns the calls that it made."""

    def run(stop=None, **overrides):
        settings, stop = Settings(db=workspace.settings.db, **overrides), stop or threading.Event()
        slack.calls.clear()
        sync(settings, patient_client(settings, stop), stop)
        return list(slack.calls)

    return run


@pytest.fixture
def ada(slack):
    return slack.add_user("Ada")


@pytest.fixture
def general(slack, ada):
    return slack.add_channel("general", [ada])


def fill(slack, channel, count, *, days=100, replies=0):
    """Evenly over the past `days`, oldest first. Every tenth message has `replies`."""
    posted = [slack.post(channel, "U1", f"post {n}", at=ago(days * (count - n) / count)) for n in range(count)]
    for ts in posted[::10]:
        for n in range(replies):
            slack.reply(channel, ts, "U2", f"reply {n}", at=float(ts) + n + 1)
    return posted


def reads(calls, method):
    return [call.args for call in calls if call.method == f"conversations.{method}" and not call.error]


def load(workspace, folder):
    with open_export(folder) as export:
        import_export(workspace, export)


def test_a_first_pass_stores_the_workspace_but_no_direct_or_unjoined_channel(slack, db, run, ada, general):
    outsider = slack.add_user("Olga", outsider=True)
    private = slack.add_channel("secret", [ada], private=True, shared=True)
    fill(slack, general, 450, replies=2)
    slack.post(private, outsider, "hello", at=ago(1))
    for channel in (slack.direct_channel(ada), slack.add_channel("elsewhere", bot=False)):
        slack.post(channel, ada, "not for the bot")
    run()
    assert not differences(slack, db)
    assert set(all_channels(db)) == {general, private}
    assert {ada: "Ada", outsider: "Olga"}.items() <= display_names(db).items()
    facts = [recall(db, name) for name in ("workspace_url", "team_id", "bot_user_id", "bot_id")]
    assert facts == [ADDRESS, TEAM, BOT_USER, BOT_ID] and recall(db, "last_sync")
    assert all(covered.is_complete and covered.synced and not covered.error for covered in coverage(db).values())


def test_a_pass_with_nothing_new_gives_the_analysis_nothing_to_do(slack, db, run, general):
    slack.edit(general, fill(slack, general, 30, replies=2)[3], "edited")
    run()
    db.execute("DELETE FROM changes")
    run()
    assert db.execute("SELECT count(*) FROM changes").fetchone() == (0,)


def test_recent_history_of_every_channel_comes_before_any_older(slack, run):
    slack.faults.slow_tier = True
    for name in "abc":
        fill(slack, slack.add_channel(name), 100, days=30)
    ages = [(time.time() - float(args.get("latest", time.time()))) / DAY for args in reads(run(), "history")]
    assert [age > 7 for age in ages] == [False] * 6 + [True] * 15


@pytest.mark.parametrize("days", [3, 60, 400])
def test_whatever_was_missed_in_downtime_is_caught(slack, db, run, general, days):
    slack.faults.slow_tier = True
    fill(slack, general, 40, days=500)
    lone, edited, deleted, buried, thread, emptied, vanished = (
        slack.post(general, "U1", f"text {n}", at=ago(days) + n) for n in range(7)
    )
    replies = {
        ts: [slack.reply(general, ts, "U2", "reply", at=ago(days - 1)) for _ in range(20)] for ts in (buried, thread)
    }
    last_replies = [slack.reply(general, ts, "U2", "reply", at=ago(days - 1)) for ts in (emptied, vanished)]
    run()

    slack.reply(general, lone, "U2", "a first reply, late")
    slack.edit(general, edited, "new words")
    slack.edit(general, replies[buried][17], "new words in a reply")
    for ts in (deleted, buried, replies[thread][5], *last_replies, vanished):
        slack.delete(general, ts)
    run()
    assert not differences(slack, db)


def test_downtime_longer_than_the_recent_window_leaves_no_gap(slack, db, run, general, monkeypatch):
    slack.faults.slow_tier = True
    run()
    db.execute("UPDATE readings SET synced = ?", (ago(31),))
    fill(slack, general, 100, days=30)
    monkeypatch.setattr(sync_module, "OLD_PAGES", 0)
    run()
    assert not differences(slack, db)


def test_old_history_is_checked_on_a_rolling_budget(slack, db, run, general, monkeypatch):
    slack.faults.slow_tier = True
    posted = fill(slack, general, 150, days=1000, replies=1)
    run()
    monkeypatch.setattr(sync_module, "OLD_PAGES", 3)
    monkeypatch.setattr(sync_module, "OLD_THREADS", 5)
    for message in slack.messages(general):
        slack.edit(general, message["ts"], "edited")
    slack.delete(general, posted[1])
    for _ in range(3):
        assert differences(slack, db)
        calls = run()
        assert (len(reads(calls, "history")), len(reads(calls, "replies"))) == (1 + 3, 5)
    assert not differences(slack, db)


def test_rate_limits_errors_and_odd_pages_leave_no_gap(slack, db, run, general):
    posted = fill(slack, general, 120, replies=2)
    for n in range(40):
        slack.reply(general, posted[1], "U2", f"reply {n}")
    vars(slack.faults).update(slow_tier=True, ratelimited=0.3, server_error=0.1, short_pages=0.3, expired_cursors=0.2)
    errors = {call.error for call in run()}
    assert errors >= {429, 500, "invalid_cursor"}
    assert not differences(slack, db)


def test_retry_after_is_waited_out(slack, db, run, general):
    fill(slack, general, 20)
    vars(slack.faults).update(slow_tier=True, minute=1)
    assert [call.error for call in run() if call.method == "conversations.history"] in ([None, 429, None], [None, None])
    assert not differences(slack, db)


def test_a_shutdown_cuts_a_wait_short(slack, run, general):
    stop = threading.Event()
    slack.faults.retry_after = 3600
    slack.faults.fail("conversations.history", 429)
    slack.after_call = lambda call: call.error and stop.set()
    assert [call.error for call in run(stop)].count(429) == 1


def test_an_interrupted_backfill_resumes_where_it_stopped(slack, db, run, general):
    slack.faults.slow_tier = True
    fill(slack, general, 150, days=1000, replies=1)
    stop = threading.Event()
    slack.after_call = lambda call: len(slack.calls_to("conversations.history")) == 6 and stop.set()
    run(stop)
    assert not coverage(db)[general].is_complete
    slack.after_call = None
    _, resumed, *_ = reads(run(), "history")
    assert float(resumed["latest"]) < ago(590)
    assert not differences(slack, db) and coverage(db)[general].is_complete


@pytest.mark.parametrize("method", ["conversations.history", "conversations.replies"])
def test_an_unreadable_channel_keeps_its_history_and_stops_no_other(slack, db, run, general, method):
    other = slack.add_channel("other")
    fill(slack, general, 20, replies=1)
    run()
    before = stored(db, general)
    slack.faults.fail(method, "access_denied", channel=general)
    fill(slack, other, 20, replies=1)
    run()
    assert not differences(slack, db) and stored(db, general) == before
    assert (coverage(db)[general].error, coverage(db)[other].error) == ("access_denied", None)
    slack.faults.clear()
    run()
    assert coverage(db)[general].error is None


@pytest.mark.parametrize("failure", [500, "hang_up"])
def test_a_broken_channel_stops_no_other_but_an_outage_ends_the_pass(slack, db, workspace, general, failure):
    other = slack.add_channel("other")
    fill(slack, other, 3)
    settings = Settings(db=workspace.settings.db)
    slack.faults.fail("conversations.history", failure, channel=general)
    sync(settings, posting_client(settings), threading.Event())
    assert coverage(db)[general].error and len(stored(db, other)) == 3

    synced = recall(db, "last_sync")
    slack.after_call = lambda call: call.error and slack.faults.fail("auth.test", failure)
    with pytest.raises(SLACK_ERRORS):
        sync(settings, posting_client(settings), threading.Event())
    assert recall(db, "last_sync") == synced


def test_a_token_revoked_midway_ends_the_pass(slack, db, run, general):
    slack.after_call = lambda call: call.method == "users.list" and slack.revoke()
    with pytest.raises(InputError, match="token_revoked"):
        run()
    assert recall(db, "revoked") and not recall(db, "last_sync")


@pytest.mark.parametrize("hidden_days", [90, 30, 0])
def test_hidden_history_is_not_taken_for_deleted(slack, db, run, general, hidden_days):
    fill(slack, general, 40, days=200, replies=2)
    run()
    slack.hidden_before = ago(hidden_days)
    run()
    assert not differences(slack, db) and coverage(db)[general].is_limited


def test_imported_history_that_slack_no_longer_has_is_kept(slack, db, run, workspace, general, tmp_path):
    old = slack.post(general, "U1", "from years ago", at=ago(900))
    load(workspace, slack.write_export(tmp_path / "export"))
    slack.delete(general, old)
    run()
    assert stored(db, general) == {old: "from years ago"}


def test_what_arrives_during_a_scan_is_neither_deleted_nor_undone(slack, db, run, workspace, general):
    parent = slack.post(general, "U1", "before", at=ago(2))
    slack.reply(general, parent, "U2", "reply", at=ago(1.5))
    run()

    def overtake(call):
        if call.method in ("conversations.history", "conversations.replies"):
            thread = call.args.get("ts")
            slack.post(general, "U1", "live", thread=thread, at=ago(1))
            slack.edit(general, parent, f"during {call.method}")
            messages = [to_message(general, record) for record in slack.messages(general)]
            with opened(workspace.settings.db) as other:
                save_messages(other, [message._replace(edited=time.time()) for message in messages])

    slack.after_call = overtake
    run()
    assert not differences(slack, db) and len(stored(db, general)) == 4


def test_a_second_edit_in_the_same_second_or_an_undated_one_is_caught(slack, db, run, general):
    twice, undated = fill(slack, general, 2, days=1)
    second = {"ts": f"{int(ago(0.1))}.000000"}
    slack.edit(general, twice, "one", edited=second)
    run()
    slack.edit(general, twice, "two", edited=second)
    slack.edit(general, undated, "updated by a bot", edited=None)
    run()
    assert not differences(slack, db)


def test_an_old_export_revives_nothing_and_spares_reading_its_threads(
    slack, db, run, workspace, general, tmp_path, monkeypatch
):
    posted = fill(slack, general, 30, replies=2)
    export = slack.write_export(tmp_path / "export")
    load(workspace, export)
    slack.edit(general, posted[5], "edited")
    slack.delete(general, posted[6])
    monkeypatch.setattr(sync_module, "OLD_THREADS", 0)
    assert not reads(run(), "replies")
    load(workspace, export)
    assert not differences(slack, db)


def test_replies_that_privacy_keeps_out_are_not_fetched_again_and_again(slack, db, run, general, monkeypatch):
    fill(slack, general, 20, replies=2)
    forget_person(db, "U2", by_admin=False)
    monkeypatch.setattr(sync_module, "OLD_THREADS", 0)
    assert (len(reads(run(), "replies")), len(reads(run(), "replies"))) == (2, 0)
    assert coverage(db)[general].is_complete


def test_one_malformed_record_costs_only_itself(slack, db, run, general):
    good = slack.post(general, "U1", "good", at=ago(2))
    slack.post(general, "U1", "bad", at=ago(1), edited={"ts": "yesterday"})
    run()
    assert stored(db, general) == {good: "good"}


def test_polling_follows_channels_whose_events_were_missed(slack, db, run):
    ids = {name: slack.add_channel(name) for name in ("archived", "removed", "deleted", "changed")}
    for channel in ids.values():
        fill(slack, channel, 3, days=1)
    run()
    slack.archive(ids["archived"])
    slack.remove(ids["removed"])
    slack.delete_channel(ids["deleted"])
    slack.rename(ids["changed"], "renamed")
    slack.convert(ids["changed"])
    slack.share(ids["changed"])
    run()
    assert not differences(slack, db)
    assert set(all_channels(db, Standing.LEFT)) == {ids["removed"], ids["deleted"]}
    assert all_channels(db, Standing.MEMBER)[ids["archived"]].is_archived
    assert len(stored(db, ids["archived"])) == 3

    fill(slack, ids["removed"], 3, days=0.5)
    slack.invite(ids["removed"])
    run()
    assert not differences(slack, db)


def test_an_archived_channel_that_answers_with_nothing_loses_nothing(slack, db, run, general):
    posted = fill(slack, general, 3, days=1)
    run()
    slack.archive(general, bot_stays=True)
    for ts in posted:
        slack.delete(general, ts)
    assert reads(run(), "history") and len(stored(db, general)) == 3


def test_public_channels_are_synced_without_the_scopes_for_private_ones(slack, db, run, general):
    slack.scopes -= {"groups:read", "groups:history", "users:read"}
    fill(slack, general, 3)
    run()
    assert not differences(slack, db)


def test_excluded_and_forgotten_channels_are_never_read(slack, db, run, general):
    by_name, by_id, forgotten = (slack.add_channel(name) for name in ("hr", "legal", "gone"))
    forget_channel(db, forgotten)
    excluded = f"#HR, {by_id}"
    assert {args["channel"] for args in reads(run(excluded_channels=excluded), "history")} == {general}
    slack.rename(by_name, "people")
    assert {args["channel"] for args in reads(run(excluded_channels=excluded), "history")} == {general}


def test_history_past_retention_is_neither_stored_nor_paged_through(slack, db, run, general):
    slack.faults.slow_tier = True
    fill(slack, general, 100, days=99.5, replies=1)
    calls = run(retention_days=20)
    assert (len(reads(calls, "history")), len(stored(db, general))) == (2, 20 + 2)
    assert coverage(db)[general].is_complete


def test_the_option_joins_public_channels_and_notes_it_first(slack, db, run, workspace, general):
    public, refusing = slack.add_channel("public", bot=False), slack.add_channel("refusing", bot=False)
    for name, flags in (("hr", {}), ("secret", {"private": True}), ("old", {"archived": True})):
        slack.add_channel(name, bot=False, **flags)
    slack.faults.fail("conversations.join", "restricted_action", channel=refusing)
    fill(slack, public, 3)
    noted = []

    def look(call):
        if call.method == "conversations.join" and not call.error:
            with opened(workspace.settings.db) as other:
                noted.append(public in self_joined(other))

    slack.after_call = look
    run(join_public_channels=True, excluded_channels="hr")
    assert noted == [True] and self_joined(db) == {public} and set(all_channels(db)) == {general, public}
    assert not differences(slack, db)

    slack.remove(public)
    assert not reads(run(join_public_channels=True, excluded_channels="hr"), "join")
    assert not self_joined(db)


def test_a_token_of_another_workspace_is_refused(slack, db, run, general):
    run()
    slack.team = "T0OTHER"
    fill(slack, general, 3)
    with pytest.raises(InputError, match="another workspace"):
        run()
    assert not stored(db, general) and recall(db, "team_id") == TEAM


def test_a_revoked_token_is_recorded_until_it_works_again(slack, db, run):
    slack.revoke()
    with pytest.raises(InputError, match="token_revoked"):
        run()
    assert recall(db, "revoked")
    slack.revoked = False
    run()
    assert recall(db, "revoked") is None


def test_topics_are_asked_for_when_the_backfill_ends(slack, db, run, general):
    fill(slack, general, 450)
    called = []
    slack.after_call = lambda _: called.append(time.time())
    run()
    assert time_of(db, "last_sync") < called[-1] < time_of(db, "analysis_wanted")


def test_an_old_export_adds_only_what_slack_no_longer_shows(slack, workspace, db, run, ada, general, tmp_path):
    hidden, _, deleted, parent = (slack.post(general, ada, "hello", at=ago(days)) for days in (400, 30, 20, 10))
    reply = slack.reply(general, parent, ada, "me too", at=ago(9))
    slack.write_export(tmp_path / "export")
    for ts in (hidden, deleted, reply):
        slack.delete(general, ts)
    run()
    load(workspace, tmp_path / "export")
    assert [ts in stored(db, general) for ts in (hidden, deleted, reply)] == [True, False, False]
