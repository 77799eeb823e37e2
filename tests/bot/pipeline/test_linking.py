import random

import pytest

from analysis.errors import InputError
from analysis.linker import find_discussions
from analysis.model import DAY, Channel, Kind
from bot.ingest.payloads import deleted_message
from bot.periods import ALL_TIME
from bot.pipeline.linking import BATCH, link_changes, place_now
from bot.settings import Settings
from bot.workspace import Workspace, open_workspace
from storage.changes import count_changes, relink_everything
from storage.channels import save_imported_channels
from storage.database import transaction
from storage.discussions import message_roots
from storage.messages import messages_between, save_messages
from storage.moves import pin_message, unpin_message
from storage.stale import Step, stale_discussions
from tests.chatter import CHANNEL, at, groups, random_history, random_text, say

EXPORT = [
    say(0, "ana", "Hi all, I have a problem with the nightly export"),
    say(15, "ana", "it stops after about a thousand rows"),
    say(30, "ana", "has anyone seen that before?"),
    say(400, "ben", "that's the default page size", thread=30),
]
LUNCH = [
    say(DAY, "eva", "Who is up for lunch at the new ramen place on Friday?"),
    say(DAY + 60, "fay", "count me in", thread=DAY),
]
WIKI = [say(3 * DAY, "cho", "Hi everyone, does anyone know how to get an account for the wiki?")]
APART = [[0, 15, 30, 400], [DAY, DAY + 60], [3 * DAY]]


def store(workspace, messages):
    with transaction(workspace.db):
        save_imported_channels(workspace.db, [Channel(CHANNEL, "general")])
        save_messages(workspace.db, messages)


def link(workspace, messages=()):
    """Store and link, and return the discussions that this made stale."""
    store(workspace, messages)
    link_changes(workspace)
    stale = set(stale_discussions(workspace.db, Step.TOPICS))
    workspace.db.execute("DELETE FROM stale")
    assert count_changes(workspace.db) == 0
    return stale


def purge(workspace, ts):
    workspace.db.execute("DELETE FROM messages WHERE ts = ?", (ts,))


def stored_roots(workspace):
    return {ts: root for _, ts, root in message_roots(workspace.db, ALL_TIME) if root}


def row_ids(workspace):
    return dict(workspace.db.execute("SELECT root, id FROM discussions"))


def contents(workspace):
    found = {id: set() for id in row_ids(workspace).values()}
    query = "SELECT discussion, ts, text, kind FROM placements JOIN messages ON id = message"
    for discussion, *message in workspace.db.execute(query):
        found[discussion].add(tuple(message))
    return found


def at_once(workspace):
    return find_discussions(workspace.posts(messages_between(workspace.db, CHANNEL, ALL_TIME)))


def arrivals(history, chance):
    """Pages of history: oldest first, newest first as in a backfill, or in any order with stragglers."""
    order = chance.choice(["live", "backfill", "shuffled"])
    late = set(chance.sample(history, 8))
    rest = [message for message in history if message not in late]
    cuts = sorted(chance.sample(range(1, len(rest)), 7))
    pages = [rest[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
    if order == "shuffled":
        chance.shuffle(pages)
    return (pages[::-1] if order == "backfill" else pages) + [[message] for message in sorted(late)]


def disturb(workspace, chance):
    """Edit, delete or purge a few stored messages, with a taste for the parents of threads."""
    messages = list(messages_between(workspace.db, CHANNEL, ALL_TIME))
    heads = {message.thread for message in messages}
    weights = [5 if message.ts in heads else 1 for message in messages]
    for message in chance.choices(messages, weights, k=chance.randrange(3)):
        match chance.choice(["edit", "delete", "purge"]):
            case "edit":
                store(workspace, [message._replace(text=f"{random_text(chance)} again", edited=message.edited + 1)])
            case "delete":
                store(workspace, [deleted_message(CHANNEL, message.ts)])
            case "purge":
                purge(workspace, message.ts)


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_arrivals_edits_and_deletions_equals_linking_at_once(workspace, seed):
    chance, before = random.Random(seed), {}
    for page in arrivals(random_history(seed, 700), chance):
        if before:
            disturb(workspace, chance)
        stale = link(workspace, page)
        after = contents(workspace)
        assert stored_roots(workspace) == at_once(workspace)
        assert all(after.values())
        assert stale == {id for id in after if after[id] != before.get(id)}
        before = after


@pytest.mark.parametrize("seed", range(3))
def test_moves_hold_through_any_order_of_changes(workspace, seed):
    chance, moves = random.Random(seed), {}
    for page in arrivals(random_history(seed, 400), chance):
        link(workspace, page)
        talk = [message for message in messages_between(workspace.db, CHANNEL, ALL_TIME) if message.kind == "person"]
        message, target = chance.choices(talk, k=2)
        pin_message(workspace.db, CHANNEL, message.ts, target.ts)
        moves[message.thread or message.ts] = message.ts, target.ts
    link(workspace)
    roots, natural = stored_roots(workspace), at_once(workspace)
    heads = {message.ts: message.thread or message.ts for message in messages_between(workspace.db, CHANNEL, ALL_TIME)}
    assert all(roots[ts] == roots[target] for ts, target in moves.values())
    assert all(roots[ts] == roots[moves[heads[ts]][0]] for ts in roots if heads[ts] in moves)
    assert all(roots[ts] == natural[ts] for ts in natural if heads[ts] not in moves)


def test_history_longer_than_a_batch_equals_linking_at_once(workspace):
    link(workspace, random_history(0, BATCH + 1_000))
    assert stored_roots(workspace) == at_once(workspace)


def test_same_messages_give_the_same_row_ids(workspace, tmp_path):
    link(workspace, random_history(0, 300))
    with open_workspace(Settings(db=tmp_path / "other.db")) as other:
        link(other, random_history(0, 300)[::-1])
        assert row_ids(other) == row_ids(workspace)


def test_discussion_keeps_its_row_as_it_grows_at_either_end_and_loses_its_root(workspace):
    (id,) = link(workspace, EXPORT[2:])
    assert link(workspace, EXPORT[:2]) == {id}
    assert link(workspace, [say(400 * DAY, "cho", "this helped me too", thread=30)]) == {id}
    assert row_ids(workspace) == {at(0): id}
    purge(workspace, at(0))
    assert link(workspace) == {id}
    assert row_ids(workspace) == {at(15): id}


def test_bot_post_is_placed_without_a_speaker_only_while_it_heads_a_thread(workspace):
    link(workspace, [say(0, "ci", "Build 42 failed", kind=Kind.BOT), *random_history(0, 600)[300:]])
    assert at(0) not in stored_roots(workspace)
    link(workspace, [say(400 * DAY, "ben", "that one is mine", thread=0)])
    speakers = "SELECT speaker FROM placements WHERE discussion = ? ORDER BY time"
    assert workspace.db.execute(speakers, (row_ids(workspace)[at(0)],)).fetchall() == [(None,), ("ben",)]
    purge(workspace, at(400 * DAY))
    link(workspace)
    assert at(0) not in row_ids(workspace)


def test_bot_named_as_human_talks_after_a_relink(workspace):
    link(workspace, [say(0, "bridge", "Is the wiki down?", kind=Kind.BOT)])
    assert stored_roots(workspace) == {}
    relink_everything(workspace.db)
    link(Workspace(workspace.db, workspace.settings.model_copy(update={"human_bots": frozenset({"B1"})})))
    assert stored_roots(workspace) == {at(0): at(0)}


def test_change_logged_during_a_pass_waits_for_the_next(workspace):
    store(workspace, EXPORT)
    workspace.db.execute(
        f"""CREATE TEMP TRIGGER meanwhile AFTER INSERT ON discussions BEGIN
        UPDATE messages SET kind = 'deleted', text = '' WHERE ts = '{at(15)}'; END"""
    )
    link_changes(workspace)
    assert count_changes(workspace.db) == 1
    link(workspace)
    assert groups(stored_roots(workspace)) == [[0, 30, 400]]


def test_channel_that_changes_its_id_keeps_its_discussions_and_moves(workspace):
    link(workspace, EXPORT + LUNCH)
    store(workspace, WIKI)
    pin_message(workspace.db, CHANNEL, at(3 * DAY), at(DAY))
    ids = row_ids(workspace)
    workspace.db.execute("UPDATE channels SET id = 'C2'")
    link(workspace)
    assert row_ids(workspace) == ids
    assert groups(stored_roots(workspace)) == [[0, 15, 30, 400], [DAY, DAY + 60, 3 * DAY]]


def test_purged_channel_leaves_nothing(workspace):
    link(workspace, EXPORT + LUNCH)
    pin_message(workspace.db, CHANNEL, at(0), at(DAY))
    workspace.db.execute("DELETE FROM channels")
    link_changes(workspace)
    for table in ("discussions", "placements", "moves", "shrunk", "changes"):
        assert workspace.db.execute(f"SELECT * FROM {table}").fetchall() == []


def test_move_takes_the_whole_thread_and_can_be_undone(workspace):
    link(workspace, EXPORT + LUNCH + WIKI)
    assert groups(stored_roots(workspace)) == APART
    ids = row_ids(workspace)
    pin_message(workspace.db, CHANNEL, at(400), at(3 * DAY))
    assert link(workspace, [say(9 * DAY, "ana", "thanks", thread=30)]) == {ids[at(0)], ids[at(3 * DAY)]}
    assert groups(stored_roots(workspace)) == [[0, 15], [30, 400, 3 * DAY, 9 * DAY], [DAY, DAY + 60]]
    unpin_message(workspace.db, CHANNEL, at(30))
    link(workspace)
    assert groups(stored_roots(workspace)) == [[0, 15, 30, 400, 9 * DAY], *APART[1:]]


def test_move_outlives_its_target(workspace):
    link(workspace, EXPORT + LUNCH + WIKI)
    pin_message(workspace.db, CHANNEL, at(3 * DAY), at(15))
    link(workspace)
    link(workspace, [deleted_message(CHANNEL, at(15))])
    assert groups(stored_roots(workspace)) == [[0, 30, 400, 3 * DAY], [DAY, DAY + 60]]
    purge(workspace, at(0))
    link(workspace)
    assert groups(stored_roots(workspace)) == [[30, 400, 3 * DAY], [DAY, DAY + 60]]


def test_moving_a_target_to_its_follower_changes_nothing(workspace):
    link(workspace, EXPORT + LUNCH + WIKI)
    pin_message(workspace.db, CHANNEL, at(3 * DAY), at(DAY))
    pin_message(workspace.db, CHANNEL, at(DAY + 60), at(3 * DAY))
    link(workspace)
    assert {stored_roots(workspace)[at(seconds)] for seconds in (DAY, 3 * DAY)} == {at(DAY)}


def test_move_to_an_unknown_message_is_refused(workspace):
    link(workspace, EXPORT)
    with pytest.raises(InputError, match="not stored"):
        pin_message(workspace.db, CHANNEL, at(0), at(1))


def test_message_is_placed_before_any_pass_and_nothing_is_written(workspace):
    (id,) = link(workspace, EXPORT[:1])
    store(workspace, EXPORT[1:] + LUNCH)
    workspace.db.execute("PRAGMA query_only = ON")
    joining, starting = place_now(workspace, EXPORT[3]), place_now(workspace, LUNCH[0])
    assert (joining.discussion, joining.root, joining.posts) == (id, at(0), workspace.posts(EXPORT))
    assert (starting.discussion, starting.root, starting.posts) == (None, at(DAY), workspace.posts(LUNCH))


def test_placing_at_once_agrees_with_the_pass_that_follows(workspace):
    history = random_history(3, 400)
    link(workspace, history[:300])
    for message in history[300:325]:
        store(workspace, [message])
        early = place_now(workspace, message)
        link(workspace)
        late = place_now(workspace, message)
        assert (early.root, early.is_close_call) == (late.root, late.is_close_call)
        assert late.root == stored_roots(workspace).get(message.ts)


def test_late_reply_shows_its_whole_thread_while_nothing_is_linked(workspace):
    reply = say(400 * DAY, "cho", "count me in too", thread=-DAY)
    thread = [say(-DAY, "eva", "Who is up for lunch?"), say(-DAY + 60, "fay", "me", thread=-DAY), reply]
    store(workspace, [*random_history(0, 600), *thread])
    assert place_now(workspace, reply).posts == workspace.posts(thread)
