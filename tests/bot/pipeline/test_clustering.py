from collections import defaultdict

import pytest

from analysis.errors import InputError
from analysis.model import DAY, Channel, Kind, Message
from analysis.thesis.methods import METHODS
from bot.periods import ALL_TIME
from bot.pipeline.clustering import cluster_changes, cluster_period, month_of
from bot.pipeline.corpora import MAX_MESSAGES, period_talk, read_history
from storage.changes import count_changes
from storage.channels import save_imported_channels
from storage.discussions import message_roots
from storage.messages import save_messages
from storage.moves import pin_message
from storage.stale import Step, mark_fresh, stale_discussions

MAY, JUNE = 1_556_668_800, 1_559_347_200  # 2019
PRINTER, LUNCH = "printer toner jam", "lunch pizza order"


@pytest.fixture(autouse=True)
def channels(workspace):
    workspace.settings.discussion_method, workspace.settings.messages_per_cluster = "lsa", 3
    save_imported_channels(workspace.db, [Channel("A", "a"), Channel("B", "b"), Channel("P", "p", is_private=True)])


def ts(second):
    return f"{MAY + second}.000000"


def say(workspace, channel, texts, thread=None, **fields):
    """`texts` is keyed by seconds into May."""
    parent = None if thread is None else ts(thread)
    save_messages(workspace.db, [Message(channel, ts(at), "U1", text, parent, **fields) for at, text in texts.items()])


def grouped(roots):
    groups = defaultdict(list)
    for (channel, stamp), root in roots.items():
        groups[root].append(f"{channel}{int(float(stamp)) - MAY}")
    return sorted(" ".join(group) for group in groups.values())


def stored(workspace):
    cluster_changes(workspace)
    assert count_changes(workspace.db) == 0
    rows = message_roots(workspace.db, ALL_TIME)
    return grouped({(channel, stamp): (channel, root) for channel, stamp, root in rows if root})


@pytest.mark.parametrize("method", METHODS)
def test_a_period_is_clustered_across_channels_blind_to_threads_and_stored_nowhere(workspace, method):
    say(workspace, "A", {0: PRINTER, 1: LUNCH, 40 * DAY: LUNCH})
    say(workspace, "A", {2: LUNCH}, thread=0)
    say(workspace, "B", {3: PRINTER, 4: LUNCH, 5: PRINTER})
    say(workspace, "B", {6: PRINTER}, kind=Kind.BOT)
    writes = workspace.db.total_changes

    found = cluster_period(workspace, month_of(MAY), method)

    assert grouped(found) == ["A0 B3 B5", "A1 A2 B4"]
    assert set(found.values()) == {f"A-{ts(0)}", f"A-{ts(1)}"}
    assert workspace.db.total_changes == writes


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_period_has_no_discussions(workspace, method):
    assert cluster_period(workspace, ALL_TIME, method) == {}


def test_a_period_past_the_limit_is_refused_and_the_default_named(workspace):
    say(workspace, "A", dict.fromkeys(range(MAX_MESSAGES + 1), "hello"))

    with pytest.raises(InputError, match=r"15,000.*May 2019.*linker"):
        cluster_period(workspace, month_of(MAY), "blend-wmd")
    with pytest.raises(InputError, match="linker"):
        cluster_changes(workspace)
    assert count_changes(workspace.db) == MAX_MESSAGES + 1


def test_history_is_the_eighteen_months_up_to_the_end_of_the_period(workspace):
    say(workspace, "A", {-560 * DAY: "too old", -540 * DAY: "old", 0: "now", 40 * DAY: "later"})

    history = read_history(workspace, ["A"], period_talk(workspace, ["A"], month_of(MAY)))

    assert [post.text for post in history.posts] == ["old", "now"]


def test_an_unknown_language_is_named(workspace):
    workspace.settings.languages = frozenset({"en", "english"})

    with pytest.raises(InputError, match="'english'"):
        cluster_period(workspace, ALL_TIME, "vsm")


def test_the_bot_splits_clusters_by_channel_and_keeps_threads_whole(workspace):
    say(workspace, "A", {0: PRINTER, 1: LUNCH, 2: PRINTER})
    say(workspace, "A", {3: LUNCH}, thread=2)
    say(workspace, "B", {4: PRINTER, 5: LUNCH})

    assert stored(workspace) == ["A0 A2 A3", "A1", "B4", "B5"]


def test_a_reply_in_a_later_month_goes_wherever_its_parent_does(workspace):
    late = JUNE - MAY
    say(workspace, "A", {0: PRINTER, 1: LUNCH, 2: PRINTER, 3: LUNCH, 4: PRINTER, 5: LUNCH})
    say(workspace, "A", {late: LUNCH}, thread=2)
    assert stored(workspace) == [f"A0 A2 A4 A{late}", "A1 A3 A5"]

    say(workspace, "A", {2: LUNCH}, edited=1.0)

    assert stored(workspace) == ["A0 A4", f"A1 A2 A3 A5 A{late}"]


def test_a_bot_post_is_placed_only_once_someone_replies(workspace):
    late = JUNE - MAY
    say(workspace, "A", {0: "build failed"}, kind=Kind.BOT)
    assert stored(workspace) == []

    say(workspace, "A", {late: "looking"}, thread=0)

    assert stored(workspace) == [f"A0 A{late}"]


def test_a_move_outlasts_clustering_again(workspace):
    say(workspace, "A", {0: PRINTER, 1: LUNCH, 2: PRINTER, 3: LUNCH, 4: PRINTER})
    stored(workspace)
    pin_message(workspace.db, "A", ts(4), ts(1))
    assert stored(workspace) == ["A0 A2", "A1 A3 A4"]

    say(workspace, "A", {5: PRINTER})

    assert stored(workspace) == ["A0 A2 A5", "A1 A3 A4"]


def test_only_an_edited_discussion_is_queued_again(workspace):
    say(workspace, "A", {0: PRINTER, 1: LUNCH, 2: PRINTER, 3: LUNCH, 4: PRINTER, 5: LUNCH})
    stored(workspace)
    printer, lunch = stale_discussions(workspace.db, Step.TOPICS)
    mark_fresh(workspace.db, Step.TOPICS, [printer, lunch])

    say(workspace, "A", {3: LUNCH + " please"}, edited=1.0)
    stored(workspace)

    assert stale_discussions(workspace.db, Step.TOPICS) == [lunch]


def test_deleted_and_purged_messages_leave_their_discussions(workspace):
    say(workspace, "A", {0: PRINTER, 1: PRINTER, 2: PRINTER})
    say(workspace, "B", {3: PRINTER})
    stored(workspace)

    say(workspace, "A", {0: ""}, kind=Kind.DELETED)
    workspace.db.execute("DELETE FROM channels WHERE id = 'B'")

    assert stored(workspace) == ["A1 A2"]


def test_private_talk_does_not_shape_public_discussions(workspace):
    # Each word is used once in public, so it would be a term only if private talk were counted.
    say(workspace, "A", {0: "merger", 1: "layoffs", 2: "lawsuit"})
    say(workspace, "P", {3: "merger lawsuit", 4: "layoffs", 5: "merger lawsuit", 6: "layoffs", 7: "layoffs"})

    assert stored(workspace) == ["A0 A1 A2", "P3 P5", "P4 P6 P7"]
