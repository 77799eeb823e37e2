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
from bot.pipeline.placing import plan_placements
from bot.progress import progress
from bot.workspace import Workspace
from storage.changes import (
    changed_channels,
    changed_times,
    clear_changes,
    count_changes,
    has_replies,
    latest_change,
    message_at,
    messages_from,
)
from storage.database import transaction
from storage.discussions import discussion_ids, placements_at, replace_placements, review_shrunk
from storage.stale import mark_stale

# Messages linked at a time. It bounds memory and how long the write lock is held; the context adds a tenth.
BATCH = 5_000
# How many messages on either side `place_now` links, if they are waiting too.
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
        threaded, unlinked = _silent_messages(workspace, channel, changes, talk)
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


def _silent_messages(
    workspace: Workspace, channel: str, changes: list[float], talk: list[Post]
) -> tuple[list[Post], set[str]]:
    """The changed messages that are not talk, and such heads of changed replies: those in a thread, and the rest."""
    db, spoken, changed = workspace.db, {post.time for post in talk}, set(changes)
    silent = [message for time in changed - spoken if (message := message_at(db, channel, time))]
    heads = {post.thread for post in talk if post.time in changed} | {message.thread for message in silent}
    times = {float(head) for head in heads if head} - spoken - changed
    silent += [message for time in times if (message := message_at(db, channel, time))]
    silent = [message for message in silent if not is_talk(message, workspace.settings.human_bots)]
    unlinked = {message.ts for message in silent if not (message.thread or has_replies(db, channel, message.ts))}
    return workspace.posts(message for message in silent if message.ts not in unlinked), unlinked


def _links(talk: list[Post], start: int, stop: int, threaded: list[Post]) -> dict[Post, Link]:
    linked = dict(zip(talk[start:stop], link_talk(talk, start, stop), strict=True))
    return linked | {post: Link(post.thread or post.ts) for post in threaded}


def _link_stretch(workspace: Workspace, stretch: Stretch) -> int:
    db, channel, changed = workspace.db, stretch.channel, set(stretch.changes)
    linked = _links(stretch.talk, stretch.start, stretch.stop, stretch.threaded)
    with transaction(db):
        old, new = plan_placements(db, channel, linked, stretch.unlinked)
        replace_placements(db, channel, old, new)
        edited = {new[ts].root for ts in old.keys() & new.keys() if float(ts) in changed}
        mark_stale(db, discussion_ids(db, channel, edited).values())
        return clear_changes(db, channel, stretch.changes[0], stretch.changes[-1], stretch.latest)


def place_now(workspace: Workspace, message: Message) -> Placed:
    """The discussion of a stored message, even one that is not linked yet. Writes nothing and takes no lock."""
    db, channel = workspace.db, message.channel
    with transaction(db, write=False):
        placement = placements_at(db, channel, [float(message.ts)]).get(message.ts)
        waiting: list[Post] = []
        if not placement:
            linked = _link_waiting(workspace, message)
            _, planned = plan_placements(db, channel, linked)
            if not (placement := planned.get(message.ts)):
                return Placed(None, None, [], False)
            waiting = [post for post in linked if planned[post.ts].root == placement.root]
        discussion = discussion_ids(db, channel, [placement.root]).get(placement.root)
        stored = workspace.talks([discussion]).get(discussion, []) if discussion else []
    posts = {post.time: post for post in [*stored, *waiting] if post.is_talk or post.text or post in stored}
    is_close_call = bool(placement.is_close_call) and placement.root == placement.origin
    return Placed(discussion, placement.root, [posts[time] for time in sorted(posts)], is_close_call)


def _link_waiting(workspace: Workspace, message: Message) -> dict[Post, Link]:
    """Links for `message` and for the messages near it that have no placement either."""
    db, channel, time = workspace.db, message.channel, float(message.ts)
    before = _talk_before(workspace, channel, time, NEARBY + BEHIND)
    talk = workspace.posts([*before, *islice(_talk_from(workspace, channel, time), NEARBY + AHEAD)])
    start, stop = max(0, len(before) - NEARBY), min(len(talk), len(before) + NEARBY)
    threaded, _ = _silent_messages(workspace, channel, [time], talk)
    linked = _links(talk, start, stop, threaded)
    placed = placements_at(db, channel, (post.time for post in linked))
    return {post: link for post, link in linked.items() if post.ts not in placed}
