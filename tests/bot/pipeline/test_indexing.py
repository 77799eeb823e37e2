import pytest

from bot.ingest.payloads import deleted_message
from bot.pipeline.indexing import index_discussions
from bot.pipeline.linking import link_changes
from bot.reports.search import search
from bot.workspace import Workspace
from storage.messages import save_messages
from storage.moves import pin_message
from storage.privacy import empty_log, forget_channel, forget_person, retain_since
from storage.search import MERGES_BETWEEN_REBUILDS, compact
from storage.stale import Step, stale_discussions
from tests.searching import HOUR, analyse, first_words, said, store, store_openers, thread

SECRET = "zanzibar"
PARENT, REPLY = thread(f"ana: The codename is {SECRET}", "ben: Print the launch posters")
EDITED = PARENT._replace(text="The codename is withheld", edited=1.0)
ERASURES = {
    "edit": lambda db: save_messages(db, [EDITED]),
    "deletion": lambda db: save_messages(db, [deleted_message("C1", PARENT.ts)]),
    "opt-out": lambda db: forget_person(db, "ana", by_admin=False),
    "retention": lambda db: retain_since(db, float(REPLY.ts)),
    "channel": lambda db: forget_channel(db, "C1"),
}


def hits(workspace, words, channel="C1"):
    return len(search(workspace, frozenset({channel}), words, 10))


def is_in_file(workspace):
    assert empty_log(workspace.db)
    # Its tail, as the index stores a word without the start that it shares with the one before.
    return any(SECRET[2:].encode() in file.read_bytes() for file in workspace.settings.db.parent.glob("*.db*"))


@pytest.fixture
def merging(monkeypatch):
    """Compact a small index as a large one is compacted."""
    monkeypatch.setattr("storage.search.REBUILT_AT_ONCE", -1)
    monkeypatch.setattr("storage.search.PAGES_PER_MERGE", 2)


@pytest.mark.parametrize("erasure", ERASURES)
def test_erased_words_leave_search_at_once_and_the_rest_comes_back(workspace, erasure):
    store(workspace, [PARENT, REPLY])
    analyse(workspace)
    assert hits(workspace, SECRET) == 1
    ERASURES[erasure](workspace.db)
    assert hits(workspace, SECRET) == 0
    analyse(workspace)
    assert hits(workspace, SECRET) == 0
    assert hits(workspace, "posters") == (erasure != "channel")
    assert stale_discussions(workspace.db, Step.SEARCH) == []


@pytest.mark.parametrize("erasure", ERASURES)
def test_an_erasure_that_lands_during_indexing_wins(workspace, erasure):
    class Interrupted(Workspace):
        def posts(self, messages):
            ERASURES[erasure](self.db)
            return super().posts(messages)

    store(workspace, [PARENT, REPLY])
    link_changes(workspace)
    index_discussions(Interrupted(workspace.db, workspace.settings))
    assert hits(workspace, SECRET) == 0
    index_discussions(workspace)
    assert hits(workspace, "posters") == (erasure != "channel")


def test_a_moved_message_leaves_no_words_behind(workspace):
    stray = said(f"ben: <@ana> The codename is {SECRET}", 30)
    parent, reply = thread("cy: Parking rules", "ben: noted", at=100 * HOUR)
    store(workspace, [first := said("ana: Print the launch posters", 0), stray, parent, reply])
    pin_message(workspace.db, "C1", stray.ts, first.ts)
    analyse(workspace)
    assert first_words(workspace, search(workspace, frozenset({"C1"}), SECRET, 5)) == ["Print the launch posters"]
    pin_message(workspace.db, "C1", stray.ts, parent.ts)
    link_changes(workspace)
    save_messages(workspace.db, [deleted_message("C1", stray.ts)])
    assert hits(workspace, SECRET) == 0


def test_a_new_reply_becomes_searchable(workspace):
    store(workspace, [PARENT, REPLY])
    analyse(workspace)
    store(workspace, [said("cy: The printer jammed", HOUR, thread=PARENT)])
    analyse(workspace)
    assert hits(workspace, "jammed") == hits(workspace, "posters") == 1


def test_the_index_follows_a_change_of_channel_id(workspace):
    store(workspace, [PARENT, REPLY])
    analyse(workspace)
    workspace.db.execute("UPDATE channels SET id = 'G1'")
    assert (hits(workspace, SECRET), hits(workspace, SECRET, "G1")) == (0, 1)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("erasure", ["edit", "channel"])
def test_compacting_takes_erased_words_out_of_the_file(workspace, request, erasure, is_large):
    if is_large:
        request.getfixturevalue("merging")
    store(workspace, [PARENT, REPLY])
    analyse(workspace)
    store_openers(workspace, [" ".join(f"w{n}x{m}" for m in range(100)) for n in range(40)], channel="C2")
    ERASURES[erasure](workspace.db)
    assert is_in_file(workspace)
    compact(workspace.db)
    assert not is_in_file(workspace)
    assert hits(workspace, "w7x7", "C2") >= 1


@pytest.mark.usefixtures("merging")
def test_years_of_daily_compaction_leave_the_index_sound(workspace):
    store_openers(workspace, [" ".join(f"word{n}x{n * n}" for n in range(400))])
    for _ in range(4 * MERGES_BETWEEN_REBUILDS):
        compact(workspace.db)
    assert hits(workspace, "word3x9") == 1
