import random
import sqlite3
from contextlib import ExitStack
from itertools import count

import pytest

from analysis.model import DAY, Channel, Kind, Message
from analysis.topics.regrouping import WINDOW
from bot.ingest.export import open_export
from bot.ingest.importing import import_export
from bot.periods import ALL_TIME
from bot.pipeline.grouping import group_discussions
from bot.pipeline.linking import link_changes
from bot.sample import write_sample_export
from bot.settings import Settings
from bot.workspace import open_workspace
from storage.activity import active_discussions
from storage.channels import Standing, save_channel
from storage.database import transaction
from storage.messages import COLUMNS, save_messages
from storage.stale import Step, has_stale
from tests.analysis.topics.chats import GREETINGS, START, SUBJECTS, about, ordinary, subjects_by_topic

HOUR = 3_600


@pytest.fixture
def fresh(tmp_path):
    """Opens one more empty workspace on each call."""
    with ExitStack() as stack:
        numbers = count()
        yield lambda: stack.enter_context(open_workspace(Settings(db=tmp_path / f"{next(numbers)}.db")))


@pytest.fixture
def sample(fresh, tmp_path):
    workspace = fresh()
    write_sample_export(tmp_path / "export")
    with open_export(tmp_path / "export") as export:
        import_export(workspace, export)
    return workspace


def threads(chats, channel="C1", day=0, gap=3 * HOUR):
    """Each chat as a thread, the first of them on `day`."""
    messages = []
    for number, chat in enumerate(chats):
        times = [f"{START + day * DAY + number * gap + place:.6f}" for place in range(len(chat))]
        for place, (ts, text) in enumerate(zip(times, chat, strict=True)):
            messages.append(Message(channel, ts, f"U{(number + place) % 7}", text, times[0] if place else None))
    return messages


def chats_on(subjects=SUBJECTS, each=6, seed=0):
    return [chat for _, chat in ordinary(subjects, each, seed)]


def store(workspace, messages):
    """Channels whose id starts with G are private."""
    with transaction(workspace.db):
        for id in {message.channel for message in messages}:
            save_channel(workspace.db, Channel(id, id.lower(), is_private=id.startswith("G")), Standing.MEMBER)
        save_messages(workspace.db, messages)
    link_changes(workspace)


def add(workspace, messages):
    store(workspace, messages)
    group_discussions(workspace)


def placed(workspace, *channels):
    """The topic of each discussion by its channel and first time, in that order."""
    channels = channels or [id for (id,) in workspace.db.execute("SELECT id FROM channels")]
    found = active_discussions(workspace.db, channels, ALL_TIME)
    return dict(sorted(((each.channel, each.began), each.topic) for each in found))


def stored_messages(workspace):
    return [Message(*row) for row in workspace.db.execute(f"SELECT {COLUMNS} FROM messages ORDER BY time")]


def by_day(messages):
    days = sorted({float(message.ts) // DAY for message in messages})
    return [[message for message in messages if float(message.ts) // DAY == day] for day in days]


def paired(topics):
    return {(a, b) for a in topics for b in topics if a < b and topics[a] and topics[a] == topics[b]}


def test_an_empty_store_gets_no_topics(workspace):
    group_discussions(workspace)
    assert workspace.db.execute("SELECT * FROM topics").fetchall() == []


def test_most_of_ordinary_chat_is_in_a_topic_and_none_is_hidden(sample):
    add(sample, [])
    found = active_discussions(sample.db, sample.channels, ALL_TIME)
    assert sum(each.messages for each in found if each.topic is None) < 0.3 * sum(each.messages for each in found)
    assert sample.db.execute("SELECT * FROM topics WHERE NOT is_coherent").fetchall() == []
    assert not has_stale(sample.db, Step.TOPICS)


def test_topics_and_ids_do_not_depend_on_the_order_of_storing(fresh):
    one, other = fresh(), fresh()
    # The two channels speak at the same instants.
    first, second = threads(chats_on(), "C1"), threads(chats_on(seed=1), "C2")
    for workspace, parts in ((one, (first, second)), (other, (second, first))):
        store(workspace, parts[0])
        add(workspace, parts[1])
    assert placed(one) == placed(other)
    assert len(set(placed(one).values())) == len(SUBJECTS)


def test_a_new_week_keeps_old_ids_and_gives_a_new_subject_a_new_one(workspace):
    *old, new = SUBJECTS
    add(workspace, threads(chats_on(old)))
    before = placed(workspace)
    subjects, chats = zip(*ordinary(seed=1), strict=True)
    add(workspace, threads(chats, day=7))
    after = placed(workspace)
    assert {key: after[key] for key in before} == before
    latest = dict(zip(subjects, list(after.values())[len(before) :], strict=True))
    assert {latest[subject] for subject in old} == set(before.values())
    assert latest[new] > max(before.values())


def test_a_topic_keeps_its_id_once_its_first_discussions_have_left_the_window(workspace):
    add(workspace, threads(chats_on(["postgres"])))
    (postgres,) = set(placed(workspace).values())
    add(workspace, threads(chats_on(["hiring", "invoice"], each=WINDOW // 2), day=1, gap=HOUR))
    add(workspace, threads(chats_on(["postgres"], each=2, seed=1), day=60))
    assert list(placed(workspace).values())[-2:] == [postgres, postgres]


def test_an_id_is_not_used_again_when_its_talk_is_gone(workspace):
    add(workspace, threads(chats_on(["postgres", "hiring"])))
    gone = set(placed(workspace).values())
    workspace.db.execute("DELETE FROM channels")
    assert workspace.db.execute("SELECT * FROM sketches").fetchall() == []
    add(workspace, threads(chats_on(["invoice"]), "C2"))
    assert gone.isdisjoint(placed(workspace).values())


@pytest.mark.parametrize("newest_first", [False, True], ids=["live", "backfill"])
def test_a_trickle_ends_with_about_the_topics_of_an_import(sample, fresh, newest_first):
    add(sample, [])
    live, before = fresh(), {}
    for messages in by_day(stored_messages(sample))[:: -1 if newest_first else 1]:
        add(live, messages)
        after = placed(live)
        moved = [key for key, topic in before.items() if topic and after.get(key) not in (topic, None)]
        assert newest_first or len(moved) <= 0.1 * len(before)
        before = after
    ours, theirs = paired(before), paired(placed(sample))
    assert len(ours & theirs) >= 0.8 * max(len(ours), len(theirs))


def test_a_poor_early_guess_is_mended_a_little_each_day(workspace):
    subjects, chats = zip(*ordinary(each=10), strict=True)
    add(workspace, threads(chats, gap=HOUR))
    # As if the first two topics had been taken for one.
    workspace.db.execute("UPDATE memberships SET topic = 1 WHERE topic = 2")
    for day in range(4, 10):
        before = placed(workspace)
        for hour in range(3):
            add(workspace, threads(chats_on(["warehouse"], each=1, seed=day), day=day * 1.2 + hour / 8))
        after = placed(workspace)
        assert sum(after[key] != topic for key, topic in before.items()) < 0.1 * len(before)
    assert subjects_by_topic(subjects, list(after.values())[:70]) == [[subject] for subject in sorted(SUBJECTS)]


def test_an_edited_discussion_moves_and_its_old_sketch_goes_at_once(workspace):
    subjects, chats = zip(*ordinary(), strict=True)
    add(workspace, threads(chats))
    topics = dict(zip(subjects, placed(workspace).values(), strict=True))
    other = next(subject for subject in SUBJECTS if subject != subjects[0])
    store(workspace, [message._replace(edited=1) for message in threads([about(other, random.Random(5))])])
    assert workspace.db.execute("SELECT count(*) FROM sketches").fetchone() == (len(chats) - 1,)
    group_discussions(workspace)
    assert placed(workspace)["C1", START] == topics[other]


def test_a_deleted_discussion_leaves_no_sketch(workspace):
    chats = chats_on()
    add(workspace, threads(chats))
    add(workspace, [message._replace(text="", kind=Kind.DELETED) for message in threads(chats[:1])])
    assert workspace.db.execute("SELECT count(*) FROM sketches").fetchone() == (len(chats) - 1,)
    assert not has_stale(workspace.db, Step.TOPICS)


def test_bots_joins_and_greetings_make_no_topics(workspace):
    builds = threads([["Deployed checkout service to production cluster", "Rollout finished"]] * 20, "C2")
    joins = threads([["<@U1> has joined the channel"]] * 20, "C3")
    machines = [each._replace(kind=Kind.BOT) for each in builds] + [each._replace(kind=Kind.NOTICE) for each in joins]
    add(workspace, threads(GREETINGS * 10) + machines)
    assert [each.is_chatter for each in active_discussions(workspace.db, ["C1", "C2", "C3"], ALL_TIME)] == [True] * 30
    assert workspace.db.execute("SELECT * FROM topics").fetchall() == []


def test_a_failed_run_leaves_the_last_topics_in_service(workspace):
    add(workspace, threads(chats_on(["postgres", "hiring"])))
    before = workspace.db.execute("SELECT * FROM memberships").fetchall()
    store(workspace, threads(chats_on(), day=7))
    workspace.db.execute(
        "CREATE TRIGGER full BEFORE DELETE ON stale BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END"
    )
    with pytest.raises(sqlite3.Error, match="full"):
        group_discussions(workspace)
    assert workspace.db.execute("SELECT * FROM memberships").fetchall() == before
    workspace.db.execute("DROP TRIGGER full")
    group_discussions(workspace)
    assert None not in placed(workspace).values()


def test_private_talk_changes_nothing_public(sample, fresh):
    messages = stored_messages(sample)
    channels = sorted({message.channel for message in messages})
    # The private channel repeats half of the public talk, and has subjects of its own.
    echo = [message._replace(channel="G1") for message in messages if message.channel in channels[:3]]
    secret = threads(chats_on(), "G2", gap=12 * HOUR)
    plain, mixed = fresh(), fresh()
    days = by_day(secret + echo + messages)
    for week in range(0, len(days), 4):
        batch = [message for day in days[week : week + 4] for message in day]
        add(mixed, batch)
        add(plain, [message for message in batch if message.channel in channels])
        public_topics = "SELECT * FROM topics WHERE id < 1000000"
        assert mixed.db.execute(public_topics).fetchall() == plain.db.execute(public_topics).fetchall()
        assert placed(mixed, *channels) == placed(plain)
    assert set(placed(mixed, "G1").values()) & set(placed(plain).values()) - {None}


def test_private_talk_joins_a_public_topic_or_forms_one_in_its_own_channel(workspace):
    private = chats_on(["postgres"], each=1) + chats_on(["hiring"])
    add(workspace, threads(chats_on(["postgres"])) + threads(private, "G1") + threads(chats_on(["hiring"]), "G2"))
    (postgres,) = set(placed(workspace, "C1").values())
    joined, *own = placed(workspace, "G1").values()
    (other,) = set(placed(workspace, "G2").values())
    assert joined == postgres
    assert len(set(own)) == 1
    assert len({postgres, own[0], other, None}) == 4


def test_a_channel_that_turns_private_stops_shaping_public_topics(workspace):
    add(workspace, threads(chats_on(["postgres", "invoice", "android"], each=8)))
    add(workspace, threads(chats_on(["hiring"]), "C2", day=4) + threads(chats_on(["hiring"], each=1), "C3", day=4))
    (hiring,) = set(placed(workspace, "C2", "C3").values())
    save_channel(workspace.db, Channel("C2", "c2", is_private=True), Standing.MEMBER)
    group_discussions(workspace)
    assert set(placed(workspace, "C2").values()) == {hiring}
    assert set(placed(workspace, "C3").values()) == {None}


def test_a_channel_that_turns_public_shares_its_topics(workspace):
    add(workspace, threads(chats_on(["postgres", "invoice"]), "C2"))
    add(workspace, threads(chats_on(["hiring"]), "G1") + threads(chats_on(["hiring"], each=1, seed=1)))
    (hiring,) = set(placed(workspace, "G1").values())
    assert set(placed(workspace, "C1").values()) == {None}
    save_channel(workspace.db, Channel("G1", "g1"), Standing.MEMBER)
    group_discussions(workspace)
    assert set(placed(workspace, "C1", "G1").values()) == {hiring}


def test_an_edit_far_in_the_past_keeps_its_topic_and_leaves_the_queue(workspace):
    old = threads(chats_on(["postgres"]))
    add(workspace, old + threads(chats_on(["hiring", "invoice"], each=WINDOW // 2 + 20), day=1, gap=HOUR))
    before = placed(workspace)
    add(workspace, [old[0]._replace(text="Never mind", edited=1), *threads(chats_on(["hiring"], each=1), day=60)])
    assert next(iter(before.items())) in placed(workspace).items() and not has_stale(workspace.db, Step.TOPICS)
