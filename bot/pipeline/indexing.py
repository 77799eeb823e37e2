"""Keeps the search index in step with the discussions."""

from analysis.search.entries import make_entries
from bot.progress import progress
from bot.workspace import Workspace
from storage.activity import discussion_messages
from storage.database import transaction
from storage.search import save_entries
from storage.stale import Step, stale_discussions

# Few enough that a live message waits only moments for the write lock.
BATCH = 300


def index_discussions(workspace: Workspace) -> None:
    """Index every discussion that has changed. The caller holds the analysis lock."""
    stale = stale_discussions(workspace.db, Step.SEARCH)
    for start in progress(range(0, len(stale), BATCH), "Indexing", "batches"):
        _index(workspace, stale[start : start + BATCH])


def _index(workspace: Workspace, discussions: list[int]) -> None:
    db = workspace.db
    read = discussion_messages(db, discussions)
    entries = make_entries({id: workspace.posts(messages) for id, messages in read.items()})
    with transaction(db):
        # One that was edited or purged in the meantime stays queued: saving it would bring the old words back.
        current = discussion_messages(db, discussions)
        save_entries(db, [id for id in discussions if current.get(id) == read.get(id)], entries)
