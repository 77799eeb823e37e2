"""Plants unique words where some readers must not see them, then drives every surface as every kind of reader."""

import json
import time

import pytest

from analysis.model import DAY, Channel
from bot.permalinks import permalink
from bot.privacy import scrub
from storage.channels import save_imported_channels
from tests.fake_slack import ADDRESS
from tests.office import ENGINEERING, GENERAL, KOFI, MAYA, PRIYA, SUPPORT, TOMAS

NOW = time.time()
ASKS = ("all", "7d", "catch-up 30d", "unanswered 30d", "digest", "digest me", "status", "corrections", "map 7d")
BROWSING = ("Open", "Next", "Catch up", "All topics")


def plant(office, channel, people, word):
    """Enough talk to rank first everywhere, worded to fall into the sample's calendar sync topic."""
    for ago in (1.1, 1.2, 1.3, 2.1):
        opener = f"Why does the {word} calendar sync drop {word} events from google calendar?"
        replies = [f"The {word} calendar sync token expired, so renew {word} to fix it", "That worked, thanks"] * 3
        head, *_ = office.talk(channel, people, [opener, *replies], ago)
    office.slack.post(channel, people[0], f"Does anyone know how to rotate the {word} certificate?", at=NOW - 1.6 * DAY)
    return permalink(ADDRESS, channel, head)


def everything_shown(office, person, channel, words, links):
    """All that `person` is shown, apart from their own search words."""
    slack, since, files = office.slack, len(office.slack.shown), set(office.slack.files)
    is_outsider = slack.users[person]["team_id"] != slack.team
    answers = [slack.open_home(person).answer(), *(slack.mention(person, channel, link).answer() for link in links)]
    if not is_outsider:
        asks = (*ASKS, "search calendar sync", *(f"search {word}" for word in words), *links)
        answers += [office.ask(typed, person, channel) for typed in asks]
    for answer in answers[:1] + answers[len(links) + 1 : len(links) + 4]:
        for control in [control for control in answer.controls if control["text"]["text"] in BROWSING][:3]:
            office.click(answer, control)
    shown = json.dumps([each.payload for each in slack.seen_by(person, since)], ensure_ascii=False)
    shown += "".join(slack.files[id]["content"].decode() for id in set(slack.files) - files)
    for word in words:
        for echo in (f"“{word}”", f"Search: {word}", f'\\"words\\":\\"{word}'):
            shown = shown.replace(echo, "")
    return shown.lower()


def test_no_planted_word_reaches_anyone_who_may_not_see_it(office):
    slack, team = office.slack, [MAYA, TOMAS, KOFI]
    guest, outsider = slack.add_user("Gus", guest=True), slack.add_user("Oda", outsider=True)
    places = {
        "zebrafig": slack.add_channel("zebrafig-board", team, private=True),
        "quillmoss": slack.add_channel("partners", [*team, PRIYA, outsider], shared=True),
        "vexhollow": slack.add_channel("contractors", [*team, guest]),
        "plumwick": GENERAL,
        "drossbane": slack.add_channel("turned-private", team),
        "snarkfeld": slack.add_channel("bot-removed", [*team, PRIYA]),
        "gloamtide": slack.add_channel("left-by-priya", [*team, PRIYA], private=True),
    }
    links = [plant(office, channel, team, word) for word, channel in places.items()]
    office.catch_up()
    slack.remove(places["snarkfeld"])
    office.sync()
    # The store hears of neither of these.
    slack.convert(places["drossbane"])
    slack.remove(places["gloamtide"], PRIYA)
    may_see = {
        (MAYA, GENERAL): places.keys() - {"snarkfeld"},
        (PRIYA, ENGINEERING): {"quillmoss", "vexhollow", "plumwick"},
        (guest, places["vexhollow"]): {"vexhollow"},
        (outsider, places["quillmoss"]): {"quillmoss"},
    }
    for (person, channel), allowed in may_see.items():
        shown = everything_shown(office, person, channel, places, links)
        assert {word for word in places if word in shown} == allowed


def test_posts_hold_only_what_every_reader_of_the_channel_may_see(office):
    slack, team = office.slack, [MAYA, TOMAS, KOFI]
    places = {
        "zebrafig": slack.add_channel("board", team, private=True),
        "quillmoss": slack.add_channel("partners", [*team, slack.add_user("Oda", outsider=True)], shared=True),
        "vexhollow": slack.add_channel("contractors", [*team, slack.add_user("Gus", guest=True)]),
    }
    for word, channel in places.items():
        plant(office, channel, team, word)
    office.catch_up()
    office.configure(digest_day=time.strftime("%A", time.gmtime(NOW)), digest_time="0:00", summary_channel="general")
    for now in (NOW - 2 * DAY, NOW):
        office.post_due(now)
    for channel in (GENERAL, *places.values()):
        assert "Shared" in office.click(office.ask("all", MAYA, channel), "Share to channel").text
    posted = {id: " ".join(post.text for post in slack.posts(id)).lower() for id in slack.channels}
    assert [id for id, text in posted.items() if "zebrafig" in text] == [places["zebrafig"]]
    assert "saml" in posted[GENERAL] and "saml" in posted[places["zebrafig"]]
    for word in ("quillmoss", "vexhollow"):
        assert {each for each in (*places, "saml", "#engineering") if each in posted[places[word]]} == {word}


def test_a_channel_made_private_leaves_what_was_posted_elsewhere(office):
    share = office.click(office.ask("all", MAYA, GENERAL), "Share to channel")
    (post,) = office.slack.posts(GENERAL)
    assert "Shared" in share.text and ENGINEERING in post.text
    office.slack.convert(ENGINEERING)
    office.sync()
    office.correct_posts()
    assert ENGINEERING not in str(office.slack.messages(GENERAL)[-1])


def test_buttons_are_checked_again_when_clicked(office):
    board = office.slack.add_channel("board", [MAYA, PRIYA], private=True)
    plant(office, board, [MAYA, PRIYA], "zebrafig")
    office.catch_up()
    answer = office.ask(f"all <#{board}>")
    assert "zebrafig" in office.click(answer, "Open").text
    office.slack.remove(board, PRIYA)
    text = office.click(answer, "Open").text
    assert "zebrafig" not in text and "board" not in text


def test_a_name_given_for_private_talk_stays_with_its_readers(office):
    board = office.slack.add_channel("board", [MAYA, TOMAS], private=True)
    link = plant(office, board, [MAYA, TOMAS], "zebrafig")
    office.catch_up()
    office.fill(office.click(office.ask(link, MAYA), "Open topic"), "Rename", name="Project Nightjar")
    assert "nightjar" in everything_shown(office, TOMAS, GENERAL, [], [link])
    assert "nightjar" not in everything_shown(office, PRIYA, GENERAL, [], [link])


def test_an_imported_channel_is_shown_only_if_slack_says_it_is_public(office):
    now_private = office.slack.add_channel("hush", [MAYA], private=True, bot=False)
    still_public = office.slack.add_channel("open", [MAYA], bot=False)
    with office.workspace() as workspace:
        save_imported_channels(
            workspace.db, [Channel(now_private, "hush"), Channel(still_public, "open"), Channel("X1", "lost")]
        )
    status = office.ask("status").text
    assert "#open" in status and "#hush" not in status and "#lost" not in status


@pytest.mark.parametrize("method", ["users.info", "users.conversations", "conversations.list"])
def test_a_failed_access_check_shows_nothing(office, method):
    office.slack.faults.fail(method, 500)
    answer = office.ask("all")
    assert "could not check" in answer.text and "/archives/" not in answer.text


def test_text_taken_back_leaves_answers_at_once_and_then_the_file(office):
    slack, words = office.slack, ("zebrafig", "quillmoss", "vexhollow")
    links = [plant(office, SUPPORT, [slack.add_user(f"Writer {word[0]}")], word) for word in words]
    office.catch_up()
    leaver = next(message["user"] for message in slack.messages(SUPPORT) if "vexhollow" in message["text"])
    assert all(word in office.ask(f"search {word}").text.replace(f"Search: {word}", "") for word in words)
    for message in reversed(slack.messages(SUPPORT)):
        if "zebrafig" in message["text"]:
            slack.delete(SUPPORT, message["ts"])
        elif "quillmoss" in message["text"]:
            slack.edit(SUPPORT, message["ts"], "Never mind the calendar")
    assert "erased 29 messages" in office.click(office.ask("opt-out", leaver, SUPPORT), "Erase my messages").text
    office.sync()  # no analysis yet, and Slack still holds the leaver's messages
    shown = everything_shown(office, PRIYA, SUPPORT, words, links)
    assert not [word for word in (*words, "writer v") if word in shown]
    office.catch_up()
    with office.workspace() as workspace:
        assert scrub(workspace.db)
        stored = b"".join(file.read_bytes() for file in office.settings.db.parent.glob("topicbot.db*")).lower()
    assert b"calendar" in stored and not [word for word in (*words, "writer v") if word.encode() in stored]


def test_opting_back_in_stores_new_messages_but_not_the_erased_ones(office):
    office.click(office.ask("opt-out"), "Erase my messages")
    office.ask("opt-in")
    ts = office.slack.post(ENGINEERING, PRIYA, "The zebrafig certificate is renewed on staging")
    office.catch_up()
    assert "zebrafig certificate" in office.ask(permalink(ADDRESS, ENGINEERING, ts)).text
    assert "write SAML ourselves" not in office.ask("search saml").text


def test_a_channel_that_is_shared_loses_what_was_posted_in_it_from_elsewhere(office):
    office.click(office.ask("all", MAYA, GENERAL), "Share to channel")
    (post,) = office.slack.posts(GENERAL)
    office.slack.share(GENERAL)
    office.sync()
    office.correct_posts()
    (now,) = (message for message in office.slack.messages(GENERAL) if message["ts"] == post.ts)
    assert ENGINEERING in post.text and ENGINEERING not in str(now)
