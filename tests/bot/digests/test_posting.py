import time

import pytest

from analysis.model import DAY, Period
from analysis.schedule import Delivery, Purpose
from bot.digests.due import PATIENCE_SECONDS, Readiness
from bot.ingest.history import SETTLING_SECONDS
from storage.deliveries import claim, in_doubt
from storage.facts import recall, remember
from storage.status import copy_to
from tests.fake_slack import pings
from tests.office import ENGINEERING, GENERAL, KOFI, MAYA, PRIYA, SUPPORT

NOW = time.time()
TODAY = time.strftime("%A", time.gmtime(NOW))
MIDNIGHT = NOW // DAY * DAY


@pytest.fixture
def due(office):
    """The bot has been there for weeks, and the weekly digests fell due at midnight."""
    office.configure(digest_day=TODAY, digest_time="0:00")
    office.post_due(MIDNIGHT - 60)
    return office


def current_text(office, post):
    return str(next(message for message in office.slack.messages(post.channel) if message["ts"] == post.ts))


def test_a_digest_ranks_by_people_and_goes_out_once(due):
    chatty = [
        "My solo notes on the vector tile cache rewrite",
        *(f"Tile cache benchmark step {n} done" for n in range(49)),
    ]
    due.talk(GENERAL, [KOFI], chatty, 3)
    six = sorted(due.slack.channels[GENERAL].members)[:6]
    due.talk(
        GENERAL,
        six,
        ["Which standing desk vendor should the office order from?", *["The oak desk vendor ships fastest"] * 9],
        2,
    )
    due.catch_up()
    for later in (0, 0, 60, DAY):
        due.post_due(NOW + later)
    (general,), (engineering,) = due.posted("digest", GENERAL), due.posted("digest", ENGINEERING)
    assert general.text.index("standing desk") < general.text.index("solo notes")
    assert "Still waiting for an answer" in engineering.text and not pings(engineering.payload)
    assert "standing desk" not in engineering.text


def test_the_bot_greets_once_and_owes_no_digest_from_before_it_came(office):
    for _ in range(2):
        office.post_due(NOW)
    (greeting,) = office.slack.posts(ENGINEERING)
    assert all(
        part in greeting.text for part in ("I store its messages", "every Monday at 09:00", "/topics digest", "opt-out")
    )


def test_downtime_gives_one_late_digest_and_an_empty_week_none(office):
    office.configure(digest_day=TODAY, digest_time="0:00")
    office.post_due(MIDNIGHT - 22 * DAY)
    for now in (NOW + 2 * DAY, NOW - 8 * DAY, NOW + 7 * DAY):  # late; after the clock was set back; a week of nothing
        office.post_due(now)
    assert len(office.posted("digest", ENGINEERING)) == 1


@pytest.mark.parametrize("fault", ["hang_up", 500, 429])
def test_a_post_in_doubt_is_neither_lost_nor_doubled(due, fault):
    due.slack.faults.fail("chat.postMessage", fault, times=1, channel=ENGINEERING)
    for later in (0, 1, 60, 120):
        due.post_due(NOW + later)
    assert len(due.posted("digest", ENGINEERING)) == len(due.posted("digest", SUPPORT)) == 1


@pytest.mark.parametrize("error", ["restricted_action", "never_heard_of"])
def test_one_channels_refusal_stops_no_other_and_shows_in_status(due, error):
    due.slack.faults.fail("chat.postMessage", error, channel=ENGINEERING)
    due.post_due(NOW)
    assert due.posted("digest", SUPPORT) and not due.posted("digest", ENGINEERING)
    assert f"Slack refused the last post ({error})" in due.ask("status").text


def test_a_shared_channel_gets_no_digest_until_a_member_asks(due):
    due.slack.share(ENGINEERING)
    due.sync()
    due.post_due(NOW)
    assert not due.posted("digest", ENGINEERING)
    tomorrow = time.strftime("%A", time.gmtime(NOW + DAY))
    assert f"every {tomorrow} at 00:00 (UTC)" in due.ask(f"digest {tomorrow} 0:00").text
    due.post_due(NOW + DAY)
    assert len(due.posted("digest", ENGINEERING)) == 1


def test_a_preview_is_private_and_the_real_digest_is_still_due(due):
    preview = due.ask("digest")
    assert preview.surface == "ephemeral" and "Digest of #engineering" in preview.text and not due.posted("digest")
    due.post_due(NOW)
    assert len(due.posted("digest", ENGINEERING)) == 1
    assert "is off" in due.fill(preview, "Change schedule", cadence="off").text
    assert "is off" in due.ask("digest").text


def test_a_personal_digest_comes_by_direct_message(due):
    tomorrow = time.strftime("%A", time.gmtime(NOW + DAY))
    due.ask(f"digest me {tomorrow} 0:00")
    due.slack.faults.fail("chat.postMessage", "hang_up", times=1, channel=due.slack.direct_channel(PRIYA))
    for later in (0, 60):
        due.post_due(NOW + DAY + later)
    (digest,) = due.posted("personal")
    assert digest.channel == due.slack.direct_channel(PRIYA) and "Digest of your channels" in digest.text


def test_a_topic_muted_for_everyone_is_left_out(due):
    link = next(
        message["ts"] for message in due.slack.messages(ENGINEERING) if "write SAML ourselves" in message["text"]
    )
    topic = due.click(due.slack.shortcut(MAYA, ENGINEERING, link).answer(), "Open topic")
    assert "write SAML ourselves" in due.ask("digest").text
    due.click(topic, "Mute for everyone")
    due.post_due(NOW)
    assert "write SAML ourselves" not in due.posted("digest", ENGINEERING)[0].text


def test_the_weekly_summary_has_topics_and_a_picture(office):
    office.configure(digest_day=TODAY, digest_time="0:00", summary_channel="#general")
    for now in (MIDNIGHT - 60, NOW, NOW + 60):
        office.post_due(now)
    (summary,) = office.posted("summary")
    assert summary.channel == GENERAL and "#engineering" in summary.text
    (picture,) = (block["slack_file"]["id"] for block in summary.blocks if block["type"] == "image")
    assert office.slack.files[picture]["content"].startswith(b"\x89PNG")


def test_deleted_and_edited_text_leaves_posted_digests(due):
    due.post_due(NOW)
    (digest,) = due.posted("digest", ENGINEERING)
    messages = due.slack.messages(ENGINEERING)
    deleted, edited = (
        next(m["ts"] for m in messages if words in m["text"]) for words in ("upload key", "stop patching")
    )
    assert "upload key" in digest.text and "stop patching" in digest.text
    due.slack.delete(ENGINEERING, deleted)
    due.slack.edit(ENGINEERING, edited, "Calendar sync needs a rewrite.")
    due.catch_up()
    for _ in range(2):
        due.correct_posts()
    now_says = current_text(due, digest)
    assert "upload key" not in now_says and "stop patching" not in now_says and "needs a rewrite" in now_says
    assert [call.args["channel"] for call in due.slack.calls_to("chat.update")] == [ENGINEERING]


def test_a_digest_waits_for_the_sync_and_the_analysis_but_not_for_ever(workspace):
    delivery = Delivery(Purpose.SUMMARY, ENGINEERING, "slot", Period(0, 100), workspace.settings.timezone)
    is_ready = Readiness(1000)
    remember(workspace.db, "last_sync", 900)
    remember(workspace.db, "last_analysis", 1001)
    assert not is_ready(workspace, delivery, 1002)
    remember(workspace.db, "last_sync", 1003)
    assert not is_ready(workspace, delivery, 1004) and recall(workspace.db, "analysis_wanted") == "1004"
    remember(workspace.db, "last_analysis", 1005)
    assert is_ready(workspace, delivery, 1006)
    never_synced = Readiness(2000)
    assert [never_synced(workspace, delivery, now) for now in (2000, 2000 + PATIENCE_SECONDS)] == [False, True]


def test_a_digest_waits_for_its_own_channel_however_long(due):
    delivery = Delivery(Purpose.DIGEST, ENGINEERING, "slot", Period(0, NOW), due.settings.timezone)
    is_ready = Readiness(time.time())
    due.slack.faults.fail("conversations.history", "internal_error", channel=ENGINEERING)
    for expected in (False, True):
        due.catch_up()
        with due.workspace() as workspace:
            assert any(is_ready(workspace, delivery, NOW + wait) for wait in (0, PATIENCE_SECONDS)) == expected
        due.slack.faults.clear()


def test_a_reply_that_a_rewrite_brought_in_leaves_again_when_deleted(due):
    question, aside = due.talk(SUPPORT, [KOFI, MAYA], ["How do I rotate the webhook certificate?", "Which one?"], 1.5)
    for person in due.slack.channels[SUPPORT].members:
        due.slack.reply(SUPPORT, question, person, "Same here", at=MIDNIGHT - 60)
    due.catch_up()
    due.post_due(NOW)
    (digest,) = due.posted("digest", SUPPORT)
    answer = due.slack.reply(SUPPORT, question, PRIYA, "Run the zebrafig script to rotate the webhook certificate.")
    due.slack.reply(SUPPORT, question, KOFI, "Thanks, that worked!")
    for taken_back, is_quoted in ((aside, True), (answer, False)):
        time.sleep(SETTLING_SECONDS * (not is_quoted))
        due.slack.delete(SUPPORT, taken_back)
        due.catch_up()
        due.correct_posts()
        assert ("zebrafig" in current_text(due, digest)) == is_quoted


def test_after_a_change_of_day_no_discussion_is_digested_twice(due):
    due.post_due(NOW)
    due.talk(ENGINEERING, [KOFI, MAYA], ["Is the zebrafig cache safe?", *["The cache evicts stale tiles"] * 11], 0)
    due.catch_up()
    due.configure(digest_day=time.strftime("%A", time.gmtime(NOW + 2 * DAY)), digest_time="0:00")
    due.post_due(NOW + 2 * DAY)
    first, second = due.posted("digest", ENGINEERING)
    assert "SAML" in first.text and "SAML" not in second.text and "zebrafig" in second.text and "since" in second.text


def test_a_restored_backup_does_not_post_a_digest_again(due, tmp_path):
    with due.workspace() as workspace:
        copy_to(workspace.db, tmp_path / "backup.db")
    due.post_due(MIDNIGHT + 1)
    due.settings = due.settings.model_copy(update={"db": tmp_path / "backup.db"})
    due.post_due(MIDNIGHT + 3600)
    assert len(due.posted("digest", ENGINEERING)) == 1


def test_a_share_that_is_still_being_written_keeps_its_record(due):
    with due.workspace() as workspace:
        claim(workspace.db, Delivery(Purpose.SHARE, GENERAL, "slot", Period(0, NOW), due.settings.timezone), NOW - 60)
        due.post_due(NOW)
        assert len(in_doubt(workspace.db, NOW)) == 1


@pytest.mark.parametrize("typed", ["friday 4pm america/new_york", "America/New_York Friday at 4 PM"])
def test_a_schedule_is_read_however_its_time_is_spaced(due, typed):
    assert "every Friday at 16:00 (America/New_York)" in due.ask(f"digest {typed}").text


def test_a_greeting_for_a_channel_that_the_bot_has_just_left_is_dropped(office):
    with office.poster() as poster:
        greeting = Delivery(Purpose.GREETING, "CGONE", "once", Period(0, 0), office.settings.timezone)
        assert poster.deliver(greeting, NOW) == "quiet"
