"""Finds discussions by their words and their meaning, within the channels that an audience may read."""

from collections.abc import Container

from analysis.model import Activity, Talk
from analysis.search.catalogue import Catalogue
from analysis.search.queries import find_discussions
from analysis.search.relatives import find_related
from bot.periods import split_channels
from bot.workspace import Workspace
from storage.activity import whole_discussions
from storage.database import transaction
from storage.search import StoredIndex


def split_known_channels(workspace: Workspace, readable: Container[str], text: str) -> tuple[str, list[str]]:
    """The words to look for, and the ids of the channels to look in. "#include" names no channel, so it is a word."""
    words, only = [], []
    for word in text.split():
        rest, names = split_channels(word)
        channel = workspace.channel_named(names[0]) if names and not rest else None
        if channel and channel.id in readable:
            only.append(channel.id)
        else:
            words.append(word)
    return " ".join(words), only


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
