"""LDA from the store to the command line, on talk made from four subjects."""

import csv
import json
from itertools import count
from random import Random

import pytest
from click.testing import CliRunner

from analysis.errors import InputError
from analysis.model import Channel, Message, Period
from bot.cli.evaluate import evaluate
from bot.periods import ALL_TIME
from bot.pipeline.lda import lda_topics
from bot.pipeline.run import analyse
from storage.activity import active_discussions
from storage.channels import save_imported_channels
from storage.messages import save_messages
from storage.stale import Step, redo_step, stale_discussions

SUBJECTS = [
    text.split()
    for text in (
        "guitar piano drums melody concert band song album singer rhythm violin chorus",
        "doctor nurse hospital patient surgery medicine disease clinic treatment therapy vaccine fever",
        "river lake stream valley mountain forest waterfall canyon hill meadow glacier desert",
        "bank loan credit invoice mortgage debt savings deposit investor finance budget tax",
    )
]
START = 1_700_000_000


@pytest.fixture
def post_threads(workspace):
    """Stores threads of four messages, on each subject in turn, and gives the subject of each message."""
    save_imported_channels(workspace.db, [Channel("C1", "general"), Channel("G1", "board", is_private=True)])
    random, clock = Random(0), count(START, 600)
    workspace.settings.lda_topics = 6

    def post(threads, channel="C1", extra=""):
        subjects = {}
        for number in range(threads):
            stamps = [f"{next(clock)}.000000" for _ in range(4)]
            for ts in stamps:
                text = " and the ".join([*random.sample(SUBJECTS[number % 4], 3), extra])
                parent = None if ts == stamps[0] else stamps[0]
                save_messages(workspace.db, [Message(channel, ts, f"U{random.randrange(5)}", text, parent)])
                subjects[channel, ts] = number % 4
        return subjects

    return post


def stored_topics(workspace, channel="C1"):
    analyse(workspace, Step.TOPICS)
    return {activity.began: activity.topic for activity in active_discussions(workspace.db, [channel], ALL_TIME)}


def run(workspace, *arguments):
    arguments = [*map(str, arguments), "--db", str(workspace.settings.db)]
    return CliRunner().invoke(evaluate, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize("method", ["lda", "lda-messages"])
def test_topics_follow_the_subjects_and_are_the_same_each_time(workspace, post_threads, method):
    subjects = post_threads(60)
    analyse(workspace)
    topics = lda_topics(workspace, ALL_TIME, method)
    assert sorted(key for topic in topics for key in topic.messages) == sorted(subjects)
    on_subject = sum(topic.label.keywords[0] in SUBJECTS[subjects[key]] for topic in topics for key in topic.messages)
    assert on_subject > 0.7 * len(subjects)
    assert lda_topics(workspace, ALL_TIME, method) == topics


@pytest.mark.parametrize("messages", [0, 1, 5])
def test_a_tiny_period_has_no_topics(workspace, post_threads, messages):
    post_threads(20)
    analyse(workspace)
    assert lda_topics(workspace, Period(START, START + 600 * messages), "lda-messages") == []


def test_identical_messages_make_no_topics_and_leave_the_queue(workspace, post_threads):
    text = " ".join(SUBJECTS[0] + SUBJECTS[1])
    save_messages(workspace.db, [Message("C1", f"{START + day * 86_400}.0", "U1", text) for day in range(15)])
    workspace.settings.topic_method = "lda-messages"
    assert set(stored_topics(workspace).values()) == {None}
    assert lda_topics(workspace, ALL_TIME, "lda-messages") == []
    assert stale_discussions(workspace.db, Step.TOPICS) == []


def test_continuing_topics_keep_their_ids(workspace, post_threads):
    workspace.settings.topic_method = "lda"
    post_threads(60)
    before = stored_topics(workspace)
    post_threads(8)
    after = stored_topics(workspace)
    assert None not in after.values()
    assert sum(after[began] == topic for began, topic in before.items()) > 0.7 * len(before)


def test_private_talk_joins_public_topics_and_does_not_shape_them(workspace, post_threads):
    workspace.settings.topic_method = "lda"
    post_threads(60)
    alone = stored_topics(workspace)
    post_threads(40, "G1", "takeover")
    workspace.db.executescript("DELETE FROM memberships; DELETE FROM topics")
    redo_step(workspace.db, Step.TOPICS)
    assert stored_topics(workspace) == alone
    assert set(stored_topics(workspace, "G1").values()) <= set(alone.values())
    assert stale_discussions(workspace.db, Step.TOPICS) == []


def test_evaluation_scores_every_method_and_draws_them(workspace, post_threads, tmp_path):
    post_threads(60)
    report = json.loads(run(workspace, "topics", "all", "--count", 4, "--json", "--plots", tmp_path))
    scores = {score["method"]: score for score in report["scores"]}
    assert list(scores) == ["lda on linker", "lda-messages", "clusters"]
    assert all(score["c_v"] > 0.5 and score["npmi"] > 0 for score in scores.values())
    # Guessing among all 48 words gives -3.87, and knowing each message's subject gives -2.48.
    assert -3.87 < scores["lda on linker"]["log_likelihood"] < -2.48
    assert (tmp_path / "topics.png").read_bytes().startswith(b"\x89PNG")


def test_evaluation_refuses_too_little_talk(workspace, post_threads):
    post_threads(1)
    with pytest.raises(InputError, match="too little talk"):
        run(workspace, "topics", "all")


def test_sheets_hold_no_private_talk_and_score_full_marks_when_answered_from_the_key(workspace, post_threads, tmp_path):
    post_threads(60)
    post_threads(5, "G1", "takeover")
    run(workspace, "intrusion-sheets", "all", "--output", tmp_path)
    key, sheets = tmp_path / "key.json", sorted(tmp_path.glob("*.csv"))
    assert "takeover" not in key.read_text()
    intruders = {item: "ABCDEF"[question[3]] for item, question in json.loads(key.read_text()).items()}
    for sheet in sheets:
        rows = list(csv.reader(sheet.read_text("utf-8-sig").splitlines()))[2:]
        sheet.write_text("\n".join(["item,answer", *(f"{item},{intruders[item]}" for item, *_ in rows)]))
    scores = json.loads(run(workspace, "intrusion-scores", *sheets, "--key", key, "--json"))["scores"]
    assert {score["found"] for score in scores} == {1}
    assert sum(score["answers"] for score in scores) == len(intruders)
    assert {score["test"] for score in scores} == {"word", "topic"}
