"""Places changed messages into discussions.

A link depends on at most BEHIND messages before it and AHEAD after it, so a change redoes only that many links.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import inf

from analysis.linker.finding import AHEAD, BEHIND, link_talk
from analysis.linker.links import Link
from analysis.model import Message, Post, is_talk
from bot.pipeline.placing import plan_placements, save_links, silent_messages, thread_links
from bot.progress import progress
from bot.workspace import Workspace
from storage.changes import (
    changed_channels,
    changed_times,
    count_changes,
    latest_change,
    message_at,
    messages_from,
    thread_replies,
)
from storage.database import transaction
from storage.discussions import discussion_ids, placements_at, review_shrunk

# Messages linked at a time. It bounds memory and how long the write lock is held; the context adds a tenth.
BATCH = 5_000
# How many messages on either side `place_now` links, since they may be waiting too.
NEARBY = 100


@dataclass(frozen=True)
class Stretch:
    """A run of changes that lie close together in one channel, and all that is needed to link them."""

    channel: str
    changes: list[float]  # when the changed messages were posted
    latest: int  # the newest entry in the change log when this was read
    talk: list[Post]
    start: int  # talk[start:stop] is to be linked; the rest is context
    stop: int
    threaded: list[Post]  # not talk, but part of a thread
    unlinked: set[str]  # neither


@dataclass(frozen=True)
class Placed:
    discussion: int | None  # None if it starts a discussion that is not stored yet, or belongs to none
    root: str | None  # None if it belongs to none, like a lone bot post
    posts: list[Post]  # oldest first, with those that are not linked yet
    is_close_call: bool


def link_changes(workspace: Workspace) -> None:
    """Drain the change log. The caller holds the analysis lock."""
    if total := count_changes(workspace.db):
        for _ in progress(_link_stretches(workspace), "Linking", "messages", total):
            pass
    review_shrunk(workspace.db)


def _link_stretches(workspace: Workspace) -> Iterator[int]:
    """Yields once for each change that is done. Passes each channel once, so a stream of new changes cannot trap it."""
    for channel in changed_channels(workspace.db):
        done = -inf
        while stretch := _next_stretch(workspace, channel, done):
            yield from range(_link_stretch(workspace, stretch))
            done = stretch.changes[-1]


def _next_stretch(workspace: Workspace, channel: str, after: float) -> Stretch | None:
    db = workspace.db
    with transaction(db, write=False):
        changes = changed_times(db, channel, after, BATCH)
        if not changes:
            return None
        before = _talk_before(workspace, channel, changes[0], AHEAD + BEHIND)
        reached, later = _talk_through(workspace, channel, changes)
        talk, changes = workspace.posts(before + later), changes[:reached]
        start = max(0, len(before) - AHEAD)
        stop = min(len(talk), bisect_right(talk, changes[-1], key=lambda post: post.time) + BEHIND)
        threaded, unlinked = silent_messages(workspace, channel, changes, talk)
        return Stretch(channel, changes, latest_change(db), talk, start, stop, threaded, unlinked)


def _talk_from(workspace: Workspace, channel: str, time: float, *, backwards: bool = False) -> Iterator[Message]:
    human_bots = workspace.settings.human_bots
    messages = messages_from(workspace.db, channel, time, human_bots, backwards=backwards)
    return (message for message in messages if is_talk(message, human_bots))


def _talk_before(workspace: Workspace, channel: str, time: float, count: int) -> list[Message]:
    return list(islice(_talk_from(workspace, channel, time, backwards=True), count))[::-1]


def _talk_through(workspace: Workspace, channel: str, changes: list[float]) -> tuple[int, list[Message]]:
    """How many of `changes` form one run, and the talk from the first until the last has no more effect."""
    talk: list[Message] = []
    reached, since_change = 1, 0
    for message in _talk_from(workspace, channel, changes[0]):
        if len(talk) < BATCH and reached < len(changes) and changes[reached] <= float(message.ts):
            reached, since_change = bisect_right(changes, float(message.ts)), 0
        talk.append(message)
        since_change += 1
        if since_change > BEHIND + AHEAD:
            return reached, talk
    return len(changes), talk


def _links(talk: list[Post], start: int, stop: int) -> dict[Post, Link]:
    return dict(zip(talk[start:stop], link_talk(talk, start, stop), strict=True))


def _link_stretch(workspace: Workspace, stretch: Stretch) -> int:
    links = _links(stretch.talk, stretch.start, stretch.stop)
    return save_links(
        workspace.db, stretch.channel, links, stretch.threaded, stretch.unlinked, stretch.changes, stretch.latest
    )


def place_now(workspace: Workspace, message: Message) -> Placed:
    """The discussion of a stored message, even one that is not linked yet. Writes nothing and takes no lock."""
    db, channel = workspace.db, message.channel
    with transaction(db, write=False):
        planned, linked = placements_at(db, channel, [float(message.ts)]), {}
        if not planned:
            linked = _link_nearby(workspace, message)
            _, planned = plan_placements(db, channel, linked)
        if not (placement := planned.get(message.ts)):
            return Placed(None, None, [], False)
        discussion = discussion_ids(db, channel, [placement.root]).get(placement.root)
        stored = workspace.talks([discussion]).get(discussion, []) if discussion else []
    present = (post for post in linked if post.is_talk or post.text)
    posts = [post for post in {*stored, *present} if planned.get(post.ts, placement).root == placement.root]
    is_close_call = bool(placement.is_close_call) and placement.root == placement.origin
    return Placed(discussion, placement.root, sorted(posts, key=lambda post: post.time), is_close_call)


def _link_nearby(workspace: Workspace, message: Message) -> dict[Post, Link]:
    """The links that the next pass will give to `message`, to the talk near it and to its thread."""
    db, channel, time = workspace.db, message.channel, float(message.ts)
    before = _talk_before(workspace, channel, time, NEARBY + BEHIND)
    talk = workspace.posts([*before, *islice(_talk_from(workspace, channel, time), NEARBY + AHEAD)])
    links = _links(talk, max(0, len(before) - NEARBY), min(len(talk), len(before) + NEARBY))
    head = message.thread or message.ts
    thread = thread_replies(db, channel, head, BATCH)
    # A parent that is placed keeps its link. One that is not, and lies far back, is taken to start the discussion.
    if thread and not placements_at(db, channel, [float(head)]) and (parent := message_at(db, channel, float(head))):
        thread.append(parent)
    return thread_links(workspace.posts(thread)) | links
