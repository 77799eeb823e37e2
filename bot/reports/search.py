"""Finds discussions by their words and their meaning, within the channels that an audience may read."""

from analysis.model import Activity, Talk
from analysis.search.catalogue import Catalogue
from analysis.search.queries import find_discussions
from analysis.search.relatives import find_related
from bot.workspace import Workspace
from storage.activity import whole_discussions
from storage.database import transaction
from storage.search import StoredIndex


def search(workspace: Workspace, channels: frozenset[str], words: str, limit: int) -> list[Activity]:
    """The discussions that match `words`, best first."""
    with transaction(workspace.db, write=False):
        found = find_discussions(Catalogue(StoredIndex(workspace.db, channels)), words, limit)
        return _in_order(workspace, channels, found)


def related(workspace: Workspace, channels: frozenset[str], talk: Talk, limit: int) -> list[Activity]:
    """Discussions of the same thing that began before `talk`, best first. Most talks have none."""
    with transaction(workspace.db, write=False):
        found = find_related(Catalogue(StoredIndex(workspace.db, channels)), talk, limit)
        return _in_order(workspace, channels, found)


def _in_order(workspace: Workspace, channels: frozenset[str], discussions: list[int]) -> list[Activity]:
    activities = whole_discussions(workspace.db, channels, discussions)
    return [activities[id] for id in discussions if id in activities]
