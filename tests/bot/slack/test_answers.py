import re
import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from analysis.model import DAY
from bot.permalinks import permalink
from bot.pipeline.run import analyse
from bot.slack.client import impatient_client
from bot.slack.home import blank_old_homes
from storage.stale import Step
from tests.fake_slack import ADDRESS, pings
from tests.office import ENGINEERING, GENERAL, KOFI, MAYA, PRIYA, SAML, SUPPORT, TOMAS, load_sample, sample_ts


def quotes(shown):
    return re.findall(r"<https://[^|]*/archives/(\w+)/p(\d+)[^|]*\|([^>]*)>", shown.text)


def titles(shown):
    return [re.match(r"\*(.*?)\*", block["text"]["text"])[1] for block in shown.blocks if "accessory" in block]


def test_topics_are_private_and_quote_real_openers_with_links(office):
    exchange = office.slack.command(PRIYA, GENERAL, "30D")
    answer = exchange.answer()
    assert exchange.envelope.acked and answer.surface == "ephemeral" and not office.slack.posts()
    assert len(titles(answer)) == 5 and not pings(answer.payload)
    assert len({channel for channel, _, _ in quotes(answer)}) > 1
    for channel, digits, quote in quotes(answer):
        (original,) = (m for m in office.slack.messages(channel) if m["ts"].replace(".", "") == digits)
        assert all(word in original["text"] for word in re.findall(r"(?<![@#\w])[a-z]{4,}\b(?!…)", quote))


def test_pages_cover_every_topic_once_and_a_topic_opens(office):
    page = office.ask("all")
    total, seen = int(re.search(r"(\d+) topics", page.text)[1]), titles(page)
    while "Next" in page.text:
        page = office.click(page, "Next")
        seen += titles(page)
    assert len(seen) == total > 5
    topic = office.click(page, "Open")
    assert titles(page)[0] in topic.text and "People:" in topic.text and quotes(topic)
    assert titles(office.click(topic, "All topics")) == titles(page)


def test_a_channel_narrows_the_answer(office):
    for typed in (f"all <#{SUPPORT}|support>", "#Support all", f"all in <#{SUPPORT}>"):
        assert {channel for channel, _, _ in quotes(office.ask(typed))} == {SUPPORT}


def test_new_and_growing_topics_are_marked_with_the_earlier_count(empty_office):
    office, slack = empty_office, empty_office.slack
    people = [slack.add_user(name) for name in ("Ada", "Ben")]
    channel = slack.add_channel("team", people)
    subjects = {
        "The office printer toner is empty and the printer tray jams": (9, 10, 1, 2, 2.5, 3, 3.5, 4, 4.5, 5),
        "Kubernetes cluster pods restart after the kubernetes node upgrade": (1.2, 2.2, 3.2, 4.2),
        "Payroll export misses overtime hours in the payroll report": (8, 11, 12, 1.7, 2.7, 3.7),
    }
    for subject, days in subjects.items():
        for number, ago in enumerate(days):
            office.talk(
                channel, people, [f"{subject}, case {'abcdefghij'[number] * 4}", f"I saw that too. {subject}"], ago
            )
    office.catch_up()
    answer = office.ask("7d", people[0], channel)
    (printer,), (pods,), (payroll,) = (
        [b["text"]["text"] for b in answer.blocks if word in str(b)] for word in ("toner", "pods", "overtime")
    )
    assert "growing, from 2" in printer and "new, none before" in pods
    assert not re.search("growing|fading|new,", payroll)


def test_days_are_cut_in_the_askers_time_zone(empty_office):
    office, slack = empty_office, empty_office.slack
    tokyo, lima = slack.add_user("Aki", tz="Asia/Tokyo"), slack.add_user("Luz", tz="America/Lima")
    channel = slack.add_channel("team", [tokyo, lima])
    moment = datetime(2024, 3, 2, 1, tzinfo=ZoneInfo("Asia/Tokyo")).timestamp()
    head = slack.post(channel, tokyo, "The billing database migration failed on the invoices table", at=moment)
    slack.reply(channel, head, lima, "Rolling the invoices migration back and restoring the snapshot", at=moment + 60)
    office.catch_up()
    found = {
        (who, day): "billing" in office.ask(day, who, channel).text
        for who in (tokyo, lima)
        for day in ("2024-03-01", "2024-03-02")
    }
    assert [key for key, is_there in found.items() if is_there] == [(tokyo, "2024-03-02"), (lima, "2024-03-01")]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("serch vat", "Did you mean /topics search?"),
        ("this mnoth", "Did you mean /topics this-month?"),
        ("2019-13", "is not a period"),
        ("2019-05-09..2019-05-01", "ends before it starts"),
        ("all #nowhere", "nothing that you can read from that channel"),
        ("which", "Paste a link"),
        ("search", "Say what to look for"),
        ("HELP", "/topics unanswered"),
        ("today", "I have no discussions for today"),
    ],
)
def test_mistakes_and_empty_periods_get_a_plain_answer(empty_office, typed, expected):
    person = empty_office.slack.add_user("Ada")
    assert expected in empty_office.ask(typed, person, empty_office.slack.add_channel("team", [person])).text


def test_every_way_of_asking_which_discussion_agrees(office):
    link = permalink(ADDRESS, ENGINEERING, SAML)
    answers = [
        office.slack.shortcut(PRIYA, ENGINEERING, SAML).answer(),
        office.ask(f"which <{link}>"),
        office.ask(link),
        office.slack.mention(PRIYA, GENERAL, f"<{link}>").answer(),
    ]
    assert all(answer.surface == "ephemeral" and answer.blocks == answers[0].blocks for answer in answers)
    for part in ("SAML", "People:", "Tomas", "When:", "Topic:", f"▶ Tomas: <{link}|never write SAML yourself"):
        assert part in answers[0].text


def test_a_mention_in_a_thread_is_answered_there_once(office):
    head, _ = office.talk(
        ENGINEERING, [TOMAS, KOFI], ["The backup cron job skipped Tuesday", "Checking the cron logs"], 0.01
    )
    office.sync()  # stored, but not analysed yet
    exchange = office.slack.mention(PRIYA, ENGINEERING, thread=head)
    answer = exchange.answer()
    assert "backup cron job" in answer.text and answer.payload["thread_ts"] == head
    office.slack.edit(ENGINEERING, exchange.ts, office.slack.messages(ENGINEERING)[-1]["text"] + " please")
    office.ask("help")
    assert len(office.slack.calls_to("chat.postEphemeral")) == 1


def test_a_message_in_no_discussion_gets_the_reason(office):
    join = office.slack.post(GENERAL, KOFI, "joined", subtype="channel_join")
    office.sync()
    assert "a notice" in office.slack.shortcut(PRIYA, GENERAL, join).answer().text
    assert "No such message" in office.ask(permalink(ADDRESS, GENERAL, "1500000000.000001")).text


def test_catch_up_lists_my_discussions_first_and_includes_old_ones_that_went_on(office):
    old = office.talk(
        ENGINEERING, [PRIYA, TOMAS], ["Should we shard the audit table by tenant?", "Benchmarks first"], 40
    )
    office.slack.reply(ENGINEERING, old[0], TOMAS, "Sharding benchmarks show the audit table is fine as it is")
    office.talk(
        SUPPORT,
        [KOFI, TOMAS, MAYA],
        ["Refund webhook retries double charge studios", "Reproduced the refund bug", "Webhook fix merged"],
        0.0001,
    )
    office.talk(
        GENERAL,
        [KOFI, MAYA],
        ["The parking garage badge readers are replaced", f"<@{PRIYA}> collect your garage badge"],
        0.0001,
    )
    office.catch_up()
    text = office.ask("catch up since yesterday").text
    assert max(text.index("shard the audit"), text.index("parking garage")) < text.index("Refund webhook")
    assert "SAML" not in text


def test_a_question_is_unanswered_until_someone_replies(office):
    assert "upload key" in office.ask("unanswered 7d #engineering").text
    office.slack.reply(ENGINEERING, sample_ts("2026-06-25", "13:37"), PRIYA, "It is in the shared vault")
    office.catch_up()
    assert "upload key" not in office.ask("unanswered 7d #engineering").text


def test_search_finds_a_discussion_and_treats_the_query_as_text(office):
    assert "SAML" in office.ask("search saml provider").text
    answer = office.ask('search "zzqx*" OR NEAR( &lt;!channel&gt; @here')
    assert not pings(answer.payload) and "went wrong" not in answer.text


def test_quoted_text_pings_nobody_and_makes_no_markup(office):
    loud = f"<!channel> <@{TOMAS}> @here the *urgent* &lt;!everyone&gt; 2*3*4 "
    loud += "invoice &lt;https://evil.example|backup&gt; failed"
    head, _ = office.talk(GENERAL, [KOFI, MAYA], [loud, "<!subteam^S1|@ops> restoring the invoice backup"], 0.01)
    office.catch_up()
    for answer in (office.ask("catch-up"), office.ask(permalink(ADDRESS, GENERAL, head))):
        assert not pings(answer.payload) and "<https://evil" not in answer.text and "*3*" not in answer.text
    assert "@Tomas" in answer.text


def test_a_slack_error_or_partial_history_is_said(office):
    office.slack.faults.fail("users.conversations", 500, times=1)
    assert "could not check that with Slack" in office.ask("all").text
    office.slack.faults.fail("conversations.history", "access_denied", channel=SUPPORT)
    office.sync()
    for typed in ("today", "all", "search nothingness", "unanswered today", "catch-up today"):
        assert "Slack did not let the bot read #support" in office.ask(typed).text


def test_status_shows_coverage_and_the_next_digest(office):
    text = office.ask("status").text
    assert "#engineering" in text and "complete" in text and "next digest" in text and "never" not in text


def test_home_shows_the_week_follows_topics_and_is_blanked_later(office):
    home = office.slack.open_home(PRIYA).answer()
    assert home.surface == "home" and quotes(home)
    assert all(part in home.text for part in ("This week in your channels", "Rising topics", "Your settings"))
    topics = office.click(home, "All topics")
    office.click(office.click(topics, "Open"), "Follow")
    assert titles(topics)[0] in office.slack.open_home(PRIYA).answer().text.partition("Topics you follow")[2]
    with office.workspace() as workspace:
        blank_old_homes(workspace.db, impatient_client(office.settings), time.time() + DAY)
    assert office.slack.shown[-1].surface == "home" and not quotes(office.slack.shown[-1])


def test_the_map_is_sent_by_direct_message_with_openers_only(office):
    assert "sent you the map" in office.ask("map all").text
    (file,) = office.slack.files.values()
    assert b"write SAML ourselves" in file["content"] and b"minefield" not in file["content"]


def test_an_answer_says_that_it_is_incomplete_until_the_backfill_has_its_topics(empty_office, tmp_path):
    load_sample(empty_office.slack, tmp_path / "sample")
    empty_office.sync()
    for steps, is_complete in (((), False), (Step, True)):
        with empty_office.workspace() as workspace:
            analyse(workspace, *steps)
        for typed in ("30d", "search saml"):
            assert ("yet to be analysed" not in empty_office.ask(typed).text) == is_complete


def test_public_channels_are_answered_for_when_the_private_scopes_are_withheld(office):
    office.slack.scopes -= {"groups:read", "groups:history"}
    assert len(titles(office.ask("all"))) == 5


def test_an_empty_period_says_when_there_was_talk(office):
    first, last = (time.strftime("%Y-%m-%d", time.gmtime(float(ts))) for ts in sample_span(office))
    assert f"run from {first} to {last}" in office.ask("may 2001 #engineering").text


def sample_span(office):
    times = sorted(message["ts"] for message in office.slack.messages(ENGINEERING) if not message.get("subtype"))
    return times[0], times[-1]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("digest stop #support", "The digest of #support is off"),
        ("digest mon wed fri 9:00", "one day of the week, or daily"),
        ("digest 9am helsinki", "09:00 (Europe/Helsinki)"),
        ("30d #enginering", "Did you mean #engineering?"),
        ("sso", "/topics search WORDS"),
    ],
)
def test_natural_input_gets_a_helpful_answer(office, typed, said):
    assert said in office.ask(typed, MAYA).text


def test_a_channel_narrows_a_search_here_and_on_the_command_line(office, topicbot):
    assert {channel for channel, _, _ in quotes(office.ask("search calendar #support"))} == {SUPPORT}
    assert set(re.findall(r"/archives/(\w+)", topicbot("search", "calendar", "#support").out)) == {SUPPORT}


def test_a_form_stays_open_to_show_its_error(office):
    answer = office.fill(office.ask("digest"), "Change schedule", zone="Mars")
    assert answer.surface == "errors" and "not a time zone" in answer.payload["errors"]["zone"]
