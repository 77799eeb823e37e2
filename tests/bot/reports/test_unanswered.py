import pytest

from analysis.model import Period
from bot.ingest.payloads import deleted_message
from bot.pipeline.linking import link_changes
from bot.reports.unanswered import unanswered
from storage.activity import active_discussions
from tests.searching import HOUR, START, first_words, place, said, store

QUESTION = "Does anyone know how to rotate the signing key on staging?"
ASKED = said(f"ana: {QUESTION}", 0)
THAT_HOUR = Period(START, START + HOUR)


def listed(workspace, period=THAT_HOUR, limit=None):
    return first_words(workspace, unanswered(workspace, active_discussions(workspace.db, ["C1"], period), limit))


@pytest.mark.parametrize("parent", [ASKED, None], ids=["thread", "channel"])
def test_a_question_is_listed_until_somebody_replies(workspace, parent):
    place(workspace, [ASKED])
    assert listed(workspace) == [QUESTION]
    store(workspace, [said("ben: <@ana> use the vault script", 2 * HOUR, thread=parent)])
    assert listed(workspace) == []
    link_changes(workspace)
    assert listed(workspace) == []


def test_a_thread_reply_counts_however_late(workspace):
    place(workspace, [ASKED])
    store(workspace, [said("ben: vault", 900 * HOUR, thread=ASKED)])
    assert listed(workspace) == []


def test_a_question_opens_again_when_its_only_reply_is_deleted(workspace):
    reply = said("ben: vault", 60, thread=ASKED)
    store(workspace, [ASKED, reply])
    link_changes(workspace)
    store(workspace, [deleted_message("C1", reply.ts, ASKED.ts)])
    assert listed(workspace) == [QUESTION]


def test_the_asker_can_bump_or_close_a_question(workspace):
    place(workspace, [ASKED])
    store(workspace, [said("ana: bump", HOUR, thread=ASKED), said("bot: Ticket opened", HOUR + 1, thread=ASKED)])
    assert listed(workspace) == [QUESTION]
    store(workspace, [said("ana: never mind, found it", 2 * HOUR, thread=ASKED)])
    assert listed(workspace) == []


@pytest.mark.parametrize(
    "line",
    [
        "ben: <@ana> ping me about that",
        "ben: Yes, with the vault script",
        "ben: Have you tried the vault script?",
        "ben: signing keys rotate from the admin console",
        "ben: Do you have admin rights?",
        "ana: nvm, figured it out",
    ],
)
def test_a_reply_that_the_linker_missed_still_counts(workspace, line):
    place(workspace, [ASKED, said(line, 1200)])
    assert QUESTION not in listed(workspace)


@pytest.mark.parametrize("line", ["ben: Lunch is in the kitchen", "ben: Is there a spare monitor in the office?"])
def test_other_talk_is_no_reply(workspace, line):
    place(workspace, [ASKED, said(line, 1200)])
    assert QUESTION in listed(workspace)


def test_a_prompt_word_in_another_language_counts_as_a_reply(workspace):
    place(workspace, [said("ana: 検索の索引を再構築する方法はありますか？", 0)])
    assert len(listed(workspace)) == 1
    place(workspace, [said("ben: 管理画面からできますね", 120)])
    assert listed(workspace) == []


def test_a_question_to_somebody_who_just_spoke_is_a_follow_up(workspace):
    place(workspace, [said("ben: The gateway is moved", -60), said("ana: <@ben> which gateway version runs there?", 0)])
    assert listed(workspace) == []


def test_questions_come_newest_first_up_to_the_limit(workspace):
    questions = [f"Does anyone know where the {thing} manual is kept?" for thing in ("printer", "router", "boiler")]
    place(workspace, [said(f"u{n}: {text}", 100 * HOUR * n) for n, text in enumerate(questions)])
    assert listed(workspace, Period(0, 1e10)) == questions[::-1]
    assert listed(workspace, Period(0, 1e10), limit=2) == questions[:0:-1]
    assert listed(workspace, Period(0, 1)) == []
