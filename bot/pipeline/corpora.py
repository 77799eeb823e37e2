"""Reads what the thesis's methods work on: a period's talk, and the history that leads up to it."""

import heapq
from collections.abc import Collection, Iterator
from itertools import islice, takewhile

from analysis.errors import InputError
from analysis.languages.detection import LANGUAGES
from analysis.model import DAY, Message, Period, Post, is_talk
from analysis.thesis.history import History
from bot.workspace import Workspace
from storage.changes import messages_from

# The methods keep eight bytes for each ordered pair of messages: 1.8 GB at most, and less for those with no terms.
MAX_MESSAGES = 15_000
HISTORY_SECONDS = 548 * DAY  # 18 months
# About what the thesis's 18 months held. It bounds the time and memory of fitting.
MAX_HISTORY = 100_000


def newest_talk(workspace: Workspace, channels: Collection[str], period: Period) -> Iterator[Message]:
    """What people said in `period`, newest first, read lazily."""
    human_bots = workspace.settings.human_bots
    streams = [messages_from(workspace.db, id, period.end, human_bots, backwards=True) for id in sorted(channels)]
    merged = heapq.merge(*streams, key=lambda message: float(message.ts), reverse=True)
    within = takewhile(lambda message: float(message.ts) >= period.start, merged)
    return (message for message in within if is_talk(message, human_bots))


def period_talk(workspace: Workspace, channels: Collection[str], period: Period) -> list[Post]:
    """Oldest first. A period too large to cluster is refused before the rest of it is read."""
    messages = list(islice(newest_talk(workspace, channels, period), MAX_MESSAGES + 1))
    if len(messages) > MAX_MESSAGES:
        raise InputError(
            f"The thesis's methods compare every pair of messages and take at most {MAX_MESSAGES:,}, but there are "
            f"more in {period.name}. The default method, linker, has no such limit."
        )
    return workspace.posts(reversed(messages))


def read_history(workspace: Workspace, channels: Collection[str], talk: list[Post]) -> History:
    """The 18 months that end with `talk`, or all of `talk` if it is longer."""
    settings = workspace.settings
    if unknown := settings.languages - LANGUAGES:
        raise InputError(f"TOPICBOT_LANGUAGES names {min(unknown)!r}. Choose from {', '.join(sorted(LANGUAGES))}.")
    earlier: list[Message] = []
    if talk:
        before = Period(talk[-1].time - HISTORY_SECONDS, talk[0].time)
        earlier += islice(newest_talk(workspace, channels, before), MAX_HISTORY - len(talk))
    return History(workspace.posts(reversed(earlier)) + talk, settings.languages, settings.word_vectors)
